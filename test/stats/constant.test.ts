import { describe, expect, it } from 'vitest';
import { Random } from '../../src/core/random.js';
import { logit, ols } from '../../src/stats/index.js';
import { BACKENDS, expectClose } from '../support/helpers.js';

const random = new Random(5);
const records = Array.from({ length: 60 }, (_, i) => ({ year: 2000 + 20 * random.uniform(), group: 'abc'[i % 3] }));
const y = records.map(({ year }, i) => 0.1 * year + (i % 3) + random.normal());
const labels = records.map(() => Number(random.uniform() < 0.25));
const dummies = ({ group }) => ['a', 'b', 'c'].map((level) => Number(group === level));
const summary = (fit) => [fit.r2, fit.adjustedR2, fit.fStatistic, fit.fPValue, fit.aic];
const checks = (fit) =>
  Object.values(fit.diagnostics).flatMap(({ statistic, pValue = 0, ok }) => [statistic, pValue, +ok]);

describe.each(BACKENDS)('a constant among the columns, on %s', (backend) => {
  const bare = { backend, fitIntercept: false };

  it("gives statsmodels' R² and F", () => {
    const fit = ols(
      [0, 1, 2, 3, 4, 5].map((x) => [1, x]),
      [10, 11, 12, 13, 15, 14],
      bare,
    );
    expectClose([fit.r2], [0.88898], 1e-5);
    expectClose([fit.fStatistic], [32.03], 1e-4);
    expect(String(fit)).toMatch(/R-squared: .*\nF: 32.03 on 1 and 4/);
  });

  describe.each([
    ['ones', (row) => [1, row.year, ...dummies(row).slice(1)], 0],
    ['another constant, last', (row) => [row.year, ...dummies(row).slice(1), -0.3], 3],
    ['full dummies', (row) => [row.year, ...dummies(row)], 1],
    ['a category', (row) => row, 1],
  ])('as %s', (_, encode, replaced) => {
    const X = records.map(encode);

    it.each([[undefined], [records.map((_, i) => i % 4)]])('is taken for the intercept', (sampleWeight) => {
      const [fit, usual] = [ols(X, y, { ...bare, sampleWeight }), ols(records, y, { backend, sampleWeight })];
      expectClose(summary(fit), summary(usual), 1e-8);
      expectClose(checks(fit), checks(usual), 1e-7);
      expectClose(
        fit.diagnostics.collinearity.vif,
        Array.from(usual.diagnostics.collinearity.vif).toSpliced(replaced, 0, 1),
        1e-8,
      );
      const { nullDeviance } = logit(records, labels, { backend, sampleWeight });
      expectClose([logit(X, labels, { ...bare, sampleWeight }).nullDeviance], [nullDeviance]);
    });
  });

  it('is seen in shares that add up to 1, and beside aliased columns', () => {
    const { r2 } = ols(
      records.map(({ year }) => [year]),
      y,
      { backend },
    );
    for (const encode of [(x) => [x / 3000, 1 - x / 3000], (x) => [0, 2, x, 1], (x) => [x, x + 0.1]]) {
      expectClose(
        [
          ols(
            records.map(({ year }) => encode(year)),
            y,
            bare,
          ).r2,
        ],
        [r2],
        1e-8,
      );
    }
  });

  it('explains nothing alone', () => {
    const fit = ols(
      y.map(() => [1]),
      y,
      bare,
    );
    expectClose([fit.r2, fit.fStatistic, fit.fPValue, ...fit.diagnostics.collinearity.vif], [0, 0, 1, 1], 1e-10);
  });

  it('is not seen in zeros, or in a column that varies little', () => {
    for (const encode of [({ year }) => [0, year], ({ year }) => [1e9 + year]]) {
      expect(String(ols(records.map(encode), y, bare))).toMatch(/uncentred/);
    }
    expectClose(
      [
        logit(
          records.map(({ year }) => [year]),
          labels,
          bare,
        ).nullDeviance,
      ],
      [120 * Math.LN2],
    );
  });
});
