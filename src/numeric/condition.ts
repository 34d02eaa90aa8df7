import { dot, solveFactored } from './dense.js';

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
