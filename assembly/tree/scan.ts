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
import { Counts } from './counts';
import { addToLeft, clearLeft, considerLeft, Gain, LOG2_E } from './gain';
import { Criterion, Grower } from './grower';
import { centreTwoClasses } from './measure';

/** What is read for each row. Two weighted classes keep ± the weight, so that a row costs one cache miss and not two. */
const enum Rows {
  Unit = 0,
  Weighted = 1,
  Signed = 2,
  /** As Signed, but by way of the codes of counts.ts. */
  Coded = 3,
}

/** Entries whose cuts can be ruled out together. */
const BLOCK_BYTES: usize = 4 * 16;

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

  /** `totals` plus the first lane of `both`, and plus both lanes. */
  @inline static addInTurn(totals: v128, both: v128): v128 {
    return f64x2.add(totals, f64x2.add(both, v128.shuffle<u64>(both, f64x2.splat(0), 2, 0)));
  }

  /** What `values` has for the rows of the entry at `at + offset` and of the one after it. */
  @inline static gather(rows: Rows, values: usize, at: usize, offset: usize): v128 {
    const entries = load<u64>(at + offset);
    const first = v128.load64_zero(Scan.storedAt(rows, values, <u32>entries));
    return v128.load64_lane(Scan.storedAt(rows, values, <u32>(entries >> 32)), first, 1);
  }

  @inline static storedAt(rows: Rows, values: usize, entry: u32): usize {
    return rows === Rows.Coded ? Counts.signedAt(values, entry >> 3) : values + (entry & ROW_BITS);
  }

  @inline static addFour(a: v128, b: v128, c: v128, d: v128): v128 {
    return f64x2.add(f64x2.add(a, b), f64x2.add(c, d));
  }

  @inline static weightsOf(rows: Rows, stored: v128, weights: usize, at: usize): v128 {
    return rows === Rows.Unit
      ? f64x2.splat(1)
      : rows >= Rows.Signed
        ? f64x2.abs(stored)
        : Scan.gather(rows, weights, at, 0);
  }

  @inline static residualsOf(rows: Rows, stored: v128, shares: v128): v128 {
    if (rows < Rows.Signed) return stored;
    return f64x2.mul(
      stored,
      v128.bitselect(f64x2.sub(f64x2.splat(1), shares), shares, f64x2.gt(stored, f64x2.splat(0))),
    );
  }

  /** Regression and two classes, where one sum of residuals says everything about the left side. */
  @inline static residuals(rows: Rows, g: Grower, column: Column, at: usize, end: usize, leftWeight: f64): usize {
    const values = rows === Rows.Coded ? g.codes : g.residuals;
    const weights = g.weights;
    const weight = g.weight;
    const share = g.share;
    const zero = f64x2.splat(0);
    let sum = g.slots === 1 ? At.double(g.left, 0) : At.double(g.left, 1) - share * leftWeight;
    let hurdle = Scan.hurdle(g, g.scanScale);
    let best: usize = 0;
    while (at < end) {
      // Within a block the sum stays between its falls and its rises, and L·R is least at one end.
      for (; at + 2 * BLOCK_BYTES < end; at += BLOCK_BYTES) {
        let totals = zero;
        let sizes = zero;
        let added = zero;
        for (let from = at; from < at + BLOCK_BYTES; from += 32) {
          const a = Scan.gather(rows, values, from, 0);
          const b = Scan.gather(rows, values, from, 8);
          const c = Scan.gather(rows, values, from, 16);
          const d = Scan.gather(rows, values, from, 24);
          totals = f64x2.add(totals, Scan.addFour(a, b, c, d));
          sizes = f64x2.add(sizes, Scan.addFour(f64x2.abs(a), f64x2.abs(b), f64x2.abs(c), f64x2.abs(d)));
          if (rows !== Rows.Weighted) continue;
          for (let pair = from; pair < from + 32; pair += 8)
            added = f64x2.add(added, Scan.gather(rows, weights, pair, 0));
        }
        let step = Lanes.sumF64(totals);
        let swing = Lanes.sumF64(sizes);
        const next =
          leftWeight +
          (rows === Rows.Unit ? <f64>(BLOCK_BYTES >> 2) : rows >= Rows.Signed ? swing : Lanes.sumF64(added));
        if (rows >= Rows.Signed) {
          const rise = 0.5 * (swing + step) * (1 - share);
          const fall = 0.5 * (swing - step) * share;
          step = rise - fall;
          swing = rise + fall;
        }
        const reach = abs(sum + 0.5 * step) + 0.5 * swing;
        const square = reach * reach;
        if (i32(square > hurdle * leftWeight * (weight - leftWeight)) | i32(square > hurdle * next * (weight - next)))
          break;
        sum += step;
        leftWeight = next;
      }
      for (const stop = at + 2 * BLOCK_BYTES < end ? at + BLOCK_BYTES : end; at < stop; at += 4) {
        // Of the cuts that remain, most are passed over two at a time.
        let sums = f64x2.splat(sum);
        let lefts = f64x2.splat(leftWeight);
        const shares = f64x2.splat(share);
        for (const hurdles = f64x2.splat(hurdle), whole = f64x2.splat(weight); at + 8 < stop; at += 8) {
          const stored = Scan.gather(rows, values, at, 0);
          const nextSums = Scan.addInTurn(sums, Scan.residualsOf(rows, stored, shares));
          const nextLefts = Scan.addInTurn(lefts, Scan.weightsOf(rows, stored, weights, at));
          const bars = f64x2.mul(hurdles, f64x2.mul(nextLefts, f64x2.sub(whole, nextLefts)));
          if (i64x2.bitmask(f64x2.gt(f64x2.mul(nextSums, nextSums), bars))) break;
          sums = Lanes.highHalf(nextSums);
          lefts = Lanes.highHalf(nextLefts);
        }
        const offset = load<u32>(at) & ROW_BITS;
        const stored = v128.load64_zero(Scan.storedAt(rows, values, offset));
        sum = f64x2.extract_lane(f64x2.add(sums, Scan.residualsOf(rows, stored, shares)), 0);
        leftWeight =
          f64x2.extract_lane(lefts, 0) +
          (rows === Rows.Unit
            ? 1
            : rows >= Rows.Signed
              ? abs(f64x2.extract_lane(stored, 0))
              : load<f64>(weights + offset));
        if (!Scan.tryCut(g, column, at, sum, leftWeight, hurdle)) continue;
        best = at;
        hurdle = Scan.hurdle(g, g.scanScale);
      }
    }
    return best;
  }

  /** Proposes the cut after `at`, whose left side has this sum of residuals. */
  @inline static tryCut(g: Grower, column: Column, at: usize, sum: f64, leftWeight: f64, hurdle: f64): bool {
    const sides = leftWeight * (g.weight - leftWeight);
    if (sum * sum <= hurdle * sides || !Scan.isBoundary(column, at)) return false;
    const gain = Gain.usesEntropy(g)
      ? Scan.twoClassEntropy(g, sum + g.share * leftWeight, leftWeight)
      : (sum * sum) / (g.scanScale * sides);
    return Gain.propose(g, gain, leftWeight);
  }

  @inline static twoClassEntropy(g: Grower, nearlyWhole: f64, leftWeight: f64): f64 {
    const total = At.double(g.totals, 1);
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
  return Scan.residuals(Rows.Unit, g, column, at, end, leftWeight);
}

