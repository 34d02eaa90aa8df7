import { afterEach, describe, expect, it } from 'vitest';
import { Random } from '../../src/core/random.js';
import { makeClassification, makeRegression } from '../../src/datasets/index.js';
import {
  configure,
  LinearRegression,
  LogisticRegression,
  load,
  Ridge,
  SGDClassifier,
  SGDRegressor,
  SparseMatrix,
} from '../../src/index.js';
import { logit, ols } from '../../src/stats/index.js';
import { makeSample } from '../conformance/sample.js';
import { BACKENDS, collectWarnings, expectClose, expectError } from '../support/helpers.js';
import { toSparse } from '../support/sparse.js';

const column = (...values) => values.map((value) => [value]);
const sigmoid = (z) => 1 / (1 + Math.exp(-z));

afterEach(() => configure({ onWarning: null }));

describe.each(BACKENDS)('linear models on %s', (backend) => {
  it('take two fixed-rate logistic steps as hand arithmetic does', () => {
    const warnings = collectWarnings();
    const model = new LogisticRegression({ backend, solver: 'gd', learningRate: 0.01, C: 0.25, maxIter: 2 });
    model.fit(column(2, 10, 30), [0, 1, 1]);
    // From 0 every probability is 1/2, so Σ (f − y)·x = 1 − 5 − 15 and Σ (f − y) = −1/2. Here 2λ = 1 / C = 4.
    const [w, b] = [0.19, 0.005];
    const errors = [sigmoid(2 * w + b), sigmoid(10 * w + b) - 1, sigmoid(30 * w + b) - 1];
    expectClose(model.coef, [w - 0.01 * (2 * errors[0] + 10 * errors[1] + 30 * errors[2] + 4 * w)], 1e-15);
    expectClose(model.intercept, [b - 0.01 * (errors[0] + errors[1] + errors[2])], 1e-15);
    expect([model.nIter, model.converged, warnings]).toEqual([2, false, [expect.stringMatching(/after 2 iterations/)]]);
  });

  it('take a fixed-rate step down the mean squared error', () => {
    collectWarnings();
    const model = new LinearRegression({ backend, solver: 'gd', learningRate: 0.1, maxIter: 1 }).fit(
      column(1, 2),
      [2, 3],
    );
    // The gradient at 0 is −(2/n)·(Σ x·y, Σ y) = −(8, 5).
    expectClose([model.coef[0], model.intercept, model.lossCurve[0]], [0.8, 0.5, (0.7 ** 2 + 0.9 ** 2) / 2]);
    const finished = model.clone({ maxIter: 9000, tol: 1e-10 }).fit(column(1, 2), [2, 3]);
    expectClose([finished.coef[0], finished.intercept, Number(finished.converged)], [1, 1, 1], 1e-8);
  });

  it('say so when too large a rate diverges', () => {
    const X = column(5, 6, 7, 8);
    for (const maxIter of [3, 1000]) {
      const options = { backend, solver: 'gd', learningRate: 5, maxIter };
      expectError(() => new LinearRegression(options).fit(X, [1, 2, 4, 3]), 'DIVERGED', /diverged/, /learningRate/);
      expectError(() => new LogisticRegression(options).fit(X, [0, 1, 0, 1]), 'DIVERGED', /diverged/);
      expectError(() => new SGDRegressor({ backend, learningRate: 5, maxIter }).fit(X, [1, 2, 4, 3]), 'DIVERGED');
    }
    expectError(() => new Ridge({ learningRate: 0.1 }), 'INVALID_OPTION', /solver: 'gd'/);
  });

  it('separate four points by default', () => {
    const X = column(5, 6, 7, 8);
    expect(new LogisticRegression({ backend }).fit(X, [0, 0, 1, 1]).predict(X)).toEqual([0, 0, 1, 1]);
  });

  it.each(['auto', 'lbfgs', 'gd'])('converge by %s on scales of 1e-6 and 1e6, and at a large offset', (solver) => {
    const { X, y } = makeClassification({ nSamples: 300, nFeatures: 3, nInformative: 3, noise: 0.1 });
    const scaled = X.toArray().map(([a, b, c]) => [1e-6 * a, 1e6 * b, c + 1.8e9]);
    const free = new LogisticRegression({ backend, solver, C: Number.POSITIVE_INFINITY });
    expectClose(free.fit(scaled, y).predictProba(scaled), free.clone().fit(X, y).predictProba(X), 1e-4);
    expect([free.converged, free.clone({ C: 1 }).fit(scaled, y).converged]).toEqual([true, true]);
  });

  it.each(['auto', 'newton'])('fit sparse rows by %s as dense ones, with dates and a constant column', (solver) => {
    const y = [0, 0, 1, 0, 1, 0, 1, 1];
    const X = y.map((_, i) => [20_240_101 + i, 0.1, Number(i % 3 === 0)]);
    for (const C of [1, Number.POSITIVE_INFINITY]) {
      const [sparse, dense] = [toSparse(X), X].map((rows) =>
        new LogisticRegression({ backend, solver, C }).fit(rows, y.with(0, 1)),
      );
      expectClose(sparse.predictProba(X), dense.predictProba(X), 1e-4);
      expect(sparse.converged).toBe(true);
    }
  });

  it('fit more columns than rows exactly, with repeated rows too', () => {
    const { X, y } = makeRegression({ nSamples: 12, nFeatures: 5000 });
    const rows = X.toArray().map((row) => row.map((value) => value + 1e6));
    expectClose(new LinearRegression({ backend }).fit(rows, y).predict(rows), y, 1e-7);
    const twice = new LinearRegression({ backend }).fit([...rows, rows[0]], [...y, y[0] + 2]);
    expectClose(twice.predict(rows), y.with(0, y[0] + 1), 1e-7);
  });

  it('fit one row, and columns that never vary', () => {
    for (const X of [[[1, 2]], column(3, 3, 3), [['a'], ['a']]]) {
      for (const solver of ['exact', 'gd']) {
        const model = new LinearRegression({ backend, solver }).fit(
          X,
          X.map(() => 0.7),
        );
        expect([model.intercept, model.coef.every((value) => value === 0), model.predictOne(X[0])]).toEqual([
          0.7,
          true,
          0.7,
        ]);
      }
    }
  });

  it('name their coefficients, and drop a first level only when unpenalised', () => {
    const { records, y } = makeSample('regress');
    const names = (model) => load(model.fit(records, y).save()).coefNames.join();
    expect(names(new LinearRegression({ backend }))).toBe('a,b,colour=green,colour=red,flag=true');
    expect(names(new LinearRegression({ backend, fitIntercept: false }))).toBe(
      'a,b,colour=blue,colour=green,colour=red,flag=true',
    );
    expect(names(new Ridge({ backend }))).toBe('a,b,colour=blue,colour=green,colour=red,flag=false,flag=true');
  });

  it('refuse a single class, and far too many', () => {
    const ids = Array.from({ length: 10_001 }, (_, i) => i);
    expectError(() => new SGDClassifier({ backend }).fit(column(...ids), ids), 'LIMIT_EXCEEDED', /10001 classes/);
    expectError(() => new LogisticRegression({ backend }).fit(column(1, 2), ['a', 'a']), 'INVALID_DATA', /only "a"/);
    expectError(
      () => new LogisticRegression({ backend }).fit(column(1, 2), [0, 1], { sampleWeight: [1, 0] }),
      'INVALID_DATA',
      /class 0/,
    );
  });

  it('go on with partialFit as one epoch would, across a save', () => {
    const { X, y } = makeClassification({ nSamples: 90, nFeatures: 5, nClasses: 3 });
    const rows = X.toArray();
    const options = { backend, loss: 'log_loss', shuffle: false, batchSize: 3, maxIter: 1, tol: null };
    const first = new SGDClassifier(options).partialFit(rows.slice(0, 3), y.slice(0, 3), { classes: [2, 0, 1] });
    const pieces = load(first.save(), { backend }).partialFit(toSparse(rows.slice(3)), y.slice(3));
    expectClose(pieces.coef, new SGDClassifier(options).fit(X, y).coef, 1e-10);
    const before = pieces.save();
    expectError(() => pieces.partialFit([rows[0]], [7]), 'INVALID_DATA', /7 in row 0/);
    expectError(() => pieces.partialFit([rows[0]], [1], { classes: [0, 1] }), 'INVALID_OPTION', /differs/);
    expectError(() => new SGDClassifier().partialFit([rows[0]], [1]), 'INVALID_DATA', /option classes/);
    expect(pieces.save()).toEqual(before);
  });

  it('average the gradients of a mini-batch', () => {
    const options = { backend, schedule: 'constant', learningRate: 0.1, alpha: 0, batchSize: 2 };
    const model = new SGDRegressor(options).partialFit(column(1, 2), [2, 3]);
    expectClose([model.coef[0], model.intercept], [(0.1 * (2 + 6)) / 2, (0.1 * 5) / 2]);
  });

  it('reach the optimum by SGD with an adaptive rate', () => {
    const { X, y } = makeRegression({ nSamples: 200, nFeatures: 3, noise: 5 });
    const model = new SGDRegressor({ backend, schedule: 'adaptive', alpha: 0.1 }).fit(X, y);
    expect(model.converged).toBe(true);
    expectClose(model.coef, new Ridge({ alpha: 0.1 * 200 }).fit(X, y).coef, 5e-3);
  });

  it('show why squared loss suits classification badly', () => {
    const random = new Random(1);
    const near = Array.from({ length: 200 }, (_, i) => [(i % 2 ? 1 : -1) + 0.6 * random.normal()]);
    const far = Array.from({ length: 30 }, () => [12 + random.normal()]);
    const boundary = (loss, X) => {
      const options = { backend, loss, schedule: 'constant', learningRate: 0.001, maxIter: 150, tol: null };
      const { coef, intercept } = new SGDClassifier(options).fit(
        X,
        X.map((_, i) => i % 2 === 1 || i >= 200),
      );
      return -intercept[0] / coef.get(0, 0);
    };
    // The far points are on the right side already. Only squared loss charges them for being "too right".
    const shift = (loss) => Math.abs(boundary(loss, [...near, ...far]) - boundary(loss, near));
    expect(shift('squared_error')).toBeGreaterThan(0.25);
    expect(Math.max(shift('hinge'), shift('log_loss'))).toBeLessThan(0.02);
  });
});

