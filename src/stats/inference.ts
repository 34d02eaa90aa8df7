// What `ols` and `logit` share: their options, and the terms and covariance that follow from a triangular factor.

import type { Input } from '../core/input.js';
import { estimatorRules, fitRules, flag, resolveOptions, share } from '../core/options.js';
import type { EstimatorOptions } from '../core/types.js';
import { Encoding } from '../data/encoding.js';
import { Matrix } from '../data/matrix.js';
import type { Table } from '../data/table.js';
import type { BasicSolution } from '../linear/least-squares.js';
import type { Solution } from '../linear/normal-equations.js';
import { dot, solveTransposed } from '../numeric/dense.js';
import { criticalValue, twoSidedTail } from './distributions.js';

/** Options of `ols` and `logit`. */
export interface InferenceOptions extends Omit<EstimatorOptions, 'randomState'> {
  /** Default `true`. */
  fitIntercept?: boolean;
  /** For `ols`, inverse variances; for `logit`, counts. Rows of weight 0 are left out. */
  sampleWeight?: ArrayLike<number>;
  /** The coverage of the intervals. Default 0.95. */
  level?: number;
}

/** One line of a regression table. */
export interface Term {
  /** `(Intercept)`, or one of the model's `coefNames`. */
  name: string;
  coef: number;
  stdError: number;
  /** t for `ols`, and z for `logit`. */
  statistic: number;
  /** Two-sided, against a coefficient of 0. */
  pValue: number;
  lower: number;
  upper: number;
  /** Earlier columns already explain this one. Its `coef` is 0, and its other numbers are NaN. */
  aliased: boolean;
}

type Resolved = Readonly<Required<InferenceOptions>>;

export function readInput(
  owner: string,
  X: Input,
  given: InferenceOptions | undefined,
): { options: Resolved; encoding: Encoding; design: Table } {
  const { backend, categoricalFeatures } = estimatorRules();
  const options = resolveOptions<InferenceOptions>(owner, given, {
    fitIntercept: [true, flag()],
    sampleWeight: fitRules().sampleWeight,
    level: [0.95, share()],
    backend,
    categoricalFeatures,
  });
  const { encoding, design } = Encoding.learn(X, {
    ...options,
    penalised: false,
    takesSparse: false,
    staysDense: true,
  });
  return { options, encoding, design: design as Table };
}

/** A least-squares factorisation, from which the variance of any combination of the coefficients follows. */
export type Factor = Pick<BasicSolution, 'rows' | 'reduced'>;

/** A vector whose squared length is xᵀ(XᵀWX)⁻¹x, where x has `constant` for the intercept and then `values`. */
export function whiten({ rows, reduced }: Factor, constant: number, values: (column: number) => number): Float64Array {
  const centred = Float64Array.from(reduced.kept, (j) => values(j) - constant * rows.origin[j]);
  const whitened = new Float64Array(centred.length + 1);
  whitened.set(solveTransposed(reduced.R, centred));
  whitened[centred.length] = rows.fitIntercept ? constant / Math.sqrt(rows.totalWeight) : 0;
  return whitened;
}

/** scale·(XᵀWX)⁻¹, in the order of the terms. An aliased column's row and column are 0. */
export function covarianceOf(factor: Factor, scale: number): Matrix {
  const vectors = Array.from(factor.rows.origin, (_, column) => whiten(factor, 0, (j) => Number(j === column)));
  if (factor.rows.fitIntercept) vectors.unshift(whiten(factor, 1, () => 0));
  const size = vectors.length;
  const data = new Float64Array(size * size);
  for (let i = 0; i < size; i++) {
    for (let j = 0; j <= i; j++) data[i * size + j] = data[j * size + i] = scale * dot(vectors[i], vectors[j]);
  }
  return new Matrix({ data, rows: size, cols: size });
}

export function termsOf(
  fit: Factor & Solution,
  encoding: Encoding,
  covariance: Matrix,
  level: number,
  df: number,
): Term[] {
  const aliased = new Set(fit.reduced.aliased);
  const estimates = encoding.names.map((name, j) => ({ name, coef: fit.coef[j], aliased: aliased.has(j) }));
  if (fit.rows.fitIntercept) estimates.unshift({ name: '(Intercept)', coef: fit.intercept, aliased: false });
  const critical = criticalValue(level, df);
  return estimates.map(({ name, coef, aliased }, i) => {
    const stdError = aliased ? Number.NaN : Math.sqrt(covariance.get(i, i));
    // In a perfect fit, a coefficient of exactly 0 is no evidence against 0.
    const statistic = coef === 0 && stdError === 0 ? 0 : coef / stdError;
    const pValue = aliased ? Number.NaN : twoSidedTail(statistic, df);
    return {
      name,
      coef,
      stdError,
      statistic,
      pValue,
      lower: coef - critical * stdError,
      upper: coef + critical * stdError,
      aliased,
    };
  });
}
