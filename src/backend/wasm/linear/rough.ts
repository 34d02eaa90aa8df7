// Gram matrices, and products with them, from 16-bit integers.

import { TOUCHED_BYTES } from '../../../../build/layout/linear/ahead.js';
import { LINE_LENGTH, LINE_PANEL_BYTES, LINE_VALUES } from '../../../../build/layout/linear/rough.js';
import { PRODUCT_WORK_BYTES } from '../../../../build/layout/linear/rough-product.js';
import type { Table } from '../../../data/table.js';
import type { ColumnMoments, WeightedRows } from '../../linear.js';
import type { Pointer } from '../kernels.js';
import type { Machine } from '../machine.js';
import { columnMoments } from './passes.js';
import { DenseWindow, paddedWidth, rowValues, slide, upperTriangle } from './windows.js';

/** Packed lines of `values` values. */
interface Lines {
  readonly panels: Pointer;
  readonly units: Pointer;
  readonly values: number;
}

/** With room for the panel that makes up the last pair. */
function pitchOf(lines: number): number {
  return paddedWidth(lines) + 4;
}

function addProducts({ kernels }: Machine, { panels, units, values }: Lines, pitch: number, sums: Pointer): void {
  for (let p = 0, count = pitch / 4 - 1; p < count; p++) {
    const out = sums + 32 * p * (pitch + 1);
    kernels.addLineProducts(panels + p * LINE_PANEL_BYTES, count - p, values, units + 32 * p, out, pitch);
  }
}

export function roughGram(machine: Machine, rows: WeightedRows<Table>): Float64Array {
  const { design } = rows;
  const { kernels } = machine;
  const window = new DenseWindow(machine, design, rows.origin, 2, LINE_VALUES);
  const [targets, weights] = [rows.targets, rows.weights].map((values) => rowValues(machine, window, values));
  const pitch = pitchOf(design.cols + 2);
  const panels = machine.scratch((pitch / 4) * LINE_PANEL_BYTES);
  const [units, sums] = [machine.zeros(8 * pitch), machine.zeros(8 * pitch * pitch)];
  slide(window, design.rows, (first, count) => {
    kernels.extendRows(window.address, count, design.cols, window.stride, targets(first, count), weights(first, count));
    for (let row = 0; row < count; row += LINE_VALUES) {
      const values = Math.min(LINE_VALUES, count - row);
      kernels.packColumns(window.address + 8 * row * window.stride, values, window.stride, panels, units);
      addProducts(machine, { panels, units, values }, pitch, sums);
    }
  });
  return upperTriangle(machine, sums, design.cols + 2, pitch);
}

/** The product kernel takes 16 rows at a time. */
function heightOf({ rows }: Table): number {
  return 16 * Math.ceil(pitchOf(rows) / 16);
}

interface PackedRows {
  /** The rows as lines, for each run of columns. */
  readonly runs: Lines[];
  readonly moments: ColumnMoments;
}

function packedRows(machine: Machine, rows: WeightedRows<Table>): PackedRows {
  const { design } = rows;
  const [height, runCount] = [heightOf(design), Math.ceil(design.cols / LINE_VALUES)];
  const [panelBytes, unitBytes] = [(height / 4) * LINE_PANEL_BYTES, 8 * height];
  const pack = (at: Record<'panels' | 'units', Pointer>): PackedRows => {
    const runs = Array.from({ length: runCount }, (_, run) => ({
      panels: at.panels + run * panelBytes,
      units: at.units + run * unitBytes,
      values: Math.min(LINE_VALUES, paddedWidth(design.cols) - run * LINE_VALUES),
    }));
    machine.arena.bytes.fill(0, at.units, at.units + runCount * unitBytes);
    const moments = columnMoments(machine, rows, (window, first, count) => {
      for (let row = 0; row < count; row += 4) {
        for (let run = 0; run < runCount; run++) {
          const { panels, units, values } = runs[run];
          const cells = window.address + 8 * (row * window.stride + run * LINE_VALUES);
          const panel = panels + ((first + row) / 4) * LINE_PANEL_BYTES;
          machine.kernels.packRows(cells, window.stride, values, panel, units + 8 * (first + row));
        }
      }
    });
    return { runs, moments };
  };
  const sizes = {
    panels: (runCount + 0.5) * panelBytes + 4 * LINE_PANEL_BYTES + TOUCHED_BYTES + 4,
    units: runCount * unitBytes,
  };
  return machine.residents.get<PackedRows>(rows) ?? machine.settle(rows, sizes, pack);
}

export function measureRows(machine: Machine, rows: WeightedRows<Table>): ColumnMoments & { rowSquares: Float64Array } {
  const { runs, moments } = packedRows(machine, rows);
  const rowSquares = new Float64Array(rows.design.rows);
  const { doubles } = machine.arena;
  for (const { units } of runs) {
    for (let i = 0; i < rowSquares.length; i++) {
      const length = LINE_LENGTH * doubles[units / 8 + i];
      rowSquares[i] += length * length;
    }
  }
  return { ...moments, rowSquares };
}

export function roughRowGram(machine: Machine, rows: WeightedRows<Table>): Float64Array {
  const { runs } = packedRows(machine, rows);
  const pitch = pitchOf(rows.design.rows);
  const sums = machine.zeros(8 * pitch * pitch);
  for (const lines of runs) addProducts(machine, lines, pitch, sums);
  return upperTriangle(machine, sums, rows.design.rows, pitch);
}

/** Gives coef + Aᵀ·factors and, if they are wanted, the rows' products with that. */
function multiplyRows(
  machine: Machine,
  rows: WeightedRows<Table>,
  factors: Float64Array,
  coef: Float64Array | undefined,
  wantsScores: boolean,
): Record<'combined' | 'scores', Pointer> {
  const { runs } = packedRows(machine, rows);
  const height = heightOf(rows.design);
  const [given, combined] = [height, paddedWidth(rows.design.cols)].map((count) => machine.zeros(8 * count));
  const scores = wantsScores ? machine.zeros(8 * height) : 0;
  const work = machine.scratch(PRODUCT_WORK_BYTES);
  machine.write(given, factors);
  if (coef) machine.write(combined, coef);
  for (const [run, { panels, units, values }] of runs.entries()) {
    const part = combined + 8 * run * LINE_VALUES;
    machine.kernels.addRoughProduct(panels, height, values, units, given, part, work, scores);
  }
  return { combined, scores };
}

export function roughCombination(machine: Machine, rows: WeightedRows<Table>, factors: Float64Array): Float64Array {
  return machine.readDoubles(multiplyRows(machine, rows, factors, undefined, false).combined, rows.design.cols);
}

export function roughScores(
  machine: Machine,
  rows: WeightedRows<Table>,
  factors: Float64Array,
  coef?: Float64Array,
): Float64Array {
  return machine.readDoubles(multiplyRows(machine, rows, factors, coef, true).scores, rows.design.rows);
}
