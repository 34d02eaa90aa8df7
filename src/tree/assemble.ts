// Turns a backend's placement of rows into a tree. Every number in the tree is computed here, from the true weights
// and targets, so two backends that place the rows alike give the same tree to the last bit.
//
// Leaves and splits come in no order that a processor can predict, so each kind is listed and gets loops of its own.

import type { ColumnSet, GrownTree } from '../backend/tree.js';
import type { Table } from '../data/table.js';
import type { Tree } from '../ensemble/tree.js';
import { averageLeaves, countLeaves, type LeafEntries } from './leaves.js';
import type { TrainingSet } from './training-set.js';

/** Far above the rounding of a sum of weights. */
const CLEAR_EXCESS = 1e-6;

/** A tree whose entries are yet to be written. */
type Skeleton = Omit<Tree, 'entryKey' | 'entryValue'>;

export interface AssemblyOptions {
  /** Receives the leaf of each row that has weight. */
  readonly leafOfRow?: Int32Array;
  /** Lets a split in two leave out the categories that go where an unlisted one would. */
  readonly listsLighterSide: boolean;
}

/** Halfway, if that is in [low, high); halving first keeps it finite. */
export function thresholdBetween(low: number, high: number): number {
  const middle = low / 2 + high / 2;
  return (middle >= low && middle < high ? middle : low) + 0;
}

/** Fills in the tree's shape, and lists its nodes by kind. */
function shapeTree(
  grown: GrownTree,
  { childStart, feature, missing }: Skeleton,
): { leaves: Int32Array; splits: Int32Array } {
  const { branches } = grown;
  // Leaves are listed from the front and splits from the back, so splits come after their descendants.
  const listed = new Int32Array(branches.length);
  let leaves = 0;
  childStart[0] = 1;
  for (let node = 0, back = branches.length - 1; node < branches.length; node++) {
    // -1 for a leaf, and 0 for a split.
    const leafMask = (branches[node] - 1) >> 31;
    childStart[node + 1] = childStart[node] + branches[node];
    feature[node] = grown.feature[node] | leafMask;
    missing[node] = grown.missing[node] | leafMask;
    listed[back] = node;
    listed[leaves] = node;
    leaves -= leafMask;
    back += ~leafMask;
  }
  return { leaves: listed.subarray(0, leaves), splits: listed.subarray(leaves) };
}

function sumChildren({ childStart, samples, weight }: Skeleton, splits: Int32Array): void {
  for (let i = 0; i < splits.length; i++) {
    const node = splits[i];
    for (let child = childStart[node]; child < childStart[node + 1]; child++) {
      samples[node] += samples[child];
      weight[node] += weight[child];
    }
  }
}

/** Gives the other splits, which are on categories. It reuses `splits` for them. */
function placeThresholds(
  { low, high }: GrownTree,
  { feature, threshold }: Skeleton,
  splits: Int32Array,
  { table: { data, cols }, categorical }: ColumnSet,
): Int32Array {
  let groupings = 0;
  for (let i = 0; i < splits.length; i++) {
    const node = splits[i];
    const column = feature[node];
    if (categorical[column]) splits[groupings++] = node;
    else if (high[node] < 0) threshold[node] = Number.MAX_VALUE;
    else threshold[node] = thresholdBetween(data[low[node] * cols + column], data[high[node] * cols + column]);
  }
  return splits.subarray(0, groupings);
}

/** The heavier of two branches, or -1 if they are so close that pruning, which sums weights anew, could swap them. */
function heavierBranch({ childStart, weight }: Skeleton, node: number): number {
  const excess = weight[childStart[node] + 1] - weight[childStart[node]];
  return Math.abs(excess) > CLEAR_EXCESS * weight[node] ? Number(excess > 0) : -1;
}

