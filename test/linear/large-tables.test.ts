// Tables large enough for the quick methods. Each answer is planted, by the conditions that the optimum must meet.

import { describe, expect, it, vi } from 'vitest';
import { linearBackend } from '../../src/backend/select.js';
import { Random } from '../../src/core/random.js';
import {
  BernoulliNB,
  GaussianNB,
  LinearRegression,
  LogisticRegression,
  MultinomialNB,
  Ridge,
  SGDRegressor,
  verifyBackends,
} from '../../src/index.js';
import { BACKENDS, expectClose, expectError } from '../support/helpers.js';

const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
const total = (values) => values.reduce((sum, value) => sum + value, 0);
const combine = (X, factors) => X[0].map((_, j) => X.reduce((sum, row, i) => sum + factors[i] * row[j], 0));

/** Cells are multiples of 1/1024, so that offsets and scales change them exactly. */
function draw(rows, cols, seed) {
  const random = new Random(seed);
  const cell = () => Math.round(1024 * random.normal()) / 1024;
  const X = Array.from({ length: rows }, () => Array.from({ length: cols }, cell));
  const weights = X.map((_, i) => (i % 7 === 3 ? 0 : 2 ** (random.below(4) - 2)));
  return { X, weights, cell, random };
}

/** With residuals r that have Σ w·r = 0, Ridge's optimum is Xᵀ·W·r / alpha. At alpha 0, Xᵀ·W·r is the shortest exact fit. */
function plant({ X, weights, cell }, alpha, intercept) {
  const residuals = X.map(cell);
  residuals[0] -= dot(residuals, weights) / weights[0];
  const coef = combine(
    X,
    residuals.map((r, i) => r * weights[i]),
  );
  const y = X.map((row, i) => (weights[i] ? dot(row, coef) + intercept + alpha * residuals[i] : 1e6));
  return { coef, y };
}

function expectCoef(actual, expected, tolerance) {
  const largest = Math.max(...expected.map(Math.abs));
  expectClose(
    actual.map((value, j) => (value - expected[j]) / largest),
    expected.map(() => 0),
    tolerance,
  );
}

/** Runs `fit`, and tells whether it needed QR. */
function usesQr(backend, fit) {
  const spy = vi.spyOn(linearBackend(backend), 'triangularize');
  try {
    fit();
    return spy.mock.calls.length > 0;
  } finally {
    spy.mockRestore();
  }
}

/** Records with a date, a size and two categories, and their one-hot rows without the date's offset. */
const DATE = 2 ** 40;
function withCategories(rows, seed) {
  const drawn = draw(rows, 2, seed);
  const level = (count) => 10 + Math.floor(count * drawn.random.uniform() ** 2);
  const records = drawn.X.map(([day, size]) => ({
    day: DATE + day,
    town: `t${level(40)}`,
    size,
    kind: `k${level(9)}`,
  }));
  const dummies = (value, letter, count) =>
    Array.from({ length: count }, (_, k) => Number(value === letter + (10 + k)));
  const expand = ({ day, town, size, kind }) => [day - DATE, ...dummies(town, 't', 40), size, ...dummies(kind, 'k', 9)];
  return { ...drawn, records, expand, X: records.map(expand) };
}

