// Finds the best split of a node from its tallies (see tally.ts): a threshold, or two groups of categories.
//
// With S the left side's sum of residuals, and L and R the weights of the sides, S² / (scanScale·L·R) is the gain, or
// under entropy a bound on it; see scan.ts. Only a cut that passes that test has its rows counted and its gain computed.

import { At } from '../core/memory';
import { Column } from './column';
import { considerLeft, Gain } from './gain';
import { Charge, chargeGrouping, chooseLevel, orderLevels, SINGLE_CATEGORY_SHARE, settleGrouping } from './grouping';
import { Grower, TALLY_BYTES } from './grower';
import { Tally } from './tally';

/** Among this few cuts so many are the best so far that dividing for each costs less than branching on a bound. */
const MOST_DIVIDED_CUTS: usize = 12;

export class Cut {
  /** Whether `gain` says all about a cut. */
  @inline static isPlain(g: Grower): bool {
    return g.minLeaf <= 1 && !Gain.usesEntropy(g);
  }

  @inline static gain(left: v128, share: f64, weight: f64, scale: f64): f64 {
    const leftWeight = f64x2.extract_lane(left, 1);
    const sum = f64x2.extract_lane(left, 0) - share * leftWeight;
    return (sum * sum) / (scale * leftWeight * (weight - leftWeight));
  }

  /** What S² / (L·R) must exceed. Half the margin is given up to cover rounding. */
  @inline static hurdle(g: Grower): f64 {
    return (g.bar - 0.5 * g.margin) * g.scanScale;
  }

  @inline static passes(left: v128, share: f64, weight: f64, hurdle: f64): bool {
    const leftWeight = f64x2.extract_lane(left, 1);
    const sum = f64x2.extract_lane(left, 0) - share * leftWeight;
    return sum * sum > hurdle * leftWeight * (weight - leftWeight);
  }

  /** Whether a split of categories might clear `bar`, given squaresOfEach. */
  @inline static mayClear(g: Grower, bar: f64, squares: f64): bool {
    return squares > (bar - 0.5 * g.margin) * g.scanScale * g.weight && g.impurity + 0.5 * g.margin > bar;
  }

  /** The same for a grouping of `count` categories, with its penalty. */
  @inline static mayGroup(g: Grower, count: i32, squares: f64): bool {
    if (g.categoryPenalty === 0) return Cut.mayClear(g, g.bar, squares);
    return count > 2 && Cut.mayClear(g, Charge.bar(g, count), squares);
  }

  @inline static propose(g: Grower, left: v128, leftRows: i32): bool {
    if (g.minLeaf > 1 && min(leftRows, g.size - leftRows) < g.minLeaf) return false;
    const amount = f64x2.extract_lane(left, 0);
    const leftWeight = f64x2.extract_lane(left, 1);
    if (Gain.usesEntropy(g)) {
      At.setDouble(g.left, 1, amount);
      At.setDouble(g.left, 0, leftWeight - amount);
      return considerLeft(g, leftWeight);
    }
    const sum = amount - g.share * leftWeight;
    return Gain.propose(g, (sum * sum) / (g.scanScale * leftWeight * (g.weight - leftWeight)), leftWeight);
  }
}

/**
 * The last of one or more plain cuts to clear the bar in its turn, or 0. The left side is all the tallies so far, or one
 * that weighs at least `least`. Gains order as their bits do, and integers can be chosen without a branch.
 */
function chooseCut(g: Grower, at: usize, end: usize, left: v128, accumulates: bool, least: f64): usize {
  const share = g.share;
  const weight = g.weight;
  const scale = g.scanScale;
  const margin = g.margin;
  const kept = i64x2.splat(-i64(accumulates));
  let bar = reinterpret<i64>(g.bar);
  let bestGain: i64 = 0;
  let best: usize = 0;
  do {
    left = f64x2.add(v128.and(left, kept), changetype<Tally>(at).pair);
    const gain = Cut.gain(left, share, weight, scale);
    const bits = select(reinterpret<i64>(gain), i64.MIN_VALUE, f64x2.extract_lane(left, 1) >= least);
    best = select(at, best, bits > bar);
    bestGain = select(bits, bestGain, bits > bar);
    bar = select(reinterpret<i64>(gain + margin), bar, bits > bar);
    at += TALLY_BYTES;
  } while (at < end);
  // Only gain ratio reads the left weight, and its cuts are not plain.
  if (best) Gain.propose(g, reinterpret<f64>(bestGain), 0);
  return best;
}

/** Adds the tallies from `at` to `end` to a left side, trying a cut after each. Gives the last one left of the best, or 0. */
function sweep(g: Grower, at: usize, end: usize, left: v128, leftRows: i32): usize {
  if (at < end && end - at <= MOST_DIVIDED_CUTS * TALLY_BYTES && Cut.isPlain(g))
    return chooseCut(g, at, end, left, true, 0);
  const share = g.share;
  const weight = g.weight;
  let hurdle = Cut.hurdle(g);
  let best: usize = 0;
  for (; at < end; at += TALLY_BYTES) {
    left = f64x2.add(left, changetype<Tally>(at).pair);
    leftRows += changetype<Tally>(at).rows;
    if (!Cut.passes(left, share, weight, hurdle) || !Cut.propose(g, left, leftRows)) continue;
    best = at;
    hurdle = Cut.hurdle(g);
  }
  return best;
}

