// Chooses the origin and unit of the integer filter from a sample of the rows. The choice affects only how many rows
// the filter drops. It uses order statistics, so that one wild row does not spoil the codes of all the others.

import type { RowSet } from '../../neighbors.js';

export interface Calibration {
  readonly origin: Float64Array;
  readonly unit: number;
}

const SAMPLE_ROWS = 64;

/** Row `i` of `size` evenly spaced ones; under cosine, as a unit vector. */
export function sampleRow({ data, cols, count, metric, steps }: RowSet, i: number, size: number): Float64Array {
  const slot = Math.floor(((i + 0.5) * count) / size);
  const row = new Float64Array(data.subarray(slot * cols, (slot + 1) * cols));
  if (metric === 'cosine') return normalize(row);
  return steps ? row.map((code) => code * steps[slot]) : row;
}

/** Scales a vector to a length of about 1, unless it is nearly zero. */
export function normalize(vector: Float64Array): Float64Array {
  let squares = 0;
  for (let j = 0; j < vector.length; j++) squares += vector[j] * vector[j];
  const scale = squares > 0 ? 1 / Math.sqrt(squares) : 0;
  for (let j = 0; j < vector.length; j++) vector[j] *= scale;
  return vector;
}

/** For each column, its sorted values in evenly spaced rows. */
function sampleColumns(set: RowSet): Float64Array[] {
  const { cols } = set;
  const sample = new Float64Array(cols * SAMPLE_ROWS);
  for (let i = 0; i < SAMPLE_ROWS; i++) {
    const row = sampleRow(set, i, SAMPLE_ROWS);
    for (let j = 0; j < cols; j++) sample[j * SAMPLE_ROWS + i] = row[j];
  }
  return Array.from({ length: cols }, (_, j) => sample.subarray(j * SAMPLE_ROWS, (j + 1) * SAMPLE_ROWS).sort());
}

/** The width of the widest column, without its `trim` lowest and highest values if that leaves any width. */
function widestRange(columns: readonly Float64Array[], trim: number): number {
  const widest = columns.reduce((most, sorted) => Math.max(most, sorted[SAMPLE_ROWS - 1 - trim] - sorted[trim]), 0);
  if (widest > 1e-280) return widest;
  return trim > 0 ? widestRange(columns, 0) : 1;
}

/** Centres on a trimmed mean. Each row has its own step, so the unit only keeps values within float32's range. */
function forDotProducts(columns: readonly Float64Array[]): Calibration {
  const trim = SAMPLE_ROWS / 8;
  const origin = Float64Array.from(columns, (sorted) => {
    let sum = 0;
    for (let i = trim; i < SAMPLE_ROWS - trim; i++) sum += sorted[i] - sorted[trim];
    return sorted[trim] + sum / (SAMPLE_ROWS - 2 * trim);
  });
  return { origin, unit: 1 / widestRange(columns, trim) };
}

/** One step for all rows: the widest column fills 204 of the 255 codes, and each column sits in the middle. */
function forManhattan(columns: readonly Float64Array[]): Calibration {
  const unit = 204 / widestRange(columns, 1);
  // A whole number of steps below the low value, which in sparse data is the commonest and so is coded exactly.
  const origin = Float64Array.from(columns, (sorted) => {
    const spare = 255 - (sorted[SAMPLE_ROWS - 2] - sorted[1]) * unit;
    return sorted[1] - Math.floor(spare / 2) / unit;
  });
  return { origin, unit };
}

export function calibrate(set: RowSet): Calibration {
  if (set.metric === 'hamming') return { origin: new Float64Array(set.cols), unit: 1 };
  const columns = sampleColumns(set);
  return set.metric === 'manhattan' ? forManhattan(columns) : forDotProducts(columns);
}
