import { describe, expect, it } from 'vitest';
import { LinearRegression, LogisticRegression } from '../../src/index.js';
import { logit, ols } from '../../src/stats/index.js';
import { BACKENDS } from '../support/helpers.js';
import { describeWithData, pick, readRecords, readSpam, readText, splitTarget } from '../support/shared-data.js';

/** Checks each value against a printed figure, to within a unit in its last digit. */
function expectPrinted(values, printed) {
  const figures = printed.split(' ');
  expect(values).toHaveLength(figures.length);
  for (const [i, figure] of figures.entries()) {
    const [, decimals, exponent = 0] = figure.match(/\.(\d+)(?:e(.+))?/);
    expect(Math.abs(values[i] - Number(figure)), figure).toBeLessThanOrEqual(10 ** (exponent - decimals.length));
  }
}

/** `table` has each term's coefficient, standard error and statistic, and perhaps its p-value. */
function expectTable({ terms }, table) {
  expect(terms.map(({ name }) => name)).toEqual(Object.keys(table));
  for (const { name, coef, stdError, statistic, pValue } of terms) {
    expectPrinted([coef, stdError, statistic, pValue].slice(0, table[name].split(' ').length), table[name]);
  }
}

function readNist(name) {
  const lines = readText(`nist/${name}.dat`)
    .split('\n')
    .map((line) => line.trim().split(/\s+/));
  const certified = lines.slice(30, 60).filter(([term]) => /^B\d+$/.test(term));
  const rows = lines
    .slice(60)
    .filter(([first]) => first)
    .map((cells) => cells.map(Number));
  const fitIntercept = certified[0][0] === 'B0';
  const degree = certified.length - Number(fitIntercept);
  const X = rows.map(([_, ...xs]) =>
    xs.length > 1 ? xs : Array.from({ length: degree }, (_, power) => xs[0] ** (power + 1)),
  );
  const [coef, stdError] = [1, 2].map((column) => certified.map((cells) => Number(cells[column])));
  return { X, y: rows.map(([y]) => y), fitIntercept, coef, stdError };
}

function correctDigits(values, certified) {
  return Math.min(
    ...values.map((value, i) => -Math.log10(Math.abs(value - certified[i]) / (Math.abs(certified[i]) || 1))),
  );
}

const NIST = [
  'Norris',
  'Pontius',
  'NoInt1',
  'NoInt2',
  'Filip',
  'Longley',
  ...[1, 2, 3, 4, 5].map((i) => `Wampler${i}`),
];