describe('large tables, which take the quicker methods', () => {
  it.each([1, 1e-2, 1e-6])('recover exact coefficients when two columns differ by %d', (gap) => {
    const random = new Random(3);
    const X = Array.from({ length: 30_000 }, () => {
      const [a, b, c, d] = [0, 1, 2, 3].map(() => random.normal());
      return [a, a + gap * b, 1e6 + c, 1e-5 * d];
    });
    const model = new LinearRegression().fit(
      X,
      X.map(([a, b, c, d]) => 2 * a - b + 0.5 * (c - 1e6) + 1e5 * d),
    );
    expectClose([...model.coef, model.intercept], [2, -1, 0.5, 1e5, -5e5], 1e-10);
  });

  it.each([2, 4])("reach Newton's optimum from a sampled Hessian, with %i classes and a rare column", (nClasses) => {
    const { X, y } = makeClassification({ nSamples: 70_000, nFeatures: 40, nInformative: 8, nClasses, noise: 0.05 });
    for (let i = 0; i < X.rows; i++) X.data[i * 40 + 39] = Number(i % 5000 === 1);
    const [auto, newton] = ['auto', 'newton'].map((solver) => new LogisticRegression({ solver, tol: 1e-9 }).fit(X, y));
    expectClose(auto.coef, newton.coef, 1e-5);
    expect(auto.nIter).toBeLessThan(60);
  });
});

