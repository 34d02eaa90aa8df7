// The quick ways to least squares: factorise a Gram matrix, perhaps a rough one, and refine the answer on the rows
// themselves. Each gives nothing unless the table is well enough conditioned for that to reach the exact answer.

import type { LinearBackend } from '../backend/linear.js';
import type { Vouch } from '../data/encoding.js';
import { isSparse } from '../data/sparse-matrix.js';
import { type Table, takeRows, takeValues } from '../data/table.js';
import { squaredError } from '../loss/squared-error.js';
import {
  type CentredRows,
  centreRows,
  gradientAbout,
  type Observations,
  passOrigin,
  weightedMean,
  withoutOffsets,
} from '../numeric/centring.js';
import { leastEigenvalue } from '../numeric/condition.js';
import { addScaled, argmax, dot, largestCell, range, solveFactored, submatrix, sum } from '../numeric/dense.js';
import { INPUT_NOISE } from '../numeric/rank.js';

export interface Solution {
  coef: Float64Array;
  intercept: number;
}

/**
 * A 16-bit Gram matrix is used only if its `leastEigenvalue` is above this. Columns that are exactly aliased show about
 * 2e-8 there. Above the limit, a round of refinement gains from one to five digits.
 */
const ROUGH_EIGENVALUE = 1e-5;
/** Below this many columns, the 16-bit product saves less time than one more pass over the rows takes. */
const ROUGH_COLUMNS = 24;
/** The least eigenvalue at which an exact Gram matrix and plain residuals lose no digit that QR would keep. */
const EXACT_EIGENVALUE = 1e-6;
/**
 * The least at which refinement still converges. It is enough for wide tables, whose equations have no residual to
 * magnify, and for a category's levels, which only the penalty tells from the intercept, at about alpha / rows.
 */
const REFINABLE_EIGENVALUE = 1e-10;
const CENTRE_SAMPLE = 256;

const MAX_ROUNDS = 16;
/** The error that may be left, relative to the solution. */
const LEAST_ERROR = 1e-13;
/** Corrections that stop shrinking below this are the rounding of the residuals. */
const ROUNDING = 1e-11;

/** Repeats `correct`, which gives its correction's relative size, and tells whether the error became negligible. */
function settles(correct: () => number): boolean {
  for (let round = 0, previous = 0; round < MAX_ROUNDS; round++) {
    const size = correct();
    // The error that is left is to this correction as this is to the last.
    const rate = round === 0 ? 1e-3 : size / previous;
    if (!(rate < 0.5)) return size <= ROUNDING;
    if (size * rate <= LEAST_ERROR) return true;
    previous = size;
  }
  return false;
}

function ratio(squares: number, wholeSquares: number): number {
  return squares === 0 ? 0 : Math.sqrt(Math.abs(squares / wholeSquares));
}

