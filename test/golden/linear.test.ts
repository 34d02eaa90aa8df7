import { describe, expect, it } from 'vitest';
import { LinearRegression, LogisticRegression, Ridge, SGDClassifier, SGDRegressor } from '../../src/index.js';
import { logit, ols } from '../../src/stats/index.js';
import { BACKENDS, expectClose } from '../support/helpers.js';
import { toSparse } from '../support/sparse.js';
import golden from './linear.json';

const TYPES = { LinearRegression, LogisticRegression, Ridge, SGDClassifier, SGDRegressor };

/** Every way of fitting that must reach the case's answer. */
function variantsOf({ kind, table }) {
  const tight = { tol: 1e-12, maxIter: 5000 };
  if (kind === 'LogisticRegression') {
    return ['auto', 'lbfgs', 'newton', 'gd'].flatMap((solver) =>
      [false, true].map((sparse) => ({ options: { ...tight, solver }, sparse })),
    );
  }
  if (kind.startsWith('SGD')) return [{ sparse: false }, { sparse: true }];
  return table === 'tall' || kind === 'Ridge' ? [{}, { options: { ...tight, solver: 'gd' } }] : [{}];
}

function expectTerms(result, expected) {
  for (const [name, values] of Object.entries(expected.terms))
    expectClose(
      result.terms.map((term) => term[name]),
      values,
      1e-8,
    );
  expectClose(result.covariance, expected.covariance, 1e-8);
  expectClose(
    Object.keys(expected.figures).map((name) => result[name]),
    Object.values(expected.figures),
    1e-10,
  );
}

describe.each(BACKENDS)('on %s', (backend) => {
  it.each(golden.cases)("scikit-learn's $kind is matched on $table, $target: case %#", (expected) => {
    const X = golden.tables[expected.table];
    const y = golden.targets[expected.target].slice(0, X.length);
    const sampleWeight = expected.weighted ? golden.weights.slice(0, X.length) : undefined;
    for (const { options, sparse } of variantsOf(expected)) {
      const form = sparse ? toSparse : (rows) => rows;
      const model = new TYPES[expected.kind]({ ...expected.options, ...options, backend }).fit(form(X), y, {
        sampleWeight,
      });
      const tolerance = options ? 1e-7 : 1e-10;
      expectClose(model.coef, expected.coef, tolerance);
      const intercept = typeof model.intercept === 'number' ? [model.intercept] : model.intercept;
      expectClose(intercept, expected.intercept, tolerance);
      expectClose(model.predict(form(X.slice(0, 5))), expected.predict, tolerance);
      if (expected.probabilities)
        expectClose(model.predictProba(form(X.slice(0, 5))), expected.probabilities, tolerance);
    }
  });

  it.each(golden.ols)(
    "statsmodels' least squares is matched: weighted $weighted, intercept $fitIntercept",
    (expected) => {
      const sampleWeight = expected.weighted ? golden.weights : undefined;
      const result = ols(golden.tables.tall, golden.targets.real, {
        backend,
        sampleWeight,
        fitIntercept: expected.fitIntercept,
        level: 0.9,
      });
      expectTerms(result, expected);
      const { mean, confidence, prediction } = result.predictInterval(golden.tables.tall.slice(0, 4));
      const columns = [mean, confidence.lower, confidence.upper, prediction.lower, prediction.upper];
      expectClose(
        columns.map((values) => Array.from(values)),
        expected.intervals,
        1e-10,
      );
      for (const [name, figures] of Object.entries(expected.diagnostics ?? {})) {
        const { statistic, pValue } = result.diagnostics[name];
        expectClose(pValue === undefined ? [statistic] : [statistic, pValue], figures, 1e-8);
      }
      if (expected.vif) expectClose(result.diagnostics.collinearity.vif, expected.vif, 1e-10);
    },
  );

  it.each(golden.logit)("statsmodels' logistic regression is matched: case %#", (expected) => {
    const result = logit(golden.tables.tall, golden.targets.two, {
      backend,
      sampleWeight: expected.counts,
      level: 0.9,
    });
    expectTerms(result, expected);
    expect(result.separated).toBe(false);
  });
});