describe('a SparseMatrix', () => {
  it('is never made dense', () => {
    const [rows, cols] = [20_000, 1_000_000];
    const y = Array.from({ length: rows }, (_, i) => i % 2);
    const indices = y.flatMap((label, i) => [2 + 49 * i, label]);
    const X = new SparseMatrix({
      data: indices.map(() => 1),
      indices,
      indptr: [0, ...y.map((_, i) => 2 * i + 2)],
      rows,
      cols,
    });
    for (const model of [new LogisticRegression({ tol: 1e-3 }), new SGDClassifier()])
      expect(model.fit(X, y).score(X, y)).toBe(1);
  });

  it.each([
    [{ indices: [0, 3] }, /Row 1 has a value in column 3/],
    [{ indices: [0, 0.5] }, /column 0.5/],
    [{ data: [1, Number.NaN] }, /Row 1, column 2 is NaN/],
    [{ indptr: [0, 3, 2] }, /indptr must ascend/],
    [{ indptr: [0, 2] }, /3 entries/],
    [{ indices: [1, 1], indptr: [0, 2, 2] }, /Row 0 has two values/],
    [{ indices: undefined }, /takes/],
  ])('names what is wrong with %j', (change, message) => {
    const parts = { data: [1, 2], indices: [0, 2], indptr: [0, 1, 2], rows: 2, cols: 3 };
    expectError(() => new SparseMatrix({ ...parts, ...change }), 'INVALID_DATA', message);
  });

  it('is checked again on use', () => {
    const X = toSparse(column(1, 2));
    X.indices[1] = 1e9;
    expectError(() => new SGDRegressor().fit(X, [0, 1]), 'INVALID_DATA', /column 1000000000/);
  });
});