describe.each(BACKENDS)('on %s', (backend) => {
  it.each([
    [3501, 31, 1, true],
    [3501, 31, 64, false],
    [21_001, 5, 1, true],
    [101, 1030, 1, true],
    [101, 1030, 0, true],
    [101, 1030, 0, false],
    [259, 390, 0.25, true],
  ])(
    'Ridge solves %i × %i with alpha %d and weights, without QR (intercept: %s)',
    (rows, cols, alpha, fitIntercept) => {
      const drawn = draw(rows, cols, rows);
      const { coef, y } = plant(drawn, alpha, fitIntercept ? 3 : 0);
      const data = Float32Array.from(drawn.X.flat());
      const offset = drawn.X.map((row) => row.map((x, j) => x + (j % 3) * 2 ** 20));
      for (const X of [drawn.X, { data, rows, cols }, ...(fitIntercept ? [offset] : [])]) {
        const model = new Ridge({ backend, alpha, fitIntercept });
        expect(usesQr(backend, () => model.fit(X, y, { sampleWeight: drawn.weights }))).toBe(false);
        expectCoef(model.coef, coef, 1e-12);
        if (X !== offset) expectClose([model.intercept], [fitIntercept ? 3 : 0], 1e-10);
        else expectCoef(model.predict(X.slice(0, 1)), [dot(drawn.X[0], coef) + 3], 1e-5);
      }
    },
  );

  it.each([1, 2 ** -6, 2 ** -9, 2 ** -16])(
    'least squares recovers noisy, badly scaled columns that differ by %d',
    (gap) => {
      const { X, weights, cell } = draw(2000, 30, 1);
      for (const row of X) row[1] = row[0] + gap * row[1];
      const coef = X[0].map(cell);
      const scales = coef.map((_, j) => 2 ** (40 * ((j % 5) - 2)));
      // Each row comes twice, with opposite errors.
      const errors = X.map(cell);
      const y = [1, -1].flatMap((sign) => X.map((row, i) => dot(row, coef) + 5 + sign * errors[i]));
      const scaled = [...X, ...X].map((row) => row.map((x, j) => x * scales[j]));
      const model = new LinearRegression({ backend }).fit(scaled, y, { sampleWeight: [...weights, ...weights] });
      // At a gap of 2^-9, float64 residuals leave an error of up to 2^-52 × 2^19.
      expectClose([...model.coef.map((value, j) => value * scales[j]), model.intercept], [...coef, 5], 1e-10);
    },
  );

  it.each([
    ['aliased and constant columns', 3501, 31, (X) => X.map((row) => [...row, row[0] - 2 * row[5], 7])],
    ['repeated rows', 101, 1030, (X) => X.with(9, X[8])],
  ])('least squares gives the shortest answer with %s', (_, rows, cols, change) => {
    const drawn = draw(rows, cols, 2);
    drawn.X = change(drawn.X);
    const { coef, y } = plant(drawn, 0, 3);
    expectCoef(new LinearRegression({ backend }).fit(drawn.X, y, { sampleWeight: drawn.weights }).coef, coef, 1e-11);
  });

  it('Ridge solves a wide table in which one column dwarfs the rest, without QR', () => {
    const drawn = draw(101, 1030, 3);
    for (const row of drawn.X) row[4] *= 2 ** 14;
    const { coef, y } = plant(drawn, 1, 0);
    const model = new Ridge({ backend });
    expect(usesQr(backend, () => model.fit(drawn.X, y, { sampleWeight: drawn.weights }))).toBe(false);
    expectCoef(model.coef, coef, 1e-11);
  });

  it('Ridge solves many categories beside a date, without QR, and scores an unseen category as zeros', () => {
    const drawn = withCategories(4000, 4);
    const { coef, y } = plant(drawn, 1, 3);
    const model = new Ridge({ backend });
    expect(usesQr(backend, () => model.fit(drawn.records, y, { sampleWeight: drawn.weights }))).toBe(false);
    expectCoef(model.coef, coef, 1e-11);
    const stranger = { ...drawn.records[0], town: 'elsewhere' };
    const error = model.predictOne(stranger) - (dot(drawn.expand(stranger), coef) + 3);
    expect(Math.abs(error)).toBeLessThan(1e-14 * DATE * Math.abs(coef[0]));
  });

  it.each([true, false])(
    'least squares measures many categories from their first levels (intercept: %s)',
    (fitIntercept) => {
      const { records, X, cell } = withCategories(4000, 5);
      const coef = X[0].map((_, j) => (j === 42 || (j === 1 && fitIntercept) ? 0 : cell()));
      const undated = records.map((record) => ({ ...record, day: record.day - DATE }));
      const model = new LinearRegression({ backend, fitIntercept }).fit(
        undated,
        X.map((row) => dot(row, coef)),
      );
      expectClose([...model.coef, model.intercept], [...coef.filter((value) => value !== 0), 0], 1e-11);
    },
  );

  it.each([
    ['many categories', 2, () => withCategories(2000, 6)],
    ['many categories', 3, () => withCategories(1000, 7)],
    ['30 columns', 2, () => draw(1500, 30, 8)],
    ['a wide table', 2, () => draw(60, 500, 9)],
    ['a wide table that is rounded first', 2, () => draw(61, 2203, 19)],
    ['a wide table that is rounded first', 3, () => draw(42, 3202, 20)],
    ['a wide table', 3, () => draw(40, 300, 10)],
  ])('logistic regression has no gradient left on %s, with %i classes', (_, classes, make) => {
    const { X, records, weights, cell } = make();
    if (!records) for (const row of X) [row[2], row[3]] = [1000 * row[2], row[3] / 1000];
    const y = X.map((row) => Math.max(0, Math.min(classes - 1, Math.floor(1 + row[0] + row[1] + cell()))));
    const model = new LogisticRegression({ backend, tol: 1e-10 }).fit(records ?? X, y, { sampleWeight: weights });
    const p = model.predictProba(records ?? X);
    expect(model.converged).toBe(true);
    for (let k = 0; k < model.coef.rows; k++) {
      const label = classes === 2 ? 1 : k;
      const residuals = y.map((own, i) => weights[i] * (Number(own === label) - p.get(i, label)));
      // A score beside a date of 2^40 is itself rounded to 2^-12.
      expectClose([...model.coef.row(k), 0], [...combine(X, residuals), total(residuals)], records ? 0.1 : 1e-5);
    }
    if (!records) return;
    const expanded = new LogisticRegression({ backend, tol: 1e-10, solver: 'newton' }).fit(X, y, {
      sampleWeight: weights,
    });
    expectClose(model.coef, expanded.coef, 1e-6);
  });

  it('naive Bayes and SGD learn from many categories what they do from their one-hot columns', () => {
    const { records: dated, X: signed, weights } = withCategories(1500, 11);
    const records = dated.map((record) => ({
      ...record,
      day: Math.abs(record.day - DATE),
      size: Math.abs(record.size),
    }));
    const X = signed.map((row) => row.map(Math.abs));
    const y = X.map((row, i) => (row[1] + row[43] + i) % 3);
    const fitBoth = (make) => [records, X].map((rows) => make().fit(rows, y, { sampleWeight: weights }));
    for (const Model of [GaussianNB, MultinomialNB, BernoulliNB]) {
      const [coded, expanded] = fitBoth(() => new Model({ backend, ...(Model === BernoulliNB && { binarize: 0.5 }) }));
      expectClose(coded.predictLogProba(records), expanded.predictLogProba(X), 1e-7);
    }
    const [coded, expanded] = fitBoth(() => new SGDRegressor({ backend, maxIter: 3, tol: null }));
    expectClose(coded.predict(records), expanded.predict(X), 1e-10);
    const [high] = fitBoth(() => new BernoulliNB({ backend, binarize: 100 }));
    expect(total(high.featureCount.data)).toBe(2 * total(weights));
  });

  it.each([
    [3501, 31],
    [21_001, 5],
    [101, 1030],
    [9, 3],
  ])('a bad cell among %i × %i is named, whatever its weight and before a bad target', (rows, cols) => {
    const { X, weights } = draw(rows, cols, 12);
    const matrix = { data: Float64Array.from(X.flat()), rows, cols };
    const y = X.map((_, i) => i % 2);
    const fitted = new GaussianNB({ backend }).fit(matrix, y);
    for (const [value, code] of [
      [Number.NaN, 'INVALID_DATA'],
      [Number.NEGATIVE_INFINITY, 'INVALID_DATA'],
      [1.01e75, 'LIMIT_EXCEEDED'],
    ]) {
      for (const [row, sampleWeight, targets] of [
        [rows - 1, undefined, y],
        [3, weights, y],
        [0, undefined, y.slice(1)],
      ]) {
        const bad = { ...matrix, data: matrix.data.with(row * cols + cols - 1, value) };
        const cell = new RegExp(`[Rr]ow ${row}\\b.*column ${cols - 1}\\b`);
        for (const Model of [Ridge, LogisticRegression, GaussianNB])
          expectError(() => new Model({ backend }).fit(bad, targets, { sampleWeight }), code, cell);
        expectError(() => fitted.predict(bad), code, cell);
      }
    }
  });
});

