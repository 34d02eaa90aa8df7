// CART's weakest-link pruning. With R the impurity of a node's leaves, weighted by their share of the whole, a split
// stops paying for itself when a leaf costs α = (R as a leaf − R of its leaves) / (its leaves − 1).

import type { Criterion } from '../backend/tree.js';
import { MinHeap } from '../core/heap.js';
import type { Tree } from '../ensemble/tree.js';
import { collapse } from './pruning.js';
import { type Summary, summarize } from './summary.js';

/** The steps of cost-complexity pruning, from the whole tree to its root alone. */
export interface PruningPath {
  /** Ascending from 0: the `ccpAlpha` at which each step is taken. */
  ccpAlphas: Float64Array;
  /** The weighted impurity of the leaves after each step. */
  impurities: Float64Array;
}

/** Cuts the weakest link, again and again, while it is no stronger than `mostAlpha`. */
function cutWeakestLinks(tree: Tree, { impurity }: Summary, mostAlpha: number): PruningPath & { cut: Uint8Array } {
  const { childStart, feature, weight } = tree;
  const asLeaf = impurity.map((value, node) => (weight[node] / weight[0]) * value);
  const below = asLeaf.map((value, node) => (feature[node] < 0 ? value : 0));
  const leaves = feature.map((column) => Number(column < 0));
  const parent = new Int32Array(feature.length).fill(-1);
  const strength = (node: number): number => (asLeaf[node] - below[node]) / (leaves[node] - 1);
  const links = new MinHeap();
  for (let node = feature.length - 1; node >= 0; node--) {
    for (let child = childStart[node]; child < childStart[node + 1]; child++) {
      parent[child] = node;
      below[node] += below[child];
      leaves[node] += leaves[child];
    }
    if (feature[node] >= 0) links.push(strength(node), node);
  }

  const cut = new Uint8Array(feature.length);
  const alphas = [0];
  const impurities = [below[0]];
  for (let link = links.pop(); link; link = links.pop()) {
    const { key, item: node } = link;
    if (cut[node]) continue;
    // A cut below a link only makes it stronger, so an outdated one is just put back.
    if (strength(node) > key) {
      links.push(strength(node), node);
      continue;
    }
    const alpha = Math.max(key, alphas[alphas.length - 1]);
    if (alpha > mostAlpha) break;
    const subtree = [node];
    for (const inner of subtree) {
      if (!cut[inner]) for (let child = childStart[inner]; child < childStart[inner + 1]; child++) subtree.push(child);
      cut[inner] = 1;
    }
    const [added, removed] = [asLeaf[node] - below[node], leaves[node] - 1];
    for (let above = node; above >= 0; above = parent[above]) {
      below[above] += added;
      leaves[above] -= removed;
    }
    alphas.push(alpha);
    impurities.push(below[0]);
  }
  return { cut, ccpAlphas: Float64Array.from(alphas), impurities: Float64Array.from(impurities) };
}

export function pruningPathOf(tree: Tree, criterion: Criterion): PruningPath {
  const { ccpAlphas, impurities } = cutWeakestLinks(tree, summarize(tree, criterion), Number.POSITIVE_INFINITY);
  return { ccpAlphas, impurities };
}

export function pruneByCostComplexity(tree: Tree, criterion: Criterion, alpha: number): Tree {
  const summary = summarize(tree, criterion);
  return collapse(tree, cutWeakestLinks(tree, summary, alpha).cut, summary);
}
