import { afterEach, describe, expect, it } from 'vitest';
import { Random } from '../../src/core/random.js';
import { configure, load } from '../../src/index.js';
import { logit, ols } from '../../src/stats/index.js';
import { BACKENDS, collectWarnings, expectClose, expectError } from '../support/helpers.js';

const column = (...values) => values.map((value) => [value]);
const Y = [2, 1, 4, 3, 7];

afterEach(() => configure({ onWarning: null }));

describe.each(BACKENDS)('inference on %s', (backend) => {
  it.each([0, 5e4, 1.8e9])('is the same at an offset of %d, and flags a multiple as aliased', (offset) => {
    const xs = Y.map((_, i) => offset + i);
    for (const X of [column(...xs), xs.map((x) => [x, 3 * x]), xs.map((x) => [x, 0.1 * x])]) {
      const { terms, r2, sigma2, dfResidual, model, diagnostics } = ols(X, Y, { backend });
      expectClose(
        [terms[1].coef, terms[1].stdError, r2, sigma2, dfResidual],
        [1.2, 0.47609523, 0.67924528, 2.26666667, 3],
        1e-8,
      );
      expect(terms.map(({ aliased }) => aliased)).toEqual([false, false, true].slice(0, terms.length));
      expect(diagnostics.collinearity.ok).toBe(terms.length === 2);
      expectClose(load(model.save()).predict(X), [1, 2.2, 3.4, 4.6, 5.8], 1e-6);
    }
  });

  it('labels R² as uncentred without an intercept', () => {
    const result = ols(column(1, 2, 4), [2, 3, 7], { backend, fitIntercept: false });
    expectClose([result.terms[0].coef, result.r2], [12 / 7, 0.99539171], 1e-8);
    expect(String(result)).toContain('R-squared (uncentred): 0.9954');
  });

  it('says when inference is impossible', () => {
    for (const X of [
      column(1, 2),
      [
        [1, 2, 3],
        [4, 5, 7],
      ],
    ])
      expectError(() => ols(X, [1, 2], { backend }), 'INVALID_DATA', /inference is impossible/);
  });

  it('leaves out rows of weight 0, but gives their residuals', () => {
    const X = column(0, 1, 2, 3, 4);
    const weighted = ols([[9], ...X], [100, ...Y], { backend, sampleWeight: [0, 1, 1, 1, 1, 1] });
    expect(String(weighted)).toBe(String(ols(X, Y, { backend })));
    expectClose([weighted.residuals[0]], [100 - 11.8]);
  });

  it('has no NaN among its figures for a perfect or a constant fit, and says what it did not test', () => {
    for (const y of [
      [1, 3, 5, 7],
      [0, 0, 0, 0],
    ]) {
      const result = ols(column(0, 1, 2, 3), y, { backend });
      expect(String(result)).not.toMatch(/NaN/);
      expect([result.r2, result.diagnostics.normality.message]).toEqual([1, 'Not tested: the fit is perfect.']);
    }
  });

  it('reports complete and partial separation, but not a near miss', () => {
    const warnings = collectWarnings();
    const isSeparated = (X, y) => logit(X, y, { backend }).separated;
    expect(isSeparated(column(5, 6, 7, 8), [0, 0, 1, 1])).toBe(true);
    expect(isSeparated(column(5, 6, 6, 8), [0, 0, 1, 1])).toBe(true);
    expect(isSeparated(column(...'aaaabbbbcc'), [0, 1, 0, 1, 1, 0, 1, 1, 0, 0])).toBe(true);
    expect(warnings).toEqual(Array(3).fill(expect.stringMatching(/separated/)));
    expect(isSeparated(column(-900, 5, 6.001, 6, 8, 900), [0, 0, 0, 1, 1, 1])).toBe(false);
    expect(String(logit(column(5, 6, 7, 8), [0, 0, 1, 1], { backend }))).toMatch(/^[^N]*separated/);
  });

  it('gives the log odds ratio of a two-by-two table, beside an aliased column', () => {
    const X = [...'uuvv'].map((group) => ({ group, again: group === 'v' }));
    const { terms, rank, model } = logit(X, ['no', 'yes', 'no', 'yes'], { backend, sampleWeight: [10, 20, 30, 15] });
    expectClose(
      [terms[1].coef, terms[1].stdError],
      [Math.log(1 / 4), Math.sqrt(1 / 10 + 1 / 20 + 1 / 30 + 1 / 15)],
      1e-10,
    );
    expect([rank, terms[2].aliased, model.predictOne(X[0])]).toEqual([2, true, 'yes']);
    expectError(() => logit(X, [0, 1, 2, 0]), 'INVALID_DATA', /exactly 2 classes/);
  });
});

it('prints a table', () => {
  const X = Y.map((_, dose) => ({ dose, 'twice\n': 2 * dose }));
  expect(String(ols(X, Y)).split('\n').slice(0, 10)).toEqual([
    '             Estimate  Std. Error  t value  Pr(>|t|)     2.5%  97.5%',
    '(Intercept)    1.0000       1.166   0.8575     0.454   -2.711  4.711',
    'dose           1.2000      0.4761    2.521    0.0861  -0.3151  2.715 .',
    '"twice\\n"     aliased',
    '---',
    'p below: *** 0.001, ** 0.01, * 0.05, . 0.1',
    '',
    'Residual standard error: 1.506 on 3 degrees of freedom',
    'R-squared: 0.6792, adjusted: 0.5723, AIC: 19.7268',
    'F: 6.353 on 1 and 3 degrees of freedom, p 0.0861',
  ]);
});

it.each([
  ['linearity', (a, error) => a * a + error],
  ['independence', (a, error, i) => a + 3 * Math.sin(i / 9) + error],
  ['constantVariance', (a, error) => a + error * (1 + a)],
  ['normality', (a, error) => a + error ** 3],
])('notices a failure of %s, and passes sound data', (assumption, target) => {
  const random = new Random(4);
  const X = Array.from({ length: 400 }, () => [3 * random.uniform(), random.normal()]);
  const errors = X.map(() => random.normal());
  const check = (make) =>
    ols(
      X,
      X.map(([a], i) => make(a, errors[i], i)),
    ).diagnostics[assumption].ok;
  expect([check(target), check((a, error) => a + error)]).toEqual([false, true]);
});
