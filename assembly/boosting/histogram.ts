// Sums of gradients by bin. A row's or a bin's sums are a pair of i64: the gradient, and the Hessian shifted left past
// the count. One vector addition then adds all three, exactly.
//
// Codes are stored in groups of GROUP columns, row after row, so that one pass reads a row's pair once for all of them,
// while their bins stay in the first-level cache. `starts` has the offset of each column's bins in a histogram,
// padding columns included, and then the histogram's size.

import { At } from '../core/memory';

export const GROUP: i32 = 4;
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

class Bin {
  @inline static add(bins: usize, code: usize, pair: v128): void {
    const bin = bins + (code << 4);
    v128.store(bin, i64x2.add(v128.load(bin), pair));
  }
}

/** Adds the listed rows, whose pairs are side by side, to the bins of one group. */
export function addGroup(codes: usize, rows: usize, count: i32, pairs: usize, histogram: usize, starts: usize): void {
  const first = histogram + load<usize>(starts, 0);
  const second = histogram + load<usize>(starts, 4);
  const third = histogram + load<usize>(starts, 8);
  const fourth = histogram + load<usize>(starts, 12);
  for (const end = rows + ((<usize>count) << 2); rows < end; rows += 4, pairs += 16) {
    const row = codes + load<usize>(rows) * GROUP;
    const pair = v128.load(pairs);
    Bin.add(first, load<u8>(row, 0), pair);
    Bin.add(second, load<u8>(row, 1), pair);
    Bin.add(third, load<u8>(row, 2), pair);
    Bin.add(fourth, load<u8>(row, 3), pair);
  }
}

export function fillHistogram(
  grouped: usize,
  tableRows: usize,
  starts: usize,
  cols: i32,
  rows: usize,
  count: i32,
  pairs: usize,
  histogram: usize,
): void {
  for (let first = 0; first < cols; first += GROUP, grouped += tableRows * GROUP, starts += 4 * GROUP) {
    At.clear(histogram + load<usize>(starts), load<usize>(starts, 4 * GROUP) - load<usize>(starts));
    addGroup(grouped, rows, count, pairs, histogram, starts);
  }
}

/** Takes a child's histogram from its parent's, which leaves its sibling's. */
export function subtractHistogram(parent: usize, child: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 16)
    v128.store(parent + at, i64x2.sub(v128.load(parent + at), v128.load(child + at)));
}
