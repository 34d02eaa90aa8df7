// WebAssembly that starts, and later refuses to compile or instantiate.

import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { expectClose, expectError } from '../support/helpers.js';

const X = Array.from({ length: 60 }, (_, i) => [Math.sin(i), Math.cos(3 * i), i % 5]);
const y = X.map(([a, b]) => Number(a + b > 0));
const MODELS = {
  KNeighborsClassifier: {},
  RandomForestClassifier: { nEstimators: 3, randomState: 0 },
  HistGradientBoostingClassifier: { maxIter: 4, minSamplesLeaf: 3 },
  LogisticRegression: {},
  SGDClassifier: { loss: 'log_loss', learningRate: 0.1, randomState: 0 },
  GaussianNB: {},
};

let [lanewise, runtime, families, warnings] = [];

// A fresh copy of the library, which has compiled nothing and warned of nothing.
beforeEach(async () => {
  vi.resetModules();
  lanewise = await import('../../src/index.js');
  runtime = await import('../../src/backend/wasm/runtime.js');
  families = await import('../../src/backend/wasm/index.js');
  warnings = [];
  lanewise.configure({ onWarning: (message) => warnings.push(message) });
});

afterEach(() => vi.restoreAllMocks());

function refuse(constructorName) {
  vi.spyOn(WebAssembly, constructorName).mockImplementation(
    class {
      constructor() {
        throw new Error('refused by the host');
      }
    },
  );
}

function trap() {
  const outOfBounds = ({ kernels }) => kernels.closeQueries(2 ** 32 - 64, 1);
  expectError(() => runtime.withMachine(families.NEIGHBORS, outOfBounds), 'BACKEND_UNAVAILABLE');
}

function expectFallback() {
  const reason = expect.stringContaining('refused by the host');
  expect(warnings.filter((message) => message.includes('TypeScript'))).toEqual([reason]);
  expect(lanewise.backendInfo()).toEqual({ name: 'ts', relaxedSimd: false, reason });
}

describe.each(Object.keys(MODELS))('%s', (kind) => {
  const make = (backend = 'auto') => new lanewise[kind]({ ...MODELS[kind], backend });
  const expectRight = (model) => expectClose(model.predictProba(X), make('ts').fit(X, y).predictProba(X), 1e-9);

  it.each(['Module', 'Instance'])('fits when the probe has started and no other %s can be made', (refused) => {
    expect(lanewise.backendInfo().name).toBe('wasm');
    refuse(refused);
    expectRight(make().fit(X, y));
    expectFallback();
    expectError(() => make('wasm').fit(X, y), 'BACKEND_UNAVAILABLE', /refused by the host/);
  });

  it.each(['Memory', 'Instance'])('predicts, fitted or loaded, when no %s can replace one that trapped', (refused) => {
    const fitted = make().fit(X, y);
    const loaded = lanewise.load(fitted.save());
    expectRight(loaded);
    trap();
    refuse(refused);
    expectRight(fitted);
    expectRight(loaded);
    expectFallback();
  });
});

it.each(['RandomForestClassifier', 'HistGradientBoostingClassifier', 'LogisticRegression', 'SGDClassifier'])(
  'finishes a fit of %s that loses WebAssembly part of the way',
  async (kind) => {
    const { Machine } = await import('../../src/backend/wasm/machine.js');
    const { run } = Machine.prototype;
    let operations = 0;
    vi.spyOn(Machine.prototype, 'run').mockImplementation(function (...given) {
      const result = run.apply(this, given);
      if (++operations === 2) {
        runtime.usePrecompiled(null);
        refuse('Memory');
      }
      return result;
    });
    const [model, plain] = ['auto', 'ts'].map((backend) => new lanewise[kind]({ ...MODELS[kind], backend }).fit(X, y));
    expectFallback();
    expectClose(model.predictProba(X), plain.predictProba(X), 1e-9);
  },
);

it('has backendInfo notice that a lost instance cannot be replaced', () => {
  trap();
  refuse('Memory');
  expect(lanewise.backendInfo().name).toBe('ts');
});

it("keeps backend: 'wasm' working for a family that compiled in time", () => {
  const index = new lanewise.NearestNeighbors({ backend: 'wasm' }).fit([[1], [4]]);
  refuse('Module');
  new lanewise.GaussianNB().fit(X, y);
  expectFallback();
  expect(index.search([5], 1)).toEqual([{ id: 1, distance: 1 }]);
});
