import type { Backend } from '../backend/backend.js';
import type { WeightedRows } from '../backend/linear.js';
import { type Design, isSparse, type SparseRows } from '../data/sparse-matrix.js';
import { firstLargest } from '../metrics/scores.js';
import { sum } from './dense.js';

/** Rows with weights and targets, as a model is given them. */
export type Observations<Rows extends Design = Design> = Omit<WeightedRows<Rows>, 'origin'>;

/** Rows whose origin is their weighted mean if the model has an intercept and they are dense, and otherwise 0. */
export interface CentredRows<Rows extends Design = Design> extends WeightedRows<Rows> {
  readonly fitIntercept: boolean;
  readonly totalWeight: number;
  /** Each column's weighted mean square about the origin. */
  readonly spread: Float64Array;
}

function sparseSquares({ data, indices, indptr, rows, cols }: SparseRows, weights: Float64Array): Float64Array {
  const squares = new Float64Array(cols);
  for (let row = 0; row < rows; row++) {
    for (let at = indptr[row]; at < indptr[row + 1]; at++) squares[indices[at]] += weights[row] * data[at] * data[at];
  }
  return squares;
}

/** Measured from the heaviest row's value, so that a constant has exactly its own mean. */
export function weightedMean(values: Float64Array, weights: Float64Array): number {
  const origin = values[firstLargest(weights, 0, weights.length)];
  let total = 0;
  for (let i = 0; i < values.length; i++) total += weights[i] * (values[i] - origin);
  return origin + total / sum(weights);
}

export function centreRows<Rows extends Design>(
  backend: Backend,
  rows: Observations<Rows>,
  fitIntercept: boolean,
): CentredRows<Rows> {
  const { weights, targets } = rows;
  const design: Design = rows.design;
  const totalWeight = sum(weights);
  const origin = new Float64Array(design.cols);
  const common = { design: rows.design, weights, targets, origin, fitIntercept, totalWeight };
  if (isSparse(design))
    return { ...common, spread: sparseSquares(design, weights).map((square) => square / totalWeight) };

  // Sums are taken from the heaviest row, so that an offset costs no precision and a constant column has no spread.
  const heaviest = firstLargest(weights, 0, weights.length);
  if (fitIntercept) origin.set(design.data.subarray(heaviest * design.cols, (heaviest + 1) * design.cols));
  const { sums, squares } = backend.columnMoments({ design, origin, weights, targets });
  const shift = sums.map((total) => (fitIntercept ? total / totalWeight : 0));
  for (let j = 0; j < origin.length; j++) origin[j] += shift[j];
  return { ...common, spread: squares.map((square, j) => Math.max(square / totalWeight - shift[j] ** 2, 0)) };
}
