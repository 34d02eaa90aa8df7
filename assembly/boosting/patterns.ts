// Between rows and their patterns, which src/backend/wasm/boosting/patterns.ts defines. `ofRow` has each row's pattern.
// There is at least one row, and an odd last one is followed by a row of a spare pattern.

import { Pair } from './tally';

/** Adds each row's pair to its pattern's in `sums`. Without `hessians`, each is 1. */
export function sumByPattern(
  gradients: usize,
  gradientScale: f64,
  hessians: usize,
  hessianScale: f64,
  countBits: i32,
  ofRow: usize,
  rows: i32,
  sums: usize,
): void {
  const gradientScales = f64x2.splat(gradientScale);
  const hessianScales = f64x2.splat(hessianScale);
  let packed = Pair.pack(f64x2.splat(1), hessianScales, countBits);
  let at: usize = 0;
  do {
    const whole = Pair.round(v128.load(gradients + at), gradientScales);
    if (hessians) packed = Pair.pack(v128.load(hessians + at), hessianScales, countBits);
    Pair.add(sums + (load<usize>(ofRow) << 4), v128.shuffle<u64>(whole, packed, 0, 2));
    Pair.add(sums + (load<usize>(ofRow, 4) << 4), v128.shuffle<u64>(whole, packed, 1, 3));
    ofRow += 8;
    at += 16;
  } while (at < (<usize>rows) << 3);
}

/** As `gatherPairs`, for listed patterns. */
export function gatherPatterns(sums: usize, patterns: usize, count: i32, pairs: usize, total: usize): void {
  let sum = v128.load(total);
  for (const end = patterns + ((<usize>count) << 2); patterns < end; patterns += 4, pairs += 16) {
    const pair = v128.load(sums + (load<usize>(patterns) << 4));
    v128.store(pairs, pair);
    sum = i64x2.add(sum, pair);
  }
  v128.store(total, sum);
}

/** Adds to each row's score the value of its pattern. */
export function addPatternValues(scores: usize, ofRow: usize, rows: i32, values: usize): void {
  for (const end = scores + ((<usize>rows) << 3); scores < end; scores += 16, ofRow += 8) {
    const two = Pair.gather(values, load<usize>(ofRow) << 3, load<usize>(ofRow, 4) << 3);
    v128.store(scores, f64x2.add(v128.load(scores), two));
  }
}
