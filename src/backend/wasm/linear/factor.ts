import type { Table } from '../../../data/table.js';
import type { WeightedRows } from '../../linear.js';
import type { Pointer } from '../kernels.js';
import type { Machine } from '../machine.js';
import { DenseWindow, rowValues, slide, unpad } from './windows.js';

/** Each window visits the whole square, so wide tables need this many rows to make the visit worth it. */
const LEAST_ROWS = 32;

type Fold = (window: DenseWindow, count: number, square: Pointer, column: Pointer) => void;

/** Folds the extended rows into a square matrix, of which only the upper triangle counts. */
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
  return unpad(machine, square, design.cols + 2, design.cols + 2, window.stride);
}

function clearLower(matrix: Float64Array, size: number): Float64Array {
  for (let i = 0; i < size; i++) matrix.fill(0, i * size, i * size + i);
  return matrix;
}

export function gram(machine: Machine, rows: WeightedRows<Table>): Float64Array {
  const size = rows.design.cols + 2;
  const matrix = foldRows(machine, rows, ({ address, stride }, count, square) =>
    machine.kernels.addGram(address, count, stride, square),
  );
  for (let i = 0; i < size; i++) for (let j = 0; j < i; j++) matrix[i * size + j] = matrix[j * size + i];
  return matrix;
}

export function triangularize(machine: Machine, rows: WeightedRows<Table>): Float64Array {
  const absorb: Fold = ({ address, stride }, count, square, column) =>
    machine.kernels.absorbWindow(address, count, stride, square, column);
  return clearLower(foldRows(machine, rows, absorb), rows.design.cols + 2);
}

export function cholesky(
  machine: Machine,
  matrix: Float64Array,
  size: number,
  leastPivot: number,
): Float64Array | undefined {
  const address = machine.upload(matrix);
  for (let row = 0; row < size; row++) {
    if (!(machine.kernels.choleskyRow(address, size, row) > leastPivot * matrix[row * size + row])) return undefined;
  }
  return clearLower(unpad(machine, address, size, size, size), size);
}
