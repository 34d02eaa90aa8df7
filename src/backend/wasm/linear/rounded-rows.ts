// A resident, rounded copy of rows that dozens of gradient passes will read.

import { TOUCHED_BYTES } from '../../../../build/layout/linear/ahead.js';
import { PANEL_ROWS } from '../../../../build/layout/linear/rounded-rows.js';
import type { ShiftedRows } from '../../linear.js';
import type { Pointer } from '../kernels.js';
import type { Machine } from '../machine.js';
import { DenseWindow, paddedWidth, type RowWindow, slide } from './windows.js';

function roundedPanels(machine: Machine, rows: ShiftedRows): Pointer {
  const { design, origin } = rows;
  const stride = paddedWidth(design.cols);
  const panelBytes = 4 * PANEL_ROWS * stride;
  const panelCount = Math.ceil(design.rows / PANEL_ROWS);
  const round = ({ panels }: Record<'panels', Pointer>): Pointer => {
    const window = new DenseWindow(machine, design, origin);
    machine.arena.bytes.fill(0, panels + (panelCount - 1) * panelBytes, panels + panelCount * panelBytes);
    slide(window, design.rows, (first, count) => {
      for (let row = first; row < first + count; row += 4) {
        const step = panels + Math.floor(row / PANEL_ROWS) * panelBytes + 16 * (row % PANEL_ROWS);
        machine.kernels.roundRows(window.address + 8 * (row - first) * stride, stride, step);
      }
    });
    return panels;
  };
  // With room for what the kernels read ahead.
  const panels = (panelCount + 1) * panelBytes + 2 * TOUCHED_BYTES + 4;
  return machine.residents.get<Pointer>(rows) ?? machine.settle(rows, { panels }, round);
}

export class RoundedWindow implements RowWindow {
  readonly span = PANEL_ROWS;
  private readonly machine: Machine;
  private readonly start: Pointer;
  private readonly stride: number;
  private panel = 0;

  constructor(machine: Machine, rows: ShiftedRows) {
    this.machine = machine;
    this.start = roundedPanels(machine, rows);
    this.stride = paddedWidth(rows.design.cols);
  }

  moveTo(first: number): void {
    this.panel = this.start + 4 * first * this.stride;
  }

  score(coef: Pointer, intercepts: Pointer, outputs: number, scores: Pointer): void {
    this.machine.kernels.scorePanel(this.panel, this.stride, coef, intercepts, outputs, scores);
  }

  addGradient(residuals: Pointer, outputs: number, gradient: Pointer): void {
    this.machine.kernels.addPanelGradient(this.panel, this.stride, residuals, outputs, gradient);
  }
}
