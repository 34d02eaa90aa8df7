// How well scores rank the positive rows above the rest.

import { describe, invalidData, invalidOption } from '../core/errors.js';
import { flag, isList } from '../core/options.js';
import type { Label, Targets } from '../core/types.js';
import type { Matrix } from '../data/matrix.js';
import { learnLabels } from '../data/targets.js';
import type { LabelledMetricOptions } from './classification.js';
import {
  columnsOfTruth,
  labelCheck,
  labelsCheck,
  type MetricOptions,
  readCommon,
  readScores,
  type Scores,
} from './inputs.js';

/** Options of `rocCurve`. */
export interface RocCurveOptions<L extends Label = Label> extends MetricOptions {
  /** The class that high scores stand for. Default: the second of the two, sorted. */
  posLabel?: L;
  /** Leaves out points at which the step does not change. Default `true`. */
  dropIntermediate?: boolean;
}

/** The false and true positive rates of calling positive each row with a score of at least the threshold. */
export interface RocCurve {
  fpr: number[];
  tpr: number[];
  /** Descending, from `Infinity`. */
  thresholds: number[];
}

/** At each distinct score, from the highest, the weight of the negative and the positive rows at or above it. */
function sweep(
  owner: string,
  scores: Matrix,
  column: number,
  isPositive: (row: number) => boolean,
  weights: Float64Array,
): RocCurve {
  const values = weights.map((_, row) => scores.data[row * scores.cols + column]);
  // Sorting the values alone is native, and several times faster than sorting rows by them.
  const sorted = values.filter((_, row) => weights[row] > 0).sort();
  const distinct = sorted.filter((value, i) => i === 0 || value !== sorted[i - 1]).reverse();
  const [negatives, positives] = [0, 1].map(() => new Float64Array(distinct.length));
  for (let row = 0; row < values.length; row++) {
    let low = 0;
    for (let high = distinct.length - 1; low < high; ) {
      const middle = (low + high) >>> 1;
      if (distinct[middle] > values[row]) low = middle + 1;
      else high = middle;
    }
    (isPositive(row) ? positives : negatives)[low] += weights[row];
  }
  for (let i = 1; i < distinct.length; i++) {
    negatives[i] += negatives[i - 1];
    positives[i] += positives[i - 1];
  }
  if (negatives.at(-1) === 0 || positives.at(-1) === 0) {
    throw invalidData(
      `${owner} needs both positive and negative rows, but truth has no ${positives.at(-1) ? 'negative' : 'positive'} one.`,
    );
  }
  return { fpr: Array.from(negatives), tpr: Array.from(positives), thresholds: Array.from(distinct) };
}

function asRates(counts: number[]): number[] {
  return [0].concat(counts.map((count) => count / counts[counts.length - 1]));
}

/** The receiver operating characteristic. `scores` may be the matrix of `predictProba` or `decisionFunction`. */
export function rocCurve<L extends Label>(truth: Targets<L>, scores: Scores, options?: RocCurveOptions<L>): RocCurve {
  const matrix = readScores('rocCurve', 'scores', scores);
  const { weights, posLabel, dropIntermediate } = readCommon(
    'rocCurve',
    truth,
    { name: 'scores', rows: matrix.rows },
    options,
    {
      posLabel: [undefined, labelCheck()],
      dropIntermediate: [true, flag()],
    },
  );
  const { classes, codes } = learnLabels(truth, truth.length, 'truth');
  if (posLabel === undefined ? classes.size > 2 : classes.codeOf(posLabel) < 0) {
    throw invalidOption(`rocCurve: set posLabel to the positive class, such as ${describe(classes.values.at(-1))}.`);
  }
  const positive = posLabel === undefined ? 1 : classes.codeOf(posLabel);
  if (matrix.cols > 1 && classes.size > 1) columnsOfTruth('rocCurve', truth, matrix, undefined);
  if (matrix.cols === 1 && positive === 0 && !isList(scores)) {
    throw invalidOption(
      "rocCurve: a model's one column is for the second class. Negate it into an array, or pass predictProba.",
    );
  }
  const column = Math.min(positive, matrix.cols - 1);
  const curve = sweep('rocCurve', matrix, column, (row) => codes[row] === positive, weights);
  const bends = (counts: number[], i: number): boolean => counts[i + 1] - counts[i] !== counts[i] - counts[i - 1];
  const isKept = (_: number, i: number): boolean => !dropIntermediate || bends(curve.fpr, i) || bends(curve.tpr, i);
  return {
    fpr: asRates(curve.fpr.filter(isKept)),
    tpr: asRates(curve.tpr.filter(isKept)),
    thresholds: [Number.POSITIVE_INFINITY].concat(curve.thresholds.filter(isKept)),
  };
}

/**
 * The area under the ROC curve: the chance that a positive row scores above a negative one. The second of two classes
 * is the positive one. With more, it is the mean over the classes, each against the rest.
 */
export function rocAucScore<L extends Label>(
  truth: Targets<L>,
  scores: Scores,
  options?: LabelledMetricOptions<L>,
): number {
  const matrix = readScores('rocAucScore', 'scores', scores);
  const { weights, labels } = readCommon('rocAucScore', truth, { name: 'scores', rows: matrix.rows }, options, {
    labels: [undefined, labelsCheck()],
  });
  const columns = columnsOfTruth('rocAucScore', truth, matrix, labels);
  const positives = matrix.cols > 2 ? Array.from({ length: matrix.cols }, (_, k) => k) : [1];
  let total = 0;
  for (const k of positives) {
    const curve = sweep('rocAucScore', matrix, Math.min(k, matrix.cols - 1), (row) => columns[row] === k, weights);
    const [x, y] = [asRates(curve.fpr), asRates(curve.tpr)];
    for (let i = 1; i < x.length; i++) total += ((x[i] - x[i - 1]) * (y[i] + y[i - 1])) / 2;
  }
  return total / positives.length;
}
