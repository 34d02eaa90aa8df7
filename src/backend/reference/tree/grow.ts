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

  const field = (name: keyof NonNullable<GrowingNode['split']>): Int32Array =>
    Int32Array.from(nodes, ({ split }) => split?.[name] ?? 0);
  return {
    rows: order,
    start: Int32Array.from(nodes, ({ start }) => start),
    end: Int32Array.from(nodes, ({ end }) => end),
    branches: field('branches'),
    firstChild: field('firstChild'),
    feature: field('feature'),
    lowRow: field('lowRow'),
    highRow: field('highRow'),
    missing: field('missing'),
  };
}
