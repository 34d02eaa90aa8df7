// The exact distances. Column j goes to partial sum j mod 4, and the total is (s0 + s2) + (s1 + s3), as in the kernels.

import type { RowSet, Vectors } from '../neighbors.js';

type Values = Vectors['data'];
/** Compares the row at `at` with `point`. The row's values are multiplied by `step`, and then by `scale`. */
type Sum = (data: Values, at: number, point: Float64Array, step: number, scale: number) => number;

// The loops are written out, because an engine does not inline a term that is passed in.

const sumOfSquares: Sum = (data, at, point, step, scale) => {
  const cols = point.length;
  let s0 = 0;
  let s1 = 0;
  let s2 = 0;
  let s3 = 0;
  let j = 0;
  for (; j + 3 < cols; j += 4, at += 4) {
    s0 += square(data[at] * step * scale - point[j]);
    s1 += square(data[at + 1] * step * scale - point[j + 1]);
    s2 += square(data[at + 2] * step * scale - point[j + 2]);
    s3 += square(data[at + 3] * step * scale - point[j + 3]);
  }
  if (j < cols) s0 += square(data[at] * step * scale - point[j]);
  if (j + 1 < cols) s1 += square(data[at + 1] * step * scale - point[j + 1]);
  if (j + 2 < cols) s2 += square(data[at + 2] * step * scale - point[j + 2]);
  return s0 + s2 + (s1 + s3);
};

const sumOfProducts: Sum = (data, at, point, step) => {
  const cols = point.length;
  let s0 = 0;
  let s1 = 0;
  let s2 = 0;
  let s3 = 0;
  let j = 0;
  for (; j + 3 < cols; j += 4, at += 4) {
    s0 += data[at] * step * point[j];
    s1 += data[at + 1] * step * point[j + 1];
    s2 += data[at + 2] * step * point[j + 2];
    s3 += data[at + 3] * step * point[j + 3];
  }
  if (j < cols) s0 += data[at] * step * point[j];
  if (j + 1 < cols) s1 += data[at + 1] * step * point[j + 1];
  if (j + 2 < cols) s2 += data[at + 2] * step * point[j + 2];
  return s0 + s2 + (s1 + s3);
};

function sumOfGaps(data: Values, at: number, point: Float64Array): number {
  const cols = point.length;
  let s0 = 0;
  let s1 = 0;
  let s2 = 0;
  let s3 = 0;
  for (let j = 0; j < cols; j += 4, at += 4) {
    s0 += Math.abs(data[at] - point[j]);
    if (j + 1 < cols) s1 += Math.abs(data[at + 1] - point[j + 1]);
    if (j + 2 < cols) s2 += Math.abs(data[at + 2] - point[j + 2]);
    if (j + 3 < cols) s3 += Math.abs(data[at + 3] - point[j + 3]);
  }
  return s0 + s2 + (s1 + s3);
}

function differingValues(data: Values, at: number, point: Float64Array): number {
  let count = 0;
  for (let j = 0; j < point.length; j++) count += Number(data[at + j] !== point[j]);
  return count;
}

function differingBits(data: Values, at: number, point: Float64Array): number {
  let count = 0;
  for (let j = 0; j < point.length; j++) {
    // The product spreads the byte's bits four places apart, and the second one adds them up.
    const spread = (Math.imul(data[at + j] ^ point[j], 0x08040201) >>> 3) & 0x11111111;
    count += Math.imul(spread, 0x11111111) >>> 28;
  }
  return count;
}

function square(value: number): number {
  return value * value;
}

const TINY_SUM = 1e-270;
const LIFT = 1e180;

/** 1 / the row's length, or 0 for a zero vector. A row whose squares would underflow is measured at a larger scale. */
function unitScale(data: Values, at: number, origin: Float64Array, step: number): number {
  const sum = sumOfSquares(data, at, origin, step, 1);
  const scale = sum < TINY_SUM ? LIFT / Math.sqrt(sumOfSquares(data, at, origin, step, LIFT)) : 1 / Math.sqrt(sum);
  return Number.isFinite(scale) ? scale : 0;
}

/** Each set's unit scales, as far as they have been needed, and the part of its log that they reflect. */
const knownScales = new WeakMap<RowSet, { scales: Float64Array; generation: number; changes: number }>();

/** NaN stands for a row that has not been measured. */
function scalesOf(set: RowSet): Float64Array {
  const { count, generation, changes } = set;
  const known = knownScales.get(set);
  const isKept = known?.generation === generation && known.scales.length >= count;
  const scales = isKept ? known.scales : new Float64Array(set.alive.length).fill(Number.NaN);
  if (isKept) for (const slot of changes.slice(known.changes)) scales[slot] = Number.NaN;
  knownScales.set(set, { scales, generation, changes: changes.length });
  return scales;
}

export type DistanceTo = (slot: number) => number;

function cosineFrom(set: RowSet, query: Float64Array): DistanceTo {
  const { data, cols, steps } = set;
  const origin = new Float64Array(cols);
  const scales = scalesOf(set);
  const queryScale = unitScale(query, 0, origin, 1);
  const unit = query.map((value) => value * queryScale);
  return (slot) => {
    const step = steps ? steps[slot] : 1;
    if (Number.isNaN(scales[slot])) scales[slot] = unitScale(data, slot * cols, origin, step);
    if (queryScale === 0 || scales[slot] === 0) return 1;
    // Rounding can leave a unit vector a little longer than 1.
    return Math.min(0.5 * sumOfSquares(data, slot * cols, unit, step, scales[slot]), 2);
  };
}

/** The function from a slot to its distance from the query. */
export function distancesFrom(set: RowSet, query: Float64Array): DistanceTo {
  const { metric, data, cols, steps } = set;
  if (metric === 'cosine') return cosineFrom(set, query);
  if (metric === 'manhattan') return (slot) => sumOfGaps(data, slot * cols, query);
  if (metric === 'hamming') return (slot) => differingValues(data, slot * cols, query) / cols;
  if (metric === 'bits') return (slot) => differingBits(data, slot * cols, query);
  if (metric === 'dot') return (slot) => 0 - sumOfProducts(data, slot * cols, query, steps ? steps[slot] : 1, 1);
  return (slot) => Math.sqrt(sumOfSquares(data, slot * cols, query, steps ? steps[slot] : 1, 1));
}
