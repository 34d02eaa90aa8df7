// What every search of a categorical column shares: the ordering of categories, the penalty on a grouping, which
// src/backend/tree.ts defines, and the list of the node's categories with their branches in the best split so far.

import { popHeap, pushHeap } from '../core/heap';
import { At } from '../core/memory';
import { Column } from './column';
import { Gain } from './gain';
import { Grower, TreeNode } from './grower';

// As in src/backend/tree.ts.
export const SINGLE_CATEGORY_SHARE: f64 = 1.0 / 16;
export const BOOTSTRAP_ALLOWANCE: f64 = 4.0 / 3;

/** Up to here, comparing every two keys without a branch is quicker than a heap. */
const MOST_COMPARED_LEVELS: i32 = 128;

/** Lists in `g.levelOrder` the indices of the first `count` of `g.levelKeys`, by key and then by index. */
export function orderLevels(g: Grower, count: i32): void {
  const keys = g.levelKeys;
  if (count > MOST_COMPARED_LEVELS) {
    for (let i = 0; i < count; i++) pushHeap(g.levelHeap, i, At.double(keys, i), i, i);
    for (let i = 0; i < count; i++) At.setInt(g.levelOrder, i, popHeap(g.levelHeap, count - i));
    return;
  }
  const ties = g.cursors;
  At.clear(ties, (<usize>count) << 2);
  At.setDouble(keys, count, Infinity);
  for (let i = 0, end = keys + ((<usize>count) << 3); i < count; i++) {
    const key = f64x2.splat(At.double(keys, i));
    let lesser = i64x2.splat(0);
    for (let at = keys; at < end; at += 16) lesser = i64x2.sub(lesser, f64x2.lt(v128.load(at), key));
    const position = i32x4.extract_lane(lesser, 0) + i32x4.extract_lane(lesser, 2);
    At.setInt(g.levelOrder, position + At.bump(ties, position, 1), i);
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

/** Raises the bar by the penalty for grouping `count` categories, until `settleGrouping`. */
export function chargeGrouping(g: Grower, count: i32): void {
  if (g.chargePerLevel < 0) g.chargePerLevel = (g.categoryPenalty * perfectGain(g)) / (effectiveRows(g) - 1);
  g.charge = g.chargePerLevel * (count - 1);
  g.unchargedBar = g.bar;
  g.bar = max(g.bar, g.margin) + g.charge;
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
