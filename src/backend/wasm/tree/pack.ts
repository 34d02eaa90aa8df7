// Writes forests in the layout of assembly/tree/predict.ts.

import { FIRST_CODE_PLACE, MISSING_PLACE } from '../../../../build/layout/tree/place.js';
import {
  CATEGORICAL,
  LAST_PLACE,
  LeafValue,
  MISSING_RIGHT_BIT,
  NODE_BYTES,
  PackedNode,
  Route,
  Routes,
} from '../../../../build/layout/tree/predict.js';
import type { Forest } from '../../../ensemble/ensemble.js';
import { leafDivisor, missingBranch, type Tree, unseenBranch } from '../../../ensemble/tree.js';
import type { Arena } from '../arena.js';
import type { Pointer } from '../kernels.js';
import type { Machine } from '../machine.js';

export interface PackedForest {
  /** Of every tree, forest after forest. */
  readonly roots: Pointer;
  readonly treeCount: number;
  /** A number of steps that most walks need. */
  readonly depth: number;
  readonly hasCategories: boolean;
}

/** A split has a bit for each place if they take no more than a cache line, or than its list of routes would. */
const SMALL_SET_BYTES = 64;
/** A first pass takes as many steps as bring this share of the training rows to a leaf. From 0.3 to 0.6 were alike. */
const ARRIVED_SHARE = 0.4;
const QUIET_NAN = 0x7ff80000;

/** How a tree's leaves count. */
interface Contribution {
  readonly weight: number;
  readonly classCount: number;
  readonly firstOutput: number;
}

function packLeaf({ ints, doubles }: Arena, tree: Tree, leaf: number, at: Pointer, contribution: Contribution): void {
  const { weight, classCount, firstOutput } = contribution;
  const divisor = leafDivisor(tree, leaf, classCount);
  const end = tree.entryStart[leaf + 1];
  for (let entry = tree.entryStart[leaf]; entry < end; entry++, at += LeafValue.size) {
    doubles[(at + LeafValue.at.value) >>> 3] = weight * (tree.entryValue[entry] / divisor);
    ints[(at + LeafValue.at.output) >>> 2] = firstOutput + tree.entryKey[entry];
    ints[(at + LeafValue.at.count) >>> 2] = end - entry;
  }
}

function routesBytes({ entryStart }: Tree, node: number): number {
  return (Routes.size + Route.size * (entryStart[node + 1] - entryStart[node]) + 7) & ~7;
}

function setBytes(lastPlace: number): number {
  return 8 * ((lastPlace >> 6) + 1);
}

/** The place after a split's highest category, or 0 if it needs a list of routes. */
function lastPlaceOf(tree: Tree, node: number): number {
  if (tree.childStart[node + 1] - tree.childStart[node] > 2) return 0;
  const last = FIRST_CODE_PLACE + tree.entryKey[tree.entryStart[node + 1] - 1] + 1;
  return setBytes(last) <= Math.max(SMALL_SET_BYTES, routesBytes(tree, node)) ? last : 0;
}

function groupingBytes(tree: Tree, node: number): number {
  const last = lastPlaceOf(tree, node);
  return last > 0 ? setBytes(last) : routesBytes(tree, node);
}

function packSet({ ints }: Arena, tree: Tree, node: number, at: Pointer, lastPlace: number): void {
  const { entryStart, entryKey, entryValue } = tree;
  const usual = unseenBranch(tree, node);
  const words = at >>> 2;
  for (let i = 0; i <= lastPlace >> 5; i++) ints[words + i] = -usual;
  ints[words] ^= (missingBranch(tree, node) ^ usual) << MISSING_PLACE;
  for (let entry = entryStart[node]; entry < entryStart[node + 1]; entry++) {
    const place = FIRST_CODE_PLACE + entryKey[entry];
    ints[words + (place >> 5)] ^= (entryValue[entry] ^ usual) << (place & 31);
  }
}

function packRoutes({ ints }: Arena, tree: Tree, node: number, at: Pointer): void {
  ints[(at + Routes.at.count) >>> 2] = tree.entryStart[node + 1] - tree.entryStart[node];
  ints[(at + Routes.at.unseenBranch) >>> 2] = unseenBranch(tree, node);
  ints[(at + Routes.at.missingBranch) >>> 2] = missingBranch(tree, node);
  let route = at + Routes.size;
  for (let entry = tree.entryStart[node]; entry < tree.entryStart[node + 1]; entry++, route += Route.size) {
    ints[(route + Route.at.code) >>> 2] = tree.entryKey[entry];
    ints[(route + Route.at.branch) >>> 2] = tree.entryValue[entry];
  }
}

/**
 * Writes every node as a threshold, and lists the others in `others`: leaves from the front, and splits on categories
 * from the back. Kinds come in no order that a processor can predict, so nothing here branches on them.
 */
function packThresholds({ ints, doubles }: Arena, tree: Tree, root: Pointer, others: Int32Array): [number, number] {
  const { childStart, feature, threshold, missing, weight, entryStart } = tree;
  const stride = NODE_BYTES >> 2;
  const thresholdAt = PackedNode.at.threshold >> 2;
  const columnAt = PackedNode.at.column >> 2;
  const childAt = PackedNode.at.firstChild >> 2;
  const nodes = feature.length;
  let leaves = 0;
  let back = nodes;
  for (let node = 0, word = root >>> 2; node < nodes; node++, word += stride) {
    // -1 for a split, and 0 for a leaf, which is its own child.
    const splitMask = ~(feature[node] >> 31);
    const child = node + ((childStart[node] - node) & splitMask);
    const heavier = Number(weight[child - splitMask] > weight[child]);
    const branch = missing[node] ^ ((missing[node] ^ heavier) & (missing[node] >> 31));
    ints[word + childAt] = root + NODE_BYTES * child;
    ints[word + columnAt] = (feature[node] | (branch << MISSING_RIGHT_BIT)) & splitMask;
    doubles[(word + thresholdAt) >> 1] = threshold[node];
    others[leaves] = node;
    others[back] = node;
    leaves += splitMask + 1;
    back += splitMask & ((entryStart[node] - entryStart[node + 1]) >> 31);
  }
  return [leaves, back + 1];
}

