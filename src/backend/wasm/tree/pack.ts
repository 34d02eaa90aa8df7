// Makes forests resident, in the layout of assembly/leaves/predict.ts.

import { TreeArrays } from '../../../../build/layout/leaves/pack.js';
import { LeafValue, NODE_BYTES } from '../../../../build/layout/leaves/predict.js';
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

/** A first pass takes as many steps as bring this share of the training rows to a leaf. From 0.3 to 0.6 were alike. */
const ARRIVED_SHARE = 0.4;

/** Scratch for the largest of some trees, through which each in turn reaches the kernels. */
class Packer {
  private readonly machine: Machine;
  private readonly arrays: Pointer;
  private readonly list: Pointer;
  private readonly at: Record<keyof typeof TreeArrays.at, Pointer>;

  constructor(machine: Machine, trees: readonly Tree[]) {
    const nodes = 1 + trees.reduce((most, { feature }) => Math.max(most, feature.length), 0);
    const entries = trees.reduce((most, { entryKey }) => Math.max(most, entryKey.length), 0);
    this.machine = machine;
    this.arrays = machine.scratch(TreeArrays.size);
    this.list = machine.scratch(4 * nodes);
    this.at = {
      childStart: machine.scratch(4 * nodes),
      feature: machine.scratch(4 * nodes),
      entryStart: machine.scratch(4 * nodes),
      entryKey: machine.scratch(4 * entries),
      threshold: machine.scratch(8 * nodes),
      missing: machine.scratch(4 * nodes),
      weight: machine.scratch(8 * nodes),
      entryValue: machine.scratch(8 * entries),
      unseen: machine.scratch(4 * nodes),
    };
    for (const [name, offset] of Object.entries(TreeArrays.at)) {
      machine.arena.ints[(this.arrays + offset) >>> 2] = this.at[name as keyof typeof TreeArrays.at];
    }
  }

  bytesFor(tree: Tree): number {
    const nodes = tree.feature.length;
    const entries = tree.entryKey.length;
    // More than half of the nodes are leaves, each with an entry, so this leaves none for a split on categories.
    if (2 * entries === nodes + 1) return NODE_BYTES * (nodes + Math.ceil((LeafValue.size * entries) / NODE_BYTES));
    this.copyShape(tree);
    return NODE_BYTES * this.machine.kernels.packedSize(this.arrays, nodes, this.list);
  }

  /** Tells whether the tree splits on categories. */
  pack(tree: Tree, root: Pointer, weight: number, firstOutput: number, pure: Pointer): boolean {
    const { at, arrays, list } = this;
    const { arena, kernels } = this.machine;
    this.copyShape(tree);
    arena.doubles.set(tree.threshold, at.threshold >>> 3);
    arena.ints.set(tree.missing, at.missing >>> 2);
    arena.doubles.set(tree.weight, at.weight >>> 3);
    arena.doubles.set(tree.entryValue, at.entryValue >>> 3);
    if (tree.unseen) arena.ints.set(tree.unseen, at.unseen >>> 2);
    arena.ints[(arrays + TreeArrays.at.unseen) >>> 2] = tree.unseen ? at.unseen : 0;
    return kernels.packTree(arrays, tree.feature.length, root, weight, firstOutput, pure, list) !== 0;
  }

  private copyShape(tree: Tree): void {
    const { ints } = this.machine.arena;
    ints.set(tree.childStart, this.at.childStart >>> 2);
    ints.set(tree.feature, this.at.feature >>> 2);
    ints.set(tree.entryStart, this.at.entryStart >>> 2);
    ints.set(tree.entryKey, this.at.entryKey >>> 2);
  }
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

function settleForests(machine: Machine, forests: readonly Forest[]): PackedForest {
  const all = forests.flatMap(({ trees }) => trees);
  const packer = new Packer(machine, all);
  const treeBytes = all.map((tree) => packer.bytesFor(tree));
  const sizes = { roots: 4 * all.length, nodes: treeBytes.reduce((sum, bytes) => sum + bytes, 0) };
  return machine.settle(forests, sizes, ({ roots, nodes }) => {
    let hasCategories = false;
    let root = nodes;
    let treeCount = 0;
    for (const [k, { trees, weights, classCount }] of forests.entries()) {
      const firstOutput = k * Math.max(classCount, 1);
      const pure = classCount > 0 ? machine.zeros(4 * classCount) : 0;
      for (const [t, tree] of trees.entries()) {
        if (packer.pack(tree, root, weights[t], firstOutput, pure)) hasCategories = true;
        machine.arena.ints[roots / 4 + treeCount] = root;
        root += treeBytes[treeCount++];
      }
    }
    const depth = all.reduce((sum, tree) => sum + shallowDepth(tree), 0) / treeCount;
    return { roots, treeCount, depth: Math.max(1, Math.round(depth)), hasCategories };
  });
}

export function packForests(machine: Machine, forests: readonly Forest[]): PackedForest {
  return machine.borrowScratch(() => settleForests(machine, forests));
}
