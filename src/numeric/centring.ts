import type { LinearBackend, WeightedRows } from '../backend/linear.js';
import { type Design, isSparse, type SparseRows } from '../data/sparse-matrix.js';
import { argmax, sum } from './dense.js';

/** Rows with weights and targets, as a model is given them. */
export type Observations<Rows extends Design = Design> = Omit<WeightedRows<Rows>, 'origin'>;

/** Rows whose origin is their weighted mean if the model has an intercept, and otherwise 0. */
export interface CentredRows<Rows extends Design = Design> extends WeightedRows<Rows> {
  readonly fitIntercept: boolean;
  readonly totalWeight: number;
  /** Each column's weighted mean square about the origin. */
  readonly spread: Float64Array;
}

/** Below this share of its mean's square, a sparse column's spread is only the rounding of that mean. */
const CONSTANT_SPREAD = 1e-24;

function sparseMoments(
  { data, indices, indptr, rows, cols }: SparseRows,
  weights: Float64Array,
  centre: boolean,
): { origin: Float64Array; spread: Float64Array } {
  const total = sum(weights);
  const [origin, squares, stored] = [0, 1, 2].map(() => new Float64Array(cols));
  const forEachValue = (visit: (column: number, value: number, weight: number) => void): void => {
    for (let row = 0; row < rows; row++)
      for (let at = indptr[row]; at < indptr[row + 1]; at++) visit(indices[at], data[at], weights[row]);
  };
  forEachValue((column, value, weight) => {
    stored[column] += weight;
    if (centre) origin[column] += (weight * value) / total;
  });
  forEachValue((column, value, weight) => {
    squares[column] += weight * (value - origin[column]) ** 2;
  });
  const spread = origin.map((mean, j) => {
    const variance = (squares[j] + (total - stored[j]) * mean * mean) / total;
    // A constant column is scaled by its size, so that the rounding in its gradient is not magnified.
    return variance > CONSTANT_SPREAD * mean * mean ? variance : mean * mean;
  });
  return { origin, spread };
}

/** Measured from the heaviest row's value, so that a constant has exactly its own mean. */
export function weightedMean(values: Float64Array, weights: Float64Array): number {
  const origin = values[argmax(weights, 0, weights.length)];
  let total = 0;
  for (let i = 0; i < values.length; i++) total += weights[i] * (values[i] - origin);
  return origin + total / sum(weights);
}

export function centreRows<Rows extends Design>(
  backend: LinearBackend,
  rows: Observations<Rows>,
  fitIntercept: boolean,
): CentredRows<Rows> {
  const { weights, targets } = rows;
  const design: Design = rows.design;
  const totalWeight = sum(weights);
  const origin = new Float64Array(design.cols);
  const common = { design: rows.design, weights, targets, origin, fitIntercept, totalWeight };
  if (isSparse(design)) return { ...common, ...sparseMoments(design, weights, fitIntercept) };

  // Sums are taken from the heaviest row, so that an offset costs no precision and a constant column has no spread.
  const heaviest = argmax(weights, 0, weights.length);
  if (fitIntercept) origin.set(design.data.subarray(heaviest * design.cols, (heaviest + 1) * design.cols));
  const { sums, squares } = backend.columnMoments({ design, origin, weights, targets });
  const shift = sums.map((total) => (fitIntercept ? total / totalWeight : 0));
  for (let j = 0; j < origin.length; j++) origin[j] += shift[j];
  return { ...common, spread: squares.map((square, j) => Math.max(square / totalWeight - shift[j] ** 2, 0)) };
}
