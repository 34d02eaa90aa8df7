import { limitExceeded } from '../core/errors.js';
import { checkTableSize } from './limits.js';
import { columnLabel, type Schema } from './schema.js';
import type { Table } from './table.js';

const MAX_LEVELS = 1000;

/** The number of columns once each categorical one has become a column for each of its levels. */
export function oneHotWidth(schema: Schema): number {
  let width = schema.cols;
  for (const [column, { size }] of schema.categories) {
    if (size > MAX_LEVELS) {
      throw limitExceeded(
        `X's ${columnLabel(schema.names, column)} has ${size} categories, and one-hot encoding takes at most ` +
          `${MAX_LEVELS}. If it is an id or free text, leave it out.`,
      );
    }
    width += size - 1;
  }
  return width;
}

/** Expands categorical columns in place of their codes. An unseen category is all zeros. */
export function oneHot(table: Table, schema: Schema): Table {
  if (schema.categories.size === 0) return table;
  const { rows } = table;
  const cols = oneHotWidth(schema);
  checkTableSize('X, one-hot encoded,', rows, cols, 8);
  const levelCounts = Int32Array.from({ length: table.cols }, (_, j) => schema.categories.get(j)?.size ?? -1);
  const data = new Float64Array(rows * cols);
  for (let i = 0, from = 0, to = 0; i < rows; i++) {
    for (const levels of levelCounts) {
      const value = table.data[from++];
      if (levels < 0) data[to] = value;
      else if (value >= 0) data[to + value] = 1;
      to += levels < 0 ? 1 : levels;
    }
  }
  return { data, rows, cols };
}

/** Where each encoded column has moved since the categorical columns had `earlierSizes` levels. */
export function movedColumns(schema: Schema, earlierSizes: ReadonlyMap<number, number>): Int32Array {
  const moved: number[] = [];
  for (let j = 0, to = 0; j < schema.cols; j++) {
    for (let level = 0; level < (earlierSizes.get(j) ?? 1); level++) moved.push(to + level);
    to += schema.categories.get(j)?.size ?? 1;
  }
  return Int32Array.from(moved);
}
