// Statistics of each numeric column, over the cells that are not missing. Other columns, and empty ones, get zeros.

import type { Schema } from '../data/schema.js';
import type { Table } from '../data/table.js';

export interface Extremes {
  readonly least: Float64Array;
  readonly most: Float64Array;
}

export function columnExtremes({ data, cols }: Table, schema: Schema): Extremes {
  const least = new Float64Array(cols).fill(Number.POSITIVE_INFINITY);
  const most = new Float64Array(cols).fill(Number.NEGATIVE_INFINITY);
  for (let at = 0; at < data.length; ) {
    for (let j = 0; j < cols; j++, at++) {
      if (data[at] < least[j]) least[j] = data[at];
      if (data[at] > most[j]) most[j] = data[at];
    }
  }
  for (let j = 0; j < cols; j++) if (least[j] > most[j] || schema.categories.has(j)) least[j] = most[j] = 0;
  return { least, most };
}

/** Measured from the least value in units of the range, so that a constant is exact and no square is out of range. */
export function columnMoments(table: Table, schema: Schema): { means: Float64Array; deviations: Float64Array } {
  const { data, cols } = table;
  const { least, most } = columnExtremes(table, schema);
  const ranges = most.map((value, j) => value - least[j]);
  const [counts, shifts, squares] = [0, 1, 2].map(() => new Float64Array(cols));
  for (let at = 0; at < data.length; ) {
    for (let j = 0; j < cols; j++, at++) {
      if (Number.isNaN(data[at])) continue;
      counts[j]++;
      shifts[j] += data[at] - least[j];
    }
  }
  const means = least.map((origin, j) => (ranges[j] > 0 ? origin + shifts[j] / counts[j] : origin));
  for (let at = 0; at < data.length; ) {
    for (let j = 0; j < cols; j++, at++) {
      const gap = (data[at] - means[j]) / ranges[j];
      if (!Number.isNaN(gap)) squares[j] += gap * gap;
    }
  }
  return { means, deviations: ranges.map((range, j) => range && range * Math.sqrt(squares[j] / counts[j])) };
}
