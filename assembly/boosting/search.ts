// Finds the best split in a histogram. src/backend/boosting.ts defines it, tie for tie.

import { Lanes } from '../core/lanes';
import { At } from '../core/memory';
import { Whole } from './histogram';

/** 1 + 2^-33 and 1 − 2^-40. */
const MARGIN: f64 = 1 + 1.0 / 8589934592;
const SLACK: f64 = 1 - 1.0 / 1099511627776.0;
const LEAST_SUPPORT: f64 = 10;

/** The fields of a Search, then its branches, its order of bins, and their ratios. */
export const SEARCH_BYTES: usize = 128 + 256 + 256 + 8 * 256;
export const BRANCHES_AT: usize = 128;

@unmanaged
class Search {
  // src/backend/wasm/boosting/grow.ts reads these five, as float64.
  score!: f64;
  leftGradient!: f64;
  leftHessian!: f64;
  leftCount!: f64;
  missingCount!: f64;

  l2!: f64;
  smoothing!: f64;
  minHessian!: f64;
  gradient!: f64;
  hessian!: f64;
  count!: i32;
  countBits!: i32;
  minLeaf!: i32;

  @inline get branches(): usize {
    return changetype<usize>(this) + BRANCHES_AT;
  }

  @inline get order(): usize {
    return this.branches + 256;
  }

  @inline get ratios(): usize {
    return this.order + 256;
  }

  @inline countAt(bin: usize): i32 {
    return load<i32>(bin, 8) & ((1 << this.countBits) - 1);
  }
}

export function describeSearch(
  s: Search,
  countBits: i32,
  l2: f64,
  smoothing: f64,
  minHessian: f64,
  minLeaf: i32,
): void {
  s.countBits = countBits;
  s.l2 = l2;
  s.smoothing = smoothing;
  s.minHessian = minHessian;
  s.minLeaf = minLeaf;
}

/** Adds the bins of `order` to the left side in turn. If a cut is the best so far, tells so, and marks its branches. */
export function sweepOrder(s: Search, bins: usize, order: usize, length: i32, step: i32, size: i32): bool {
  const bits = <i64>s.countBits;
  const mask = (1 << s.countBits) - 1;
  const fewest = s.minLeaf;
  const most = s.count - fewest;
  const gradient = s.gradient;
  const hessian = s.hessian;
  const l2 = s.l2;
  const gradients = f64x2.splat(gradient);
  const hessians = f64x2.splat(hessian);
  const l2s = f64x2.splat(l2);
  let toBeat = s.score * MARGIN * SLACK;
  let sums = i64x2.splat(0);
  let taken = 0;
  for (let i = 0, at = order; i < length; i++, at += step) {
    // Most cuts are hopeless, and are passed over two at a time, with no division.
    for (const toBeatPair = f64x2.splat(toBeat); i + 2 < length; i += 2, at += 2 * step) {
      const first = i64x2.add(sums, v128.load(bins + ((<usize>load<u8>(at)) << 4)));
      const second = i64x2.add(first, v128.load(bins + ((<usize>load<u8>(at + step)) << 4)));
      const lefts = Whole.toFloats(v128.shuffle<u64>(first, second, 0, 2));
      const leftHessians = Whole.toFloats(i64x2.shr_u(v128.shuffle<u64>(first, second, 1, 3), <i32>bits));
      const rights = f64x2.sub(gradients, lefts);
      const a = f64x2.add(leftHessians, l2s);
      const b = f64x2.add(f64x2.sub(hessians, leftHessians), l2s);
      const scores = Lanes.addProduct(f64x2.mul(f64x2.mul(lefts, lefts), b), f64x2.mul(rights, rights), a);
      if (i64x2.bitmask(f64x2.gt(scores, f64x2.mul(toBeatPair, f64x2.mul(a, b))))) break;
      sums = second;
    }
    sums = i64x2.add(sums, v128.load(bins + ((<usize>load<u8>(at)) << 4)));
    const packed = i64x2.extract_lane(sums, 1);
    const count = <i32>packed & mask;
    if (count < fewest) continue;
    if (count > most) break;
    const left = <f64>i64x2.extract_lane(sums, 0);
    const right = gradient - left;
    const leftHessian = <f64>(packed >> bits);
    const a = leftHessian + l2;
    const b = hessian - leftHessian + l2;
    const score = (left * left) / a + (right * right) / b;
    if (!(score > s.score * MARGIN) || leftHessian < s.minHessian || hessian - leftHessian < s.minHessian) continue;
    s.score = score;
    s.leftGradient = left;
    s.leftHessian = leftHessian;
    s.leftCount = count;
    toBeat = score * MARGIN * SLACK;
    taken = i + 1;
  }
  if (taken === 0) return false;
  memory.fill(s.branches, 1, size + 1);
  for (let i = 0; i < taken; i++, order += step) store<u8>(s.branches + <usize>load<u8>(order), 0);
  s.missingCount = s.countAt(bins + ((<usize>size) << 4));
  return true;
}

function searchCategories(s: Search, bins: usize, size: i32): bool {
  const order = s.order;
  let length = 0;
  for (let bin = 0; bin <= size; bin++) {
    const hessian = <f64>(load<i64>(bins + ((<usize>bin) << 4), 8) >> <i64>s.countBits);
    if (hessian * <f64>s.count < LEAST_SUPPORT * s.hessian) continue;
    const ratio = <f64>load<i64>(bins + ((<usize>bin) << 4)) / (hessian + s.smoothing);
    let place = length++;
    for (; place > 0 && At.double(s.ratios, place - 1) > ratio; place--) {
      At.setDouble(s.ratios, place, At.double(s.ratios, place - 1));
      store<u8>(order + place, load<u8>(order + place - 1));
    }
    At.setDouble(s.ratios, place, ratio);
    store<u8>(order + place, bin);
  }
  if (length < 2) return false;
  const half = (length + 1) >> 1;
  const improved = sweepOrder(s, bins, order, half, 1, size);
  return sweepOrder(s, bins, order + length - 1, half - 1, -1, size) || improved;
}

/** `ascending` has the bytes 0 to 255, after one byte to spare. */
function searchThresholds(s: Search, bins: usize, size: i32, ascending: usize): bool {
  const improved = sweepOrder(s, bins, ascending, size, 1, size);
  if (s.countAt(bins + ((<usize>size) << 4)) === 0) return improved;
  store<u8>(ascending - 1, size);
  return sweepOrder(s, bins, ascending - 1, size + 1, 1, size) || improved;
}

/** Gives the column of the node's best split, whose details are left in `s`; or -1 if there is none. */
export function searchHistogram(
  s: Search,
  histogram: usize,
  starts: usize,
  sizes: usize,
  categorical: usize,
  cols: i32,
  ascending: usize,
  gradient: f64,
  hessian: f64,
  count: i32,
): i32 {
  s.gradient = gradient;
  s.hessian = hessian;
  s.count = count;
  s.score = (gradient * gradient) / (hessian + s.l2);
  let best = -1;
  for (let j = 0; j < cols; j++) {
    const bins = histogram + <usize>At.int(starts, j);
    const size = At.int(sizes, j);
    if (load<u8>(categorical + j) ? searchCategories(s, bins, size) : searchThresholds(s, bins, size, ascending))
      best = j;
  }
  return best;
}
