// The score of the best constant prediction, which a model has to beat to be of any use.

import { withContext } from '../core/errors.js';
import type { Label } from '../core/types.js';
import type { Levels } from '../data/levels.js';
import { Matrix } from '../data/matrix.js';
import { learnLabels } from '../data/targets.js';
import type { CrossValidation } from '../selection/cross-validate.js';
import type { FoldRows } from '../selection/folds.js';
import type { Predictor } from '../selection/predictor.js';
import { namedScorer, type ScoringName, spreadOf } from '../selection/scoring.js';
import { takeItems } from '../selection/take.js';

export interface Baseline extends CrossValidation {
  /** What it predicts. */
  readonly strategy: 'the most frequent class' | "each class's share" | 'the mean' | 'the median';
}

/** As much of a model as a scorer calls, for `rows` rows. */
function constantClassifier(y: ArrayLike<Label>, classes: Levels, rows: number): object {
  const counts = new Float64Array(classes.size);
  for (let row = 0; row < y.length; row++) counts[classes.codeOf(y[row])]++;
  const commonest = counts.reduce((best, count, k) => (count > counts[best] ? k : best), 0);
  const shares = (): Float64Array =>
    new Float64Array(rows * classes.size).map((_, at) => counts[at % classes.size] / y.length);
  return {
    classes: classes.values,
    predict: () => new Array(rows).fill(classes.values[commonest]),
    predictProba: () => new Matrix({ data: shares(), rows, cols: classes.size }),
  };
}

function constantRegressor(y: ArrayLike<number>, takesMedian: boolean, rows: number): object {
  const sorted = Float64Array.from(y).sort();
  const median = (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
  const value = takesMedian ? median : sorted.reduce((sum, own) => sum + own, 0) / sorted.length;
  return { predict: () => new Float64Array(rows).fill(value) };
}

export function scoreBaseline(
  y: ArrayLike<Label>,
  classifies: boolean,
  folds: readonly FoldRows[],
  scoring: ScoringName,
): Baseline {
  const classes = classifies ? learnLabels(y, y.length).classes : undefined;
  const takesMedian = scoring === 'neg_mean_absolute_error';
  const scorer = namedScorer(scoring, classifies ? 'classify' : 'regress');
  const scores = folds.map(({ train, test }, fold) => {
    const seen = takeItems(y, train);
    const model = classes
      ? constantClassifier(seen, classes, test.length)
      : constantRegressor(seen as ArrayLike<number>, takesMedian, test.length);
    return withContext(`Fold ${fold + 1} of ${folds.length}`, () =>
      scorer(model as Predictor, [], takeItems(y, test), classes as Levels),
    );
  });
  const forClasses = needsProbabilities(scoring) ? "each class's share" : 'the most frequent class';
  return { strategy: classifies ? forClasses : takesMedian ? 'the median' : 'the mean', scores, ...spreadOf(scores) };
}

function needsProbabilities(scoring: ScoringName): boolean {
  return scoring === 'neg_log_loss' || scoring === 'roc_auc';
}
