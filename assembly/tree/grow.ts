// Grows a tree. Nodes whose split has been found wait in a heap: by gain if leaves are limited, then leftmost first.
// Their rows are disjoint, so each row's branch can be written as soon as its node's split is found.

import { popHeap, pushHeap } from '../core/heap';
import { At } from '../core/memory';
import { Grower, TreeNode } from './grower';
import { measureNode } from './measure';
import { applyThreshold, fillPackings, partitionColumns, partitionRows } from './partition';
import { searchNode } from './search';

let nodeCount = 0;
let queued = 0;
/** Gains are compared in whole multiples of this, so that rounding cannot reorder equal ones. */
let gainUnit: f64 = 0;

/** Copies the entries of `from` whose rows are in use. */
export function keepUsedRows(to: usize, from: usize, rows: i32, isUsed: usize): void {
  for (const end = from + ((<usize>rows) << 2); from < end; from += 4) {
    const entry = load<u32>(from);
    store<u32>(to, entry);
    to += (<usize>load<u16>(isUsed + (entry >> 2))) << 2;
  }
}

/** Lists the rows that have weight, by row and by each presorted column, and gives their number. */
export function listRows(g: Grower): i32 {
  let used = 0;
  for (let row = 0; row < g.tableRows; row++) {
    const isUsed = i32(At.double(g.weights, row) > 0);
    store<u16>(g.branchOf + ((<usize>row) << 1), isUsed);
    At.setInt(g.rows, used, row << 3);
    used += isUsed;
  }
  for (let i = 0; i < g.featureCount; i++) {
    const column = g.column(At.int(g.features, i));
    if (column.sorted === column.order) continue;
    if (used === g.tableRows) memory.copy(column.sorted, column.order, (<usize>used) << 2);
    else keepUsedRows(column.sorted, column.order, g.tableRows, g.branchOf);
  }
  return used;
}

function canSplit(g: Grower, node: TreeNode): bool {
  const size = node.end - node.start;
  return (
    node.depth < g.maxDepth && size >= g.minSplit && size >> 1 >= g.minLeaf && measureNode(g, node.start, node.end)
  );
}

function enqueueSplit(g: Grower, index: i32): void {
  const feature = searchNode(g);
  if (feature < 0 || g.gain + g.margin < g.minGain) return;
  const node = g.node(index);
  const column = g.column(feature);
  node.feature = feature;
  node.pending = g.branches;
  if (!column.categorical) applyThreshold(g, column, node);
  pushHeap(g.queue, queued++, g.maxLeaves ? -nearest(g.gain / gainUnit) : 0, node.start, index);
}

export function splitNode(g: Grower, node: TreeNode): void {
  node.branches = node.pending;
  node.firstChild = nodeCount;
  nodeCount += node.branches;
  partitionRows(g, node);
  // Often every child is a leaf, and then the columns can stay as they are.
  let columnsReady = false;
  for (let index = node.firstChild; index < nodeCount; index++) {
    const child = g.node(index);
    child.branches = 0;
    child.depth = node.depth + 1;
    if (!canSplit(g, child)) continue;
    if (!columnsReady) partitionColumns(g, node);
    columnsReady = true;
    enqueueSplit(g, index);
  }
}

/** Gives the number of nodes. At least one row must have weight. */
export function growTree(g: Grower): i32 {
  memory.fill(g.slotOfClass, 0xff, (<usize>g.classCount) << 2);
  fillPackings(g.packings);
  const root = g.node(0);
  root.start = 0;
  root.end = listRows(g);
  root.depth = 0;
  root.branches = 0;
  nodeCount = 1;
  queued = 0;
  if (!canSplit(g, root)) return nodeCount;
  gainUnit = g.margin;
  enqueueSplit(g, 0);
  for (let leaves = 1; queued > 0; ) {
    const node = g.node(popHeap(g.queue, queued--));
    if (g.maxLeaves && leaves + node.pending - 1 > g.maxLeaves) continue;
    leaves += node.pending - 1;
    splitNode(g, node);
  }
  return nodeCount;
}
