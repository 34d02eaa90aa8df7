// What every search of a categorical column shares: the ordering of categories, the penalty on a grouping, which
// src/backend/tree.ts defines, and the list of the node's categories with their branches in the best split so far.

import { popHeap, pushHeap } from '../core/heap';
import { At } from '../core/memory';
import { countBelow, takePlace } from './below';
import { Column } from './column';
import { Gain } from './gain';
import { Grower, TreeNode } from './grower';

// As in src/backend/tree.ts.
export const SINGLE_CATEGORY_SHARE: f64 = 1.0 / 16;
export const BOOTSTRAP_ALLOWANCE: f64 = 4.0 / 3;

/** Up to here, comparing every two keys without a branch is quicker than a heap. */
const MOST_COMPARED_LEVELS: i32 = 256;

/** Lists in `g.levelOrder` the indices of the first `count` of `g.levelKeys`, by key and then by index. */
export function orderLevels(g: Grower, count: i32): void {
  const keys = g.levelKeys;
  if (count > MOST_COMPARED_LEVELS) {
    for (let i = 0; i < count; i++) pushHeap(g.levelHeap, i, At.double(keys, i), i, i);
    for (let i = 0; i < count; i++) At.setInt(g.levelOrder, i, popHeap(g.levelHeap, count - i));
    return;
  }
  // Keys are put in order by 15 bits of their range, and insertion settles those that agree so far.
  const rough = g.counters;
  const below = rough + 2 * <usize>MOST_COMPARED_LEVELS;
  const ties = below + 2 * <usize>MOST_COMPARED_LEVELS;
  const order = g.levelOrder;
  let reach = f64x2.splat(f64.MIN_NORMAL_VALUE * 0x8000);
  for (let i = 0; i < count; i++) reach = f64x2.pmax(reach, f64x2.abs(v128.load64_splat(keys + ((<usize>i) << 3))));
  const scale = 0x3fff / f64x2.extract_lane(reach, 0);
  // Adding 1.5 × 2^52 leaves a whole number in the low bits.
  for (let i = 0; i < count; i++)
    store<u16>(rough + 2 * <usize>i, reinterpret<i64>(At.double(keys, i) * scale + 6755399441055744));
  countBelow(rough, count, below, ties);
  for (let i = 0; i < count; i++) {
    const first = <usize>load<u16>(below + 2 * <usize>i);
    let place = takePlace(ties, first);
    for (; place > first && At.double(keys, At.int(order, <i32>place - 1)) > At.double(keys, i); place--)
      At.setInt(order, <i32>place, At.int(order, <i32>place - 1));
    At.setInt(order, <i32>place, i);
  }
}

/** The gain of a perfect split: for many classes, of the one that parts the heaviest from the rest. */
function perfectGain(g: Grower): f64 {
  if (g.slots <= 2) return g.impurity;
  let heaviest = 0;
  for (let slot = 1; slot < g.slots; slot++)
    if (At.double(g.totals, slot) > At.double(g.totals, heaviest)) heaviest = slot;
  let parts: f64 = 0;
  for (let slot = 0; slot < g.slots; slot++) if (slot !== heaviest) parts += Gain.part(g, At.double(g.totals, slot));
  const weight = At.double(g.totals, heaviest);
  return Gain.term(g, Gain.part(g, weight), weight) + Gain.term(g, parts, g.weight - weight) - g.parentTerm;
}

/** The node's rows, or fewer if uneven weights make chance count for more. */
function effectiveRows(g: Grower): f64 {
  if (g.unitWeights) return g.size;
  return min(<f64>g.size, (BOOTSTRAP_ALLOWANCE * g.weight * g.weight) / g.weightSquares);
}

export function priceLevels(g: Grower): void {
  g.chargePerLevel = (g.categoryPenalty * perfectGain(g)) / (effectiveRows(g) - 1);
}

export class Charge {
  /** What a grouping of `count` categories must gain before its penalty, which is left in `g.charge`. */
  @inline static bar(g: Grower, count: i32): f64 {
    if (g.chargePerLevel < 0) priceLevels(g);
    g.charge = g.chargePerLevel * (count - 1);
    return max(g.bar, g.margin) + g.charge;
  }
}

/** Raises the bar by the penalty for grouping `count` categories, until `settleGrouping`. */
export function chargeGrouping(g: Grower, count: i32): void {
  g.unchargedBar = g.bar;
  g.bar = Charge.bar(g, count);
}

/** Gives `improved`. */
export function settleGrouping(g: Grower, improved: bool): bool {
  if (improved) g.gain -= g.charge;
  g.bar = improved ? g.gain + g.margin : g.unchargedBar;
  return improved;
}

export function chooseLevel(g: Grower, index: i32, rank: i32, branch: i32): void {
  At.setInt(g.chosen, 2 * index, rank);
  At.setInt(g.chosen, 2 * index + 1, branch);
}

function branchByLevel<Rank>(g: Grower, ranks: usize, branchOfRank: usize): void {
  const branchOf = g.branchOf;
  for (let at = g.nodeRows, end = at + ((<usize>g.size) << 2); at < end; at += 4) {
    const entry = load<u32>(at);
    store<u16>(branchOf + (entry >> 2), At.int(branchOfRank, Column.rankIn<Rank>(ranks, entry)));
  }
}

/** Writes the branches of the grouping in `g`, and logs its categories for the caller. */
export function applyGrouping(g: Grower, column: Column, node: TreeNode): void {
  const branchOfRank = g.cursors;
  node.missing = -1;
  node.low = g.drained + g.logged;
  for (let i = 0; i < g.chosenCount; i++) {
    const rank = At.int(g.chosen, 2 * i);
    const branch = At.int(g.chosen, 2 * i + 1);
    At.setInt(branchOfRank, rank, branch);
    if (rank === column.missingRank) {
      node.missing = branch;
    } else {
      At.setInt(g.log, g.logged++, At.int(column.rowOfRank, rank));
      At.setInt(g.log, g.logged++, branch);
    }
  }
  node.high = g.drained + g.logged;
  if (column.narrow) branchByLevel<u8>(g, column.ranks, branchOfRank);
  else branchByLevel<u32>(g, column.ranks, branchOfRank);
}
