// Finds the best threshold in a node's entries, sorted by one column.
//
// The inner loops keep a running Q, in constant time for each row, such that Q·W / (L·R) is at least the gain of cutting
// there; L and R are the weights of the sides and W = L + R. Only a cut that might clear the bar gets its exact gain.
// With d the left side's excess of a class over its share p of L:
//
//   squared error: Q = (Σ residuals)²      Gini: Q = Σ d²      entropy: Q = log₂e · Σ d² / p
//
// The first two are the gain itself. The third is Pearson's χ², which bounds the information gain since ln x ≤ x − 1.

import { Lanes } from '../core/lanes';
import { At } from '../core/memory';
import { Column, ROW_BITS, TIED } from './column';
import { addToLeft, clearLeft, considerLeft, Gain, LOG2_E } from './gain';
import { Criterion, Grower } from './grower';

class Scan {
  /** Whether the entry at `at` and the one after it have different values. */
  @inline static isBoundary(column: Column, at: usize): bool {
    const entry = load<u32>(at);
    const next = load<u32>(at, 4);
    return (entry & next & TIED) === 0 || column.rankOf(entry) !== column.rankOf(next);
  }

  /** What Q / (L·R) must exceed. Half the margin is given up to cover the rounding of Q. */
  @inline static hurdle(g: Grower, scale: f64): f64 {
    return (g.bar - 0.5 * g.margin) * scale;
  }

  /** `totals` plus the value at `first`, and plus those at `first` and `second`. */
  @inline static addInTurn(totals: v128, first: usize, second: usize): v128 {
    const both = v128.load64_zero(second);
    return f64x2.add(totals, f64x2.add(v128.load64_splat(first), v128.shuffle<u64>(both, both, 1, 0)));
  }

  /** Regression and two classes, where one sum of residuals says everything about the left side. */
  @inline static residuals(unit: bool, g: Grower, column: Column, at: usize, end: usize, leftWeight: f64): usize {
    const residuals = g.residuals;
    const weights = g.weights;
    const weight = g.weight;
    const isEntropy = Gain.usesEntropy(g);
    const share = g.share;
    const scale = g.scanScale;
    let sum = g.slots === 1 ? At.double(g.left, 0) : At.double(g.left, g.minority) - share * leftWeight;
    const counts = Gain.pair(1, 2);
    let hurdle = Scan.hurdle(g, scale);
    let best: usize = 0;
    for (; at < end; at += 4) {
      // Most cuts are hopeless, and are passed over two at a time.
      let sums = f64x2.splat(sum);
      let lefts = f64x2.splat(leftWeight);
      for (const hurdles = f64x2.splat(hurdle), whole = f64x2.splat(weight); at + 8 < end; at += 8) {
        const first = load<u32>(at) & ROW_BITS;
        const second = load<u32>(at, 4) & ROW_BITS;
        const nextSums = Scan.addInTurn(sums, residuals + first, residuals + second);
        const nextLefts = unit ? f64x2.add(lefts, counts) : Scan.addInTurn(lefts, weights + first, weights + second);
        const bars = f64x2.mul(hurdles, f64x2.mul(nextLefts, f64x2.sub(whole, nextLefts)));
        if (i64x2.bitmask(f64x2.gt(f64x2.mul(nextSums, nextSums), bars))) break;
        sums = Lanes.highHalf(nextSums);
        lefts = Lanes.highHalf(nextLefts);
      }
      sum = f64x2.extract_lane(sums, 0);
      leftWeight = f64x2.extract_lane(lefts, 0);
      const offset = load<u32>(at) & ROW_BITS;
      sum += load<f64>(residuals + offset);
      leftWeight += unit ? 1 : load<f64>(weights + offset);
      const sides = leftWeight * (weight - leftWeight);
      if (sum * sum <= hurdle * sides || !Scan.isBoundary(column, at)) continue;
      const gain = isEntropy
        ? Scan.twoClassEntropy(g, sum + share * leftWeight, leftWeight)
        : (sum * sum) / (scale * sides);
      if (!Gain.propose(g, gain, leftWeight)) continue;
      best = at;
      hurdle = Scan.hurdle(g, scale);
    }
    return best;
  }

  @inline static twoClassEntropy(g: Grower, nearlyWhole: f64, leftWeight: f64): f64 {
    const total = At.double(g.totals, g.minority);
    const rightWeight = g.weight - leftWeight;
    const rounded = f64x2.nearest(f64x2.splat(nearlyWhole));
    const least = f64x2.pmax(f64x2.splat(total - rightWeight), f64x2.splat(0));
    const most = f64x2.pmin(f64x2.splat(total), f64x2.splat(leftWeight));
    const left = f64x2.extract_lane(f64x2.pmin(f64x2.pmax(rounded, least), most), 0);
    const right = total - left;
    const parts = Gain.xLogX(g, left, leftWeight - left) + Gain.xLogX(g, right, rightWeight - right);
    return parts - Gain.xLogX(g, leftWeight, rightWeight) - g.parentTerm;
  }
}

