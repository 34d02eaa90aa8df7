// Data that has been checked once, with its folds: what every kind of cross-validation runs on.

import { readableRows, rowsFor } from '../compose/readable-rows.js';
import { readSamples } from '../compose/samples.js';
import { withContext } from '../core/errors.js';
import type { Estimator } from '../core/estimator.js';
import type { Input } from '../core/input.js';
import { Checked, type Samples } from '../core/input.js';
import { checkValue, fitRules, type Rules } from '../core/options.js';
import type { Features, FitOptions, Label, Targets } from '../core/types.js';
import { Encoded, extentOf } from '../data/encoded.js';
import type { Levels } from '../data/levels.js';
import { learnLabels, readTargets, targetList } from '../data/targets.js';
import { readWeights } from '../data/weights.js';
import { type CrossValidator, cvCheck, type FoldPlan, foldRows, planFolds } from './folds.js';
import type { Predictor } from './predictor.js';
import { checkedScore, namedScorer, type Scoring } from './scoring.js';
import { Splitter } from './splitters.js';
import { takeItems, takeSamples } from './take.js';

/** Options of every kind of cross-validation. `sampleWeight` weights the fits, and not the scores. */
export interface FoldOptions extends FitOptions {
  /** Default 5. */
  cv?: CrossValidator;
}

export function foldRules(): Rules<FoldOptions> {
  return { cv: [5, cvCheck()], ...fitRules() };
}

export interface FoldedData {
  readonly samples: Samples;
  readonly y: ArrayLike<Label>;
  /** Only for classification. */
  readonly classes: Levels | undefined;
  readonly weights: Float64Array | undefined;
  readonly plan: FoldPlan;
}

/** One fold's rows. */
export interface Split {
  /** Fits an unfitted estimator on the training rows. */
  fit<E extends Estimator>(estimator: E): E;
  readonly rows: Int32Array;
  readonly X: Samples;
  readonly y: ArrayLike<Label>;
}

/** Several fits will read these rows, so their extent is found once. */
function readOnce(estimator: Estimator, X: Input): Samples {
  const samples = readSamples(estimator, X);
  if (!(samples instanceof Encoded) || samples.extent) return samples;
  return new Encoded(samples.table, samples.schema, extentOf(samples.table.data), samples.origins);
}

/** Rows for a user's function: as they were given in `X`, if that is a user's. */
function usersRows(X: Input | undefined, checked: Samples, rows?: Int32Array): Features {
  if (!X || X instanceof Checked) return readableRows(checked);
  return readableRows(rows ? takeSamples(X, rows) : X);
}

/** A splitter that has a `split` of its own stands for the folds that this gives. */
function withOwnSplit(cv: CrossValidator, X: () => Features, y: Targets): CrossValidator {
  if (!(cv instanceof Splitter) || cv.split === Splitter.prototype.split) return cv;
  const folds = cv.split(X(), y);
  checkValue(cv.kind, 'the result of split', folds, cvCheck());
  return folds;
}

export function readFolded(estimator: Estimator, X: Input, given: Targets, options: FoldOptions): FoldedData {
  const y = targetList(given);
  const samples = readOnce(estimator, X);
  const classifies = estimator.task === 'classify';
  const classes = classifies ? learnLabels(y, samples.rows).classes : undefined;
  const cv = withOwnSplit(options.cv ?? 5, () => usersRows(X, samples), y);
  return {
    samples,
    y: classifies ? y : readTargets(y, samples.rows),
    classes,
    weights: options.sampleWeight && readWeights(options.sampleWeight, samples.rows),
    plan: planFolds(cv, y, classifies),
  };
}

/** Runs `work` on a fold. An error says in which. */
export function inFold<Result>(folded: FoldedData, index: number, work: (split: Split) => Result): Result {
  const { samples, y, weights, plan } = folded;
  const { train, test } = foldRows(plan, index);
  const [XTrain, yTrain] = [samples.take(train), takeItems(y, train)];
  const sampleWeight = weights && takeItems(weights, train);
  const fit = <E extends Estimator>(estimator: E): E =>
    estimator.fit(rowsFor(estimator, XTrain), yTrain, { sampleWeight }) as E;
  const split = { fit, rows: test, X: samples.take(test), y: takeItems(y, test) };
  return withContext(`Fold ${index + 1} of ${plan.count}`, () => work(split));
}

/** Scores a fitted model on a fold. */
export function foldScorer(
  folded: FoldedData,
  scoring: Scoring,
  X?: Input,
): (model: Predictor, split: Split) => number {
  if (typeof scoring !== 'function') {
    const scorer = namedScorer(scoring, folded.classes ? 'classify' : 'regress');
    return (model, split) => scorer(model, split.X, split.y, folded.classes as Levels);
  }
  return (model, { rows, y, X: checked }) => checkedScore(scoring(model, usersRows(X, checked, rows), y));
}

/** Calls `onProgress` after each of `total` steps. */
export function progressCounter(total: number, onProgress: FitOptions['onProgress']): () => void {
  let done = 0;
  return () => onProgress?.({ done: ++done, total });
}
