// Tables on which a careless method loses digits. The expected values follow from how each table is made.

import { describe, expect, it, vi } from 'vitest';
import { linearBackend } from '../../src/backend/select.js';
import { Random } from '../../src/core/random.js';
import { LinearRegression, Ridge } from '../../src/index.js';
import { BACKENDS, expectClose } from '../support/helpers.js';

function draw(rows, cols, change = (x) => x) {
  const random = new Random(rows);
  const X = Array.from({ length: rows }, (_, i) =>
    Array.from({ length: cols }, (_, j) => change(random.normal(), i, j)),
  );
  return { X, y: X.map(() => 1 + random.normal()) };
}

describe.each(BACKENDS)('on %s', (backend) => {
  describe.each([
    [20, 100],
    [40, 2601],
  ])('least squares passes through the rows of %i × %i', (rows, cols) => {
    it.each([
      ['a far first row', (x, i) => (i === 0 ? 1e5 * x : x)],
      ['a very far first row', (x, i) => (i === 0 ? 1e9 * x : x)],
      ['a very far later row', (x, i) => (i === 7 ? 1e9 * x : x)],
      ['a column that dwarfs the rest', (x, _, j) => (j === 1 ? 1e5 * x : x)],
      ['a column that dwarfs them far more', (x, _, j) => (j === 1 ? 1e8 * x : x)],
      ['a column of timestamps', (x, _, j) => (j === 1 ? 1.7e12 + Math.round(1e10 * x) : x)],
      ['two columns that dwarf the rest', (x, _, j) => (j === 1 ? 1e11 * x : j === 2 ? 1e9 * x : x)],
    ])('with %s', (_, change) => {
      const { X, y } = draw(rows, cols, change);
      const fitted = new LinearRegression({ backend }).fit(X, y).predict(X);
      // A far row's own score is rounded in proportion.
      const ordinary = (values) => Array.from(values).filter((_, i) => i !== 0 && i !== 7);
      expectClose(ordinary(fitted), ordinary(y), 1e-11);
    });
  });

  it.each([1e-3, 1e-6])(
    'Ridge with alpha %d takes a repeated row of a wide table as one of twice the weight',
    (alpha) => {
      const { X, y } = draw(40, 2601);
      const twice = new Ridge({ backend, alpha }).fit([...X, X[0]], [...y.with(0, y[0] - 1), y[0] + 1]);
      const once = new Ridge({ backend, alpha }).fit(X, y, { sampleWeight: y.map((_, i) => (i === 0 ? 2 : 1)) });
      expectClose(twice.coef, once.coef, 1e-13);
    },
  );

  it.each([
    [4, false],
    [2 ** -20, true],
  ])('a narrow table with noise of %d keeps its digits (refined: %s)', (noise, isRefined) => {
    const { X, y: errors } = draw(26_000, 2, (x) => Math.round(1024 * x) / 1024 + 700);
    // Each row comes twice, with opposite errors.
    const y = [1, -1].flatMap((sign) => X.map(([a, b], i) => 3 * a - b / 4 + 5 + sign * noise * Math.round(errors[i])));
    const spy = vi.spyOn(linearBackend(backend), 'lossGradient');
    const model = new LinearRegression({ backend }).fit([...X, ...X], y);
    expect(spy.mock.calls.length > 0).toBe(isRefined);
    spy.mockRestore();
    expectClose(model.coef, [3, -0.25], 1e-13);
    expectClose([model.intercept], [5], 1e-10);
  });
});
