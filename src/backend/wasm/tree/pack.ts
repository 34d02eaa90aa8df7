// Makes forests resident, in the layout of assembly/tree/predict.ts.

import { TreeArrays } from '../../../../build/layout/tree/pack.js';
import { NODE_BYTES } from '../../../../build/layout/tree/predict.js';
import type { Forest } from '../../../ensemble/ensemble.js';
import type { Tree } from '../../../ensemble/tree.js';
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

type ArrayName = keyof typeof TreeArrays.at;

/** A first pass takes as many steps as bring this share of the training rows to a leaf. From 0.3 to 0.6 were alike. */
const ARRIVED_SHARE = 0.4;
const SIZING_ARRAYS: readonly ArrayName[] = ['childStart', 'feature', 'entryStart', 'entryKey'];
const ALL_ARRAYS: readonly ArrayName[] = [...SIZING_ARRAYS, 'threshold', 'missing', 'weight', 'entryValue', 'unseen'];

/** Copies those arrays to scratch, and gives the address of their TreeArrays. */
function uploadTree(machine: Machine, tree: Tree, names: readonly ArrayName[]): Pointer {
  const { arena } = machine;
  const arrays = machine.scratch(TreeArrays.size);
  for (const name of names) {
    const array = tree[name];
    const address = array ? machine.scratch(array.byteLength) : 0;
    if (array?.BYTES_PER_ELEMENT === 8) arena.doubles.set(array, address / 8);
    else if (array) arena.ints.set(array, address / 4);
    arena.ints[(arrays + TreeArrays.at[name]) / 4] = address;
  }
  return arrays;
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

function packedBytes(machine: Machine, tree: Tree): number {
  const nodes = tree.feature.length;
  return machine.borrowScratch(
    () =>
      NODE_BYTES *
      machine.kernels.packedSize(uploadTree(machine, tree, SIZING_ARRAYS), nodes, machine.scratch(4 * nodes)),
  );
}

export function packForests(machine: Machine, forests: readonly Forest[]): PackedForest {
  const all = forests.flatMap(({ trees }) => trees);
  const treeBytes = all.map((tree) => packedBytes(machine, tree));
  const sizes = { roots: 4 * all.length, nodes: treeBytes.reduce((sum, bytes) => sum + bytes, 0) };
  return machine.settle(forests, sizes, ({ roots, nodes }) => {
    let hasCategories = false;
    let root = nodes;
    let treeCount = 0;
    for (const [k, { trees, weights, classCount }] of forests.entries()) {
      const firstOutput = k * Math.max(classCount, 1);
      const pure = classCount > 0 ? machine.zeros(4 * classCount) : 0;
      for (const [t, tree] of trees.entries()) {
        machine.borrowScratch(() => {
          const { length } = tree.feature;
          const arrays = uploadTree(machine, tree, ALL_ARRAYS);
          const list = machine.scratch(4 * (length + 1));
          if (machine.kernels.packTree(arrays, length, root, weights[t], firstOutput, pure, list)) hasCategories = true;
        });
        machine.arena.ints[roots / 4 + treeCount] = root;
        root += treeBytes[treeCount++];
      }
    }
    const depth = all.reduce((sum, tree) => sum + shallowDepth(tree), 0) / treeCount;
    return { roots, treeCount, depth: Math.max(1, Math.round(depth)), hasCategories };
  });
}
