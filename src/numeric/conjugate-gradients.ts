import { addScaled, dot } from './dense.js';

interface Direction {
  readonly vector: Float64Array;
  readonly product: Float64Array;
  readonly curvature: number;
}

/** Each solve shrinks the residual to this share: a little above the error of a 16-bit product. */
const REDUCTION = 5e-4;
/** The share of all the steps that one solve may take. The first, which finds the large eigenvalues, takes most. */
const SOLVE_SHARE = 0.4;
/** How far a solve may lag behind a steady fall to its goal before it is given up. */
const LAG = 10;
const REVISIT_STEPS = 6;

/**
 * Gives a rough solver of M·x = b, for a positive definite M that `multiply` applies, perhaps roughly. It keeps its
 * directions, so that later solves need not find the same ones. It gives nothing once it is unlikely to finish within
 * `maxSteps` products in all.
 */
export function conjugateGradients(
  multiply: (vector: Float64Array) => Float64Array,
  diagonal: Float64Array,
  maxSteps: number,
): (b: Float64Array) => Float64Array | undefined {
  const directions: Direction[] = [];
  return (b) => {
    const [x, rest] = [new Float64Array(b.length), b.slice()];
    for (let step = 0, start = 0; directions.length <= maxSteps; step++) {
      // Rough products leave the directions not quite conjugate, so now and then all are visited again.
      for (const { vector, product, curvature } of step % REVISIT_STEPS === 0 ? directions : directions.slice(-1)) {
        const length = dot(vector, rest) / curvature;
        addScaled(x, length, vector);
        addScaled(rest, -length, product);
      }
      const vector = rest.map((value, i) => value / diagonal[i]);
      start ||= b.reduce((total, value, i) => total + (value * value) / diagonal[i], 0);
      const left = start && Math.sqrt(dot(vector, rest) / start);
      if (left <= REDUCTION) return x;
      if (!(left <= LAG * REDUCTION ** (step / (SOLVE_SHARE * maxSteps)))) return undefined;
      for (const earlier of directions)
        addScaled(vector, -dot(earlier.product, vector) / earlier.curvature, earlier.vector);
      const product = multiply(vector);
      directions.push({ vector, product, curvature: dot(vector, product) });
    }
    return undefined;
  };
}
