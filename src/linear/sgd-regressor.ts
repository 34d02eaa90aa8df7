import type { Input } from '../core/input.js';
import { resolveFitOptions } from '../core/options.js';
import type { FitOptions, TableLike, Targets } from '../core/types.js';
import { LARGEST_VALUE } from '../data/encoding.js';
import { readTargets } from '../data/targets.js';
import { readWeights } from '../data/weights.js';
import type { LinearModel, Traits } from './linear-estimator.js';
import { LinearRegressor } from './linear-regressor.js';
import { type SGDRegressorOptions, sgdRegressorRules } from './options.js';
import { trainSgd } from './sgd-training.js';

/** Linear regression by stochastic gradient descent. It wants columns on similar scales. */
export class SGDRegressor extends LinearRegressor<SGDRegressorOptions> {
  readonly kind = 'SGDRegressor';

  constructor(options?: SGDRegressorOptions) {
    super('SGDRegressor', options, sgdRegressorRules());
  }

  /** Runs epochs from the start until the loss stops falling. `X` may be a `SparseMatrix`. */
  fit(X: TableLike, y: Targets<number>, options?: FitOptions): this {
    return this.train(X, y, options, undefined);
  }

  /** Runs one epoch on these rows, going on from the present model if there is one. */
  partialFit(X: TableLike, y: Targets<number>, options?: FitOptions): this {
    return this.train(X, y, options, this.model ?? null);
  }

  /** @internal */
  protected get traits(): Traits {
    return { penalised: this.options.alpha > 0, takesSparse: true, classifies: false };
  }

  private train(
    X: Input,
    y: Targets<number>,
    options: FitOptions | undefined,
    resume: LinearModel | null | undefined,
  ): this {
    const { sampleWeight, onProgress } = resolveFitOptions(this.kind, options);
    const { encoding, design } = this.readBatch(X, resume);
    const targets = readTargets(y, design.rows, LARGEST_VALUE);
    const weights = readWeights(sampleWeight, design.rows);
    const job = { owner: this.kind, design, weights, outputs: 1, targetsOf: () => targets, resume, onProgress };
    this.adopt(
      { encoding, ...trainSgd(this.backend, this.options, job) },
      onProgress,
      resume === undefined && this.options.tol !== null,
    );
    return this;
  }
}
