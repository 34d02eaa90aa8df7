import type { ColumnSet, GrownTree, TreePlan } from '../../tree.js';
import { NodeTargets } from './node-targets.js';
import { bestSplit, type Split } from './split.js';

interface GrowingNode {
  readonly start: number;
  readonly end: number;
  readonly depth: number;
  split?: Omit<Split, 'branches'> & { readonly branches: number; readonly firstChild: number };
}

interface Waiting {
  readonly node: GrowingNode;
  readonly split: Split;
  readonly priority: number;
}

function listNodes(nodes: readonly GrowingNode[], rows: Int32Array): GrownTree {
  const listed = [nodes[0]];
  const levels: number[] = [];
  const ranges: [low: number, high: number][] = [];
  for (const { start, end, split } of listed) {
    if (!split) {
      ranges.push([start, end]);
      continue;
    }
    for (let branch = 0; branch < split.branches; branch++) listed.push(nodes[split.firstChild + branch]);
    const first = levels.length;
    for (const level of split.levels ?? []) levels.push(...level);
    ranges.push(split.levels ? [first, levels.length] : [split.lowRow, split.highRow]);
  }
  const field = (name: 'branches' | 'feature' | 'missing'): Int32Array =>
    Int32Array.from(listed, ({ split }) => split?.[name] ?? 0);
  return {
    branches: field('branches'),
    feature: field('feature'),
    missing: field('missing'),
    low: Int32Array.from(ranges, ([low]) => low),
    high: Int32Array.from(ranges, ([, high]) => high),
    rows,
    levels: Int32Array.from(levels),
  };
}

export function growTree(columns: ColumnSet, plan: TreePlan): GrownTree {
  const order = Int32Array.from(plan.weights.keys()).filter((row) => plan.weights[row] > 0);
  const nodes: GrowingNode[] = [];
  const waiting: Waiting[] = [];
  let gainUnit: number | undefined;

  const addNode = (rows: number[], start: number, depth: number): void => {
    const node = { start, end: start + rows.length, depth };
    nodes.push(node);
    order.set(rows, start);
    if (depth >= plan.maxDepth || rows.length < plan.minSamplesSplit) return;
    const targets = new NodeTargets(plan, rows);
    const split = targets.isPure ? undefined : bestSplit({ columns, plan, node: targets, rows, start });
    if (!split || split.gain + targets.margin < plan.minGain) return;
    // Gains are compared in whole multiples of the root's margin, so that rounding cannot reorder equal ones.
    gainUnit ??= targets.margin;
    waiting.push({ node, split, priority: Math.round(split.gain / gainUnit) });
  };

  addNode(Array.from(order), 0, 0);
  for (let leaves = 1; waiting.length > 0; ) {
    if (plan.maxLeaves) waiting.sort((a, b) => a.priority - b.priority || b.node.start - a.node.start);
    const { node, split } = waiting.pop() as Waiting;
    if (plan.maxLeaves && leaves + split.branches.length - 1 > plan.maxLeaves) continue;
    leaves += split.branches.length - 1;
    node.split = { ...split, branches: split.branches.length, firstChild: nodes.length };
    let start = node.start;
    for (const rows of split.branches) {
      rows.sort((a, b) => a - b);
      addNode(rows, start, node.depth + 1);
      start += rows.length;
    }
  }

  return listNodes(nodes, order);
}