const runningSums = (row) => {
  const sums = [row[0]];
  for (const x of row.slice(1)) sums.push(x + Math.round(1000 * sums.at(-1)) / 1024);
  return sums;
};

it.each([
  ['independent columns by iteration', 1, false, (row) => row],
  ['independent columns by iteration', 0, false, (row) => row],
  [
    'columns of falling sizes by iteration',
    1,
    false,
    (row) => row.map((x, j) => x / 2 ** Math.floor(Math.log2(j + 1))),
  ],
  ['rows of many sizes by iteration', 1, false, (row, i) => row.map((x) => 3 + x / 2 ** (i % 4))],
  ['columns with a common factor by iteration', 1, false, (row) => row.map((x, j) => x + (j % 3) * row[0])],
  ['a falling spectrum by a factor', 1, true, runningSums],
])('Ridge solves a wide table of %s, with alpha %d', (_, alpha, isFactored, change) => {
  const drawn = draw(403, 4301, 17);
  drawn.X = drawn.X.map((row, i) => change(row, i).map((x) => 16 * x));
  const { coef, y } = plant(drawn, alpha, 3);
  for (const backend of BACKENDS) {
    const spy = vi.spyOn(linearBackend(backend), 'cholesky');
    expectCoef(new Ridge({ backend, alpha }).fit(drawn.X, y, { sampleWeight: drawn.weights }).coef, coef, 1e-12);
    expect(spy.mock.calls.length > 0).toBe(isFactored);
    spy.mockRestore();
  }
});

