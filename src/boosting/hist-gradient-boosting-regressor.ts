import { refuseOptions, resolveFitOptions } from '../core/options.js';
import type { Fields } from '../core/saved/fields.js';
import type { Features, FitOptions } from '../core/types.js';
import { readTrainingSet } from '../tree/training-set.js';
import { Boosted, type Ensemble } from './boosted.js';
import { gradientModel, loadGradientModel, saveGradientModel } from './gradient-model.js';
import { type BoostingResult, boostGradients } from './gradient-rounds.js';
import { type HistGradientBoostingRegressorOptions, histogramRegressorRules } from './options.js';

/** Trees on binned columns, each fitted to the residuals that those before it leave. */
export class HistGradientBoostingRegressor extends Boosted<HistGradientBoostingRegressorOptions, number> {
  readonly kind = 'HistGradientBoostingRegressor';
  /** @internal */
  declare state: (BoostingResult & Ensemble) | undefined;
  /** @internal */
  readonly task = 'regress';

  constructor(options?: HistGradientBoostingRegressorOptions) {
    super('HistGradientBoostingRegressor', options, histogramRegressorRules());
  }

  /** Whether early stopping ended the fit. */
  get converged(): boolean {
    return this.ensemble.converged;
  }

  /** The mean of half the squared error of the training rows after each round. */
  get lossCurve(): Float64Array {
    return this.ensemble.lossCurve.slice();
  }

  /** The same for the rows that early stopping held out; empty if there were none. */
  get validationLossCurve(): Float64Array {
    return this.ensemble.validationLossCurve.slice();
  }

  /** Boosts, reporting progress after each round. */
  fit(X: Features, y: ArrayLike<number>, options?: FitOptions): this {
    const { sampleWeight, onProgress } = resolveFitOptions(this.kind, options);
    const set = readTrainingSet(X, y, sampleWeight, {
      ...this.options,
      criterion: 'squared_error',
      categoricalSplit: 'binary',
    });
    this.state = gradientModel(set, boostGradients(this.kind, set, this.options, onProgress));
    return this;
  }

  /** The prediction for each row. */
  predict(X: Features): Float64Array {
    refuseOptions('predict', arguments, 1, this);
    return this.decisions(X);
  }

  /** What `predict` gives after each round. */
  stagedPredict(X: Features): Generator<Float64Array> {
    refuseOptions('stagedPredict', arguments, 1, this);
    return this.staged(X, (decisions) => decisions);
  }

  /** @internal */
  protected saveState(): object {
    return saveGradientModel(this.ensemble);
  }

  /** @internal */
  loadState(saved: Fields): void {
    this.state = loadGradientModel(saved, false);
  }
}
