// Sums of gradients by bin. A row's or a bin's sums are a pair of i64: the gradient, and the Hessian shifted left past
// the count. One vector addition then adds all three, exactly.
//
// Codes are stored in groups of GROUP columns, row after row, so that one pass reads a row's pair once for all of them,
// while their bins stay in the first-level cache. A histogram has COLUMN_BYTES for each column, padding included.

import { At } from '../core/memory';

export const GROUP: i32 = 4;
/** 256 bins and a cache line, which keeps the same bin of each column in a different cache set. */
export const BIN_COLUMN_BYTES: usize = 4096 + 64;
/** Adding this to a float64 of magnitude below 2^51 rounds it, and leaves that integer in the low bits. */
const ROUNDER: f64 = 6755399441055744;

/** Between float64 and i64 lanes, for which there is no vector instruction. */
export class Whole {
  @inline static fromFloats(values: v128): v128 {
    return i64x2.sub(f64x2.add(values, f64x2.splat(ROUNDER)), f64x2.splat(ROUNDER));
  }

  @inline static toFloats(values: v128): v128 {
    return f64x2.sub(i64x2.add(values, f64x2.splat(ROUNDER)), f64x2.splat(ROUNDER));
  }
}

/** Interleaves `cols` columns of `rows` codes. The last group is padded with zeros. */
export function groupCodes(codes: usize, rows: usize, cols: i32, grouped: usize): void {
  for (let j = 0; j < cols || j % GROUP !== 0; j++, codes += rows) {
    const first = grouped + <usize>(j / GROUP) * rows * GROUP + <usize>(j % GROUP);
    for (let row: usize = 0; row < rows; row++) store<u8>(first + row * GROUP, j < cols ? load<u8>(codes + row) : 0);
  }
}

/** Makes each row's pair, lists the rows in order, and writes the sums of the gradients and the Hessians as float64. */
export function pairRows(
  gradients: usize,
  gradientScale: f64,
  hessians: usize,
  hessianScale: f64,
  count: i32,
  countBits: i32,
  pairs: usize,
  rows: usize,
  totals: usize,
): void {
  const scales = f64x2.replace_lane(f64x2.splat(gradientScale), 1, hessianScale);
  let sums = i64x2.splat(0);
  for (let row = 0; row < count; row++, pairs += 16) {
    const both = f64x2.replace_lane(f64x2.splat(At.double(gradients, row)), 1, At.double(hessians, row));
    const whole = Whole.fromFloats(f64x2.mul(both, scales));
    sums = i64x2.add(sums, whole);
    store<i64>(pairs, i64x2.extract_lane(whole, 0));
    store<i64>(pairs, (i64x2.extract_lane(whole, 1) << (<i64>countBits)) | 1, 8);
    At.setInt(rows, row, row);
  }
  v128.store(totals, Whole.toFloats(sums));
}

/** Copies the pairs of the listed rows side by side. */
export function gatherPairs(pairs: usize, rows: usize, count: i32, out: usize): void {
  for (const end = rows + ((<usize>count) << 2); rows < end; rows += 4, out += 16) {
    v128.store(out, v128.load(pairs + (load<usize>(rows) << 4)));
  }
}

/** Adds the listed rows, whose pairs are side by side, to the bins of one group. */
export function addGroup(codes: usize, rows: usize, count: i32, pairs: usize, bins: usize): void {
  for (const end = rows + ((<usize>count) << 2); rows < end; rows += 4, pairs += 16) {
    const row = codes + load<usize>(rows) * GROUP;
    const pair = v128.load(pairs);
    const bin0 = bins + ((<usize>load<u8>(row, 0)) << 4);
    v128.store(bin0, i64x2.add(v128.load(bin0, 0 * BIN_COLUMN_BYTES), pair), 0 * BIN_COLUMN_BYTES);
    const bin1 = bins + ((<usize>load<u8>(row, 1)) << 4);
    v128.store(bin1, i64x2.add(v128.load(bin1, 1 * BIN_COLUMN_BYTES), pair), 1 * BIN_COLUMN_BYTES);
    const bin2 = bins + ((<usize>load<u8>(row, 2)) << 4);
    v128.store(bin2, i64x2.add(v128.load(bin2, 2 * BIN_COLUMN_BYTES), pair), 2 * BIN_COLUMN_BYTES);
    const bin3 = bins + ((<usize>load<u8>(row, 3)) << 4);
    v128.store(bin3, i64x2.add(v128.load(bin3, 3 * BIN_COLUMN_BYTES), pair), 3 * BIN_COLUMN_BYTES);
  }
}

/** `sizes` has each column's last bin, that of missing cells. */
export function fillHistogram(
  grouped: usize,
  tableRows: usize,
  sizes: usize,
  cols: i32,
  rows: usize,
  count: i32,
  pairs: usize,
  histogram: usize,
): void {
  for (let first = 0; first < cols; first += GROUP, grouped += tableRows * GROUP) {
    const bins = histogram + <usize>first * BIN_COLUMN_BYTES;
    for (let j = 0; j < GROUP && first + j < cols; j++) {
      At.clear(bins + <usize>j * BIN_COLUMN_BYTES, (<usize>(At.int(sizes, first + j) + 1)) << 4);
    }
    addGroup(grouped, rows, count, pairs, bins);
  }
}

/** Takes a child's histogram from its parent's, which leaves its sibling's. */
export function subtractHistogram(parent: usize, child: usize, sizes: usize, cols: i32): void {
  for (let j = 0; j < cols; j++, parent += BIN_COLUMN_BYTES, child += BIN_COLUMN_BYTES) {
    for (let at: usize = 0, last = (<usize>At.int(sizes, j)) << 4; at <= last; at += 16) {
      v128.store(parent + at, i64x2.sub(v128.load(parent + at), v128.load(child + at)));
    }
  }
}
