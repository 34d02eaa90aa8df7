// One descent loop for convex functions. With a memory it is L-BFGS; with the Hessian as its preconditioner, Newton's
// method; with neither, gradient descent whose step follows the last curvature seen (Barzilai and Borwein).

import type { LinearBackend } from '../backend/linear.js';
import { LanewiseError } from '../core/errors.js';
import { addScaled, dot } from './dense.js';

export interface LossAndGradient {
  readonly loss: number;
  readonly gradient: Float64Array;
}

/** Applies an estimate of the inverse Hessian. */
export type Preconditioner = (vector: Float64Array) => Float64Array;

export interface Goal {
  readonly evaluate: (point: Float64Array) => LossAndGradient;
  readonly isConverged: (at: LossAndGradient) => boolean;
}

export interface Descent extends Goal {
  readonly start: Float64Array;
  /** A cheaper function with nearly the same minimum. `minimize` descends it first, for as long as it can. */
  readonly rough?: Goal;
  readonly maxIter: number;
  readonly onStep: (loss: number) => void;
}

export interface Method {
  /** How many past steps shape the next. */
  readonly memory: number;
  /** A preconditioner to use from this iteration on, if there is a new one. Without any, the identity is used. */
  readonly precondition?: (point: Float64Array, iteration: number) => Preconditioner | undefined;
}

export interface Minimum {
  readonly point: Float64Array;
  readonly converged: boolean;
}

interface CurvaturePair {
  readonly step: Float64Array;
  readonly change: Float64Array;
  readonly curvature: number;
}

/** Nocedal's two loops. */
function applyInverse(
  backend: LinearBackend,
  gradient: Float64Array,
  pairs: readonly CurvaturePair[],
  base: Preconditioner,
): Float64Array {
  if (pairs.length === 0) return base(gradient);
  const rest = gradient.slice();
  const backwards = pairs.map(({ step, change, curvature }) => ({ probe: step, along: change, divisor: curvature }));
  const multiples = backend.applyUpdates(rest, backwards.reverse()).reverse();
  const direction = base(rest);
  backend.applyUpdates(
    direction,
    pairs.map(({ step, change, curvature }, i) => ({
      probe: change,
      along: step,
      divisor: curvature,
      offset: -multiples[i],
    })),
  );
  return direction;
}

const SUFFICIENT_DECREASE = 1e-4;
const MAX_BACKTRACKS = 60;

/** Backtracks from a full step against `direction`. Gives nothing if no step lowers the loss. */
function searchLine(
  goal: Goal,
  from: Float64Array,
  at: LossAndGradient,
  direction: Float64Array,
): (LossAndGradient & { point: Float64Array }) | undefined {
  const slope = dot(at.gradient, direction);
  for (let backtracks = 0, length = 1; backtracks < MAX_BACKTRACKS && slope > 0; backtracks++) {
    const point = addScaled(from.slice(), -length, direction);
    const next = goal.evaluate(point);
    const rise = next.loss - at.loss;
    // Near the minimum the rise is lost in rounding, and the slope, which is not, shows that the step has not overshot.
    const slopeIsSafe = rise <= 1e-12 * at.loss && dot(next.gradient, direction) > -0.9 * slope;
    if (rise <= -SUFFICIENT_DECREASE * length * slope || slopeIsSafe) return { ...next, point };
    const vertex = (length * slope) / (2 * (rise + length * slope));
    length *= vertex > 0.1 ? Math.min(vertex, 0.5) : 0.1;
  }
  return undefined;
}

export function minimize(backend: LinearBackend, descent: Descent, { memory, precondition }: Method): Minimum {
  let point = descent.start;
  let converged = false;
  let iteration = 0;
  let base: Preconditioner = (vector) => vector.slice();
  let scale = 1;
  let pairs: CurvaturePair[] = [];
  for (const goal of descent.rough ? [descent.rough, descent] : [descent]) {
    let at = goal.evaluate(point);
    while (iteration < descent.maxIter && !goal.isConverged(at)) {
      const fresh = precondition?.(point, iteration);
      if (fresh) [base, scale, pairs] = [fresh, 1, []];
      const direction = applyInverse(backend, at.gradient, pairs, (vector) =>
        addScaled(new Float64Array(vector.length), scale, base(vector)),
      );
      const next = searchLine(goal, point, at, direction);
      if (!next) break;
      const step = addScaled(next.point.slice(), -1, point);
      const change = addScaled(next.gradient.slice(), -1, at.gradient);
      const curvature = dot(step, change);
      [point, at] = [next.point, next];
      iteration++;
      descent.onStep(at.loss);
      if (!(curvature > 0)) break;
      scale = curvature / dot(change, base(change));
      if (pairs.push({ step, change, curvature }) > memory) pairs.shift();
    }
    converged = goal.isConverged(at);
  }
  return { point, converged };
}

export function diverged(owner: string, detail: string): LanewiseError {
  return new LanewiseError('DIVERGED', `${owner} diverged: ${detail}. Lower learningRate, or scale the columns.`);
}

/** Steps against the gradient by a fixed rate. */
export function descendAtRate(descent: Descent, rate: number, owner: string): Minimum {
  const point = descent.start;
  const first = descent.evaluate(point);
  let at = first;
  for (let iteration = 0; iteration < descent.maxIter && !descent.isConverged(at); iteration++) {
    at = descent.evaluate(addScaled(point, -rate, at.gradient));
    if (!Number.isFinite(at.loss)) throw diverged(owner, `the loss overflowed at step ${iteration + 1}`);
    descent.onStep(at.loss);
  }
  if (at.loss > first.loss * (1 + 1e-12)) {
    throw diverged(owner, `the loss ended at ${(at.loss / first.loss).toPrecision(3)} times its start`);
  }
  return { point, converged: descent.isConverged(at) };
}
