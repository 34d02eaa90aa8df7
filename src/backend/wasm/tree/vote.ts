// Each row's likeliest class in a mean of trees.

import { MAX_WALKS } from '../../../../build/layout/leaves/predict.js';
import { BLOCK_ROWS } from '../../../../build/layout/leaves/sweep.js';
import { sliceRows, type Table } from '../../../data/table.js';
import type { Forest } from '../../../ensemble/ensemble.js';
import { FEW_CLASSES } from '../../tree.js';
import type { Machine } from '../machine.js';
import { Walker } from './predict.js';
import { engineFor, sumSmallTrees } from './small-trees.js';

/** Leaves held at a time for a vote among many classes, which needs those of every tree. */
const LEAVES_PER_VOTE = 2 ** 18;
/** Sums of small trees held at a time. */
const SUMS_PER_BLOCK = 2 ** 16;
/** As a share of the total weight: far above the rounding of a sum of leaves. */
const CLEAR_LEAD = 1e-6;

/** A tree gives a class its weight at most, so a row leaves the walk once its leader is beyond the rest's reach. */
function voteAmongFew(machine: Machine, forests: readonly Forest[], table: Table, totalWeight: number): Int32Array {
  const { arena, kernels } = machine;
  const [{ weights, classCount }] = forests;
  const walker = new Walker(machine, forests, table, 8 * classCount, table.rows);
  const { windowRows } = walker;
  const sums = machine.scratch(8 * windowRows * classCount);
  const leaves = machine.scratch(4 * MAX_WALKS);
  const listed = machine.scratch(4 * windowRows);

  const result = new Int32Array(table.rows);
  for (let first = 0; first < table.rows; first += windowRows) {
    const count = walker.load(first);
    arena.doubles.fill(0, sums / 8, sums / 8 + count * classCount);
    for (let tree = 0, open = count, chosen = 0, weightLeft = totalWeight; tree < weights.length && open > 0; ) {
      if (2 * weightLeft < totalWeight) {
        open = kernels.keepOpenVotes(sums, classCount, chosen, open, weightLeft + CLEAR_LEAD * totalWeight, listed);
        chosen = listed;
      }
      const trees = Math.min(Math.floor(MAX_WALKS / open), weights.length - tree);
      walker.walk(tree, trees, leaves, chosen, open);
      kernels.addLeaves(leaves, trees, chosen, open, sums, classCount);
      for (const end = tree + trees; tree < end; tree++) weightLeft -= weights[tree];
    }
    kernels.pickWinners(sums, classCount, count, totalWeight, listed);
    result.set(arena.ints.subarray(listed / 4, listed / 4 + count), first);
  }
  return result;
}

function voteAmongMany(machine: Machine, forests: readonly Forest[], table: Table, totalWeight: number): Int32Array {
  const { arena, kernels } = machine;
  const treeCount = forests[0].trees.length;
  const walker = new Walker(machine, forests, table, 4, Math.min(table.rows, Math.ceil(LEAVES_PER_VOTE / treeCount)));
  const { windowRows, treesPerCall } = walker;
  const leaves = machine.scratch(4 * windowRows * treeCount);
  const sums = machine.zeros(8 * forests[0].classCount);
  const winners = machine.scratch(4 * windowRows);

  const result = new Int32Array(table.rows);
  for (let first = 0; first < table.rows; first += windowRows) {
    const count = walker.load(first);
    for (let tree = 0; tree < treeCount; tree += treesPerCall) {
      walker.walk(tree, Math.min(treesPerCall, treeCount - tree), leaves + 4 * tree * count);
    }
    kernels.voteLeaves(leaves, treeCount, count, totalWeight, sums, winners);
    result.set(arena.ints.subarray(winners / 4, winners / 4 + count), first);
  }
  return result;
}

export function voteLeaves(
  machine: Machine,
  forests: readonly Forest[],
  table: Table,
  totalWeight: number,
): Int32Array {
  const [{ classCount }] = forests;
  if (classCount > FEW_CLASSES) return voteAmongMany(machine, forests, table, totalWeight);
  const engine = engineFor(forests, table);
  if (!engine) return voteAmongFew(machine, forests, table, totalWeight);
  const blockRows = BLOCK_ROWS * Math.ceil(SUMS_PER_BLOCK / classCount / BLOCK_ROWS);
  const result = new Int32Array(table.rows);
  for (let first = 0; first < table.rows; first += blockRows) {
    const block = sliceRows(table, first, first + blockRows);
    machine.borrowScratch(() => {
      const sums = machine.upload(sumSmallTrees(machine, engine, block, classCount));
      const winners = machine.scratch(4 * block.rows);
      machine.kernels.pickWinners(sums, classCount, block.rows, totalWeight, winners);
      result.set(machine.arena.ints.subarray(winners / 4, winners / 4 + block.rows), first);
    });
  }
  return result;
}
