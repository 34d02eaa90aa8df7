// Turns a backend's placement of rows into a tree. Every number in the tree is computed here, from the true weights
// and targets, so two backends that place the rows alike give the same tree to the last bit.

import type { ColumnSet, GrownTree } from '../backend/tree.js';
import type { Table } from '../data/table.js';
import type { Tree } from '../ensemble/tree.js';
import { ClassTally, TreeBuilder } from './builder.js';
import type { TrainingSet } from './training-set.js';

/** From about this many rows, a leaf is worth an array of its own to sum them in. */
const LARGE_LEAF = 256;

/** Halfway, if that is in [low, high); halving first keeps it finite. */
export function thresholdBetween(low: number, high: number): number {
  const middle = low / 2 + high / 2;
  return (middle >= low && middle < high ? middle : low) + 0;
}

/** In a loop of its own, where the cache misses on the table can overlap. */
function thresholdsOf(
  { branches, feature, lowRow, highRow }: GrownTree,
  { table, categorical }: ColumnSet,
): Float64Array {
  const { data, cols } = table;
  const splits = new Int32Array(branches.length + 1);
  let count = 0;
  for (let node = 0; node < branches.length; node++) {
    splits[count] = node;
    count += Math.min(branches[node], 1);
  }
  const thresholds = new Float64Array(branches.length);
  for (let i = 0; i < count; i++) {
    const node = splits[i];
    const column = feature[node];
    if (categorical[column]) continue;
    const low = data[lowRow[node] * cols + column];
    thresholds[node] =
      highRow[node] < 0 ? Number.MAX_VALUE : thresholdBetween(low, data[highRow[node] * cols + column]);
  }
  return thresholds;
}

function addGrouping(
  builder: TreeBuilder,
  grown: GrownTree,
  node: number,
  { data, cols }: Table,
  routes: number[],
): void {
  const feature = grown.feature[node];
  const codes: number[] = [];
  let missing = -1;
  for (let branch = 0; branch < grown.branches[node]; branch++) {
    const child = grown.firstChild[node] + branch;
    for (let i = grown.start[child]; i < grown.end[child]; i++) {
      const value = data[grown.rows[i] * cols + feature];
      if (Number.isNaN(value)) {
        missing = branch;
      } else if (routes[value | 0] < 0) {
        routes[value | 0] = branch;
        codes.push(value | 0);
      }
    }
  }
  for (const code of codes.sort((a, b) => a - b)) {
    builder.addEntry(code, routes[code]);
    routes[code] = -1;
  }
  builder.addSplit(feature, grown.branches[node], 0, missing);
}

function addMean(
  builder: TreeBuilder,
  grown: GrownTree,
  node: number,
  targets: ArrayLike<number>,
  weights: Float64Array,
): void {
  const { rows } = grown;
  const start = grown.start[node];
  const end = grown.end[node];
  // Measured from one target, so that equal targets give exactly their value.
  const origin = targets[rows[start]];
  let weight = 0;
  let mean = 0;
  let variance = 0;
  for (let i = start; i < end; i++) weight += weights[rows[i]];
  for (let i = start; i < end; i++) mean += weights[rows[i]] * (targets[rows[i]] - origin);
  mean /= weight;
  for (let i = start; i < end; i++) variance += (weights[rows[i]] / weight) * (targets[rows[i]] - origin - mean) ** 2;
  builder.addEntry(0, origin + mean);
  builder.addLeaf(end - start, weight, variance);
}

export function assembleTree(grown: GrownTree, set: TrainingSet, weights: Float64Array, leafOfRow?: Int32Array): Tree {
  const { columns, targets, classes, schema } = set;
  const { rows, start, end, branches } = grown;
  const builder = new TreeBuilder(start.length, !classes);
  const tally = new ClassTally();
  const mostLevels = Array.from(schema.categories.values()).reduce((most, { size }) => Math.max(most, size), 0);
  const routes = new Array<number>(mostLevels).fill(-1);
  const thresholds = thresholdsOf(grown, columns);
  const queue = new Int32Array(start.length);
  for (let next = 0, queued = 1; next < queued; next++) {
    const node = queue[next];
    for (let branch = 0; branch < branches[node]; branch++) queue[queued++] = grown.firstChild[node] + branch;
    if (leafOfRow && branches[node] === 0) for (let i = start[node]; i < end[node]; i++) leafOfRow[rows[i]] = next;
    if (branches[node] > 0) {
      if (columns.categorical[grown.feature[node]]) addGrouping(builder, grown, node, columns.table, routes);
      else builder.addSplit(grown.feature[node], 2, thresholds[node], grown.missing[node]);
    } else if (classes) {
      if (end[node] - start[node] > LARGE_LEAF + classes.size)
        tally.addRows(rows.subarray(start[node], end[node]), targets, weights, classes.size);
      else for (let i = start[node]; i < end[node]; i++) tally.add(targets[rows[i]], weights[rows[i]]);
      tally.addLeafTo(builder, end[node] - start[node]);
    } else {
      addMean(builder, grown, node, targets, weights);
    }
  }
  return builder.finish();
}
