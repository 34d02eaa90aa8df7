import {
  type BayesError,
  bayesErrorRate,
  type ClassDensities,
  type Diagnostic,
  type Diagnostics,
  type InferenceOptions,
  type Interval,
  type LogitResult,
  logit,
  type MonteCarloOptions,
  type OlsResult,
  ols,
  type PredictionIntervals,
  type Term,
} from 'lanewise/stats';
import { gaussian } from './bayes.js';
import { amounts, check, finite, records, same, shape, vector, weights } from './fixtures.js';

const options: InferenceOptions = {
  backend: 'auto',
  categoricalFeatures: [],
  fitIntercept: true,
  sampleWeight: weights,
  level: 0.9,
};
const line: OlsResult = ols(records, amounts, options);
finite(line.sigma2, line.rss, line.r2, line.adjustedR2, line.fStatistic, line.fPValue, line.aic);
same([line.rank, line.dfResidual], [3, 57]);
shape(line.covariance, 3, 3);
vector(line.residuals, 60);
vector(line.model.coef, 2);
check(line.toString().includes('width'));

const term: Term = line.terms[1];
check(term.name === 'width', !term.aliased, term.lower < term.coef, term.coef < term.upper);
finite(term.stdError, term.statistic, term.pValue);

const intervals: PredictionIntervals = line.predictInterval(records);
for (const interval of [intervals.confidence, intervals.prediction] satisfies Interval[]) {
  check(interval.lower[0] < intervals.mean[0], intervals.mean[0] < interval.upper[0]);
}

const diagnostics: Diagnostics = line.diagnostics;
const tests: Diagnostic[] = [
  diagnostics.linearity,
  diagnostics.independence,
  diagnostics.constantVariance,
  diagnostics.collinearity,
  diagnostics.normality,
];
for (const test of tests) {
  check(test.test.length > 0, test.message.length > 0, [true, false].includes(test.ok));
  finite(test.statistic, test.pValue ?? 0);
}
vector(diagnostics.collinearity.vif, 2);

const outcomes = records.map((_, i) => i % 4 < 2);
const odds: LogitResult<boolean> = logit(records, outcomes, { level: 0.9 });
check(!odds.separated, odds.deviance <= odds.nullDeviance, odds.aic > odds.deviance, odds.toString().includes('width'));
same([odds.terms.length, odds.rank, odds.dfResidual], [3, 3, 57]);
shape(odds.covariance, 3, 3);
same<readonly boolean[]>(odds.model.classes, [false, true]);

const densities: ClassDensities = {
  priors: [0.5, 0.5],
  densities: [([x]) => 2 * x, ([x]) => 2 - 2 * x],
  bounds: [[0, 1]],
};
const exact: BayesError = bayesErrorRate(densities);
check(Math.abs(exact.rate - 0.25) < 1e-3, exact.error < 1e-3);
const sampling: MonteCarloOptions = { nSamples: 1000, randomState: 1 };
check(bayesErrorRate(gaussian, sampling).rate < 0.1);
