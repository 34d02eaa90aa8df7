// Products with sparse rows. Each value costs a random access, which SIMD does not speed up, so both backends use these.

import type { SparseRows } from '../data/sparse-matrix.js';

/** Writes X·vector to the start of `product`. */
export function multiplyRows(
  { data, indices, indptr, rows }: SparseRows,
  vector: Float64Array,
  product: Float64Array,
): void {
  for (let row = 0, at = 0; row < rows; row++) {
    const end = indptr[row + 1];
    let even = 0;
    let odd = 0;
    for (; at + 1 < end; at += 2) {
      even += data[at] * vector[indices[at]];
      odd += data[at + 1] * vector[indices[at + 1]];
    }
    if (at < end) even += data[at] * vector[indices[at++]];
    product[row] = even + odd;
  }
}

/** Adds Xᵀ·factors to `total`. */
export function addRows({ data, indices, indptr, rows }: SparseRows, factors: Float64Array, total: Float64Array): void {
  for (let row = 0, at = 0; row < rows; row++) {
    const factor = factors[row];
    for (const end = indptr[row + 1]; at < end; at++) total[indices[at]] += factor * data[at];
  }
}

/** Σ w·x² for each column. */
export function columnSquares({ data, indices, indptr, rows, cols }: SparseRows, weights: Float64Array): Float64Array {
  const squares = new Float64Array(cols);
  for (let row = 0, at = 0; row < rows; row++)
    for (const end = indptr[row + 1]; at < end; at++) squares[indices[at]] += weights[row] * data[at] * data[at];
  return squares;
}

/** A copy in which each value is multiplied by its row's factor and by its column's. */
export function scaleCells(matrix: SparseRows, byRow: Float64Array, byColumn: Float64Array): SparseRows {
  const { indices, indptr, rows, cols } = matrix;
  const data = matrix.data.slice();
  for (let row = 0, at = 0; row < rows; row++)
    for (const end = indptr[row + 1]; at < end; at++) data[at] *= byRow[row] * byColumn[indices[at]];
  return { data, indices, indptr, rows, cols };
}
