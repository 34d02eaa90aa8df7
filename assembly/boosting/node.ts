// The node that is being searched, and the score of a cut: the pair of sums on its left side.
//
// With a and b the two sides' H + l2, and d the left G less `mean`·a, Σ G² / (H + l2) is G·mean + (a + b)·d² / (a·b).
// Only d² / (a·b), the cut's spread, differs between cuts.

/** The fields of a Search, then its branches, and the order and keys of one column's categories. */
export const SEARCH_BYTES: usize = 256 + 256 + 512 + 2048;
export const BRANCHES_AT: usize = 256;

@unmanaged
export class Search {
  // The best split. The driver reads these seven, as float64.
  score!: f64;
  leftGradient!: f64;
  leftHessian!: f64;
  leftCount!: f64;
  lastBin!: f64;
  missingBranch!: f64;
  missingCount!: f64;

  l2!: f64;
  smoothing!: f64;
  minHessian!: i64;
  gradient!: f64;
  hessian!: f64;
  /** G / (H + 2·l2) */
  mean!: f64;
  count!: i32;
  countBits!: i32;
  minLeaf!: i32;
  columns!: u32;
  cols!: i32;
  /** Of a histogram. */
  room!: u32;
  /** Two float64 for each column. */
  runScores!: u32;
  /** How many categories are in the order. */
  ordered!: i32;

  @inline get branches(): usize {
    return changetype<usize>(this) + BRANCHES_AT;
  }

  @inline get order(): usize {
    return this.branches + 256;
  }

  @inline get keys(): usize {
    return this.order + 512;
  }

  @inline countOf(pair: v128): i32 {
    return i32x4.extract_lane(pair, 2) & ((1 << this.countBits) - 1);
  }

  @inline hessianOf(pair: v128): i64 {
    return i64x2.extract_lane(pair, 1) >> <i64>this.countBits;
  }

  /** Whether both sides can be leaves. */
  @inline allows(cut: v128): bool {
    const count = this.countOf(cut);
    const hessian = this.hessianOf(cut);
    return (
      min(count, this.count - count) >= this.minLeaf && min(hessian, <i64>this.hessian - hessian) >= this.minHessian
    );
  }

  @inline spreadOf(cut: v128): f64 {
    const a = <f64>this.hessianOf(cut) + this.l2;
    const d = <f64>i64x2.extract_lane(cut, 0) - this.mean * a;
    return (d * d) / (a * (this.hessian + 2 * this.l2 - a));
  }

  @inline scoreOf(spread: f64): f64 {
    return this.gradient * this.mean + (this.hessian + 2 * this.l2) * spread;
  }

  @inline choose(cut: v128, score: f64): void {
    this.score = score;
    this.leftGradient = <f64>i64x2.extract_lane(cut, 0);
    this.leftHessian = <f64>this.hessianOf(cut);
    this.leftCount = this.countOf(cut);
  }
}

/** 1 + 2^-33 */
export const MARGIN: f64 = 1 + 1.0 / 8589934592;