describeWithData('published regressions', () => {
  describe.each(BACKENDS)('on %s', (backend) => {
    it.each(NIST)("NIST's %s has full rank and its certified values", (name) => {
      const { X, y, fitIntercept, coef, stdError } = readNist(name);
      const { terms, rank } = ols(X, y, { backend, fitIntercept });
      const model = new LinearRegression({ backend, fitIntercept }).fit(X, y);
      const [coefDigits, errorDigits] = name === 'Filip' ? [7, 6] : [12, 10];
      expect(rank).toBe(coef.length);
      expect(
        correctDigits(
          terms.map((term) => term.coef),
          coef,
        ),
      ).toBeGreaterThanOrEqual(coefDigits);
      expect(correctDigits([...(fitIntercept ? [model.intercept] : []), ...model.coef], coef)).toBeGreaterThanOrEqual(
        coefDigits,
      );
      expect(
        correctDigits(
          terms.map((term) => term.stdError),
          stdError,
        ),
      ).toBeGreaterThanOrEqual(errorDigits);
    });

    it.each(['Norris', 'Pontius'])("NIST's %s keeps 13 digits when it is repeated to make a large table", (name) => {
      const { X, y, coef } = readNist(name);
      const repeat = (values) => new Array(Math.ceil(110_000 / X.flat().length)).fill(values).flat();
      const model = new LinearRegression({ backend }).fit(repeat(X), repeat(y));
      expect(correctDigits([model.intercept, ...model.coef], coef)).toBeGreaterThanOrEqual(13);
    });

    it('Advertising gives tables 3.1 and 3.4 of An Introduction to Statistical Learning', () => {
      const { X, y } = splitTarget(readRecords('advertising.csv'), 'Sales');
      const simple = ols(pick(X, ['TV']), y, { backend });
      expectTable(simple, {
        '(Intercept)': '7.032594 0.4578429 15.3603 1.406e-35',
        TV: '0.04753664 0.002690607 17.6676 1.467e-42',
      });
      expectPrinted([Math.sqrt(simple.sigma2), simple.r2, simple.fStatistic], '3.258656 0.611875 312.145');
      const full = ols(X, y, { backend });
      expectTable(full, {
        '(Intercept)': '2.938889 0.3119082 9.4223 1.267e-17',
        TV: '0.04576465 0.001394897 32.8086 1.510e-81',
        Radio: '0.1885300 0.008611234 21.8935 1.505e-54',
        Newspaper: '-0.001037493 0.005871010 -0.1767 0.8599',
      });
      expectPrinted([Math.sqrt(full.sigma2), full.r2, full.fStatistic], '1.685510 0.897211 570.271');

      const { independence, constantVariance, normality, linearity, collinearity } = full.diagnostics;
      const statistics = [independence, constantVariance, normality, linearity].map(({ statistic }) => statistic);
      expectPrinted([...statistics, constantVariance.pValue], '2.083648 5.132872 151.24142 29.082043 0.162322');
      expectPrinted(collinearity.vif, '1.004611 1.144952 1.145187');
      expect(Object.keys(full.diagnostics).filter((name) => !full.diagnostics[name].ok)).toEqual([
        'linearity',
        'normality',
      ]);
    });

    it('Default gives its tables 4.1 and 4.3', () => {
      const { X, y } = splitTarget(readRecords('default.csv'), 'default');
      const simple = logit(pick(X, ['balance']), y, { backend });
      expectTable(simple, {
        '(Intercept)': '-10.65133 0.3611687 -29.4913 3.724e-191',
        balance: '0.005498917 0.0002203762 24.9524 2.011e-137',
      });
      const full = logit(
        X.map(({ balance, income, student }) => ({ balance, income: income / 1000, student })),
        y,
        { backend },
      );
      expectTable(full, {
        '(Intercept)': '-10.869045 0.4922726 -22.0793 4.995e-108',
        balance: '0.005736505 0.0002319044 24.7365 4.332e-135',
        income: '0.003033450 0.008202766 0.3698 0.7115',
        'student=Yes': '-0.6467758 0.2362569 -2.7376 0.006189',
      });
      expectPrinted([simple.deviance, full.deviance], '1596.4517 1571.5448');
    });

    it('prostate gives table 3.2 of The Elements of Statistical Learning', () => {
      const { X: records, y } = splitTarget(readRecords('prostate.csv'), 'lpsa');
      const { X, y: part } = splitTarget(records, 'train');
      for (const name of Object.keys(X[0])) {
        const mean = X.reduce((sum, row) => sum + row[name], 0) / 97;
        const deviation = Math.sqrt(X.reduce((sum, row) => sum + (row[name] - mean) ** 2, 0) / 96);
        for (const row of X) row[name] = (row[name] - mean) / deviation;
      }
      const where = (flag, values) => values.filter((_, i) => part[i] === flag);
      const result = ols(where('T', X), where('T', y), { backend });
      expectTable(result, {
        '(Intercept)': '2.464933 0.08931498 27.5982',
        lcavol: '0.6795281 0.1266290 5.3663',
        lweight: '0.2630531 0.09562821 2.7508',
        age: '-0.1414648 0.1013424 -1.3959',
        lbph: '0.2101466 0.1022190 2.0558',
        svi: '0.3052006 0.1236003 2.4693',
        lcp: '-0.2884928 0.1545293 -1.8669',
        gleason: '-0.02130504 0.1452472 -0.1467',
        pgg45: '0.2669558 0.1536136 1.7378',
      });
      const errors = result.model.predict(where('F', X)).map((value, i) => value - where('F', y)[i]);
      expectPrinted([errors.reduce((sum, error) => sum + error * error, 0) / 30], '0.521274');
    });

    it('SAheart gives its table 4.2', () => {
      const { X, y } = splitTarget(readRecords('saheart.csv'), 'chd');
      const result = logit(pick(X, ['sbp', 'tobacco', 'ldl', 'famhist', 'obesity', 'alcohol', 'age']), y, { backend });
      expectTable(result, {
        '(Intercept)': '-4.129600 0.9641872 -4.2830',
        sbp: '0.005760677 0.005632670 1.0227',
        tobacco: '0.07952563 0.02621530 3.0336',
        ldl: '0.1847793 0.05741239 3.21846',
        'famhist=Present': '0.9391855 0.2248737 4.1765',
        obesity: '-0.03454343 0.02910577 -1.1868',
        alcohol: '0.0006065017 0.004455057 0.1361',
        age: '0.04254121 0.01017535 4.1808',
      });
      expectPrinted([result.deviance], '483.1740');
    });

    it('unpenalised logistic regression on raw spam misses 117 test rows, give or take 2', () => {
      const { train, test } = readSpam();
      const model = new LogisticRegression({ backend, C: Number.POSITIVE_INFINITY }).fit(train.X, train.y);
      expect(model.converged).toBe(true);
      expect(Math.abs(Math.round(1536 * (1 - model.score(test.X, test.y))) - 117)).toBeLessThanOrEqual(2);
    });
  });
});
