import { dot, solveFactored } from './dense.js';

/**
 * A 16-bit Gram matrix is used only if its `leastEigenvalue` is above this. Columns that are exactly aliased show about
 * 2e-8 there. Above the limit, a round of refinement gains from one to five digits.
 */
export const ROUGH_EIGENVALUE = 1e-5;

/** Below this many columns, the 16-bit product saves less time than one more pass over the rows takes. */
export const ROUGH_COLUMNS = 24;

/** Estimates, by two inverse iterations, the least eigenvalue of RᵀR once its `diagonal` is scaled to ones. */
export function leastEigenvalue(R: Float64Array, diagonal: Float64Array): number {
  const roots = diagonal.map(Math.sqrt);
  const inverseOf = (vector: Float64Array): Float64Array => {
    const scaled = vector.map((value, i) => value * roots[i]);
    return solveFactored(R, scaled).map((value, i) => value * roots[i]);
  };
  // A start with no pattern, so that no simple relation among columns is at right angles to it.
  const first = inverseOf(roots.map((_, i) => Math.sin((i + 1) ** 2)));
  const second = inverseOf(first);
  return Math.sqrt(dot(first, first) / dot(second, second));
}
