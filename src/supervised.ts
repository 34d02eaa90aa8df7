import { Estimator } from './core/estimator.js';
import { refuseOptions } from './core/options.js';
import type { EstimatorOptions, InputProblem, Label, Row, TableLike, Targets } from './core/types.js';
import { inputProblems } from './data/check-input.js';
import { singleRow } from './data/read.js';
import type { Schema } from './data/schema.js';
import { accuracy, rSquared } from './metrics/scores.js';

/** A classifier whose labels are of type `Target`, or a regressor, for which that is `number`. */
export abstract class Supervised<Options extends EstimatorOptions, Target extends Label> extends Estimator<Options> {
  /** The prediction for each row. */
  abstract predict(X: TableLike): ArrayLike<Target>;

  /** The prediction for one row. */
  predictOne(row: Row): Target {
    refuseOptions('predictOne', arguments, 1, this);
    return this.predict(singleRow(row))[0];
  }

  /** What is amiss in `X`: keys that are unknown or absent, categories that training did not see, and wrong types. */
  checkInput(X: TableLike): InputProblem[] {
    refuseOptions('checkInput', arguments, 1, this);
    return inputProblems(X, this.schema as Schema);
  }

  /** The share of rows of `X` that a classifier predicts right, or a regressor's R². */
  score(X: TableLike, y: Targets<Target>): number {
    refuseOptions('score', arguments, 1, this);
    const predicted: unknown = this.predict(X);
    return predicted instanceof Float64Array
      ? rSquared(y as ArrayLike<number>, predicted)
      : accuracy(y, predicted as Target[], (this as { classes?: readonly Target[] }).classes ?? []);
  }
}
