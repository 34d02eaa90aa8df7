import { refuseOptions } from '../core/options.js';
import type { TableLike } from '../core/types.js';
import { LinearEstimator } from './linear-estimator.js';
import type { LinearOptions } from './options.js';

/** A model that predicts intercept + coef·x. */
export abstract class LinearRegressor<Options extends LinearOptions> extends LinearEstimator<Options, number> {
  /** @internal */
  readonly task = 'regress';

  /** A coefficient for each of `coefNames`. */
  get coef(): Float64Array {
    return this.fittedModel.planes.coef.slice();
  }

  /** 0 without `fitIntercept`. */
  get intercept(): number {
    return this.fittedModel.planes.intercept[0];
  }

  /** The prediction for each row. */
  predict(X: TableLike): Float64Array {
    refuseOptions('predict', arguments, 1, this);
    return this.scores(X);
  }
}
