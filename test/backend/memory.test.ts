import { beforeEach, expect, it, vi } from 'vitest';
import { Arena } from '../../src/backend/wasm/arena.js';
import { NEIGHBORS } from '../../src/backend/wasm/index.js';
import { ScanIndex } from '../../src/backend/wasm/neighbors/scan-index.js';
import { withMachine } from '../../src/backend/wasm/runtime.js';
import { configure, NearestNeighbors } from '../../src/index.js';
import { checkCellAgreement } from '../neighbors/cells.js';
import { expectError, runFresh } from '../support/helpers.js';

const MIB = 2 ** 20;

const WATCH_MEMORIES = `
  const memories = [];
  WebAssembly.Memory = new Proxy(WebAssembly.Memory, {
    construct(Memory, args) { const memory = new Memory(...args); memories.push(new WeakRef(memory)); return memory; },
  });
  const wasmBytes = () => memories.reduce((sum, memory) => sum + (memory.deref()?.buffer.byteLength ?? 0), 0);
  const { NearestNeighbors } = await import('lanewise');
  const table = (rows, cols) => ({ data: new Float32Array(rows * cols).map((_, i) => Math.sin(i * i)), rows, cols });`;

beforeEach(() => configure({ wasmModule: null }));

it('stays flat while 10,000 models are fitted and dropped in one synchronous loop', () => {
  const [early, late] = runFresh(
    `${WATCH_MEMORIES}
    const X = table(1000, 32);
    const marks = [];
    for (let i = 1; i <= 10000; i++) {
      new NearestNeighbors().fit(X).search(X.data.subarray(0, 32));
      if (i !== 2000 && i !== 10000) continue;
      gc();
      gc();
      const { heapUsed, arrayBuffers } = process.memoryUsage();
      marks.push({ wasm: wasmBytes(), instances: memories.length, heap: heapUsed + arrayBuffers });
    }
    console.log(JSON.stringify(marks));`,
    ['--expose-gc'],
  );
  expect(late).toMatchObject({ wasm: early.wasm, instances: 1 });
  expect(late.wasm).toBeLessThan(48 * MIB);
  expect(late.heap - early.heap).toBeLessThan(MIB);
});

it.each([
  ['one large model', 1, 170_000],
  ['many smaller models', 40, 1000],
])('gives back the memory of %s once it is collected', (_, count, rows) => {
  const { during, after, found } = runFresh(
    `${WATCH_MEMORIES}
    const survivor = new NearestNeighbors().fit([[1], [2]]);
    (() => {
      const X = { data: new Float32Array(${rows}e3), rows: ${rows}, cols: 1000 };
      const models = Array.from({ length: ${count} }, () => new NearestNeighbors().fit(X));
      for (const model of models) model.search(X.data.subarray(0, 1000));
    })();
    const during = wasmBytes();
    for (let i = 0; i < 6; i++) {
      await new Promise((resolve) => setTimeout(resolve, 10));
      gc();
    }
    const found = survivor.search([3], 1);
    console.log(JSON.stringify({ during, after: wasmBytes(), found }));`,
    ['--expose-gc'],
  );
  expect(during).toBeGreaterThan(160 * MIB);
  expect(after).toBeLessThan(4 * MIB);
  expect(found).toEqual([{ id: 1, distance: 1 }]);
});

it('stops uploading for a service that alternates among 50 models', () => {
  const [rows, cols] = [4000, 100];
  const models = Array.from({ length: 50 }, (_, i) =>
    new NearestNeighbors().fit({ data: new Float32Array(rows * cols).fill(i), rows, cols }),
  );
  const serve = () => models.map((model) => model.search(new Float32Array(cols), 1)[0].distance);
  const expected = models.map((_, i) => 10 * i);
  expect([serve(), serve()]).toEqual([expected, expected]);
  const settle = vi.spyOn(ScanIndex, 'settle');
  expect(serve()).toEqual(expected);
  expect(settle).not.toHaveBeenCalled();
  settle.mockRestore();
});

