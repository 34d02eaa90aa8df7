import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Random } from '../../src/core/random.js';
import { makeClassification, makeRegression } from '../../src/datasets/index.js';
import {
  configure,
  HistGradientBoostingClassifier,
  HistGradientBoostingRegressor,
  load,
  logLoss,
  meanSquaredError,
  verifyBackends,
} from '../../src/index.js';
import { BACKENDS, expectClose, expectError } from '../support/helpers.js';

describe.each(BACKENDS)('on %s', (backend) => {
  const regressor = (options) =>
    new HistGradientBoostingRegressor({ maxIter: 10, minSamplesLeaf: 1, ...options, backend });
  const { X, y } = makeRegression({ nSamples: 200, nFeatures: 4, nInformative: 2, noise: 0.3 });

  it('takes a shrunken Newton step in each leaf', () => {
    const model = regressor({ maxIter: 1, learningRate: 0.5, l2Regularization: 2 }).fit(
      [[0], [0], [1], [1]],
      [0, 2, 8, 10],
    );
    // From the mean 5, each leaf moves 0.5 × 8 / (2 + 2).
    expect(Array.from(model.predict([[0.5], [0.51], [null]]))).toEqual([4, 6, 4]);
  });

  it('records the loss of its own stages', () => {
    const model = regressor().fit(X, y);
    const stages = Array.from(model.stagedPredict(X));
    expectClose(
      model.lossCurve,
      stages.map((predicted) => meanSquaredError(y, predicted) / 2),
    );
    expect(stages.at(-1)).toEqual(model.predict(X));
    expect(model.featureImportances[0] + model.featureImportances[1]).toBeGreaterThan(0.95);
    const labels = Array.from(y, (value) => Math.sign(Math.round(value)));
    const classifier = new HistGradientBoostingClassifier({ maxIter: 5, backend }).fit(X, labels);
    expectClose(
      classifier.lossCurve,
      Array.from(classifier.stagedPredictProba(X), (shares) => logLoss(labels, shares)),
    );
  });

  it('stops early when the held-out loss has not improved', () => {
    const noisy = makeClassification({ nSamples: 400, nFeatures: 4, noise: 0.1 });
    const reports = [];
    const model = new HistGradientBoostingClassifier({
      earlyStopping: true,
      nIterNoChange: 4,
      validationFraction: 0.3,
      backend,
    });
    const curve = model.fit(noisy.X, noisy.y, { onProgress: (progress) => reports.push(progress) }).validationLossCurve;
    const stalls = Array.from(curve, (_, i) => i >= 4 && Math.min(...curve.slice(i - 3, i + 1)) >= curve[i - 4]);
    expect([model.converged, stalls.indexOf(true)]).toEqual([true, model.nIter - 1]);
    expect(reports.at(-1)).toEqual({ done: model.nIter, total: model.nIter, loss: model.lossCurve.at(-1) });
  });

  it('takes a whole weight as that many copies, and any scale of weights or targets', () => {
    const [rows, counts] = [X.toArray(), Array.from(y, (_, i) => i % 3)];
    const repeat = (list) => Array.from(list).flatMap((item, i) => Array(counts[i]).fill(item));
    const expected = regressor({ maxBins: 20, maxLeafNodes: 6 }).fit(repeat(rows), repeat(y)).predict(X);
    for (const [weight, unit] of [
      [1, 1],
      [2 ** -200, 2 ** -400],
      [2 ** 200, 2 ** 400],
    ]) {
      const model = regressor({ maxBins: 20, maxLeafNodes: 6 }).fit(
        X,
        y.map((value) => value * unit),
        { sampleWeight: counts.map((count) => count * weight) },
      );
      expectClose(
        load(model.save())
          .predict(X)
          .map((value) => value / unit),
        expected,
        1e-9,
      );
    }
  });

  it('groups categories, and treats those beyond maxBins as missing', () => {
    const words = Array.from({ length: 400 }, (_, i) => [i < 360 ? `common ${i % 6}` : `rare ${i}`]);
    const values = words.map((_, i) => (i < 360 ? i % 2 : 5));
    const model = regressor({ maxBins: 6, learningRate: 1, maxIter: 1 }).fit(words, values);
    expectClose(model.predict([['common 2'], ['common 3'], ['rare 399'], ['unseen'], [null]]), [0, 1, 5, 5, 5]);
  });

  it('counts half the gain of a column of many categories', () => {
    // Of y = a ± 1 and b ± s, splitting on a gains 1 for each row, and on b gains s².
    const rows = Array.from({ length: 800 }, (_, i) => [`level ${i % 20}`, Math.floor(i / 20) % 2]);
    const winner = (s) => {
      const values = rows.map(([, b], i) => (i % 2 ? 1 : -1) + (b ? s : -s));
      return regressor({ maxIter: 1, maxLeafNodes: 2 }).fit(rows, values).featureImportances.indexOf(1);
    };
    expect([0.7, 0.71].map(winner)).toEqual([0, 1]);
  });

  it('finds the effect of a rare category', () => {
    const words = Array.from({ length: 3000 }, (_, i) => [i < 25 ? 'rare' : `common ${i % 5}`]);
    const values = words.map((_, i) => (i < 25 ? 10 : i % 5));
    const model = regressor({ minSamplesLeaf: 20, learningRate: 1, maxIter: 1 }).fit(words, values);
    expectClose(load(model.save()).predict([['rare'], ['common 4'], ['common 0']]), [10, 4, 0]);
  });

  it('takes a constant target, an empty column and one row', () => {
    expect(
      regressor()
        .fit(
          [
            [1, null],
            [2, null],
          ],
          [0.1, 0.1],
        )
        .predictOne([1, 3]),
    ).toBe(0.1);
    expect(Array.from(regressor().fit([[1]], [7]).featureImportances)).toEqual([0]);
  });

  it('finds the share of a very rare class', () => {
    const rows = Array.from({ length: 5000 }, (_, i) => [Number(i < 20), i % 2]);
    const make = () => new HistGradientBoostingClassifier({ maxIter: 60, backend });
    expect(
      make()
        .fit(
          rows,
          rows.map(([flag]) => flag),
        )
        .predictProba([[1, 0]])
        .get(0, 1),
    ).toBeGreaterThan(0.99);
    expect(
      make()
        .fit(
          rows,
          rows.map((_, i) => (i < 10 ? 2 : i % 2)),
        )
        .predictProba([[1, 0]])
        .get(0, 2),
    ).toBeCloseTo(0.5, 1);
  });

  it('says that too large a rate diverged', () => {
    for (const maxIter of [5, 500])
      expectError(() => regressor({ learningRate: 30, maxIter }).fit(X, y), 'DIVERGED', /learningRate/);
  });
});