it('refuses a column, a target or weights whose squares would underflow', () => {
  const [X, y] = [
    [
      [0, 1],
      [0, 2],
      [0, 3],
      [0, 5],
    ],
    [0, 1, 0, 1],
  ];
  const tiny = (values) => values.map((value) => value * 1e-170);
  for (const fitting of [
    (...given) => new LinearRegression().fit(...given),
    (...given) => new LogisticRegression().fit(...given),
    ols,
    logit,
  ]) {
    expectError(() => fitting(X.map(tiny), y), 'LIMIT_EXCEEDED', /column "x1".*Scale it up/);
    expectError(() => fitting(X, y, { sampleWeight: tiny([1, 1, 1, 1]) }), 'LIMIT_EXCEEDED', /sampleWeight/);
  }
  expectError(() => new LogisticRegression().fit(toSparse(X.map(tiny)), y), 'LIMIT_EXCEEDED', /column "x1"/);
  expectError(() => ols(X, tiny(y)), 'LIMIT_EXCEEDED', /of y/);
});

it.each([2000, 20_000])("reaches Newton's optimum by default on %i rows of nearly collinear powers", (rows) => {
  const random = new Random(4);
  const noise = Array.from({ length: rows }, () => Array.from({ length: 30 }, () => random.normal()));
  const X = noise.map((z) => z.map((own, j) => z[j % 3] ** (1 + (Math.floor(j / 3) % 6)) + 0.001 * own));
  const y = noise.map((z) => z.reduce((sum, value) => sum + value) > 0);
  const [auto, newton] = ['auto', 'newton'].map((solver) => new LogisticRegression({ C: 1e6, solver }).fit(X, y));
  expect(auto.nIter).toBeLessThan(40);
  expect(auto.lossCurve.at(-1)).toBeCloseTo(newton.lossCurve.at(-1), 6);
});