// Each scan adds the entries from `at` to `end` to a left side that starts as `g.left`, trying a cut after each.
// It gives the address of the last entry on the left of the best cut, or 0 if none cleared the bar.

export function scanUnitResiduals(g: Grower, column: Column, at: usize, end: usize, leftWeight: f64): usize {
  return Scan.residuals(true, g, column, at, end, leftWeight);
}

export function scanResiduals(g: Grower, column: Column, at: usize, end: usize, leftWeight: f64): usize {
  return Scan.residuals(false, g, column, at, end, leftWeight);
}

/** With a the emphasis of a class (1, or log₂e / p) and c its left weight, Q = Σ a·c² − 2L·Σ a·p·c + L²·Σ a·p². */
export function scanClasses(g: Grower, column: Column, at: usize, end: usize, leftWeight: f64): usize {
  const weight = g.weight;
  const left = g.left;
  const emphasis = g.emphasis;
  const weights = g.weights;
  const slotOfRow = g.slotOfRow;
  let squares: f64 = 0;
  let cross: f64 = 0;
  let curvature: f64 = 0;
  for (let slot = 0; slot < g.slots; slot++) {
    const share = At.double(g.totals, slot) / weight;
    const a = g.criterion === Criterion.Gini ? 1 : LOG2_E / share;
    const c = At.double(left, slot);
    v128.store(emphasis + ((<usize>slot) << 4), Gain.pair(a, 2 * a * share));
    squares += a * c * c;
    cross += 2 * a * share * c;
    curvature += a * share * share;
  }
  // The three sums nearly cancel, so Q gets the most that their rounding can have taken from it.
  squares += <f64>(g.size + g.slots) * 2e-15 * weight * weight;
  let hurdle = Scan.hurdle(g, 1 / weight);
  let best: usize = 0;
  for (; at < end; at += 4) {
    const offset = load<u32>(at) & ROW_BITS;
    const slot = <usize>load<i32>(slotOfRow + (offset >> 1));
    const added = load<f64>(weights + offset);
    const before = load<f64>(left + (slot << 3));
    const after = before + added;
    store<f64>(left + (slot << 3), after);
    squares += load<f64>(emphasis + (slot << 4)) * added * (before + after);
    cross += load<f64>(emphasis + (slot << 4), 8) * added;
    leftWeight += added;
    if (squares <= leftWeight * (cross - leftWeight * curvature + hurdle * (weight - leftWeight))) continue;
    if (!Scan.isBoundary(column, at) || !considerLeft(g, leftWeight)) continue;
    best = at;
    hurdle = Scan.hurdle(g, 1 / weight);
  }
  return best;
}

/** Tries the cuts among the first `present` entries, with the `carried` entries after those on the left. */
function scanCuts(g: Grower, column: Column, entries: usize, present: i32, carried: i32): bool {
  const fewest = max(g.minLeaf - carried, 1);
  const most = min(present, g.size - carried - g.minLeaf);
  if (fewest > most) return false;
  clearLeft(g);
  let leftWeight: f64 = 0;
  for (let i = 0; i < carried; i++) leftWeight += addToLeft(g, At.int(entries, present + i) & ROW_BITS);
  for (let i = 0; i < fewest - 1; i++) leftWeight += addToLeft(g, At.int(entries, i) & ROW_BITS);
  const from = entries + ((<usize>(fewest - 1)) << 2);
  const end = entries + ((<usize>most) << 2);
  let best: usize = 0;
  if (g.slots > 2) best = scanClasses(g, column, from, end, leftWeight);
  else if (g.unitWeights) best = scanUnitResiduals(g, column, from, end, leftWeight);
  else best = scanResiduals(g, column, from, end, leftWeight);
  if (best === 0) return false;
  g.lowAt = best;
  g.present = present;
  if (column.sorted === 0) g.lowRank = column.rankOf(load<u32>(best));
  g.missingLeft = carried > 0;
  return true;
}

/** Tells whether a threshold on this column cleared the bar. Missing cells are tried on the right, then on the left. */
export function scanThresholds(g: Grower, column: Column, entries: usize): bool {
  let present = g.size;
  if (column.missingRank >= 0) {
    while (present > 0 && column.rankOf(At.int(entries, present - 1)) === column.missingRank) present--;
  }
  const improved = scanCuts(g, column, entries, present, 0);
  return (present < g.size && scanCuts(g, column, entries, present, g.size - present)) || improved;
}