it('has backends that grow the same trees', () => {
  const problems = fc.record({
    rows: fc.constantFrom(2, 30, 256, 700),
    cols: fc.integer({ min: 1, max: 18 }),
    classes: fc.constantFrom(0, 2, 3),
    weighted: fc.boolean(),
    seed: fc.nat(),
    options: fc.record({
      maxLeafNodes: fc.constantFrom(2, 9, null),
      maxDepth: fc.constantFrom(3, 7),
      minSamplesLeaf: fc.constantFrom(1, 5, 20),
      l2Regularization: fc.constantFrom(0, 3),
      maxBins: fc.constantFrom(2, 10, 255),
      earlyStopping: fc.boolean(),
    }),
  });
  const property = fc.property(problems, ({ rows, cols, classes, weighted, seed, options }) => {
    const random = new Random(seed);
    const cell = (j) => [random.normal(), random.below(3), `level ${random.below(12)}`][j % 3];
    const X = Array.from({ length: rows }, () =>
      Array.from({ length: cols }, (_, j) => (j % 2 && random.below(6) === 0 ? null : cell(j))),
    );
    const y = X.map(([x], i) =>
      classes ? (i < 2 ? i : Math.floor(Math.abs(x + random.uniform()) * 2) % classes) : x + random.normal(),
    );
    const classWeight = weighted ? 'balanced' : null;
    const estimator = classes
      ? new HistGradientBoostingClassifier({ ...options, classWeight })
      : new HistGradientBoostingRegressor(options);
    expect(verifyBackends(estimator.clone({ maxIter: 3 }), X, y).ok).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

// Each of these gets its own layout in WebAssembly.
it.each([
  ['mostly zero', 600, 70, (random) => (random.below(5) === 0 ? random.below(40) : 0)],
  ['mostly missing', 601, 70, (random, j) => (j > 2 && random.below(5) > 0 ? null : random.below(40))],
  ['of few values', 9001, 11, (random, j) => [random.below(2), `c${random.below(5)}`, random.below(3) || null][j % 3]],
  ['of many categories', 3000, 3, (random, j) => (j ? `c${random.below(1 + random.below(150 * j))}` : random.normal())],
])('has backends that grow the same trees on columns that are %s', (_, rows, cols, cell) => {
  const random = new Random(rows);
  const X = Array.from({ length: rows }, () => Array.from({ length: cols }, (_, j) => cell(random, j)));
  const y = X.map((row) => row.reduce((sum, x) => sum + Math.sin(Number(String(x ?? 9).replace('c', ''))), 0));
  const sampleWeight = y.map((_, i) => 1 + (i % 3) / 7);
  for (const options of [{}, { sampleWeight }]) {
    const [fast, plain] = ['wasm', 'ts'].map((backend) =>
      new HistGradientBoostingRegressor({ maxIter: 2, backend }).fit(X, y, options),
    );
    expect(fast.ensemble.forests[0].trees).toEqual(plain.ensemble.forests[0].trees);
  }
  const labels = y.map((value, i) => Number(value > y[(i + 1) % rows]));
  expect(verifyBackends(new HistGradientBoostingClassifier({ maxIter: 2 }), X, labels).ok).toBe(true);
});

it('goes on when its rows are evicted between rounds', () => {
  const { X, y } = makeClassification({ nSamples: 301, nFeatures: 4, nClasses: 3, noise: 0.1 });
  const model = new HistGradientBoostingClassifier({ maxIter: 4, backend: 'wasm' });
  const expected = model.fit(X, y).predictProba(X);
  const onProgress = () => configure({ wasmModule: null });
  expect(model.fit(X, y, { onProgress }).predictProba(X)).toEqual(expected);
});

it('grows the same tree when there are more leaves than histograms can be kept for', () => {
  const { X, y } = makeRegression({ nSamples: 250, nFeatures: 3, noise: 1 });
  // Repeats of a column tie with it, and lose.
  const wide = X.toArray().map((row) => Float64Array.from({ length: 3000 }, (_, j) => row[j % 3]));
  const model = new HistGradientBoostingRegressor({ maxIter: 1, minSamplesLeaf: 1, maxLeafNodes: 60 });
  expect(model.fit(wide, y).predict(wide)).toEqual(model.fit(X, y).predict(X));
});

it.each([
  [0, 2001],
  [2, 2000],
  [3, 2001],
  [0, 30_001],
])('has backends that grow the same trees on repeated rows: %d classes, %d rows', (classes, rows) => {
  const random = new Random(rows);
  const X = Array.from({ length: rows }, () => [
    random.below(Math.floor(rows / 200)) || null,
    `c${random.below(7)}`,
    random.below(11),
  ]);
  const noisy = X.map(([a, b, c]) => Math.sin(a ?? 4) + Math.cos(Number(b[1]) * c) + random.normal());
  const y = classes ? noisy.map((value) => Math.floor(Math.abs(value)) % classes) : noisy;
  const Model = classes ? HistGradientBoostingClassifier : HistGradientBoostingRegressor;
  expect(verifyBackends(new Model({ maxIter: 3, earlyStopping: false }), X, y).ok).toBe(true);
});
