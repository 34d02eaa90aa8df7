import {
  accuracyScore,
  type ConfusionMatrix,
  confusionMatrix,
  entropy,
  f1Score,
  gini,
  hingeLoss,
  informationGain,
  type LabelledMetricOptions,
  logLoss,
  Matrix,
  type MetricOptions,
  meanAbsoluteError,
  meanSquaredError,
  type PrecisionOptions,
  precisionScore,
  type RocCurve,
  type RocCurveOptions,
  r2Score,
  recallScore,
  residualSumOfSquares,
  rocAucScore,
  rocCurve,
} from 'lanewise';
import { near, same } from './fixtures.js';

const truth = [0, 0, 1, 1];
const predicted = [0, 1, 1, 1];
const even = [1, 1, 1, 1];
const weighted: MetricOptions = { sampleWeight: even };
const labelled: LabelledMetricOptions<number> = { labels: [0, 1], sampleWeight: even };

near(accuracyScore(truth, predicted, weighted), 0.75);
const confusion: ConfusionMatrix<number> = confusionMatrix(truth, predicted, labelled);
same(confusion.labels, [0, 1]);
same(confusion.counts, [
  [1, 1],
  [0, 2],
]);
const binary: PrecisionOptions<number, 'binary'> = {
  average: 'binary',
  posLabel: 1,
  zeroDivision: 'warn',
  labels: undefined,
  sampleWeight: even,
};
near(precisionScore(truth, predicted, binary), 2 / 3);
near(f1Score(truth, predicted), 0.8);
same<number[]>(recallScore(truth, predicted, { average: null, labels: [1, 0], zeroDivision: 1 }), [1, 0.5]);
for (const average of ['micro', 'macro', 'weighted'] as const)
  near(recallScore(truth, predicted, { average, zeroDivision: 0 }), 0.75);

near(entropy(truth, weighted), 1);
near(gini(truth, weighted), 0.5);
near(informationGain(truth, ['a', 'a', 'b', 'b'], weighted), 1);
near(residualSumOfSquares(truth, predicted, weighted), 1);
near(meanSquaredError(truth, predicted, weighted), 0.25);
near(meanAbsoluteError(truth, predicted, weighted), 0.25);
near(r2Score(truth, predicted, weighted), 0);

const halves = truth.map(() => [0.5, 0.5]);
for (const scores of [halves, Matrix.from(halves), [0.5, 0.5, 0.5, 0.5]])
  near(logLoss(truth, scores, labelled), Math.LN2);
near(hingeLoss(truth, [-2, 0, 0, 2], labelled), 0.5);
near(rocAucScore(truth, [0.1, 0.4, 0.35, 0.8], labelled), 0.75);
const curveOptions: RocCurveOptions<number> = { posLabel: 1, dropIntermediate: false, sampleWeight: even };
const curve: RocCurve = rocCurve(truth, [0.1, 0.4, 0.35, 0.8], curveOptions);
same(curve.fpr, [0, 0, 0.5, 0.5, 1]);
same(curve.tpr, [0, 0.5, 0.5, 1, 1]);
same(curve.thresholds.slice(1), [0.8, 0.4, 0.35, 0.1]);
