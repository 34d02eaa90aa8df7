import { refuseOptions } from '../core/options.js';
import type { FitOptions, TableLike, Targets } from '../core/types.js';
import { DecisionTreeBase } from './decision-tree-base.js';
import { type DecisionTreeRegressorOptions, treeRegressorRules } from './options.js';
import { predictValues } from './predict.js';

/** A regression tree. */
export class DecisionTreeRegressor extends DecisionTreeBase<DecisionTreeRegressorOptions, number> {
  readonly kind = 'DecisionTreeRegressor';
  /** @internal */
  readonly task = 'regress';

  constructor(options?: DecisionTreeRegressorOptions) {
    super('DecisionTreeRegressor', options, treeRegressorRules());
  }

  /** Grows the tree, and prunes it if the options say so. */
  fit(X: TableLike, y: Targets<number>, options?: FitOptions): this {
    this.model = this.grow(X, y, options, this.growthOptions);
    return this;
  }

  /** The mean target of each row's leaf. */
  predict(X: TableLike): Float64Array {
    refuseOptions('predict', arguments, 1, this);
    return predictValues(this.ensemble, this.options.backend, X);
  }
}
