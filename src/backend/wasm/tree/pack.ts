// Writes a forest in the layout of assembly/tree/predict.ts.

import {
  CATEGORICAL,
  LeafValue,
  MISSING_BRANCH,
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
  readonly roots: Pointer;
  /** A number of steps that most walks need. */
  readonly depth: number;
  readonly hasCategories: boolean;
}

/** A leaf's value takes this much. So do a route and, at most, its share of the routes' header. */
const ENTRY_BYTES = Math.max(LeafValue.size, Route.size + Routes.size);
/** A first pass takes as many steps as bring this share of the training rows to a leaf. From 0.3 to 0.6 were alike. */
const ARRIVED_SHARE = 0.4;
const QUIET_NAN = 0x7ff80000;

function packLeaf(
  { ints, doubles }: Arena,
  tree: Tree,
  leaf: number,
  at: Pointer,
  weight: number,
  classCount: number,
): void {
  const divisor = leafDivisor(tree, leaf, classCount);
  const end = tree.entryStart[leaf + 1];
  for (let entry = tree.entryStart[leaf]; entry < end; entry++, at += LeafValue.size) {
    doubles[(at + LeafValue.at.value) / 8] = weight * (tree.entryValue[entry] / divisor);
    ints[(at + LeafValue.at.output) / 4] = tree.entryKey[entry];
    ints[(at + LeafValue.at.count) / 4] = end - entry;
  }
}

function packRoutes({ ints }: Arena, tree: Tree, node: number, at: Pointer): void {
  ints[(at + Routes.at.count) / 4] = tree.entryStart[node + 1] - tree.entryStart[node];
  ints[(at + Routes.at.unseenBranch) / 4] = unseenBranch(tree, node);
  let route = at + Routes.size;
  for (let entry = tree.entryStart[node]; entry < tree.entryStart[node + 1]; entry++, route += Route.size) {
    ints[(route + Route.at.code) / 4] = tree.entryKey[entry];
    ints[(route + Route.at.branch) / 4] = tree.entryValue[entry];
  }
}

/** Tells whether the tree splits on categories. */
function packTree(arena: Arena, tree: Tree, root: Pointer, weight: number, classCount: number): boolean {
  const { ints, doubles } = arena;
  const { feature, entryStart } = tree;
  const { threshold, column, firstChild } = PackedNode.at;
  // Pure leaves of one class have the same values, and sharing them keeps them in cache.
  const pureLeaves = new Map<number, Pointer>();
  let hasCategories = false;
  for (let node = 0, address = root; node < feature.length; node++, address += NODE_BYTES) {
    const entries = root + NODE_BYTES * feature.length + ENTRY_BYTES * entryStart[node];
    const word = (address + threshold) / 4;
    ints[word] = entries;
    ints[word + 1] = QUIET_NAN;
    ints[(address + firstChild) / 4] = feature[node] < 0 ? address : root + NODE_BYTES * tree.childStart[node];
    if (feature[node] < 0) {
      ints[(address + column) / 4] = 0;
      packLeaf(arena, tree, node, entries, weight, classCount);
      if (classCount === 0 || entryStart[node + 1] - entryStart[node] > 1) continue;
      const label = tree.entryKey[entryStart[node]];
      if (!pureLeaves.has(label)) pureLeaves.set(label, entries);
      ints[word] = pureLeaves.get(label) as Pointer;
    } else if (entryStart[node] < entryStart[node + 1]) {
      ints[(address + column) / 4] = feature[node] | CATEGORICAL;
      ints[(address + MISSING_BRANCH) / 4] = missingBranch(tree, node);
      packRoutes(arena, tree, node, entries);
      hasCategories = true;
    } else {
      ints[(address + column) / 4] = feature[node] | (missingBranch(tree, node) << MISSING_RIGHT_BIT);
      doubles[word / 2] = tree.threshold[node];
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
  return NODE_BYTES * tree.feature.length + ENTRY_BYTES * tree.entryKey.length;
}

export function packForest(machine: Machine, forest: Forest): PackedForest {
  const { trees, weights, classCount } = forest;
  const sizes = { roots: 4 * trees.length, nodes: trees.reduce((sum, tree) => sum + packedBytes(tree), 0) };
  return machine.settle(forest, sizes, ({ roots, nodes }) => {
    let hasCategories = false;
    let root = nodes;
    for (const [t, tree] of trees.entries()) {
      machine.arena.ints[roots / 4 + t] = root;
      if (packTree(machine.arena, tree, root, weights[t], classCount)) hasCategories = true;
      root += packedBytes(tree);
    }
    const depth = trees.reduce((sum, tree) => sum + shallowDepth(tree), 0) / trees.length;
    return { roots, depth: Math.max(1, Math.round(depth)), hasCategories };
  });
}
