// Sums of gradients by bin. A row's or a bin's sums are a pair of i64: the gradient, and the Hessian shifted left past
// the count. One vector addition then adds all three, exactly.
//
// A node's rows are added to the tally, which has a pair for each bin of each column, and then the joint bins. It is
// all zeros between nodes. A column may have an implied bin, which is not tallied: it holds what the others leave.

import { At } from '../core/memory';

/** The most tracks that are added in one pass. */
export const GROUP: i32 = 8;
/** Adding this to a float64 of magnitude below 2^51 rounds it, and leaves that integer in the low bits. */
export const ROUNDER: f64 = 6755399441055744;

export const BINNEDCOLUMN_BYTES: usize = 40;

@unmanaged
export class BinnedColumn {
  /** The offset of its first bin, in bytes. */
  start!: u32;
  /** Its number of bins, before the one for missing cells. */
  size!: i32;
  /** Or -1. */
  impliedBin!: i32;
  isCategorical!: i32;
  // The CategoryRules of src/backend/boosting.ts.
  support!: i32;
  fullGroup!: i32;
  share!: f64;
  smallGroupShare!: f64;
}

export class Pair {
  @inline static gather(values: usize, first: usize, second: usize): v128 {
    return v128.load64_lane(values + second, v128.load64_zero(values + first), 1);
  }

  @inline static round(values: v128, scales: v128): v128 {
    return i64x2.sub(f64x2.add(f64x2.mul(values, scales), f64x2.splat(ROUNDER)), f64x2.splat(ROUNDER));
  }

  /** The second halves of two rows' pairs. */
  @inline static pack(hessians: v128, scales: v128, countBits: i32): v128 {
    return v128.or(i64x2.shl(Pair.round(hessians, scales), countBits), i64x2.splat(1));
  }

  @inline static add(bin: usize, pair: v128): void {
    v128.store(bin, i64x2.add(v128.load(bin), pair));
  }

  @inline static addNarrow(width: i32, codes: usize, rows: usize, pairs: usize, a: usize, b: usize, c: usize): void {
    const row = codes + load<usize>(rows) * <usize>width;
    const pair = v128.load(pairs);
    Pair.add(a + ((<usize>load<u8>(row, 0)) << 4), pair);
    if (width > 1) Pair.add(b + ((<usize>load<u8>(row, 1)) << 4), pair);
    if (width > 2) Pair.add(c + ((<usize>load<u8>(row, 2)) << 4), pair);
  }

  /**
   * In a sorted table, neighbouring rows share a bin, and each addition waits for the last. Few tracks leave nothing
   * else to do meanwhile, so the rows are taken from both ends.
   */
  @inline static addNarrowRows(width: i32, codes: usize, rows: usize, end: usize, pairs: usize, bins: usize): void {
    const a = load<usize>(bins, 0);
    const b = load<usize>(bins, 4);
    const c = load<usize>(bins, 8);
    let last = end - 4;
    for (let lastPair = pairs + ((last - rows) << 2); rows < last; rows += 4, pairs += 16, last -= 4, lastPair -= 16) {
      Pair.addNarrow(width, codes, rows, pairs, a, b, c);
      Pair.addNarrow(width, codes, last, lastPair, a, b, c);
    }
    if (rows === last) Pair.addNarrow(width, codes, rows, pairs, a, b, c);
  }

  /** `width` is a constant, so that only its own additions are compiled. */
  @inline static addRows(width: i32, codes: usize, rows: usize, end: usize, pairs: usize, bins: usize): void {
    const a = load<usize>(bins, 0);
    const b = load<usize>(bins, 4);
    const c = load<usize>(bins, 8);
    const d = load<usize>(bins, 12);
    const e = load<usize>(bins, 16);
    const f = load<usize>(bins, 20);
    const g = load<usize>(bins, 24);
    const h = load<usize>(bins, 28);
    for (; rows < end; rows += 4, pairs += 16) {
      const row = codes + load<usize>(rows) * <usize>width;
      const pair = v128.load(pairs);
      Pair.add(a + ((<usize>load<u8>(row, 0)) << 4), pair);
      Pair.add(b + ((<usize>load<u8>(row, 1)) << 4), pair);
      Pair.add(c + ((<usize>load<u8>(row, 2)) << 4), pair);
      Pair.add(d + ((<usize>load<u8>(row, 3)) << 4), pair);
      if (width > 4) Pair.add(e + ((<usize>load<u8>(row, 4)) << 4), pair);
      if (width > 5) Pair.add(f + ((<usize>load<u8>(row, 5)) << 4), pair);
      if (width > 6) Pair.add(g + ((<usize>load<u8>(row, 6)) << 4), pair);
      if (width > 7) Pair.add(h + ((<usize>load<u8>(row, 7)) << 4), pair);
    }
  }
}

