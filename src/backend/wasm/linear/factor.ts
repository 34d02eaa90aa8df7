import { CHOLESKY_BAND } from '../../../../build/layout/linear/factor.js';
import { isSparse, type SparseRows } from '../../../data/sparse-matrix.js';
import type { Table } from '../../../data/table.js';
import type { WeightedRows } from '../../linear.js';
import type { Pointer } from '../kernels.js';
import type { Machine } from '../machine.js';
import { DenseWindow, paddedWidth, rowValues, SparseWindow, slide, upperTriangle } from './windows.js';

/** Each window visits the whole square, so wide tables need this many rows to make the visit worth it. */
const LEAST_ROWS = 32;

type Fold = (window: DenseWindow, count: number, square: Pointer, column: Pointer) => void;

/** Folds the extended rows into an upper triangle. */
function foldRows(machine: Machine, rows: WeightedRows<Table>, fold: Fold): Float64Array {
  const { design } = rows;
  const window = new DenseWindow(machine, design, rows.origin, 2, LEAST_ROWS);
  const [targets, weights] = [rows.targets, rows.weights].map((values) => rowValues(machine, window, values));
  const square = machine.zeros(8 * window.stride ** 2);
  const column = machine.scratch(8 * window.span);
  slide(window, design.rows, (first, count) => {
    machine.kernels.extendRows(
      window.address,
      count,
      design.cols,
      window.stride,
      targets(first, count),
      weights(first, count),
    );
    fold(window, count, square, column);
  });
  return upperTriangle(machine, square, design.cols + 2, window.stride);
}

function sparseGram(machine: Machine, design: SparseRows, rows: WeightedRows): Float64Array {
  const window = new SparseWindow(machine, design);
  const [targets, weights] = [rows.targets, rows.weights].map((values) => rowValues(machine, window, values));
  const square = machine.zeros(8 * (design.cols + 2) ** 2);
  slide(window, design.rows, (first, count) => {
    machine.kernels.addSparseGram(
      ...window.arrays,
      count,
      design.cols,
      targets(first, count),
      weights(first, count),
      square,
    );
  });
  return machine.readDoubles(square, (design.cols + 2) ** 2);
}

export function gram(machine: Machine, rows: WeightedRows): Float64Array {
  const { design } = rows;
  const size = design.cols + 2;
  const add: Fold = ({ address, stride }, count, square) => machine.kernels.addGram(address, count, stride, square);
  const matrix = isSparse(design) ? sparseGram(machine, design, rows) : foldRows(machine, { ...rows, design }, add);
  for (let i = 0; i < size; i++) {
    for (let j = 0; j < i; j++) {
      matrix[j * size + i] += matrix[i * size + j];
      matrix[i * size + j] = matrix[j * size + i];
    }
  }
  return matrix;
}

export function triangularize(machine: Machine, rows: WeightedRows<Table>): Float64Array {
  const absorb: Fold = ({ address, stride }, count, square, column) =>
    machine.kernels.absorbWindow(address, count, stride, square, column);
  return foldRows(machine, rows, absorb);
}

export function cholesky(
  machine: Machine,
  matrix: Float64Array,
  size: number,
  leastPivot: number,
): Float64Array | undefined {
  const { kernels } = machine;
  const side = paddedWidth(size);
  const [address, band] = [machine.zeros(8 * side * side), machine.scratch(8 * side * CHOLESKY_BAND)];
  const { doubles } = machine.arena;
  const diagonalAt = (row: number): number => address / 8 + row * (side + 1);
  for (let row = 0; row < size; row++)
    doubles.set(matrix.subarray(row * (size + 1), (row + 1) * size), diagonalAt(row));
  for (let row = 0; row < size; row++) {
    const depth = row % CHOLESKY_BAND;
    if (depth > 0 && row % 4 === 0) kernels.subtractBand(address, side, row, band, depth);
    if (!(kernels.choleskyRow(address, side, row, band) > leastPivot * matrix[row * size + row])) return undefined;
    if (depth + 1 < CHOLESKY_BAND) continue;
    for (let later = row + 1; later < size; later += 4) kernels.subtractBand(address, side, later, band, CHOLESKY_BAND);
  }
  return upperTriangle(machine, address, size, side);
}
