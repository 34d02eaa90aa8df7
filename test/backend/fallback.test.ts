import { readFileSync } from 'node:fs';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { NEIGHBORS, wasmNeighbors } from '../../src/backend/wasm/index.js';
import { withMachine } from '../../src/backend/wasm/runtime.js';
import { backendInfo, configure, NearestNeighbors, verifyBackends } from '../../src/index.js';
import { expectError, ROOT, runFresh } from '../support/helpers.js';

const JOB = `
  const { backendInfo, configure, NearestNeighbors } = await import('lanewise');
  const warnings = [];
  configure({ onWarning: (message) => warnings.push(message), wasmModule: globalThis.precompiled });
  const X = Array.from({ length: 300 }, (_, i) => Array.from({ length: 20 }, (_, j) => Math.sin(i * j + j)));
  const found = [0, 1].map((i) => new NearestNeighbors().fit(X).search(X[i], 5));
  let refusal;
  try { new NearestNeighbors({ backend: 'wasm' }).fit(X); } catch (error) { refusal = error.code; }
  console.log(JSON.stringify({ info: backendInfo(), warnings, found, refusal }));`;

describe('in a fresh process', () => {
  const normal = runFresh(JOB);

  it('uses WebAssembly, silently', () => {
    const relaxedSimd = Number.parseInt(process.versions.node, 10) >= 21;
    expect(normal).toEqual({ info: { name: 'wasm', relaxedSimd }, warnings: [], found: normal.found });
  });

  it('starts nothing at import', () => {
    const spy = 'let used = false; globalThis.WebAssembly = new Proxy({}, { get() { used = true; } });';
    expect(runFresh(`${spy} await import('lanewise'); console.log(used);`)).toBe(false);
  });

  it.each([
    ['is absent', 'delete globalThis.WebAssembly;', /no WebAssembly/],
    ['may not compile', 'WebAssembly.Module = function () { throw new Error("blocked by policy"); };', /by policy/],
    ['gets no memory', 'WebAssembly.Memory = function () { throw "out of memory"; };', /out of memory/],
    ['gets too little memory', 'WebAssembly.Memory.prototype.grow = () => { throw "no"; };', /cannot grow/],
  ])('gives the same answers, and one warning, when WebAssembly %s', (_, sabotage, reason) => {
    expect(runFresh(sabotage + JOB)).toEqual({
      info: { name: 'ts', relaxedSimd: false, reason: expect.stringMatching(reason) },
      warnings: [expect.stringMatching(reason)],
      found: normal.found,
      refusal: 'BACKEND_UNAVAILABLE',
    });
  });

  it('runs from the shipped .wasm file where compiling is forbidden', () => {
    const host = `
      const file = new URL(import.meta.resolve('lanewise/lanewise.wasm'));
      globalThis.precompiled = new WebAssembly.Module(process.getBuiltinModule('fs').readFileSync(file));
      WebAssembly.Module = new Proxy(WebAssembly.Module, { construct() { throw new Error('forbidden'); } });`;
    expect(runFresh(host + JOB)).toEqual({ ...normal, info: { name: 'wasm', relaxedSimd: false } });
  });

  it('takes a module from another realm', () => {
    const host = `
      const bytes = process.getBuiltinModule('fs').readFileSync('dist/lanewise.wasm');
      globalThis.precompiled = process.getBuiltinModule('vm').runInNewContext('new WebAssembly.Module(bytes)', { bytes });`;
    expect(runFresh(host + JOB)).toEqual({ ...normal, info: { name: 'wasm', relaxedSimd: false } });
  });

  it('goes on with the standard kernels when the relaxed ones validate but do not start', () => {
    const host = `
      const relaxed = process.getBuiltinModule('fs').readFileSync('build/relaxed.wasm');
      WebAssembly.validate = () => true;
      WebAssembly.Module = new Proxy(WebAssembly.Module, {
        construct(Module, [bytes]) { if (relaxed.equals(bytes)) throw new Error('refused'); return new Module(bytes); },
      });`;
    expect(runFresh(host + JOB)).toEqual({ ...normal, info: { name: 'wasm', relaxedSimd: false } });
  });

  it.runIf(process.versions.node.startsWith('20.'))("is not misled by Node 20's draft of relaxed SIMD", () => {
    expect(runFresh(JOB, ['--experimental-wasm-relaxed-simd']).found).toEqual(normal.found);
  });
});

describe('the runtime', () => {
  const X = [[1], [2], [4]];
  afterEach(() => {
    configure({ wasmModule: null });
    vi.restoreAllMocks();
  });

  it('refuses a module that is not ours, and keeps working', () => {
    const empty = new WebAssembly.Module(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0));
    for (const wasmModule of [empty, {}, 'lanewise.wasm']) {
      expectError(() => configure({ wasmModule }), 'INVALID_OPTION', /wasmModule/);
    }
    expect(backendInfo().name).toBe('wasm');
  });

  it('carries fitted models over to another module', () => {
    const index = new NearestNeighbors().fit(X);
    configure({ wasmModule: new WebAssembly.Module(readFileSync(`${ROOT}/build/lanewise.wasm`)) });
    expect(index.search([5], 1)).toEqual([{ id: 2, distance: 1 }]);
  });

  it('replaces an instance that has trapped', () => {
    const index = new NearestNeighbors().fit(X);
    const before = withMachine(NEIGHBORS, (machine) => machine);
    expectError(
      () => withMachine(NEIGHBORS, ({ kernels }) => kernels.closeQueries(2 ** 32 - 64, 1)),
      'BACKEND_UNAVAILABLE',
    );
    expect(withMachine(NEIGHBORS, (machine) => machine)).not.toBe(before);
    expect(index.search([5], 1)).toEqual([{ id: 2, distance: 1 }]);
  });

  it('has verifyBackends notice a backend that is wrong', () => {
    const estimator = new NearestNeighbors({ nNeighbors: 1 });
    expect(verifyBackends(estimator, X)).toEqual({ ok: true, maxDifference: 0 });
    const { nearest } = wasmNeighbors;
    vi.spyOn(wasmNeighbors, 'nearest').mockImplementation((...args) => ({
      ...nearest(...args),
      distances: Float64Array.of(0.25),
    }));
    expect(verifyBackends(estimator, X)).toEqual({ ok: false, maxDifference: 0.25 });
  });
});
