// Runs one of the batch solvers on a problem.

import type { Hyperplanes, LinearBackend } from '../backend/linear.js';
import type { FitOptions } from '../core/types.js';
import { checkTableSize } from '../data/limits.js';
import { isSparse } from '../data/sparse-matrix.js';
import { weightedMean } from '../numeric/centring.js';
import { type Descent, descendAtRate, type Method, minimize } from '../numeric/minimize.js';
import { checkFactorable } from '../numeric/rank.js';
import { newtonPreconditioner, sampleRows } from './hessian.js';
import { Objective, type Problem } from './objective.js';

export interface SolverOptions extends Pick<FitOptions, 'onProgress'> {
  readonly owner: string;
  readonly solver: 'auto' | 'lbfgs' | 'newton' | 'gd';
  readonly learningRate: number | null;
  readonly maxIter: number;
  readonly tol: number;
}

/** How a fit went. */
export interface Course {
  readonly converged: boolean;
  readonly lossCurve: Float64Array;
}

const LBFGS: Method = { memory: 10 };
/** Up to this many parameters a Hessian pays for itself. */
const HESSIAN_PARAMETERS = 400;
/** Rows × parameters² up to which every row goes into every Hessian. */
const FULL_HESSIAN_WORK = 1e8;
const SAMPLE_ROWS_PER_PARAMETER = 100;

function chooseMethod(objective: Objective, solver: SolverOptions['solver']): Method {
  if (solver === 'gd') return { memory: 0 };
  const { rows, outputs } = objective.problem;
  const { design, weights } = rows;
  const size = outputs * objective.width;
  const newton: Method = { memory: 0, precondition: (point) => newtonPreconditioner(objective, point, rows) };
  if (solver === 'newton') {
    checkFactorable(size, "solver: 'newton'", "Use solver: 'lbfgs'.");
    return newton;
  }
  if (solver === 'lbfgs' || isSparse(design) || size > HESSIAN_PARAMETERS) return LBFGS;
  if (design.rows * size * size <= FULL_HESSIAN_WORK) return newton;
  // The sample's Hessian takes out the correlations, and L-BFGS learns what it gets wrong. Curvature changes most in
  // the first steps, so that is when it is taken again.
  const sample = sampleRows(design, weights, SAMPLE_ROWS_PER_PARAMETER * objective.width);
  const isDue = (iteration: number): boolean => iteration < 4 || iteration % 10 === 0;
  const damping = 0.1 / sample.design.rows;
  return {
    ...LBFGS,
    precondition: (point, i) => (isDue(i) ? newtonPreconditioner(objective, point, sample, damping) : undefined),
  };
}

/** The standard deviation of a regression's targets, which `tol` is relative to, and their mean. */
function targetScale({ rows, loss }: Problem): { mean: number; deviation: number } {
  if (loss !== 'squared') return { mean: 0, deviation: 1 };
  const mean = rows.fitIntercept ? weightedMean(rows.targets, rows.weights) : 0;
  const squares = rows.targets.map((value) => (value - mean) ** 2);
  return { mean, deviation: Math.sqrt(weightedMean(squares, rows.weights)) || Math.abs(mean) };
}

export function solve(
  backend: LinearBackend,
  problem: Problem,
  options: SolverOptions,
): Course & { planes: Hyperplanes } {
  const { learningRate, maxIter, onProgress } = options;
  const { rows, outputs } = problem;
  checkTableSize("The solver's memory", 2 * LBFGS.memory * outputs, rows.design.cols, 8);
  const objective = new Objective(backend, problem, learningRate === null);
  const { mean, deviation } = targetScale(problem);
  const start = new Float64Array(outputs * objective.width);
  if (learningRate === null) start[start.length - 1] = mean;
  // A regression reports, and descends, the mean squared error: twice the objective.
  const factor = problem.loss === 'squared' ? 2 : 1;
  const losses: number[] = [];
  const descent: Descent = {
    start,
    maxIter,
    evaluate: (point) => objective.evaluate(point),
    isConverged: (gradient) => objective.steepness(gradient) <= options.tol * deviation,
    onStep(loss) {
      losses.push(factor * loss);
      onProgress?.({ done: losses.length, total: maxIter, loss: factor * loss });
    },
  };
  // A fixed rate for the log loss applies to its sum over the rows, not its mean.
  const { point, converged } =
    learningRate === null
      ? minimize(descent, chooseMethod(objective, options.solver))
      : descendAtRate(descent, learningRate * (problem.loss === 'squared' ? factor : rows.totalWeight), options.owner);
  return { planes: objective.planes(point), converged, lossCurve: Float64Array.from(losses) };
}
