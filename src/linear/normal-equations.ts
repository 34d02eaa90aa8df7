// What the quick ways to least squares share. They solve with a Gram matrix, perhaps a rough one, and refine the answer
// on the rows themselves. Each gives nothing unless the table is well enough conditioned for that to reach the exact answer.

import type { LinearBackend } from '../backend/linear.js';
import { leastEigenvalue } from '../numeric/condition.js';

export interface Solution {
  coef: Float64Array;
  intercept: number;
}

/**
 * A 16-bit Gram matrix is used only if its `leastEigenvalue` is above this. Columns that are exactly aliased show about
 * 2e-8 there. Above the limit, a round of refinement gains from one to five digits.
 */
export const ROUGH_EIGENVALUE = 1e-5;
/** The least eigenvalue at which an exact Gram matrix and plain residuals lose no digit that QR would keep. */
export const EXACT_EIGENVALUE = 1e-6;
/**
 * The least at which refinement still converges. It is enough for wide tables, whose equations seldom have a residual
 * to magnify, and for a category's levels, which only the penalty tells from the intercept, at about alpha / rows.
 */
export const REFINABLE_EIGENVALUE = 1e-10;

const MAX_ROUNDS = 16;
/** The error that may be left, relative to the solution. */
const LEAST_ERROR = 1e-13;
/** Corrections that stop shrinking below this are the rounding of the residuals. */
const ROUNDING = 1e-11;

/** Repeats `correct`, which gives its correction's relative size, and tells whether the error became negligible. */
export function settles(correct: () => number): boolean {
  for (let round = 0, previous = 0; round < MAX_ROUNDS; round++) {
    const size = correct();
    if (!Number.isFinite(size)) return false;
    // The error that is left is to this correction as this is to the last.
    const rate = round === 0 ? 1e-3 : size / previous;
    if (!(rate < 0.5)) return size <= ROUNDING;
    if (size * rate <= LEAST_ERROR) return true;
    previous = size;
  }
  return false;
}

export function ratio(squares: number, wholeSquares: number): number {
  return squares === 0 ? 0 : Math.sqrt(Math.abs(squares / wholeSquares));
}

/** Cholesky's factor, unless the matrix, scaled to a diagonal of ones, has an eigenvalue below `least`. */
export function factorise(
  backend: LinearBackend,
  matrix: Float64Array,
  size: number,
  least: number,
): { R: Float64Array; diagonal: Float64Array; eigenvalue: number } | undefined {
  const R = backend.cholesky(matrix, size, least);
  const diagonal = new Float64Array(size).map((_, i) => matrix[i * (size + 1)]);
  const eigenvalue = R ? leastEigenvalue(R, diagonal) : 0;
  return R && eigenvalue >= least ? { R, diagonal, eigenvalue } : undefined;
}
