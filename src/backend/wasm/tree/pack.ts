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
  return 8 * Math.ceil((Routes.size + Route.size * (entryStart[node + 1] - entryStart[node])) / 8);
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

/** Tells whether the tree splits on categories. */
function packTree(arena: Arena, tree: Tree, root: Pointer, contribution: Contribution): boolean {
  const { ints, doubles } = arena;
  const { feature, entryStart } = tree;
  const { threshold, column, firstChild } = PackedNode.at;
  // Pure leaves of one class have the same values, and sharing them keeps them in cache.
  const pureLeaves = new Map<number, Pointer>();
  let hasCategories = false;
  let free = root + NODE_BYTES * feature.length;
  for (let node = 0, address = root; node < feature.length; node++, address += NODE_BYTES) {
    const count = entryStart[node + 1] - entryStart[node];
    const word = (address + threshold) >>> 2;
    ints[(address + firstChild) >>> 2] = feature[node] < 0 ? address : root + NODE_BYTES * tree.childStart[node];
    if (feature[node] < 0) {
      const label = contribution.classCount > 0 && count === 1 ? tree.entryKey[entryStart[node]] : -1;
      const shared = label < 0 ? undefined : pureLeaves.get(label);
      ints[(address + column) >>> 2] = 0;
      ints[word] = shared ?? free;
      ints[word + 1] = QUIET_NAN;
      if (shared !== undefined) continue;
      if (label >= 0) pureLeaves.set(label, free);
      packLeaf(arena, tree, node, free, contribution);
      free += LeafValue.size * count;
    } else if (count > 0) {
      const lastPlace = lastPlaceOf(tree, node);
      ints[(address + column) >>> 2] = feature[node] | CATEGORICAL;
      ints[word] = free;
      ints[(address + LAST_PLACE) >>> 2] = lastPlace;
      if (lastPlace > 0) packSet(arena, tree, node, free, lastPlace);
      else packRoutes(arena, tree, node, free);
      free += groupingBytes(tree, node);
      hasCategories = true;
    } else {
      ints[(address + column) >>> 2] = feature[node] | (missingBranch(tree, node) << MISSING_RIGHT_BIT);
      doubles[word >>> 1] = tree.threshold[node];
    }
  }
  return hasCategories;
}

/** The least depth by which that share has arrived. */
function shallowDepth({ childStart, feature, samples }: Tree): number {
  let depth = 0;
  for (let node = 0, levelEnd = 1, arrived = 0; node < feature.length; node++) {
    if (node === levelEnd) [depth, levelEnd] = [depth + 1, childStart[node]];
    if (feature[node] < 0) arrived += samples[node];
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
    let hasCategories = false;
    let root = nodes;
    let treeCount = 0;
    for (const [k, { trees, weights, classCount }] of forests.entries()) {
      const firstOutput = k * Math.max(classCount, 1);
      for (const [t, tree] of trees.entries()) {
        machine.arena.ints[roots / 4 + treeCount] = root;
        if (packTree(machine.arena, tree, root, { weight: weights[t], classCount, firstOutput })) hasCategories = true;
        root += treeBytes[treeCount++];
      }
    }
    const depth = all.reduce((sum, tree) => sum + shallowDepth(tree), 0) / treeCount;
    return { roots, treeCount, depth: Math.max(1, Math.round(depth)), hasCategories };
  });
}
