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

/** Takes from `vector` its parts along the directions. Four of them share each visit to it. */
function conjugate(vector: Float64Array, directions: readonly Direction[]): void {
  let k = 0;
  for (; k + 3 < directions.length; k += 4) {
    const four = directions.slice(k, k + 4);
    const [p, q, r, s] = four.map(({ product }) => product);
    let a = 0;
    let b = 0;
    let c = 0;
    let d = 0;
    for (let i = 0; i < vector.length; i++) {
      const value = vector[i];
      a += p[i] * value;
      b += q[i] * value;
      c += r[i] * value;
      d += s[i] * value;
    }
    a /= four[0].curvature;
    b /= four[1].curvature;
    c /= four[2].curvature;
    d /= four[3].curvature;
    const [t, u, v, w] = four.map((direction) => direction.vector);
    for (let i = 0; i < vector.length; i++) vector[i] -= a * t[i] + b * u[i] + (c * v[i] + d * w[i]);
  }
  for (const rest of directions.slice(k)) addScaled(vector, -dot(rest.product, vector) / rest.curvature, rest.vector);
}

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
      const vector = new Float64Array(b.length);
      for (let i = 0; i < b.length; i++) vector[i] = rest[i] / diagonal[i];
      start ||= b.reduce((total, value, i) => total + (value * value) / diagonal[i], 0);
      const left = start && Math.sqrt(dot(vector, rest) / start);
      if (left <= REDUCTION) return x;
      if (!(left <= LAG * REDUCTION ** (step / (SOLVE_SHARE * maxSteps)))) return undefined;
      conjugate(vector, directions);
      const product = multiply(vector);
      directions.push({ vector, product, curvature: dot(vector, product) });
    }
    return undefined;
  };
}
