// Gram matrices from 16-bit integers.

import { LINE_PANEL_BYTES, LINE_VALUES } from '../../../../build/layout/linear/rough.js';
import type { Table } from '../../../data/table.js';
import type { WeightedRows } from '../../linear.js';
import type { Pointer } from '../kernels.js';
import type { Machine } from '../machine.js';
import { DenseWindow, paddedWidth, rowValues, slide, upperTriangle } from './windows.js';

/** Room for packed lines, and the sums of their products. */
class LineProducts {
  readonly panels: Pointer;
  readonly units: Pointer;
  private readonly machine: Machine;
  private readonly lines: number;
  /** With room for the panel that makes up the last pair. */
  private readonly pitch: number;
  private readonly sums: Pointer;

  constructor(machine: Machine, lines: number) {
    this.machine = machine;
    this.lines = lines;
    this.pitch = paddedWidth(lines) + 4;
    this.panels = machine.scratch((this.pitch / 4) * LINE_PANEL_BYTES);
    this.units = machine.zeros(8 * this.pitch);
    this.sums = machine.zeros(8 * this.pitch * paddedWidth(lines));
  }

  /** Adds the products of the lines that are packed, which have this many values. */
  add(values: number): void {
    const { panels, units, sums, pitch } = this;
    for (let p = 0, count = pitch / 4 - 1; p < count; p++) {
      const [panel, out] = [panels + p * LINE_PANEL_BYTES, sums + 32 * p * (pitch + 1)];
      this.machine.kernels.addLineProducts(panel, count - p, values, units + 32 * p, out, pitch);
    }
  }

  read(): Float64Array {
    return upperTriangle(this.machine, this.sums, this.lines, this.pitch);
  }
}

export function roughGram(machine: Machine, rows: WeightedRows<Table>): Float64Array {
  const { design } = rows;
  const { kernels } = machine;
  const window = new DenseWindow(machine, design, rows.origin, 2, LINE_VALUES);
  const [targets, weights] = [rows.targets, rows.weights].map((values) => rowValues(machine, window, values));
  const products = new LineProducts(machine, design.cols + 2);
  slide(window, design.rows, (first, count) => {
    kernels.extendRows(window.address, count, design.cols, window.stride, targets(first, count), weights(first, count));
    for (let row = 0; row < count; row += LINE_VALUES) {
      const values = Math.min(LINE_VALUES, count - row);
      kernels.packColumns(
        window.address + 8 * row * window.stride,
        values,
        window.stride,
        products.panels,
        products.units,
      );
      products.add(values);
    }
  });
  return products.read();
}

export function roughRowGram(machine: Machine, { data, rows, cols }: Table, origin: Float64Array): Float64Array {
  const { kernels } = machine;
  const products = new LineProducts(machine, rows);
  const [raw, window] = [0, 1].map(() => machine.scratch(8 * 4 * LINE_VALUES));
  const originAt = machine.upload(origin);
  const doubles = data instanceof Float64Array;
  const memory = doubles ? machine.arena.doubles : machine.arena.floats;
  for (let left = 0; left < cols; left += LINE_VALUES) {
    const width = Math.min(LINE_VALUES, cols - left);
    for (let first = 0; first < rows; first += 4) {
      const count = Math.min(4, rows - first);
      for (let i = 0, from = first * cols + left; i < count; i++, from += cols)
        memory.set(data.subarray(from, from + width), raw / data.BYTES_PER_ELEMENT + i * width);
      kernels.fillWindow(raw, doubles, count, width, originAt + 8 * left, window, paddedWidth(width));
      const panel = products.panels + (first / 4) * LINE_PANEL_BYTES;
      kernels.packRows(window, paddedWidth(width), panel, products.units + 8 * first);
    }
    products.add(width);
  }
  return products.read();
}