it('stops uploading a live model that large temporary fits keep displacing', () => {
  const X = { data: new Float32Array(28e6), rows: 28_000, cols: 1000 };
  const live = new NearestNeighbors().fit(X);
  const settle = vi.spyOn(ScanIndex, 'settle');
  for (let round = 0; round < 5; round++) {
    new NearestNeighbors().fit(X);
    live.search(X.data.subarray(0, 1000));
  }
  expect(settle).toHaveBeenCalledTimes(5 + 1);
  settle.mockRestore();
});

it('takes back the budget of models that were used again, and then dropped', () => {
  const X = { data: new Float32Array(2e6), rows: 2000, cols: 1000 };
  const sizes = Array.from({ length: 12 }, () => {
    const briefly = new NearestNeighbors().fit(X);
    withMachine(NEIGHBORS, ({ residents }) => {
      while (residents.evictOldest());
    });
    briefly.search(X.data.subarray(0, 1000));
    for (let i = 0; i < 12; i++) new NearestNeighbors().fit(X);
    return withMachine(NEIGHBORS, ({ residents }) => residents.bytes);
  });
  expect(Math.max(...sizes)).toBeLessThan(80 * MIB);
});

it('refuses scratch that cannot fit, and works afterwards', () => {
  const index = new NearestNeighbors().fit([[1], [2]]);
  expectError(() => withMachine(NEIGHBORS, (machine) => machine.scratch(2 ** 32)), 'LIMIT_EXCEEDED', /4096 MiB/);
  expect(index.search([3], 1)).toEqual([{ id: 1, distance: 1 }]);
});

it.each(['brute', 'kd_tree'])('searches with %s at addresses above 2 GiB', (algorithm) => {
  const X = Array.from({ length: 500 }, (_, i) => [i, -i]);
  withMachine(NEIGHBORS, ({ arena }) => arena.allocate(2 ** 31));
  const index = new NearestNeighbors({ algorithm }).fit(X);
  index.search([0, 0]);
  index.add([[600, -600]]);
  expect(index.search([601, -600], 2).map(({ id }) => id)).toEqual([500, 499]);
});

it('searches cells at addresses above 2 GiB', () => {
  withMachine(NEIGHBORS, ({ arena }) => arena.allocate(2 ** 31));
  expect(checkCellAgreement('cosine')).toBeGreaterThan(14);
});

it('reuses freed blocks, and reports a memory that cannot grow', () => {
  const arena = new Arena(new WebAssembly.Memory({ initial: 1, maximum: 4 }));
  const [first, second, third] = [1000, 70_000, 1000].map((bytes) => arena.allocate(bytes));
  expect(second.address).toBeGreaterThanOrEqual(first.address + 1000);
  expect(arena.bytes.length).toBeGreaterThanOrEqual(third.address + 1000);
  arena.free(first);
  arena.free(second);
  expect(arena.allocate(71_000).address).toBe(first.address);
  expect(arena.allocate(4 * 65_536)).toBeUndefined();
});

it('grows to just the size needed where the usual headroom would pass the cap', () => {
  const arena = new Arena(new WebAssembly.Memory({ initial: 266, maximum: 298 }));
  expect(arena.allocate(266 * 65_536)).toBeDefined();
  expect(arena.bytes.length).toBe(267 * 65_536);
});

it('runs a job that fits under the cap of the engine, but not with headroom', () => {
  // The index takes the memory to some size, and a small one needs a little more.
  const job = `${WATCH_MEMORIES}
    const index = new NearestNeighbors({ backend: 'wasm' }).fit(table(40_000, 64));
    const fitted = wasmBytes() / 65536;
    new NearestNeighbors({ backend: 'wasm' }).fit(table(400, 64)).search(new Float32Array(64));
    console.log(JSON.stringify({ fitted, pages: wasmBytes() / 65536, found: index.search(new Float32Array(64)) }));`;
  const free = runFresh(job);
  const capped = runFresh(job, [`--wasm-max-mem-pages=${free.pages - 2}`]);
  expect(capped.found).toEqual(free.found);
  expect(capped.pages).toBeGreaterThan(capped.fitted);
});