it.each([1, 1e50])('logistic regression fits the unrounded cells of a wide table with a column of size %d', (size) => {
  const { X, weights, random } = draw(50, 2701, 22);
  for (const row of X) for (const j of row.keys()) row[j] = random.normal() * (j === 5 ? size : 1);
  const y = X.map((row) => Number(row[0] > 0));
  const model = new LogisticRegression({ tol: 1e-12 }).fit(X, y, { sampleWeight: weights });
  const p = model.predictProba(X);
  const residuals = y.map((own, i) => weights[i] * (own - p.get(i, 1)));
  expect(model.converged).toBe(true);
  expectCoef(model.coef.row(0).slice(6), combine(X, residuals).slice(6), 1e-9);
});

it('least squares averages the targets of a repeated row in a wide table that iteration tries first', () => {
  const drawn = draw(330, 3000, 18);
  drawn.X[9] = drawn.X[8];
  const { coef, y } = plant(drawn, 0, 3);
  y[8] += 1 / drawn.weights[8];
  y[9] -= 1 / drawn.weights[9];
  expectCoef(new LinearRegression().fit(drawn.X, y, { sampleWeight: drawn.weights }).coef, coef, 1e-11);
});

it.each([
  ['many categories', () => withCategories(2000, 14)],
  ['30 columns', () => draw(4000, 30, 15)],
  ['a wide table', () => draw(101, 1030, 16)],
  ['a wide table that is rounded first', () => draw(101, 1330, 21)],
])('the backends agree at default tolerances on %s', (_, make) => {
  const { X, records, cell } = make();
  const y = X.map((row) => Number(row[0] + row[1] + cell() / 4 > 0));
  const rows = records?.map((record) => ({ ...record, day: record.day - DATE })) ?? X;
  for (const Model of [Ridge, LogisticRegression, GaussianNB])
    expect(verifyBackends(new Model(), rows, y).maxDifference, Model.name).toBeLessThan(1e-9);
});

it.each([
  [1, 1],
  [7, 3],
  [531, 70],
  [70, 531],
])('rough Gram matrices of %i × %i are within their bound, and Cholesky factors agree', (rows, cols) => {
  const { X, weights, cell } = draw(rows, cols, 13);
  const design = { data: Float64Array.from(X.flat(), (x, at) => x * 10 ** ((at % cols) % 9)), rows, cols };
  const origin = Float64Array.from(X[0], cell);
  const given = { design, origin, weights: Float64Array.from(weights), targets: Float64Array.from(X, cell) };
  const [wasm, reference] = BACKENDS.map(linearBackend);
  for (const [size, compute] of [
    [cols + 2, (backend) => backend.roughGram(given)],
    [rows, (backend) => backend.roughRowGram(given)],
  ]) {
    const [rough, exact] = [wasm, reference].map(compute);
    const length = (i) => Math.sqrt(exact[i * (size + 1)]);
    const errors = rough.map((value, at) => {
      const [i, j] = [Math.floor(at / size), at % size];
      return j < i ? 0 : Math.abs(value - exact[at]) / (length(i) * length(j));
    });
    expect(errors.reduce((most, error) => Math.max(most, error))).toBeLessThan(2 / 4000);
    const lifted = exact.map((value, at) => (at % (size + 1) === 0 ? 2 * value : value));
    const [fast, plain] = [wasm, reference].map((backend) =>
      backend.cholesky(lifted, size, 0).map((value, at) => value / length(at % size)),
    );
    expectClose(fast, plain);
  }
});
