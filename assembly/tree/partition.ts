// Makes a split: gives each row its branch, then reorders the node's part of each list by branch, stably, so that
// sorted lists stay sorted.

import { At } from '../core/memory';
import { Column } from './column';
import { Grower, TreeNode } from './grower';

/** Writes the branches of the threshold in `g`, and finds a row with the value on each side of it. */
export function applyThreshold(g: Grower, column: Column, node: TreeNode): void {
  const low = g.lowEntry < 0 ? g.lowRank : column.rankOf(g.lowEntry);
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
  node.lowRow = <u32>below >> 3;
  node.highRow = column.rankOf(<u32>above) === column.missingRank ? -1 : <i32>(<u32>above >> 3);
  node.missing = highest === column.missingRank ? i32(!g.missingLeft) : -1;
}

/** Each entry is written to both sides, and only one side's cursor moves, so no branch depends on the data. */
export function partitionInTwo(list: usize, size: i32, branchOf: usize, spare: usize): i32 {
  const end = list + ((<usize>size) << 2);
  let moved: usize = 0;
  for (let at = list; at < end; at += 4) {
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
    At.setInt(g.cursors, 0, partitionInTwo(list, size, g.branchOf, g.spare));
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
    if (node.branches === 2) partitionInTwo(list, node.end - node.start, g.branchOf, g.spare);
    else partitionInMany(g, node, list);
  }
}
