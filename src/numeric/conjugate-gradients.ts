import type { LinearBackend, RankOneUpdate } from '../backend/linear.js';
import { addScaled, dot } from './dense.js';
import type { Preconditioner } from './minimize.js';

/** The update that takes from a vector its part `along` a direction. Its probe is M times that direction. */
export type Direction = RankOneUpdate;

export interface Preconditioning {
  readonly first: Preconditioner;
  /** Is asked after each step, and may give a better one. */
  revise(found: readonly Direction[]): Preconditioner | undefined;
}

/** Each solve shrinks the residual to this share: a little above the error of a 16-bit product. */
const REDUCTION = 5e-4;
/** The share of all the steps that one solve may take. The first, which finds the large eigenvalues, takes most. */
const SOLVE_SHARE = 0.4;
/** How far a solve may lag behind a steady fall to its goal before it is given up. */
const LAG = 10;
/** Steps already taken are lost if it gives up, so solves that keep pace may take this many times the steps. */
const OVERRUN = 2;
const REVISIT_STEPS = 6;

/**
 * Gives a rough solver of M·x = b, for a positive definite M that `multiply` applies, perhaps roughly. It keeps its
 * directions, so that later solves need not find the same ones. It gives nothing once it is unlikely to finish within
 * `maxSteps` products in all.
 */
export function conjugateGradients(
  backend: LinearBackend,
  multiply: (vector: Float64Array) => Float64Array,
  { first, revise }: Preconditioning,
  maxSteps: number,
): (b: Float64Array) => Float64Array | undefined {
  const directions: Direction[] = [];
  let precondition = first;
  return (b) => {
    const [x, rest] = [new Float64Array(b.length), b.slice()];
    let start = dot(b, precondition(b));
    for (let step = 0; directions.length <= OVERRUN * maxSteps; step++) {
      // Rough products leave the directions not quite conjugate, so now and then all are visited again.
      const visited = step % REVISIT_STEPS === 0 ? directions : directions.slice(-1);
      const multiples = backend.applyUpdates(
        rest,
        visited.map(({ probe, along, divisor }) => ({ probe: along, along: probe, divisor })),
      );
      for (const [k, { along }] of visited.entries()) addScaled(x, -multiples[k], along);
      const along = precondition(rest);
      const left = start && Math.sqrt(dot(along, rest) / start);
      if (left <= REDUCTION) return x;
      if (!(left <= LAG * REDUCTION ** (step / (SOLVE_SHARE * maxSteps)))) return undefined;
      backend.applyUpdates(along, directions);
      const probe = multiply(along);
      directions.push({ probe, along, divisor: dot(along, probe) });
      const revised = revise(directions);
      if (revised) [precondition, start] = [revised, dot(b, revised(b))];
    }
    return undefined;
  };
}
