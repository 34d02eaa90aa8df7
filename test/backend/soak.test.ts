// Models of every kind come and go in one memory, and are used in between, and from one another's callbacks.
// LANEWISE_SOAK sets the number of steps in each of the four rounds.

import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { NEIGHBORS } from '../../src/backend/wasm/index.js';
import { Residents } from '../../src/backend/wasm/residents.js';
import { withMachine } from '../../src/backend/wasm/runtime.js';
import { Random } from '../../src/core/random.js';
import { configure, load, NearestNeighbors, verifyBackends } from '../../src/index.js';
import { ESTIMATORS, outputsOf } from '../conformance/estimators.js';
import { makeSample } from '../conformance/sample.js';
import { collectWarnings, expectClose } from '../support/helpers.js';

const STEPS = Number(process.env.LANEWISE_SOAK ?? 300);
const LIVE_MODELS = 60;
const MIB = 2 ** 20;

beforeEach(() => {
  configure({ wasmModule: null });
  collectWarnings();
});

afterEach(() => {
  configure({ wasmModule: null, onWarning: null });
});

function expectSameOutputs({ model, twin, X }) {
  const [got, wanted] = [model, twin].map((own) => outputsOf(own, X));
  expect(got.kneighbors).toEqual(wanted.kneighbors);
  if (got.predictProba) expectClose(got.predictProba, wanted.predictProba, 1e-9);
  else if (got.predict) expectClose(got.predict, wanted.predict, 1e-9);
}

function memoryInUse() {
  setFlagsFromString('--expose-gc');
  for (let i = 0; i < 2; i++) runInNewContext('gc')();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return { heap: heapUsed + arrayBuffers, wasm: withMachine(NEIGHBORS, ({ arena }) => arena.bytes.length) };
}

it('keeps answers right and memory flat through fits, changes, evictions and callbacks', () => {
  const random = new Random(9);
  const live = [];
  const anyLive = () => live[random.below(live.length)];
  const ballast = { data: new Float32Array(42e5), rows: 600, cols: 7000 };
  const totals = { evictions: 0, reentries: 0 };
  const { evictOldest } = Residents.prototype;
  Residents.prototype.evictOldest = function () {
    totals.evictions++;
    return evictOldest.call(this);
  };

  function fitAnother(mayNest) {
    const { create, task, options } = ESTIMATORS[random.below(ESTIMATORS.length)];
    const { records, y } = makeSample(task, 40 + random.below(160), random.below(1000));
    const onProgress = () => {
      if (!mayNest || live.length === 0 || random.below(3)) return;
      totals.reentries++;
      act(false);
    };
    const model = create({ ...options, backend: 'wasm' }).fit(records, y, { onProgress });
    const entry = { model, twin: load(model.save(), { backend: 'ts' }), X: records.slice(0, 12), y: y.slice(0, 12) };
    const undisturbed = create({ ...options, backend: 'ts' }).fit(records, y);
    expectSameOutputs({ ...entry, twin: undisturbed });
    live[live.length < LIVE_MODELS ? live.length : random.below(LIVE_MODELS)] = entry;
  }

  function change({ model, twin, X, y }) {
    for (const own of [model, twin]) {
      if (own.add) own.remove(own.add(X, y).slice(1));
      else own.partialFit?.(X, y);
    }
  }

  function searchFromFilter({ model, twin, X }) {
    const filter = (id) => {
      if (id % 40 === 0) expectSameOutputs(anyLive());
      return id % 9 === 0;
    };
    expect(model.search?.(X[0], 5, { filter })).toEqual(twin.search?.(X[0], 5, { filter: (id) => id % 9 === 0 }));
  }

  function act(mayNest) {
    const choice = random.below(100);
    if (choice < 30 || live.length === 0) fitAnother(mayNest);
    else if (choice < 32) new NearestNeighbors({ algorithm: 'kd_tree' }).fit(ballast);
    else if (choice < 45) change(anyLive());
    else if (choice < 55) searchFromFilter(anyLive());
    else expectSameOutputs(anyLive());
  }

  const before = memoryInUse();
  const marks = Array.from({ length: 4 }, () => {
    for (let step = 0; step < STEPS; step++) act(true);
    return memoryInUse();
  });
  Residents.prototype.evictOldest = evictOldest;
  expect(Math.min(totals.evictions, totals.reentries)).toBeGreaterThan(100);
  expect(marks[0].wasm).toBeGreaterThan(before.wasm + 32 * MIB);
  expect(marks[3].wasm).toBeLessThan(marks[1].wasm + 8 * MIB);
  expect(marks[3].heap).toBeLessThan(marks[1].heap + 8 * MIB);
  if (process.env.LANEWISE_SOAK) console.log(totals, marks);
}, 3_600_000);

describe('with all its memory above 2 GiB', () => {
  it.each(ESTIMATORS)('$kind agrees with the reference', ({ create, task, options }) => {
    withMachine(NEIGHBORS, (machine) => {
      machine.arena.allocate(2 ** 31);
      machine.stack = machine.arena.allocate(machine.stack.bytes);
    });
    const { X, records, y } = makeSample(task, 400);
    const spread = X.map((row, i) => row.map((value) => value + i / 1000));
    for (const rows of [spread, records]) expect(verifyBackends(create(options), rows, y).ok).toBe(true);
  });
});
