// Makes a split: gives each row its branch, then reorders the node's part of each list by branch, stably, so that
// sorted lists stay sorted.

import { At } from '../core/memory';
import { Column } from './column';
import { Grower, TreeNode } from './grower';

function setBranch(branchOf: usize, from: usize, end: usize, branch: i32): void {
  for (; from < end; from += 4) store<u16>(branchOf + (load<u32>(from) >> 2), branch);
}

/** Positions say it all, which saves a cache miss on each row's rank. */
function applyToSorted(g: Grower, column: Column, node: TreeNode): void {
  const first = column.sorted + ((<usize>g.start) << 2);
  const high = g.lowAt + 4;
  const absent = first + ((<usize>g.present) << 2);
  setBranch(g.branchOf, first, high, 0);
  setBranch(g.branchOf, high, absent, 1);
  setBranch(g.branchOf, absent, first + ((<usize>g.size) << 2), i32(!g.missingLeft));
  node.low = load<u32>(g.lowAt) >> 3;
  node.high = high === absent ? -1 : <i32>(load<u32>(high) >> 3);
  node.missing = g.present < g.size ? i32(!g.missingLeft) : -1;
}

function applyByRank(g: Grower, column: Column, node: TreeNode): void {
  const low = g.lowRank;
  const sentLeft = g.missingLeft ? column.missingRank : -1;
  const branchOf = g.branchOf;
  // Differences of ranks wrap when negative, so the least is the nearest rank on that side. The entry rides along.
  let below = u64.MAX_VALUE;
  let above = u64.MAX_VALUE;
  let highest = 0;
  for (let at = g.nodeRows, end = at + ((<usize>g.size) << 2); at < end; at += 4) {
    const entry = load<u32>(at);
    const rank = column.rankOf(entry);
    store<u16>(branchOf + (entry >> 2), i32(rank > low) & i32(rank !== sentLeft));
    below = min(below, ((<u64>(<u32>(low - rank))) << 32) | entry);
    above = min(above, ((<u64>(<u32>(rank - low - 1))) << 32) | entry);
    highest = max(highest, rank);
  }
  node.low = <u32>below >> 3;
  node.high = column.rankOf(<u32>above) === column.missingRank ? -1 : <i32>(<u32>above >> 3);
  node.missing = highest === column.missingRank ? i32(!g.missingLeft) : -1;
}

function branchByRank<Rank>(g: Grower, column: Column): void {
  const low = <u32>g.lowRank;
  const sentLeft = <u32>(g.missingLeft ? column.missingRank : -1);
  const ranks = column.ranks;
  const branchOf = g.branchOf;
  for (let at = g.nodeRows, end = at + ((<usize>g.size) << 2); at < end; at += 4) {
    const entry = load<u32>(at);
    const rank = Column.rankIn<Rank>(ranks, entry);
    store<u16>(branchOf + (entry >> 2), i32(rank > low) & i32(rank !== sentLeft));
  }
}

/** The tallies have told the ranks on each side, so only the branches remain. */
function applyTallied(g: Grower, column: Column, node: TreeNode): void {
  if (column.narrow) branchByRank<u8>(g, column);
  else branchByRank<u32>(g, column);
  node.low = At.int(column.rowOfRank, g.lowRank);
  node.high = g.highRank === column.missingRank ? -1 : At.int(column.rowOfRank, g.highRank);
  node.missing = g.hasMissing ? i32(!g.missingLeft) : -1;
}

/** Writes the branches of the threshold in `g`, and finds a row with the value on each side of it. */
export function applyThreshold(g: Grower, column: Column, node: TreeNode): void {
  if (column.sorted) applyToSorted(g, column, node);
  else if (g.highRank >= 0) applyTallied(g, column, node);
  else applyByRank(g, column, node);
}

export function fillPackings(packings: usize): void {
  for (let set: usize = 0; set < 16; set++) {
    for (let lane = 0, to = packings + (set << 4); lane < 4; lane++) {
      store<u32>(to, 0x03020100 + 0x04040404 * lane);
      if ((<i32>set >> lane) & 1) to += 4;
    }
  }
}

/** Entries are written to both sides, and each side's cursor moves past its own, so no branch depends on the data. */
export function partitionInTwo(g: Grower, list: usize, size: i32): i32 {
  const branchOf = g.branchOf;
  const spare = g.spare;
  const packings = g.packings;
  const end = list + ((<usize>size) << 2);
  let moved: usize = 0;
  let at = list;
  for (; at + 16 <= end; at += 16) {
    const entries = v128.load(at);
    const first = <u32>load<u16>(branchOf + (load<u32>(at) >> 2));
    const second = <u32>load<u16>(branchOf + (load<u32>(at, 4) >> 2));
    const third = <u32>load<u16>(branchOf + (load<u32>(at, 8) >> 2));
    const fourth = <u32>load<u16>(branchOf + (load<u32>(at, 12) >> 2));
    const set = (first + 2 * second + 4 * (third + 2 * fourth)) << 4;
    v128.store(at - moved, i8x16.swizzle(entries, v128.load(packings + (set ^ 0xf0))));
    v128.store(spare + moved, i8x16.swizzle(entries, v128.load(packings + set)));
    moved += popcnt(set) << 2;
  }
  for (; at < end; at += 4) {
    const entry = load<u32>(at);
    store<u32>(at - moved, entry);
    store<u32>(spare + moved, entry);
    moved += (<usize>load<u16>(branchOf + (entry >> 2))) << 2;
  }
  At.copy(end - moved, spare, moved);
  return size - <i32>(moved >> 2);
}

function partitionInMany(g: Grower, node: TreeNode, list: usize): void {
  const size = node.end - node.start;
  for (let branch = 0; branch < node.branches; branch++) {
    At.setInt(g.cursors, branch, g.node(node.firstChild + branch).start - node.start);
  }
  for (let i = 0; i < size; i++) {
    const entry = At.int(list, i);
    At.setInt(g.spare, At.bump(g.cursors, load<u16>(g.branchOf + (entry >>> 2)), 1), entry);
  }
  At.copy(list, g.spare, (<usize>size) << 2);
}

/** Reorders the node's rows, and gives its children their ranges. */
export function partitionRows(g: Grower, node: TreeNode): void {
  const list = g.rows + ((<usize>node.start) << 2);
  const size = node.end - node.start;
  if (node.branches === 2) {
    At.setInt(g.cursors, 0, partitionInTwo(g, list, size));
    At.setInt(g.cursors, 1, size - At.int(g.cursors, 0));
  } else {
    At.clear(g.cursors, (<usize>node.branches) << 2);
    for (let i = 0; i < size; i++) At.bump(g.cursors, load<u16>(g.branchOf + (At.int(list, i) >>> 2)), 1);
  }
  for (let branch = 0, start = node.start; branch < node.branches; branch++) {
    const child = g.node(node.firstChild + branch);
    child.start = start;
    start += At.int(g.cursors, branch);
    child.end = start;
  }
  if (node.branches > 2) partitionInMany(g, node, list);
}

/** Brings the presorted columns into line with `partitionRows`. */
export function partitionColumns(g: Grower, node: TreeNode): void {
  for (let i = 0; i < g.featureCount; i++) {
    const sorted = g.column(At.int(g.features, i)).sorted;
    if (sorted === 0) continue;
    const list = sorted + ((<usize>node.start) << 2);
    if (node.branches === 2) partitionInTwo(g, list, node.end - node.start);
    else partitionInMany(g, node, list);
  }
}
