import { type Design, isSparse } from '../../data/sparse-matrix.js';

/** Visits the stored cells of a row, less the origin. */
export function forEachCell(
  design: Design,
  row: number,
  origin: Float64Array | undefined,
  visit: (column: number, x: number) => void,
): void {
  if (isSparse(design)) {
    for (let at = design.indptr[row]; at < design.indptr[row + 1]; at++) visit(design.indices[at], design.data[at]);
  } else {
    for (let j = 0; j < design.cols; j++) visit(j, design.data[row * design.cols + j] - (origin ? origin[j] : 0));
  }
}