/** Counts each split's entries, and gives the branch whose categories it leaves out, or -1. */
function countRoutes(
  { branches, low, high, levels }: GrownTree,
  tree: Skeleton,
  groupings: Int32Array,
  entryCounts: Int32Array,
  listsLighterSide: boolean,
): Int8Array {
  const unlisted = new Int8Array(groupings.length);
  for (let i = 0; i < groupings.length; i++) {
    const node = groupings[i];
    // With missing cells, a branch that lists nothing already means that it takes only those.
    const isShort = listsLighterSide && branches[node] === 2 && tree.missing[node] < 0;
    const branch = isShort ? heavierBranch(tree, node) : -1;
    let count = 0;
    for (let at = low[node] + 1, end = high[node]; at < end; at += 2) count += Number(levels[at] !== branch);
    unlisted[i] = branch;
    entryCounts[node] = count;
  }
  return unlisted;
}

function writeRoutes(
  { low, high, levels }: GrownTree,
  { feature, entryStart, entryKey, entryValue }: Tree,
  groupings: Int32Array,
  unlisted: Int8Array,
  { data, cols }: Table,
): void {
  // An unlisted category is written too, and then written over: by the next entry, a later split, or a leaf.
  for (let i = groupings.length - 1; i >= 0; i--) {
    const node = groupings[i];
    const column = feature[node];
    const skipped = unlisted[i];
    for (let at = low[node], end = high[node], entry = entryStart[node]; at < end; at += 2) {
      const branch = levels[at + 1];
      entryKey[entry] = data[levels[at] * cols + column];
      entryValue[entry] = branch;
      entry += Number(branch !== skipped);
    }
  }
}

function writeLeaves(
  { entryStart, entryKey, entryValue }: Tree,
  leaves: Int32Array,
  { keys, values }: LeafEntries,
): void {
  for (let leaf = 0, from = 0; leaf < leaves.length; leaf++) {
    for (let entry = entryStart[leaves[leaf]], end = entryStart[leaves[leaf] + 1]; entry < end; entry++, from++) {
      entryKey[entry] = keys ? keys[from] : 0;
      entryValue[entry] = values[from];
    }
  }
}

function markRows({ rows, low, high }: GrownTree, leaves: Int32Array, leafOfRow: Int32Array): void {
  for (const node of leaves) for (let i = low[node], end = high[node]; i < end; i++) leafOfRow[rows[i]] = node;
}

/** Turns counts into running totals, and gives the last. */
function accumulate(counts: Int32Array): number {
  let total = 0;
  for (let i = 0; i < counts.length; i++) {
    total += counts[i];
    counts[i] = total;
  }
  return total;
}

export function assembleTree(
  grown: GrownTree,
  set: TrainingSet,
  weights: Float64Array,
  options: AssemblyOptions,
): Tree {
  const { columns, targets, classes } = set;
  const nodes = grown.branches.length;
  const skeleton: Skeleton = {
    childStart: new Int32Array(nodes + 1),
    feature: new Int32Array(nodes),
    threshold: new Float64Array(nodes),
    missing: new Int32Array(nodes),
    samples: new Int32Array(nodes),
    weight: new Float64Array(nodes),
    variance: new Float64Array(classes ? 0 : nodes),
    entryStart: new Int32Array(nodes + 1),
  };
  const entryCounts = skeleton.entryStart.subarray(1);
  const { leaves, splits } = shapeTree(grown, skeleton);
  const fields = { samples: skeleton.samples, weight: skeleton.weight, variance: skeleton.variance, entryCounts };
  const leafEntries = classes
    ? countLeaves(grown, leaves, targets, weights, fields, classes.size)
    : averageLeaves(grown, leaves, targets, weights, fields);
  if (options.leafOfRow) markRows(grown, leaves, options.leafOfRow);
  sumChildren(skeleton, splits);
  const groupings = placeThresholds(grown, skeleton, splits, columns);
  const unlisted = countRoutes(grown, skeleton, groupings, entryCounts, options.listsLighterSide);

  const entries = accumulate(entryCounts);
  const tree = { ...skeleton, entryKey: new Int32Array(entries), entryValue: new Float64Array(entries) };
  writeRoutes(grown, tree, groupings, unlisted, columns.table);
  writeLeaves(tree, leaves, leafEntries);
  return tree;
}