/** Cholesky's factor, unless the matrix, scaled to a diagonal of ones, has an eigenvalue below `least`. */
function factorise(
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

/** The heaviest row and others that are evenly spaced. Their mean is near enough to serve as an origin. */
function fewRows({ design, weights, targets }: Observations<Table>): Observations<Table> {
  const count = Math.min(design.rows, CENTRE_SAMPLE);
  const rows = new Int32Array(count).map((_, i) => (i * design.rows) / count);
  rows[0] = argmax(weights, 0, weights.length);
  return { design: takeRows(design, rows), weights: takeValues(weights, rows), targets: takeValues(targets, rows) };
}

/** Targets less the sample's mean, unless that is small beside their spread. */
function centredTargets({ targets }: Observations, sample: Observations): { mean: number; targets: Float64Array } {
  const mean = weightedMean(sample.targets, sample.weights);
  const squares = sample.targets.map((value) => (value - mean) ** 2);
  if (mean * mean <= weightedMean(squares, sample.weights)) return { mean: 0, targets };
  const centred = new Float64Array(targets.length);
  for (let i = 0; i < targets.length; i++) centred[i] = targets[i] - mean;
  return { mean, targets: centred };
}

/** For no more columns than rows. The intercept is one more unknown, so the columns need be only roughly centred. */
export function solveByColumns(
  backend: LinearBackend,
  given: Observations,
  fitIntercept: boolean,
  alpha: number,
  vouch: Vouch,
): Solution | undefined {
  const { weights } = given;
  const { design, offsets } = withoutOffsets(given, fitIntercept);
  const { cols } = design;
  const zeros = new Float64Array(cols);
  const sample = isSparse(design) ? undefined : centreRows(backend, fewRows({ ...given, design }), fitIntercept);
  const { origin, spread } = sample ?? { origin: zeros, spread: zeros };
  const { mean: meanTarget, targets } = fitIntercept ? centredTargets(given, sample ?? given) : { mean: 0, ...given };
  const rows = { design, weights, targets, origin, spread };

  const isRough = !isSparse(design) && cols >= ROUGH_COLUMNS;
  const gram = isRough ? backend.roughGram({ ...rows, design }) : backend.gram(rows);
  vouch(
    largestCell(
      origin,
      zeros.map((_, j) => gram[j * (cols + 3)]),
      weights,
    ),
  );
  const unknowns = range(cols + Number(fitIntercept));
  const normal = submatrix(gram, cols + 2, unknowns, unknowns);
  for (let j = 0; j < cols; j++) normal[j * (unknowns.length + 1)] += alpha;
  const least = isRough ? ROUGH_EIGENVALUE : isSparse(design) && alpha > 0 ? REFINABLE_EIGENVALUE : EXACT_EIGENVALUE;
  const factor = factorise(backend, normal, unknowns.length, least);
  if (!factor) return undefined;
  const { R, diagonal, eigenvalue } = factor;
  const centre = addScaled(origin.slice(), 1, offsets);
  const totalWeight = gram[cols * (cols + 3)];
  // A column that varies only by the rounding of its offset counts as aliased.
  if (centre.some((mean, j) => eigenvalue * diagonal[j] <= totalWeight * (INPUT_NOISE * mean) ** 2)) return undefined;

  const point = solveFactored(R, submatrix(gram, cols + 2, unknowns, [cols + 1]));
  const coef = point.subarray(0, cols);
  const squares = (values: Float64Array): number =>
    values.reduce((total, value, j) => total + value * value * diagonal[j], 0);
  const isSettled = settles(() => {
    const sums = gradientAbout(backend, rows, squaredError, { coef, intercept: Float64Array.of(point[cols] ?? 0) });
    const slope = point.map((value, j) => (j < cols ? sums.coef[j] + alpha * value : sums.intercept[0]));
    const correction = solveFactored(R, slope);
    return ratio(squares(correction), squares(addScaled(point, -1, correction)));
  });
  return isSettled ? { coef: coef.slice(), intercept: meanTarget + (point[cols] ?? 0) - dot(centre, coef) } : undefined;
}

/** The rows less the origin, as columns. */
export function transposed(
  { data, rows, cols }: Table,
  origin: Float64Array,
  weights: Float64Array,
): Observations<Table> {
  const cells = new Float64Array(cols * rows);
  for (let i = 0; i < rows; i++) {
    if (weights[i] > 0) for (let j = 0; j < cols; j++) cells[j * rows + i] = data[i * cols + j] - origin[j];
  }
  const design = { data: cells, rows: cols, cols: rows };
  return { design, targets: new Float64Array(cols), weights: new Float64Array(cols).fill(1) };
}

/**
 * With A the centred rows times √w, coef is Aᵀ·a, where (A·Aᵀ + alpha·I)·a = √w·y. `products` is the upper triangle of
 * A·Aᵀ without the weights, and is overwritten.
 */
function solveDual(
  backend: LinearBackend,
  rows: CentredRows<Table>,
  alpha: number,
  products: Float64Array,
  least: number,
): Solution | undefined {
  const { design, weights, targets, origin, fitIntercept, totalWeight } = rows;
  const n = design.rows;
  const roots = weights.map(Math.sqrt);
  const trace = weights.reduce((total, weight, i) => total + weight * products[i * (n + 1)], 0);
  // Centred rows add up to 0. A constant column, whose coefficient comes out as 0, restores the rank that this costs.
  const constant = fitIntercept ? trace / totalWeight / n : 0;
  for (let i = 0; i < n; i++) {
    for (let k = i; k < n; k++) products[i * n + k] = roots[i] * roots[k] * (products[i * n + k] + constant);
    products[i * (n + 1)] += weights[i] > 0 ? alpha : 1;
  }
  const factor = factorise(backend, products, n, least);
  if (!factor) return undefined;
  // Rows that differ only by the rounding of the columns' offsets count as aliased.
  const noise = INPUT_NOISE ** 2 * dot(origin, origin);
  if (weights.some((weight, i) => factor.eigenvalue * factor.diagonal[i] <= weight * noise)) return undefined;

  const subtracted = passOrigin(rows);
  const rest = addScaled(origin.slice(), -1, subtracted);
  const meanTarget = fitIntercept ? weightedMean(targets, weights) : 0;
  const [dual, coef] = [new Float64Array(n), new Float64Array(design.cols)];
  let shift = 0;
  /** Takes a step from the scores of `coef`, and gives the square of its length. */
  const step = (scores: Float64Array): number => {
    const residuals = roots.map((root, i) => root * (targets[i] - meanTarget - shift - scores[i]) - alpha * dual[i]);
    const correction = solveFactored(factor.R, residuals);
    const factors = correction.map((value, i) => value * roots[i]);
    addScaled(dual, 1, correction);
    addScaled(coef, 1, addScaled(backend.combineRows(design, factors, subtracted), -sum(factors), rest));
    shift += constant * sum(factors);
    return dot(residuals, correction);
  };
  const whole = step(new Float64Array(n));
  const isSettled = settles(() => {
    const planes = { coef, intercept: Float64Array.of(-dot(rest, coef)) };
    const scores = backend.linearScores(design, planes, subtracted);
    backend.release(planes);
    return ratio(step(scores), whole);
  });
  return isSettled ? { coef, intercept: meanTarget + shift - dot(origin, coef) } : undefined;
}

/** For more columns than rows. */
export function solveByRows(backend: LinearBackend, rows: CentredRows<Table>, alpha: number): Solution | undefined {
  const { design, origin, weights } = rows;
  const rough = solveDual(backend, rows, alpha, backend.roughRowGram(design, origin), ROUGH_EIGENVALUE);
  if (rough) return rough;
  const all = range(design.rows);
  const gram = backend.gram({ ...transposed(design, origin, weights), origin: new Float64Array(design.rows) });
  return solveDual(backend, rows, alpha, submatrix(gram, design.rows + 2, all, all), REFINABLE_EIGENVALUE);
}
