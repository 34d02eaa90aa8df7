// The exact gain of a split: weight × impurity of the node, less that of its branches. With c a branch's weight in a
// class, w its whole weight and s its sum of residuals, a branch's term is
//
//   Gini: Σ c² / w        entropy: Σ c·log₂ c − w·log₂ w        squared error: s² / w
//
// and the gain is the sum of the branches' terms, less the node's own.

import { Lanes } from '../core/lanes';
import { Elementary } from '../core/math';
import { At } from '../core/memory';
import { Criterion, Grower } from './grower';

export const LOG2_E: f64 = Math.LOG2E;

function computeXLogX(x: v128): v128 {
  return f64x2.mul(f64x2.mul(x, f64x2.splat(LOG2_E)), Elementary.log(x));
}

/** Writes x·log₂ x for x from 0 to at least `most`; the table has room for one more. */
export function fillEntropyTable(table: usize, most: i32): void {
  for (let x = 0; x <= most; x += 2) {
    v128.store(table + ((<usize>x) << 3), computeXLogX(f64x2.replace_lane(f64x2.splat(x), 1, x + 1)));
  }
}

export class Gain {
  @inline static pair(a: f64, b: f64): v128 {
    return f64x2.replace_lane(f64x2.splat(a), 1, b);
  }

  /** a·log₂ a + b·log₂ b, for whole numbers. */
  @inline static xLogX(g: Grower, a: f64, b: f64): f64 {
    const table = g.entropyTable;
    if (table === 0) return Lanes.sumF64(computeXLogX(Gain.pair(a, b)));
    // Adding 2^52 leaves a whole number in the low bits, which is quicker than a checked conversion.
    const first = <i32>reinterpret<i64>(a + 4503599627370496);
    const second = <i32>reinterpret<i64>(b + 4503599627370496);
    return At.double(table, first) + At.double(table, second);
  }

  @inline static usesEntropy(g: Grower): bool {
    return g.criterion === Criterion.Entropy || g.criterion === Criterion.GainRatio;
  }

  /** One class's or residual sum's part of a term. */
  @inline static part(g: Grower, amount: f64): f64 {
    return Gain.usesEntropy(g) ? Gain.xLogX(g, amount, 0) : amount * amount;
  }

  @inline static term(g: Grower, parts: f64, weight: f64): f64 {
    return Gain.usesEntropy(g) ? parts - Gain.xLogX(g, weight, 0) : parts / weight;
  }

  /** Makes `gain` the best so far if it clears the bar. */
  @inline static propose(g: Grower, gain: f64, leftWeight: f64): bool {
    if (!(gain > g.bar)) return false;
    g.gain = gain;
    g.bar = gain + g.margin;
    g.leftWeight = leftWeight;
    g.branches = 2;
    return true;
  }
}

/** Proposes the two-way split whose left side has the sums in `g.left`. */
export function considerLeft(g: Grower, leftWeight: f64): bool {
  const rightWeight = g.weight - leftWeight;
  const end = (<usize>g.slots) << 3;
  if (Gain.usesEntropy(g)) {
    let terms = -Gain.xLogX(g, leftWeight, rightWeight);
    for (let at: usize = 0; at < end; at += 8) {
      const left = load<f64>(g.left + at);
      terms += Gain.xLogX(g, left, load<f64>(g.totals + at) - left);
    }
    return Gain.propose(g, terms - g.parentTerm, leftWeight);
  }
  // Both arrays end in a zero if the number of slots is odd.
  let lefts = f64x2.splat(0);
  let rights = lefts;
  for (let at: usize = 0; at < end; at += 16) {
    const left = v128.load(g.left + at);
    const right = f64x2.sub(v128.load(g.totals + at), left);
    lefts = f64x2.add(lefts, f64x2.mul(left, left));
    rights = f64x2.add(rights, f64x2.mul(right, right));
  }
  const terms = Lanes.sumF64(lefts) / leftWeight + Lanes.sumF64(rights) / rightWeight;
  return Gain.propose(g, terms - g.parentTerm, leftWeight);
}

export function clearLeft(g: Grower): void {
  At.clear(g.left, (<usize>g.slots) << 3);
}

/** Adds a row to `g.left`, and gives its weight. `offset` is its entry without flags. */
export function addToLeft(g: Grower, offset: u32): f64 {
  const weight = load<f64>(g.weights + offset);
  if (g.slots === 1) At.addDouble(g.left, 0, load<f64>(g.residuals + offset));
  else At.addDouble(g.left, load<i32>(g.slotOfRow + (offset >> 1)), weight);
  return weight;
}
