// Least squares on sparse rows by conjugate gradients, in the form that keeps the residuals (CGLS). A step takes two
// passes over the stored values.

import type { LinearBackend } from '../backend/linear.js';
import type { FitOptions } from '../core/types.js';
import type { SparseRows } from '../data/sparse-matrix.js';
import { type Observations, weightedMean, withoutOffsets } from '../numeric/centring.js';
import { addScaled, dot, multiplyEach, sum } from '../numeric/dense.js';
import { addRows, columnSquares, multiplyRows, scaleCells } from '../numeric/sparse-products.js';
import { basisOf, denseColumns, largeColumns, projectOut } from './large-columns.js';
import { solveLeastSquares } from './least-squares.js';
import type { Solution } from './normal-equations.js';
import type { FitHistory } from './solvers.js';

export interface IterationOptions extends Pick<FitOptions, 'onProgress'> {
  readonly fitIntercept: boolean;
  readonly alpha: number;
  readonly tol: number;
  readonly maxIter: number;
}

/** Steps are cheap, and a small alpha needs thousands, so this many count as one iteration. */
const STEPS_PER_ITERATION = 20;
/** The relative error that the coefficients may have, as a share of `tol`: the solver stands in for an exact one. */
const ERROR_PER_TOL = 1e-4;
/** A gradient this small, for columns and targets of length 1, is rounding. Steps along it would diverge. */
const ROUNDING = 1e-15;
/** Scaling the columns pays if alpha is at least this share of the median column's squares. */
const CLEAR_PENALTY = 1e-3;
/** Without scaling, the steps get nowhere if many columns' squares are this many times those of many others. */
const UNEVEN = 1e6;

/**
 * What each column is multiplied by. Columns of one length take far fewer steps, but those steps leave the span of the
 * rows, where the shortest solution lies, and only the penalty brings them back. With a slight one, all share a scale.
 */
function columnScales(squares: Float64Array, alpha: number): Float64Array {
  const sorted = squares.filter((square) => square > 0).sort();
  const quantile = (share: number): number => sorted[Math.floor(share * (sorted.length - 1))];
  const isScaled = alpha >= CLEAR_PENALTY * quantile(0.5) || quantile(0.99) > UNEVEN * (quantile(0.1) + alpha);
  return squares.map((square) => (square > 0 ? 1 / Math.sqrt((isScaled ? square : quantile(1)) + alpha) : 0));
}

/** Minimises ‖residuals − P·design·u‖² + alpha·‖scales·u‖², where P projects out `basis`. */
interface ScaledProblem {
  readonly design: SparseRows;
  readonly scales: Float64Array;
  /** Of the columns before scaling. */
  readonly squares: Float64Array;
  readonly basis: readonly Float64Array[];
  /** Of length 1 or 0. They are overwritten. */
  readonly residuals: Float64Array;
}

/** Gives scales·u. `onIteration` is told the objective. */
function descend(
  { design, scales, squares, basis, residuals }: ScaledProblem,
  { alpha, tol, maxIter }: IterationOptions,
  onIteration: (objective: number) => void,
): { coef: Float64Array; converged: boolean } {
  const { cols } = design;
  const [point, downhill, direction] = [0, 1, 2].map(() => new Float64Array(cols));
  const image = new Float64Array(residuals.length);
  const penalties = scales.map((scale) => alpha * scale * scale);
  const inverses = scales.map((scale) => scale && 1 / scale);
  const unitScales = inverses.map((inverse, j) => inverse && inverse / Math.sqrt(squares[j]));
  for (let step = 0, previous = Number.POSITIVE_INFINITY; ; step++) {
    for (let j = 0; j < cols; j++) downhill[j] = -penalties[j] * point[j];
    addRows(design, residuals, downhill);
    const slope = dot(downhill, downhill);
    const coefSquares = squaresOf(point, scales);
    // No eigenvalue is below alpha, so the error is at most the gradient over alpha.
    const converged =
      Math.sqrt(squaresOf(downhill, inverses)) <= ERROR_PER_TOL * tol * alpha * Math.sqrt(coefSquares) ||
      squaresOf(downhill, unitScales) <= cols * ROUNDING ** 2 ||
      slope === 0;
    if (converged || (step > 0 && step % STEPS_PER_ITERATION === 0))
      onIteration(dot(residuals, residuals) + alpha * coefSquares);
    if (converged || step === maxIter * STEPS_PER_ITERATION) return { coef: multiplyEach(point, scales), converged };

    let curvature = 0;
    for (let j = 0, kept = slope / previous; j < cols; j++) {
      direction[j] = downhill[j] + kept * direction[j];
      curvature += penalties[j] * direction[j] * direction[j];
    }
    multiplyRows(design, direction, image.fill(0, design.rows));
    projectOut(basis, image);
    const length = slope / (curvature + dot(image, image));
    addScaled(point, length, direction);
    projectOut(basis, addScaled(residuals, -length, image));
    previous = slope;
  }
}

/** Σ (value·factor)² */
function squaresOf(values: Float64Array, factors: Float64Array): number {
  let total = 0;
  for (let j = 0; j < values.length; j++) total += values[j] * factors[j] * (values[j] * factors[j]);
  return total;
}

export function solveByIteration(
  backend: LinearBackend,
  given: Observations<SparseRows>,
  options: IterationOptions,
): Solution & FitHistory {
  const { fitIntercept, alpha, maxIter, onProgress } = options;
  const { targets, weights } = given;
  const { design, offsets } = withoutOffsets(given, fitIntercept) as { design: SparseRows; offsets: Float64Array };
  const squares = columnSquares(design, weights);
  const large = largeColumns(design, squares);
  const table = denseColumns(given.design, large);
  for (const j of large) squares[j] = 0;
  const roots = weights.map(Math.sqrt);
  const basis = basisOf(table, roots, fitIntercept, alpha);
  const scales = columnScales(squares, alpha);

  const mean = fitIntercept ? weightedMean(targets, weights) : 0;
  const start = new Float64Array(design.rows + large.length);
  for (let i = 0; i < design.rows; i++) start[i] = roots[i] * (targets[i] - mean);
  projectOut(basis, projectOut(basis, start));
  const unit = Math.sqrt(dot(start, start)) || 1;
  const residuals = start.map((value) => value / unit);
  const losses: number[] = [];
  const lossUnit = (unit * unit) / sum(weights);
  const problem = { design: scaleCells(design, roots, scales), scales, squares, basis, residuals };
  const found = descend(problem, options, (objective) => {
    losses.push(lossUnit * objective);
    onProgress?.({ done: losses.length, total: maxIter, loss: lossUnit * objective });
  });

  const coef = found.coef.map((value) => unit * value);
  const scores = new Float64Array(design.rows);
  multiplyRows(design, coef, scores);
  const left = addScaled(targets.slice(), -1, scores);
  const last =
    large.length > 0
      ? solveLeastSquares(backend, { design: table, targets: left, weights }, fitIntercept, alpha)
      : { coef: [], intercept: fitIntercept ? weightedMean(left, weights) : 0 };
  const intercept = last.intercept - dot(offsets, coef);
  for (const [place, j] of large.entries()) coef[j] = last.coef[place];
  return { coef, intercept, converged: found.converged, lossCurve: Float64Array.from(losses) };
}
