// Writes a forest in the layout of assembly/tree/predict.ts.

import { defaultBranch, type Forest, leafDivisor, type Tree } from '../../tree.js';
import type { Arena } from '../arena.js';
import type { Pointer } from '../kernels.js';
import type { Machine } from '../machine.js';

export interface PackedForest {
  readonly roots: Pointer;
  /** A number of steps that most walks need. */
  readonly depth: number;
  readonly hasCategories: boolean;
}

const NODE_BYTES = 16;
/** A leaf's value takes this much. So do a route and, at most, its share of the routes' header. */
const ENTRY_BYTES = 16;
/** A first pass takes as many steps as bring this share of the training rows to a leaf. From 0.3 to 0.6 were alike. */
const ARRIVED_SHARE = 0.4;
const QUIET_NAN = 0x7ff80000;
const MISSING_RIGHT = 1 << 30;
const CATEGORICAL = 1 << 31;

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
  for (let entry = tree.entryStart[leaf]; entry < end; entry++, at += ENTRY_BYTES) {
    doubles[at / 8] = weight * (tree.entryValue[entry] / divisor);
    ints[at / 4 + 2] = tree.entryKey[entry];
    ints[at / 4 + 3] = end - entry;
  }
}

function packRoutes({ ints }: Arena, tree: Tree, node: number, at: Pointer): void {
  let next = at / 4;
  ints[next++] = tree.entryStart[node + 1] - tree.entryStart[node];
  ints[next++] = defaultBranch(tree, node);
  for (let entry = tree.entryStart[node]; entry < tree.entryStart[node + 1]; entry++) {
    ints[next++] = tree.entryKey[entry];
    ints[next++] = tree.entryValue[entry];
  }
}

/** Tells whether the tree splits on categories. */
function packTree(arena: Arena, tree: Tree, root: Pointer, weight: number, classCount: number): boolean {
  const { ints, doubles } = arena;
  const { feature, entryStart } = tree;
  // Pure leaves of one class have the same values, and sharing them keeps them in cache.
  const pureLeaves = new Map<number, Pointer>();
  let hasCategories = false;
  for (let node = 0, address = root; node < feature.length; node++, address += NODE_BYTES) {
    const entries = root + NODE_BYTES * feature.length + ENTRY_BYTES * entryStart[node];
    const word = address / 4;
    ints[word] = entries;
    ints[word + 1] = QUIET_NAN;
    ints[word + 3] = feature[node] < 0 ? address : root + NODE_BYTES * tree.childStart[node];
    if (feature[node] < 0) {
      ints[word + 2] = 0;
      packLeaf(arena, tree, node, entries, weight, classCount);
      if (classCount === 0 || entryStart[node + 1] - entryStart[node] > 1) continue;
      const label = tree.entryKey[entryStart[node]];
      if (!pureLeaves.has(label)) pureLeaves.set(label, entries);
      ints[word] = pureLeaves.get(label) as Pointer;
    } else if (entryStart[node] < entryStart[node + 1]) {
      ints[word + 2] = feature[node] | CATEGORICAL;
      packRoutes(arena, tree, node, entries);
      hasCategories = true;
    } else {
      ints[word + 2] = feature[node] | (defaultBranch(tree, node) * MISSING_RIGHT);
      doubles[address / 8] = tree.threshold[node];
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