/** Writes the leaves' values from `free` on, and gives the address after them. */
function packLeaves(
  arena: Arena,
  tree: Tree,
  root: Pointer,
  leaves: Int32Array,
  free: Pointer,
  contribution: Contribution,
): Pointer {
  const { ints } = arena;
  const { entryStart, entryKey } = tree;
  const { classCount } = contribution;
  // Pure leaves of one class have the same values, and sharing them keeps them in cache.
  const pureLeaves: Pointer[] = [];
  let at = free;
  for (let i = 0; i < leaves.length; i++) {
    const node = leaves[i];
    const count = entryStart[node + 1] - entryStart[node];
    const word = (root + NODE_BYTES * node + PackedNode.at.threshold) >>> 2;
    const label = classCount > 0 && count === 1 ? entryKey[entryStart[node]] : -1;
    const shared = label < 0 ? undefined : pureLeaves[label];
    ints[word] = shared ?? at;
    ints[word + 1] = QUIET_NAN;
    if (shared !== undefined) continue;
    if (label >= 0) pureLeaves[label] = at;
    packLeaf(arena, tree, node, at, contribution);
    at += LeafValue.size * count;
  }
  return at;
}

function packGroupings(arena: Arena, tree: Tree, root: Pointer, groupings: Int32Array, free: Pointer): void {
  const { ints } = arena;
  for (let i = groupings.length - 1, at = free; i >= 0; i--) {
    const node = groupings[i];
    const address = root + NODE_BYTES * node;
    const lastPlace = lastPlaceOf(tree, node);
    ints[(address + PackedNode.at.column) >>> 2] = tree.feature[node] | CATEGORICAL;
    ints[(address + PackedNode.at.threshold) >>> 2] = at;
    ints[(address + LAST_PLACE) >>> 2] = lastPlace;
    if (lastPlace > 0) packSet(arena, tree, node, at, lastPlace);
    else packRoutes(arena, tree, node, at);
    at += lastPlace > 0 ? setBytes(lastPlace) : routesBytes(tree, node);
  }
}

/** Tells whether the tree splits on categories. `others` has room for one more than its nodes. */
function packTree(arena: Arena, tree: Tree, root: Pointer, contribution: Contribution, others: Int32Array): boolean {
  const nodes = tree.feature.length;
  const [leaves, firstGrouping] = packThresholds(arena, tree, root, others);
  const free = packLeaves(arena, tree, root, others.subarray(0, leaves), root + NODE_BYTES * nodes, contribution);
  if (firstGrouping > nodes) return false;
  packGroupings(arena, tree, root, others.subarray(firstGrouping, nodes + 1), free);
  return true;
}

/** The least depth by which that share has arrived. */
function shallowDepth({ childStart, feature, samples }: Tree): number {
  let depth = 0;
  for (let node = 0, levelEnd = 1, arrived = 0; node < feature.length; depth++, levelEnd = childStart[node]) {
    for (; node < levelEnd; node++) arrived += samples[node] & (feature[node] >> 31);
    if (arrived >= ARRIVED_SHARE * samples[0]) break;
  }
  return depth;
}

function packedBytes(tree: Tree): number {
  let bytes = 0;
  const { feature, entryStart } = tree;
  for (let node = 0; node < feature.length; node++) {
    const count = entryStart[node + 1] - entryStart[node];
    // A leaf's feature is -1 and a threshold has no entries, so only categories take this branch.
    bytes += (feature[node] | (count - 1)) >= 0 ? groupingBytes(tree, node) : LeafValue.size * count;
  }
  return NODE_BYTES * (tree.feature.length + Math.ceil(bytes / NODE_BYTES));
}

export function packForests(machine: Machine, forests: readonly Forest[]): PackedForest {
  const all = forests.flatMap(({ trees }) => trees);
  const treeBytes = all.map(packedBytes);
  const sizes = { roots: 4 * all.length, nodes: treeBytes.reduce((sum, bytes) => sum + bytes, 0) };
  return machine.settle(forests, sizes, ({ roots, nodes }) => {
    const others = new Int32Array(1 + all.reduce((most, { feature }) => Math.max(most, feature.length), 0));
    let hasCategories = false;
    let root = nodes;
    let treeCount = 0;
    for (const [k, { trees, weights, classCount }] of forests.entries()) {
      const firstOutput = k * Math.max(classCount, 1);
      for (const [t, tree] of trees.entries()) {
        machine.arena.ints[roots / 4 + treeCount] = root;
        if (packTree(machine.arena, tree, root, { weight: weights[t], classCount, firstOutput }, others))
          hasCategories = true;
        root += treeBytes[treeCount++];
      }
    }
    const depth = all.reduce((sum, tree) => sum + shallowDepth(tree), 0) / treeCount;
    return { roots, treeCount, depth: Math.max(1, Math.round(depth)), hasCategories };
  });
}
