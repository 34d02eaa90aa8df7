import { afterEach, expect, it } from 'vitest';
import { configure, LinearRegression, Ridge, SparseMatrix } from '../../src/index.js';
import { BACKENDS, collectWarnings, expectClose } from '../support/helpers.js';
import { toSparse } from '../support/sparse.js';
import golden from './sparse.json';

/** As in make_sparse.py. */
function draw({ rows, cols, dated }) {
  let state = 1;
  const uniform = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  const [X, y, sampleWeight] = [[], [], []];
  for (let i = 0; i < rows; i++) {
    const row = new Array(cols).fill(0);
    for (let k = 0; k < 8; k++) {
      const u = uniform();
      const value = uniform();
      row[Math.floor(u * u * cols)] = value;
    }
    if (dated) row.splice(-2, 2, 1.7e12 + 3e10 * uniform(), 500 * uniform());
    X.push(row);
    y.push(row[0] + row[cols - 2] / 1e10 + uniform());
    sampleWeight.push(Math.floor(8 * uniform()) / 2);
  }
  return { X, y, sampleWeight };
}

afterEach(() => configure({ onWarning: null }));

it.each(golden.cases)(
  'iterates to the dense answer: $rows × $cols, dated $dated, alpha $alpha, intercept $fitIntercept',
  (expected) => {
    const { X, y, sampleWeight } = draw(expected);
    const { alpha, fitIntercept } = expected;
    const sparse = toSparse(X);
    for (const backend of BACKENDS) {
      const model = alpha
        ? new Ridge({ alpha, fitIntercept, backend })
        : new LinearRegression({ fitIntercept, backend });
      model.fit(sparse, y, { sampleWeight });
      expect(model.nIter).toBeGreaterThan(0);
      expect(model.nIter).toBeLessThan(1000);
      expectClose(
        model.coef.filter((_, j) => j % 20 === 0),
        expected.coef,
        1e-8,
      );
      expectClose(model.predict(sparse).slice(0, 10), expected.predictions, 1e-8);
    }
  },
);

it('factorises a small table when it runs out of iterations', () => {
  const { X, y } = draw({ rows: 300, cols: 900, dated: false });
  const model = new Ridge({ alpha: 0.01, maxIter: 1 }).fit(toSparse(X), y);
  expect(model.converged).toBe(true);
  expectClose(model.coef, new Ridge({ alpha: 0.01 }).fit(X, y).coef);
});

it('says so when a table too large to be dense does not converge', () => {
  const rows = 5000;
  const indices = Array.from({ length: 2 * rows }, (_, at) => Math.ceil(at / 2));
  const indptr = Array.from({ length: rows + 1 }, (_, i) => 2 * i);
  const X = new SparseMatrix({ data: indices.map(() => 1), indices, indptr, rows, cols: rows + 1 });
  const warnings = collectWarnings();
  const model = new Ridge({ alpha: 1e-6, maxIter: 2 }).fit(
    X,
    indptr.slice(1).map((value) => value % 7),
  );
  expect([model.converged, model.nIter]).toEqual([false, 2]);
  expect(warnings).toEqual([expect.stringMatching(/after 2 iterations/)]);
});

it('factorises a few hundred categories that determine each other, which the iteration is slow to tell apart', () => {
  const X = Array.from({ length: 3000 }, (_, i) => {
    const [from, to] = [i % 211, (i * i + (i >> 4)) % 223];
    return [`zone ${from}`, `borough ${from % 5}`, `zone ${to}`, `borough ${to % 5}`];
  });
  const y = X.map((_, i) => Math.sin(i));
  const model = new Ridge({ alpha: 0.01 }).fit(X, y);
  expect([model.coef.length, model.nIter]).toEqual([444, 0]);
  // At the optimum, the residuals of a category's rows add up to alpha times its coefficient.
  const residuals = model.predict(X).map((value, i) => (X[i][0] === 'zone 0' ? y[i] - value : 0));
  expect(residuals.reduce((total, value) => total + value)).toBeCloseTo(0.01 * model.coef[0], 11);
});
