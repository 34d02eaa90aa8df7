// The normal equations in the rows. With A the centred rows times √w, coef is Aᵀ·a, where (A·Aᵀ + alpha·I)·a = √w·y.

import type { LinearBackend } from '../backend/linear.js';
import type { Table } from '../data/table.js';
import { type CentredRows, type Observations, passOrigin, weightedMean } from '../numeric/centring.js';
import { conjugateGradients } from '../numeric/conjugate-gradients.js';
import { addScaled, dot, range, solveFactored, submatrix, sum } from '../numeric/dense.js';
import { INPUT_NOISE } from '../numeric/rank.js';
import {
  factorise,
  REFINABLE_EIGENVALUE,
  ROUGH_EIGENVALUE,
  ratio,
  type Solution,
  settles,
} from './normal-equations.js';

/** With room for fewer steps than this, conjugate gradients rarely finish. */
const LEAST_STEPS = 24;

interface Equations {
  readonly backend: LinearBackend;
  readonly rows: CentredRows<Table>;
  readonly alpha: number;
  /** Of the weights. */
  readonly roots: Float64Array;
  /** Centred rows add up to 0. A column of this value's root, whose coefficient comes out as 0, restores their rank. */
  readonly constant: number;
}

/** Roughly solves the equations for a right-hand side. */
type Inverse = (right: Float64Array) => Float64Array | undefined;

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

/** Rows that differ only by the rounding of the columns' offsets count as aliased. */
function isAboveNoise({ origin, weights }: CentredRows, diagonal: Float64Array, eigenvalue: number): boolean {
  const noise = INPUT_NOISE ** 2 * dot(origin, origin);
  return weights.every((weight, i) => eigenvalue * diagonal[i] > weight * noise);
}

/** Takes as many steps as would pay for a rough Gram matrix and its factor, by their measured nanoseconds. */
function iterativeInverse({ backend, rows, alpha, roots, constant }: Equations): Inverse | undefined {
  const { rows: n, cols } = rows.design;
  const maxSteps = (0.025 * n * cols + 0.035 * n * n + 30 * n) / (0.27 * cols + 300);
  const square = sum(rows.spread);
  const diagonal = rows.weights.map((weight) => (weight > 0 ? weight * square + alpha : 1));
  if (maxSteps < LEAST_STEPS || !isAboveNoise(rows, diagonal, REFINABLE_EIGENVALUE)) return undefined;
  const factors = new Float64Array(n);
  const multiply = (vector: Float64Array): Float64Array => {
    for (let i = 0; i < n; i++) factors[i] = vector[i] * roots[i];
    const shift = constant * sum(factors);
    const product = backend.roughRowProduct(rows, factors);
    for (let i = 0; i < n; i++) product[i] = roots[i] * (product[i] + shift) + alpha * vector[i];
    return product;
  };
  return conjugateGradients(multiply, diagonal, maxSteps);
}

/** `products` is the upper triangle of A·Aᵀ without the weights, and is overwritten. */
function factoredInverse(equations: Equations, products: Float64Array, least: number): Inverse | undefined {
  const { backend, rows, alpha, roots, constant } = equations;
  const n = roots.length;
  for (let i = 0; i < n; i++) {
    for (let k = i; k < n; k++) products[i * n + k] = roots[i] * roots[k] * (products[i * n + k] + constant);
    products[i * (n + 1)] += roots[i] > 0 ? alpha : 1;
  }
  const factor = factorise(backend, products, n, least);
  if (!factor || !isAboveNoise(rows, factor.diagonal, factor.eigenvalue)) return undefined;
  return (right) => solveFactored(factor.R, right);
}

function exactProducts({ backend, rows: { design, origin, weights } }: Equations): Float64Array {
  const gram = backend.gram({ ...transposed(design, origin, weights), origin: new Float64Array(design.rows) });
  return submatrix(gram, design.rows + 2, range(design.rows), range(design.rows));
}

function solveWith({ backend, rows, alpha, roots, constant }: Equations, inverse?: Inverse): Solution | undefined {
  if (!inverse) return undefined;
  const { design, weights, targets, origin, fitIntercept } = rows;
  const subtracted = passOrigin(rows);
  const rest = addScaled(origin.slice(), -1, subtracted);
  const meanTarget = fitIntercept ? weightedMean(targets, weights) : 0;
  const [dual, coef] = [new Float64Array(design.rows), new Float64Array(design.cols)];
  let shift = 0;
  /** Takes a step from the scores of `coef`, and gives the square of its length, or NaN if there is none to take. */
  const step = (scores: Float64Array): number => {
    const residuals = roots.map((root, i) => root * (targets[i] - meanTarget - shift - scores[i]) - alpha * dual[i]);
    const correction = inverse(residuals);
    if (!correction) return Number.NaN;
    const factors = correction.map((value, i) => value * roots[i]);
    addScaled(dual, 1, correction);
    addScaled(coef, 1, addScaled(backend.combineRows(design, factors, subtracted), -sum(factors), rest));
    shift += constant * sum(factors);
    return dot(residuals, correction);
  };
  const whole = step(new Float64Array(design.rows));
  if (!Number.isFinite(whole)) return undefined;
  const isSettled = settles(() => {
    const planes = { coef, intercept: Float64Array.of(-dot(rest, coef)) };
    const scores = backend.linearScores(design, planes, subtracted);
    backend.release(planes);
    return ratio(step(scores), whole);
  });
  return isSettled ? { coef, intercept: meanTarget + shift - dot(origin, coef) } : undefined;
}

/** Tries three ways, each slower than the last and fit for a worse condition. */
export function solveByRows(backend: LinearBackend, rows: CentredRows<Table>, alpha: number): Solution | undefined {
  const constant = rows.fitIntercept ? sum(rows.spread) / rows.design.rows : 0;
  const equations = { backend, rows, alpha, constant, roots: rows.weights.map(Math.sqrt) };
  try {
    return (
      solveWith(equations, iterativeInverse(equations)) ??
      solveWith(equations, factoredInverse(equations, backend.roughRowGram(rows), ROUGH_EIGENVALUE)) ??
      solveWith(equations, factoredInverse(equations, exactProducts(equations), REFINABLE_EIGENVALUE))
    );
  } finally {
    backend.release(rows);
  }
}
