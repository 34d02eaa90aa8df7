// A resident copy of rows that dozens of gradient passes will read.

import type { Design } from '../../../data/sparse-matrix.js';
import type { ShiftedRows } from '../../linear.js';
import type { Pointer } from '../kernels.js';
import type { Machine } from '../machine.js';
import { DenseWindow, openWindow, paddedWidth, type RowWindow, slide } from './windows.js';

/** Slides over a resident table, which is laid out as one tall window. */
class KeptWindow implements RowWindow {
  readonly span = 4;
  private readonly machine: Machine;
  private readonly start: Pointer;
  private readonly stride: number;
  private rows: [address: Pointer, count: number, pitch: number, stride: number] = [0, 0, 0, 0];

  constructor(machine: Machine, start: Pointer, cols: number) {
    this.machine = machine;
    this.start = start;
    this.stride = paddedWidth(cols);
  }

  moveTo(first: number, count: number): void {
    this.rows = [this.start + 8 * first * this.stride, count, this.stride, this.stride];
  }

  score(coef: Pointer, intercepts: Pointer, outputs: number, scores: Pointer): void {
    this.machine.kernels.scoreWindow(...this.rows, coef, intercepts, outputs, scores, this.span);
  }

  addGradient(residuals: Pointer, outputs: number, gradient: Pointer): void {
    this.machine.kernels.addWindowGradient(...this.rows, residuals, this.span, outputs, gradient);
  }
}

/** The most that `keepRows` spends. */
const KEPT_BYTES = 2 ** 26;

export function keepRows(machine: Machine, { design, origin }: ShiftedRows): void {
  const rowBytes = 8 * paddedWidth(design.cols);
  const cells = rowBytes * paddedWidth(design.rows);
  if (cells > KEPT_BYTES) return;
  machine.settle(origin, { cells }, (at) => {
    const window = new DenseWindow(machine, design, origin);
    slide(window, design.rows, (first, count) => {
      const end = window.address + paddedWidth(count) * rowBytes;
      machine.arena.bytes.copyWithin(at.cells + first * rowBytes, window.address, end);
    });
    return at.cells;
  });
}

/** As `openWindow`, but on the kept copy if there is one. */
export function reopenWindow(machine: Machine, design: Design, origin: Float64Array): RowWindow {
  const kept = machine.residents.get<Pointer>(origin);
  return kept ? new KeptWindow(machine, kept, design.cols) : openWindow(machine, design, origin);
}
