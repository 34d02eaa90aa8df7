// Looks for a few axes that hold most of the rows' spread, by subspace iteration on a sample. Any orthonormal axes give
// the right neighbours; good ones let the filter of sketches drop more rows.

import type { RowSet } from '../../neighbors.js';
import type { Pointer } from '../kernels.js';
import type { Machine } from '../machine.js';
import { type Calibration, normalize, sampleRow } from './calibrate.js';
import { strideOf } from './resident.js';

export interface Axes {
  /** `width` rows, as Basis in assembly/neighbors/sketch.ts has them. */
  readonly values: Float64Array;
  readonly width: number;
}

// With a sample of at most an eighth of the rows, the search costs about as much as the rest of the fit, or less.
const LEAST_ROWS = 2048;
const MOST_SAMPLED = 1024;
const MOST_COLUMNS = 8192;
/** Widths come in steps of this, up to half the columns. */
const WIDTH_STEP = 8;
const WIDEST = 128;
/** The share of a row's square that the axes must hold. On MNIST, 0.82 to 0.88 were within a tenth of the best. */
const HELD_SHARE = 0.86;
/** Later rounds add a few points at most. */
const HOPELESS_SHARE = HELD_SHARE - 0.15;
const ROUNDS = 2;
/** Past this unit, squares that underflow would matter to the length of the rest. */
const LARGEST_UNIT = 1e100;
/** The margin of a sketch is proved for axes whose products are within this of 0 and 1. */
const LARGEST_SKEW = 1e-12;
const ROWS_PER_CALL = 16;
/** A prime above the size of any sample, so its multiples visit every place once. */
const SCATTER = 7919;

/** Centred rows of unit length, so that a wild one counts no more than any other. */
function drawSample(set: RowSet, origin: Float64Array, rows: number, stride: number): Float64Array {
  const sample = new Float64Array(rows * stride);
  // Neighbours in the sample come from distant slots, so any part of it is spread over sorted input.
  for (let i = 0; i < rows; i++) {
    const row = sampleRow(set, (i * SCATTER) % rows, rows);
    for (let j = 0; j < row.length; j++) row[j] -= origin[j];
    sample.set(normalize(row), i * stride);
  }
  return sample;
}

function transposed(values: Float64Array, rows: number, cols: number): Float64Array {
  const result = new Float64Array(rows * cols);
  for (let j = 0; j < cols; j++) for (let i = 0; i < rows; i++) result[j * rows + i] = values[i * cols + j];
  return result;
}

function multiply(
  machine: Machine,
  a: Pointer,
  aRows: number,
  b: Pointer,
  bRows: number,
  stride: number,
  out: Pointer,
): void {
  for (let row = 0; row < aRows; row += ROWS_PER_CALL) {
    const count = Math.min(ROWS_PER_CALL, aRows - row);
    machine.kernels.multiplyRows(a + 8 * row * stride, count, b, bRows, stride, out + 8 * row * bRows);
  }
}

/** Entry i is the share of the rows' squares that lies along axes 0 to i. `coordinates` has a row for each axis. */
function heldShares(coordinates: Float64Array, axes: number, total: number): Float64Array {
  const rows = coordinates.length / axes;
  let held = 0;
  return Float64Array.from({ length: axes }, (_, axis) => {
    for (let i = axis * rows; i < (axis + 1) * rows; i++) held += coordinates[i] * coordinates[i];
    return held / total;
  });
}

function isOrthonormal(products: Float64Array, width: number): boolean {
  return products.every(
    (product, i) => Math.abs(product - Number(i % (width + 1) === 0 && product !== 0)) <= LARGEST_SKEW,
  );
}

/** Gives nothing where sketches would not pay. */
export function findAxes(machine: Machine, set: RowSet, { origin, unit }: Calibration): Axes | undefined {
  const stride = strideOf(set);
  const trained = Math.min(MOST_SAMPLED, 32 * Math.floor(set.count / 256));
  const most = WIDTH_STEP * Math.floor(Math.min(WIDEST, stride / 2, trained / 4) / WIDTH_STEP);
  if (set.count < LEAST_ROWS || most < 2 * WIDTH_STEP || stride > MOST_COLUMNS || unit > LARGEST_UNIT) return undefined;

  // Axes fit the rows that they came from too well, so other rows judge them.
  const judges = trained / 4;
  const sample = drawSample(set, origin, trained + judges, stride);
  const judgedSquares = sample.subarray(trained * stride).reduce((sum, value) => sum + value * value, 0);
  const rows = machine.upload(sample);
  const columns = machine.upload(transposed(sample, trained, stride));
  const axes = machine.upload(sample.subarray(0, most * stride));
  const products = machine.scratch(8 * most * trained);
  const orthonormalize = (count: number): void => {
    for (let i = 0; i < count; i++) machine.kernels.orthonormalize(axes, i, stride);
  };

  let shares: Float64Array = new Float64Array(0);
  orthonormalize(most);
  for (let round = 0; round < ROUNDS; round++) {
    multiply(machine, axes, most, rows, trained, stride, products);
    multiply(machine, products, most, columns, stride, trained, axes);
    orthonormalize(most);
    multiply(machine, axes, most, rows + 8 * trained * stride, judges, stride, products);
    shares = heldShares(machine.readDoubles(products, most * judges), most, judgedSquares);
    if (!(shares[most - 1] >= HOPELESS_SHARE)) return undefined;
  }
  const needed = shares.findIndex((share) => share >= HELD_SHARE) + 1;
  const width = WIDTH_STEP * Math.ceil((needed + 1) / WIDTH_STEP);
  if (needed === 0 || width > most) return undefined;

  // A second pass removes what rounding left of the first.
  orthonormalize(width);
  multiply(machine, axes, width, axes, width, stride, products);
  if (!isOrthonormal(machine.readDoubles(products, width * width), width)) return undefined;
  return { values: machine.readDoubles(axes, width * stride).fill(0, (width - 1) * stride), width };
}