/**
 * Writes the pairs of the listed rows, one or more, side by side, and adds them to the pair at `total`.
 * Without `hessians`, each is 1.
 */
export function gatherPairs(
  gradients: usize,
  gradientScale: f64,
  hessians: usize,
  hessianScale: f64,
  countBits: i32,
  rows: usize,
  count: i32,
  pairs: usize,
  total: usize,
): void {
  const gradientScales = f64x2.splat(gradientScale);
  const hessianScales = f64x2.splat(hessianScale);
  let packed = Pair.pack(f64x2.splat(1), hessianScales, countBits);
  let sums = v128.load(total);
  const last = rows + ((<usize>count) << 2) - 4;
  do {
    const first = load<usize>(rows) << 3;
    const hasSecond = rows < last;
    let second = first;
    if (hasSecond) second = load<usize>(rows, 4) << 3;
    const whole = Pair.round(Pair.gather(gradients, first, second), gradientScales);
    if (hessians) packed = Pair.pack(Pair.gather(hessians, first, second), hessianScales, countBits);
    const firstPair = v128.shuffle<u64>(whole, packed, 0, 2);
    v128.store(pairs, firstPair);
    sums = i64x2.add(sums, firstPair);
    if (!hasSecond) break;
    const secondPair = v128.shuffle<u64>(whole, packed, 1, 3);
    v128.store(pairs, secondPair, 16);
    sums = i64x2.add(sums, secondPair);
    rows += 8;
    pairs += 32;
  } while (rows <= last);
  v128.store(total, sums);
}

/** Tallies the listed rows in `width` tracks, whose codes lie row after row. `bins` has GROUP addresses: their first bins'. */
export function addTracks(codes: usize, width: i32, rows: usize, count: i32, pairs: usize, bins: usize): void {
  const end = rows + ((<usize>count) << 2);
  if (width === 8) Pair.addRows(8, codes, rows, end, pairs, bins);
  else if (width === 7) Pair.addRows(7, codes, rows, end, pairs, bins);
  else if (width === 6) Pair.addRows(6, codes, rows, end, pairs, bins);
  else if (width === 5) Pair.addRows(5, codes, rows, end, pairs, bins);
  else if (width === 4) Pair.addRows(4, codes, rows, end, pairs, bins);
  else if (width === 3) Pair.addNarrowRows(3, codes, rows, end, pairs, bins);
  else if (width === 2) Pair.addNarrowRows(2, codes, rows, end, pairs, bins);
  else Pair.addNarrowRows(1, codes, rows, end, pairs, bins);
}

/** Tallies the sparse columns. Row i lists the addresses of its bins from `rowStarts[i]` to `rowStarts[i + 1]`, in fours. */
export function addSparseRows(rowStarts: usize, rows: usize, count: i32, pairs: usize): void {
  for (const end = rows + ((<usize>count) << 2); rows < end; rows += 4, pairs += 16) {
    const row = rowStarts + (load<usize>(rows) << 2);
    const pair = v128.load(pairs);
    for (let at = load<usize>(row), last = load<usize>(row, 4); at < last; at += 16) {
      Pair.add(load<usize>(at), pair);
      Pair.add(load<usize>(at, 4), pair);
      Pair.add(load<usize>(at, 8), pair);
      Pair.add(load<usize>(at, 12), pair);
    }
  }
}

/** Each link has the offsets of a joint bin and of a bin that it is part of. The joint bins are left empty. */
export function spreadJointBins(tally: usize, links: usize, count: i32, jointStart: usize, jointBytes: usize): void {
  for (const end = links + ((<usize>count) << 3); links < end; links += 8) {
    Pair.add(tally + load<usize>(links, 4), v128.load(tally + load<usize>(links)));
  }
  At.clear(tally + jointStart, jointBytes);
}
