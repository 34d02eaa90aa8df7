import type { Input } from '../core/input.js';
import { refuseOptions } from '../core/options.js';
import type { Label, TableLike } from '../core/types.js';
import type { Levels } from '../data/levels.js';
import { asMatrix, Matrix } from '../data/matrix.js';
import { argmax } from '../numeric/dense.js';
import { logistic } from '../numeric/links.js';
import { LinearEstimator } from './linear-estimator.js';
import type { LinearOptions } from './options.js';

/** A classifier that has a linear score for each class or, with two classes, for the second. */
export abstract class LinearClassifier<Options extends LinearOptions, L extends Label> extends LinearEstimator<
  Options,
  L
> {
  /** @internal */
  readonly task = 'classify';

  /** The labels seen in training, sorted. */
  get classes(): readonly L[] {
    return (this.fittedModel.classes as Levels<L>).values;
  }

  /** A row for each score, and a column for each of `coefNames`. */
  get coef(): Matrix {
    const { planes, encoding } = this.fittedModel;
    return new Matrix({ data: planes.coef.slice(), rows: planes.intercept.length, cols: encoding.width });
  }

  /** One for each score. */
  get intercept(): Float64Array {
    return this.fittedModel.planes.intercept.slice();
  }

  /** The scores: a column for each class or, with two classes, one that is positive for the second. */
  decisionFunction(X: TableLike): Matrix {
    refuseOptions('decisionFunction', arguments, 1, this);
    return asMatrix(this.scores(X), this.fittedModel.planes.intercept.length);
  }

  /** The likeliest class of each row. A tie goes to the first in `classes`. */
  predict(X: TableLike): L[] {
    refuseOptions('predict', arguments, 1, this);
    const { classes } = this;
    const perClass = this.classScores(X);
    const labels = new Array<L>(perClass.length / classes.length);
    for (let row = 0; row < labels.length; row++)
      labels[row] = classes[argmax(perClass, row * classes.length, classes.length)];
    return labels;
  }

  /** @internal Turns the scores of three or more classes into probabilities, in place, if the model has any. */
  protected abstract get normalize(): ((scores: Float64Array, classCount: number) => Float64Array) | undefined;

  /** @internal For each row and class, its probability if the model has them, and otherwise its score. */
  protected classScores(X: Input): Float64Array {
    const { normalize } = this;
    const scores = this.scores(X);
    if (this.classes.length > 2) return normalize ? normalize(scores, this.classes.length) : scores;
    const perClass = new Float64Array(2 * scores.length);
    for (let row = 0; row < scores.length; row++) {
      perClass[2 * row] = normalize ? logistic(-scores[row]) : 0;
      perClass[2 * row + 1] = normalize ? logistic(scores[row]) : scores[row];
    }
    return perClass;
  }
}
