// Gram matrices, and products with them, from 16-bit integers.

import { TOUCHED_BYTES } from '../../../../build/layout/linear/ahead.js';
import { LINE_PANEL_BYTES, LINE_VALUES } from '../../../../build/layout/linear/rough.js';
import { PRODUCT_WORK_BYTES } from '../../../../build/layout/linear/rough-product.js';
import type { Table } from '../../../data/table.js';
import type { ShiftedRows, WeightedRows } from '../../linear.js';
import type { Pointer } from '../kernels.js';
import type { Machine } from '../machine.js';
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

/** The rows as lines, for each run of columns. */
function packedRows(machine: Machine, rows: ShiftedRows): Lines[] {
  const { design, origin } = rows;
  const [height, runs] = [heightOf(design), Math.ceil(design.cols / LINE_VALUES)];
  const [panelBytes, unitBytes] = [(height / 4) * LINE_PANEL_BYTES, 8 * height];
  const pack = (at: Record<'panels' | 'units', Pointer>): Lines[] => {
    const window = new DenseWindow(machine, design, origin);
    const packed = Array.from({ length: runs }, (_, run) => ({
      panels: at.panels + run * panelBytes,
      units: at.units + run * unitBytes,
      values: Math.min(LINE_VALUES, window.stride - run * LINE_VALUES),
    }));
    machine.arena.bytes.fill(0, at.units, at.units + runs * unitBytes);
    slide(window, design.rows, (first, count) => {
      for (let row = 0; row < count; row += 4) {
        for (let run = 0; run < runs; run++) {
          const { panels, units, values } = packed[run];
          const cells = window.address + 8 * (row * window.stride + run * LINE_VALUES);
          const panel = panels + ((first + row) / 4) * LINE_PANEL_BYTES;
          machine.kernels.packRows(cells, window.stride, values, panel, units + 8 * (first + row));
        }
      }
    });
    return packed;
  };
  const sizes = {
    panels: (runs + 0.5) * panelBytes + 4 * LINE_PANEL_BYTES + TOUCHED_BYTES + 4,
    units: runs * unitBytes,
  };
  return machine.residents.get<Lines[]>(rows) ?? machine.settle(rows, sizes, pack);
}

export function roughRowGram(machine: Machine, rows: ShiftedRows): Float64Array {
  const packed = packedRows(machine, rows);
  const pitch = pitchOf(rows.design.rows);
  const sums = machine.zeros(8 * pitch * pitch);
  for (const lines of packed) addProducts(machine, lines, pitch, sums);
  return upperTriangle(machine, sums, rows.design.rows, pitch);
}

export function roughRowProduct(machine: Machine, rows: ShiftedRows, vector: Float64Array): Float64Array {
  const packed = packedRows(machine, rows);
  const height = heightOf(rows.design);
  const [given, out, work] = [8 * height, 8 * height, PRODUCT_WORK_BYTES].map((bytes) => machine.zeros(bytes));
  machine.write(given, vector);
  for (const { panels, units, values } of packed)
    machine.kernels.addRoughProduct(panels, height, values, units, given, work, out);
  return machine.readDoubles(out, vector.length);
}
