// Histogram trees, and the definition of the one that both backends must grow.
//
// With G and H a side's sums of gradients and Hessians, a split's score is Σ G² / (H + l2) over its two sides, and its
// gain is what that adds to the score of the node left whole. Columns are tried in order: cuts ascending with missing
// cells on the right, and again with them on the left. A candidate replaces the best so far, which starts as the node
// left whole, only if its score is greater by SPLIT_MARGIN of that.
//
// Categories whose H is that of LEAST_SUPPORT average rows are ordered by G / (H + smoothing), and then by bin. The left
// side takes up to half of them from the low end, and then under half from the high end. Missing counts as a category.

import { MinHeap } from '../core/heap.js';
import type { Caching } from './backend.js';
import { SPLIT_MARGIN } from './tree.js';

export const LEAST_SUPPORT = 10;

/** Training columns as bytes. They never change, and a backend may keep a copy until it is released. */
export interface Bins {
  readonly rows: number;
  /** Column after column. */
  readonly codes: Uint8Array;
  /** Each column's number of bins, up to 255. That number is also its code for a missing cell. */
  readonly sizes: Int32Array;
  readonly categorical: Uint8Array;
}

/**
 * Each gradient and Hessian is multiplied by its scale and rounded to a whole number, with ties to even. Their sums
 * are then exact in any order, and so are the differences of those. All else is in these units.
 */
export interface BinnedPlan {
  readonly gradients: Float64Array;
  /** The magnitudes then add up to less than 2^51. */
  readonly gradientScale: number;
  readonly hessians: Float64Array;
  /** They are not negative, and then add up to less than 2^hessianBits(rows). */
  readonly hessianScale: number;
  readonly l2: number;
  readonly smoothing: number;
  /** Above 0. */
  readonly minHessian: number;
  readonly minSamplesLeaf: number;
  readonly maxDepth: number;
  readonly maxLeaves: number;
}

/** What is left of 63 bits beside a count of rows. */
export function hessianBits(rows: number): number {
  return Math.min(51, 31 + Math.clz32(rows));
}

export interface Sums {
  readonly gradient: number;
  readonly hessian: number;
  readonly count: number;
}

export interface BinnedSplit {
  readonly feature: number;
  readonly score: number;
  readonly left: Sums;
  /** 0 or 1 for each bin of the column, and last for missing cells. */
  readonly branchOfBin: Uint8Array;
  readonly hasMissing: boolean;
}

export interface BinnedNode extends Sums {
  /** Its rows are `count` of the tree's `rows`, from here. */
  readonly start: number;
  readonly depth: number;
  /** Only if it was split. */
  split?: BinnedSplit;
  children?: readonly [BinnedNode, BinnedNode];
}

export interface BinnedTree {
  readonly root: BinnedNode;
  readonly rows: Int32Array;
}

export interface BoostingBackend extends Caching {
  growBinnedTree(bins: Bins, plan: BinnedPlan): BinnedTree;
}

export function scoreOf({ gradient, hessian }: Pick<Sums, 'gradient' | 'hessian'>, l2: number): number {
  return (gradient * gradient) / (hessian + l2);
}

/** The part of growing that each backend does in its own way. */
export interface NodeWork {
  /** The best split of each node: of the root, or of those children of `parent` that may be split. */
  search(nodes: readonly BinnedNode[], parent?: BinnedNode): (BinnedSplit | undefined)[];
  /** Moves the rows that go left to the front of the node's range, in order. */
  partition(node: BinnedNode, split: BinnedSplit): void;
}

/** Makes the split with the most gain first; of equal ones, the leftmost. */
export function growBestFirst(plan: BinnedPlan, whole: Sums, work: NodeWork): BinnedNode {
  const root = { ...whole, start: 0, depth: 0 };
  // Waiting nodes have no rows in common, so each is known by its start.
  const waiting = new Map<number, { node: BinnedNode; split: BinnedSplit }>();
  const queue = new MinHeap();
  let gainUnit: number | undefined;
  const consider = (nodes: readonly BinnedNode[], parent?: BinnedNode): void => {
    const open = nodes.filter(({ depth, count }) => depth < plan.maxDepth && count >= 2 * plan.minSamplesLeaf);
    for (const [i, split] of work.search(open, parent).entries()) {
      if (!split) continue;
      // Gains are compared in whole multiples of this, so that rounding cannot reorder equal ones.
      gainUnit ??= SPLIT_MARGIN * split.score;
      queue.push(-Math.round((split.score - scoreOf(open[i], plan.l2)) / gainUnit), open[i].start);
      waiting.set(open[i].start, { node: open[i], split });
    }
  };

  consider([root]);
  for (let leaves = 2; leaves <= plan.maxLeaves; leaves++) {
    const next = waiting.get(queue.pop()?.item ?? -1);
    if (!next) break;
    const { node, split } = next;
    const { gradient, hessian, count } = split.left;
    const [start, depth] = [node.start, node.depth + 1];
    work.partition(node, split);
    node.split = split;
    node.children = [
      { gradient, hessian, count, start, depth },
      {
        gradient: node.gradient - gradient,
        hessian: node.hessian - hessian,
        count: node.count - count,
        start: start + count,
        depth,
      },
    ];
    if (leaves < plan.maxLeaves) consider(node.children, node);
  }
  return root;
}
