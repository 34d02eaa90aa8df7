// A fitted tree, and the way of a row through it.

import type { Table } from '../data/table.js';

/** A fitted tree, with its nodes in breadth-first order. It never changes. */
export interface Tree {
  /** Node i's children are `childStart[i]` to `childStart[i + 1] − 1`. */
  readonly childStart: Int32Array;
  /** -1 for a leaf. */
  readonly feature: Int32Array;
  /** Values up to this take branch 0. */
  readonly threshold: Float64Array;
  /** The branch that missing cells took in training, or -1 if none reached the node. */
  readonly missing: Int32Array;
  /**
   * The branch for a category that the split does not list, or -1 to send it with the missing cells. Without this
   * array, every split does that.
   */
  readonly unseen?: Int32Array;
  readonly samples: Int32Array;
  readonly weight: Float64Array;
  /** Of the targets in each regression leaf. Empty for classification. */
  readonly variance: Float64Array;
  /**
   * Node i has entries `entryStart[i]` to `entryStart[i + 1] − 1`, by ascending key: (category, branch) in a split on
   * categories, (class, weight) in a classification leaf, and (0, mean) in a regression leaf.
   */
  readonly entryStart: Int32Array;
  readonly entryKey: Int32Array;
  readonly entryValue: Float64Array;
}

/** The first branch with the most weight. */
export function heaviestBranch({ childStart, weight }: Tree, node: number): number {
  let heaviest = childStart[node];
  for (let child = heaviest + 1; child < childStart[node + 1]; child++) {
    if (weight[child] > weight[heaviest]) heaviest = child;
  }
  return heaviest - childStart[node];
}

/** Where a missing cell goes: as missing cells did in training, or else with the most weight. */
export function missingBranch(tree: Tree, node: number): number {
  return tree.missing[node] >= 0 ? tree.missing[node] : heaviestBranch(tree, node);
}

/** Where a category goes that the split does not list. */
export function unseenBranch(tree: Tree, node: number): number {
  const branch = tree.unseen?.[node] ?? -1;
  return branch < 0 ? missingBranch(tree, node) : branch;
}

/** The branch that a split names for `value`, or -1 if it names none. */
export function listedBranch(tree: Tree, node: number, value: number): number {
  let low = tree.entryStart[node];
  let high = tree.entryStart[node + 1];
  if (low === high) return Number.isNaN(value) ? -1 : Number(value > tree.threshold[node]);
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (tree.entryKey[middle] === value) return tree.entryValue[middle];
    if (tree.entryKey[middle] < value) low = middle + 1;
    else high = middle;
  }
  return -1;
}

/** The child that a row of `table` goes to from a split. */
export function childFor(tree: Tree, node: number, { data, cols }: Table, row: number): number {
  const value = data[row * cols + tree.feature[node]];
  let branch = listedBranch(tree, node, value);
  if (branch < 0) branch = Number.isNaN(value) ? missingBranch(tree, node) : unseenBranch(tree, node);
  return tree.childStart[node] + branch;
}

/** What a leaf's values are divided by to give its prediction: class weights become shares. */
export function leafDivisor({ entryStart, entryValue }: Tree, leaf: number, classCount: number): number {
  if (classCount === 0) return 1;
  let total = 0;
  for (let entry = entryStart[leaf]; entry < entryStart[leaf + 1]; entry++) total += entryValue[entry];
  return total;
}
