// Streams rows through a small window. Copying them again on every pass costs less than touching fresh pages once, and
// keeps memory flat.

import { type Design, isSparse, type SparseRows } from '../../../data/sparse-matrix.js';
import type { Table } from '../../../data/table.js';
import type { Pointer } from '../kernels.js';
import type { Machine } from '../machine.js';

/** With the raw rows beside it, this stays near the first-level cache. */
const WINDOW_BYTES = 2 ** 15;
const SPARSE_ROWS = 512;

export function paddedWidth(cols: number): number {
  return Math.ceil(cols / 4) * 4;
}

/** The rows that a window is on, and the two products of a gradient pass over them. */
export interface RowWindow {
  /** The most rows at a time: a multiple of 4. */
  readonly span: number;
  moveTo(first: number, count: number): void;
  score(coef: Pointer, intercepts: Pointer, outputs: number, scores: Pointer): void;
  addGradient(residuals: Pointer, outputs: number, gradient: Pointer): void;
}

export class DenseWindow implements RowWindow {
  readonly span: number;
  readonly stride: number;
  readonly address: Pointer;
  private readonly machine: Machine;
  private readonly table: Table;
  private readonly raw: Pointer;
  private readonly origin: Pointer;
  private count = 0;

  /** `extra` columns follow the table's. Work that grows with the square of the width wants `leastRows` to share it. */
  constructor(machine: Machine, table: Table, origin: Float64Array | undefined, extra = 0, leastRows = 4) {
    this.machine = machine;
    this.table = table;
    this.stride = paddedWidth(table.cols + extra);
    this.span = paddedWidth(Math.min(table.rows, Math.max(leastRows, Math.min(256, WINDOW_BYTES / (8 * this.stride)))));
    this.address = machine.scratch(8 * this.span * this.stride);
    this.raw = machine.scratch(8 * this.span * table.cols);
    this.origin = origin ? machine.upload(origin) : machine.zeros(8 * table.cols);
  }

  moveTo(first: number, count: number): void {
    const { arena, kernels } = this.machine;
    const { data, cols } = this.table;
    const doubles = data instanceof Float64Array;
    (doubles ? arena.doubles : arena.floats).set(
      data.subarray(first * cols, (first + count) * cols),
      this.raw / data.BYTES_PER_ELEMENT,
    );
    kernels.fillWindow(this.raw, doubles, count, cols, this.origin, this.address, this.stride);
    this.count = count;
  }

  score(coef: Pointer, intercepts: Pointer, outputs: number, scores: Pointer): void {
    this.machine.kernels.scoreWindow(
      this.address,
      this.count,
      this.stride,
      coef,
      intercepts,
      outputs,
      scores,
      this.span,
    );
  }

  addGradient(residuals: Pointer, outputs: number, gradient: Pointer): void {
    this.machine.kernels.addWindowGradient(
      this.address,
      this.count,
      this.stride,
      residuals,
      this.span,
      outputs,
      gradient,
    );
  }
}

class SparseWindow implements RowWindow {
  readonly span: number;
  private readonly machine: Machine;
  private readonly matrix: SparseRows;
  private readonly arrays: readonly [values: Pointer, indices: Pointer, starts: Pointer];
  private count = 0;

  constructor(machine: Machine, matrix: SparseRows) {
    const { rows, indptr } = matrix;
    this.machine = machine;
    this.matrix = matrix;
    this.span = paddedWidth(Math.min(rows, SPARSE_ROWS));
    let most = 0;
    for (let first = 0; first < rows; first += this.span) {
      most = Math.max(most, indptr[Math.min(first + this.span, rows)] - indptr[first]);
    }
    this.arrays = [machine.scratch(8 * most), machine.scratch(4 * most), machine.scratch(4 * (this.span + 1))];
  }

  moveTo(first: number, count: number): void {
    const { data, indices, indptr } = this.matrix;
    const [from, to] = [indptr[first], indptr[first + count]];
    this.machine.write(this.arrays[0], data.subarray(from, to));
    this.machine.write(this.arrays[1], indices.subarray(from, to));
    this.machine.write(this.arrays[2], indptr.subarray(first, first + count + 1));
    this.count = count;
  }

  score(coef: Pointer, intercepts: Pointer, outputs: number, scores: Pointer): void {
    const stride = paddedWidth(this.matrix.cols);
    this.machine.kernels.scoreSparse(...this.arrays, this.count, stride, coef, intercepts, outputs, scores, this.span);
  }

  addGradient(residuals: Pointer, outputs: number, gradient: Pointer): void {
    const stride = paddedWidth(this.matrix.cols);
    this.machine.kernels.addSparseGradient(...this.arrays, this.count, stride, residuals, this.span, outputs, gradient);
  }
}

export function openWindow(machine: Machine, design: Design, origin?: Float64Array): RowWindow {
  return isSparse(design) ? new SparseWindow(machine, design) : new DenseWindow(machine, design, origin);
}

export function slide(window: RowWindow, rows: number, visit: (first: number, count: number) => void): void {
  for (let first = 0; first < rows; first += window.span) {
    const count = Math.min(window.span, rows - first);
    window.moveTo(first, count);
    visit(first, count);
  }
}

/** Scratch for a number for each row of a window, and one more. `load` fills it from `values`. */
export function rowValues(
  machine: Machine,
  window: RowWindow,
  values: Float64Array,
): (first: number, count: number) => Pointer {
  const address = machine.scratch(8 * (window.span + 1));
  return (first, count) => {
    const { doubles } = machine.arena;
    for (let i = 0, at = address / 8; i < count; i++) doubles[at + i] = values[first + i];
    return address;
  };
}

/** The first `cols` values of each of `rows` rows that are `stride` apart. */
export function unpad({ arena }: Machine, address: Pointer, rows: number, cols: number, stride: number): Float64Array {
  const values = new Float64Array(rows * cols);
  for (let i = 0, at = address / 8; i < rows; i++, at += stride)
    values.set(arena.doubles.subarray(at, at + cols), i * cols);
  return values;
}
