import { resolveFitOptions } from '../core/options.js';
import type { Features, FitOptions } from '../core/types.js';
import { Encoding, LARGEST_VALUE } from '../data/encoding.js';
import type { Table } from '../data/table.js';
import { readTargets } from '../data/targets.js';
import { readWeights } from '../data/weights.js';
import { squaredError } from '../loss/squared-error.js';
import { centreRows } from '../numeric/centring.js';
import { type Solution, solveLeastSquares } from './least-squares.js';
import type { LinearModel, Traits } from './linear-estimator.js';
import { LinearRegressor } from './linear-regressor.js';
import { type LinearRegressionOptions, linearRegressionRules, type RidgeOptions, ridgeRules } from './options.js';
import { checkScales } from './scale-limits.js';
import { solve } from './solvers.js';

export function exactModel(encoding: Encoding, { coef, intercept }: Solution): LinearModel {
  return {
    encoding,
    planes: { coef, intercept: Float64Array.of(intercept) },
    converged: true,
    lossCurve: new Float64Array(0),
  };
}

/** What `LinearRegression` and `Ridge` share. */
export abstract class LeastSquares<Options extends LinearRegressionOptions> extends LinearRegressor<Options> {
  /** Finds the coefficients. Where several fit equally well, the exact solver gives the shortest. */
  fit(X: Features, y: ArrayLike<number>, options?: FitOptions): this {
    const { sampleWeight, onProgress } = resolveFitOptions(this.kind, options);
    const { backend, alpha } = this;
    const { solver, fitIntercept, ...rest } = this.options as Required<LinearRegressionOptions>;
    const { encoding, design } = Encoding.learn(X, this.encodingOptions);
    const given = {
      design: design as Table,
      targets: readTargets(y, design.rows, LARGEST_VALUE),
      weights: readWeights(sampleWeight, design.rows),
    };
    checkScales(encoding, given);
    if (solver === 'exact') {
      this.adopt(exactModel(encoding, solveLeastSquares(backend, given, fitIntercept, alpha)), onProgress);
    } else {
      const problem = {
        rows: centreRows(backend, given, fitIntercept),
        loss: squaredError,
        outputs: 1,
        penalty: alpha,
      } as const;
      // What is reported, and descended, is the mean squared error: twice the objective.
      const learningRate = rest.learningRate && 2 * rest.learningRate;
      const settings = { ...rest, solver, learningRate, reportedScale: 2, owner: this.kind, onProgress };
      this.adopt({ encoding, ...solve(backend, problem, settings) }, onProgress);
    }
    return this;
  }

  /** @internal */
  protected get traits(): Traits {
    return { penalised: this.alpha > 0, takesSparse: false, classifies: false };
  }

  private get alpha(): number {
    return (this.options as RidgeOptions).alpha ?? 0;
  }
}

/** Least squares. For standard errors and tests, see `ols` in `lanewise/stats`. */
export class LinearRegression extends LeastSquares<LinearRegressionOptions> {
  readonly kind = 'LinearRegression';

  constructor(options?: LinearRegressionOptions) {
    super('LinearRegression', options, linearRegressionRules());
  }
}

/** Least squares with a penalty on the squares of the coefficients. */
export class Ridge extends LeastSquares<RidgeOptions> {
  readonly kind = 'Ridge';

  constructor(options?: RidgeOptions) {
    super('Ridge', options, ridgeRules());
  }
}