export function scanResiduals(g: Grower, column: Column, at: usize, end: usize, leftWeight: f64): usize {
  return Scan.residuals(Rows.Weighted, g, column, at, end, leftWeight);
}

export function scanSignedWeights(g: Grower, column: Column, at: usize, end: usize, leftWeight: f64): usize {
  return Scan.residuals(Rows.Signed, g, column, at, end, leftWeight);
}

export function scanCodes(g: Grower, column: Column, at: usize, end: usize, leftWeight: f64): usize {
  return Scan.residuals(Rows.Coded, g, column, at, end, leftWeight);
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
  else if (g.hasCounts) best = scanCodes(g, column, from, end, leftWeight);
  else if (g.unitWeights) best = scanUnitResiduals(g, column, from, end, leftWeight);
  else if (g.slots === 2) best = scanSignedWeights(g, column, from, end, leftWeight);
  else best = scanResiduals(g, column, from, end, leftWeight);
  if (best === 0) return false;
  g.lowAt = best;
  g.present = present;
  if (column.sorted === 0) g.lowRank = column.rankOf(load<u32>(best));
  g.highRank = -1;
  g.missingLeft = carried > 0;
  return true;
}

/** Tells whether a threshold on this column cleared the bar. Missing cells are tried on the right, then on the left. */
export function scanThresholds(g: Grower, column: Column, entries: usize): bool {
  if (g.slots === 2 && !g.isCentred) centreTwoClasses(g);
  let present = g.size;
  if (column.missingRank >= 0) {
    while (present > 0 && column.rankOf(At.int(entries, present - 1)) === column.missingRank) present--;
  }
  const improved = scanCuts(g, column, entries, present, 0);
  return (present < g.size && scanCuts(g, column, entries, present, g.size - present)) || improved;
}