/** As scanThresholds, for two or more tallies. */
export function cutTallies(g: Grower, column: Column, count: i32): bool {
  const last = Tally.at(g, count - 1);
  const hasMissing = last.rank === column.missingRank;
  const end = changetype<usize>(last);
  const ifRight = sweep(g, g.tallies, end, f64x2.splat(0), 0);
  const ifLeft = hasMissing ? sweep(g, g.tallies, end - TALLY_BYTES, last.pair, last.rows) : 0;
  const best = ifLeft ? ifLeft : ifRight;
  if (best === 0) return false;
  g.lowRank = changetype<Tally>(best).rank;
  g.highRank = changetype<Tally>(best + TALLY_BYTES).rank;
  g.hasMissing = hasMissing;
  g.missingLeft = ifLeft !== 0;
  return true;
}

/** The best category to split off alone, or -1. */
function findSingle(g: Grower, count: i32): i32 {
  const share = g.share;
  const weight = g.weight;
  const least = SINGLE_CATEGORY_SHARE * weight;
  if (<usize>count <= MOST_DIVIDED_CUTS && Cut.isPlain(g)) {
    const at = chooseCut(g, g.tallies, changetype<usize>(Tally.at(g, count)), f64x2.splat(0), false, least);
    return at ? <i32>((at - g.tallies) / TALLY_BYTES) : -1;
  }
  let hurdle = Cut.hurdle(g);
  let best = -1;
  for (let i = 0; i < count; i++) {
    const tally = Tally.at(g, i);
    if (!(i32(Cut.passes(tally.pair, share, weight, hurdle)) & i32(tally.weight >= least))) continue;
    if (!Cut.propose(g, tally.pair, tally.rows)) continue;
    best = i;
    hurdle = Cut.hurdle(g);
  }
  return best;
}

function trySingles(g: Grower, count: i32): bool {
  const best = findSingle(g, count);
  if (best < 0) return false;
  for (let i = 0; i < count; i++) chooseLevel(g, i, Tally.at(g, i).rank, i32(i !== best));
  g.chosenCount = count;
  return true;
}

/** No grouping gains more than a branch for each category would, and that takes no ordering to find. */
function squaresOfEach(g: Grower, count: i32): f64 {
  const share = g.share;
  let squares: f64 = 0;
  for (let i = 0; i < count; i++) {
    const tally = Tally.at(g, i);
    const sum = tally.sum - share * tally.weight;
    squares += (sum * sum) / tally.weight;
  }
  return squares;
}

/** Orders the categories by their mean, or their share of the heavier class, and tries each cut of that order. */
function tryOrdering(g: Grower, count: i32): bool {
  // Of two classes that weigh the same, the first counts as the heavier.
  const excess = At.double(g.totals, 1) - At.double(g.totals, 0);
  const bySum = g.slots === 1 || excess > 0 || (excess === 0 && At.int(g.classOfSlot, 1) < At.int(g.classOfSlot, 0));
  for (let i = 0; i < count; i++) {
    const tally = Tally.at(g, i);
    At.setDouble(g.levelKeys, i, (bySum ? tally.sum : tally.weight - tally.sum) / tally.weight);
  }
  orderLevels(g, count);
  const order = g.levelOrder;
  let left = f64x2.splat(0);
  let leftRows = 0;
  let last = -1;
  for (let position = 0; position < count - 1; position++) {
    const index = At.int(order, position);
    left = f64x2.add(left, Tally.at(g, index).pair);
    leftRows += Tally.at(g, index).rows;
    if (Cut.passes(left, g.share, g.weight, Cut.hurdle(g)) && Cut.propose(g, left, leftRows)) last = position;
  }
  if (last < 0) return false;
  for (let i = 0; i < count; i++) chooseLevel(g, i, Tally.at(g, i).rank, 1);
  for (let position = 0; position <= last; position++) {
    const index = At.int(order, position);
    chooseLevel(g, index, Tally.at(g, index).rank, 0);
  }
  g.chosenCount = count;
  return true;
}

/** Tries the groupings of `count` tallies, with their penalty. */
export function groupInOrder(g: Grower, count: i32): bool {
  if (g.categoryPenalty === 0) return tryOrdering(g, count);
  chargeGrouping(g, count);
  return settleGrouping(g, tryOrdering(g, count));
}

/** As splitCategories, for two or more tallies and two branches. */
export function groupTallies(g: Grower, count: i32): bool {
  const squares = squaresOfEach(g, count);
  if (!Cut.mayClear(g, g.bar, squares)) return false;
  const improved = g.categoryPenalty > 0 && trySingles(g, count);
  return (Cut.mayGroup(g, count, squares) && groupInOrder(g, count)) || improved;
}
