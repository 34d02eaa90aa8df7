// What the leaves of a grown tree hold, from the true weights and targets of their rows.

import type { GrownTree } from '../backend/tree.js';
import type { Tree } from '../ensemble/tree.js';

/** Engines optimise a function sooner if it returns often, which matters to the first fit of a few large leaves. */
const ROWS_PER_CALL = 512;

/** Where each leaf's own numbers go. `entryCounts[i]` receives the number of node i's entries. */
export type LeafFields = Pick<Tree, 'samples' | 'weight' | 'variance'> & { readonly entryCounts: Int32Array };

/** The leaves' entries, one leaf after another. Without `keys`, all are 0. */
export interface LeafEntries {
  readonly keys?: Int32Array;
  readonly values: Float64Array;
}

export function averageLeaves(
  { rows, low, high }: GrownTree,
  leaves: Int32Array,
  targets: ArrayLike<number>,
  weights: Float64Array,
  fields: LeafFields,
): LeafEntries {
  const values = new Float64Array(leaves.length);
  for (let leaf = 0; leaf < leaves.length; leaf++) {
    const node = leaves[leaf];
    const start = low[node];
    const end = high[node];
    // Measured from one target, so that equal targets give exactly their value.
    const origin = targets[rows[start]];
    let weight = weights[rows[start]];
    let mean = 0;
    if (end - start > 1) {
      for (let i = start + 1; i < end; i++) {
        weight += weights[rows[i]];
        mean += weights[rows[i]] * (targets[rows[i]] - origin);
      }
      mean /= weight;
      let variance = 0;
      for (let i = start; i < end; i++)
        variance += (weights[rows[i]] / weight) * (targets[rows[i]] - origin - mean) ** 2;
      fields.variance[node] = variance;
    }
    values[leaf] = origin + mean;
    fields.samples[node] = end - start;
    fields.weight[node] = weight;
    fields.entryCounts[node] = 1;
  }
  return { values };
}

/** With two classes the sums stay in registers, and nothing branches on a label. */
function addTwoClasses(
  rows: Int32Array,
  start: number,
  end: number,
  labels: ArrayLike<number>,
  weights: Float64Array,
  sums: Float64Array,
): void {
  let first = sums[0];
  let second = sums[1];
  for (let i = start; i < end; i++) {
    const row = rows[i];
    const inSecond = weights[row] * labels[row];
    first += weights[row] - inSecond;
    second += inSecond;
  }
  sums[0] = first;
  sums[1] = second;
}

function countTwoClasses(
  { rows, low, high }: GrownTree,
  leaves: Int32Array,
  labels: ArrayLike<number>,
  weights: Float64Array,
  { samples, weight, entryCounts }: LeafFields,
): LeafEntries {
  const keys = new Int32Array(2 * leaves.length);
  const values = new Float64Array(keys.length);
  const sums = new Float64Array(2);
  for (let leaf = 0, count = 0; leaf < leaves.length; leaf++) {
    const node = leaves[leaf];
    const start = count;
    sums[0] = 0;
    sums[1] = 0;
    for (let from = low[node], end = high[node]; from < end; from += ROWS_PER_CALL) {
      addTwoClasses(rows, from, Math.min(end, from + ROWS_PER_CALL), labels, weights, sums);
    }
    const first = sums[0];
    const second = sums[1];
    keys[count] = 0;
    values[count] = first;
    count += Number(first > 0);
    keys[count] = 1;
    values[count] = second;
    count += Number(second > 0);
    samples[node] = high[node] - low[node];
    weight[node] = first + second;
    entryCounts[node] = count - start;
  }
  return { keys, values };
}

/** Sums each leaf's weights by class, in time that follows the classes in the leaf and not the number that exist. */
export function countLeaves(
  grown: GrownTree,
  leaves: Int32Array,
  labels: ArrayLike<number>,
  weights: Float64Array,
  fields: LeafFields,
  classCount: number,
): LeafEntries {
  if (classCount === 2) return countTwoClasses(grown, leaves, labels, weights, fields);
  const { rows, low, high } = grown;
  const keys = new Int32Array(Math.min(rows.length, leaves.length * classCount));
  const values = new Float64Array(keys.length);
  const sums = new Float64Array(classCount);
  for (let leaf = 0, count = 0; leaf < leaves.length; leaf++) {
    const node = leaves[leaf];
    const first = count;
    count = sumClasses(rows, low[node], high[node], labels, weights, sums, keys, first);
    if (count - first > 2) keys.subarray(first, count).sort();
    else if (count - first === 2 && keys[first] > keys[first + 1])
      [keys[first], keys[first + 1]] = [keys[first + 1], keys[first]];
    let weight = 0;
    for (let at = first; at < count; at++) {
      values[at] = sums[keys[at]];
      weight += values[at];
      sums[keys[at]] = 0;
    }
    fields.samples[node] = high[node] - low[node];
    fields.weight[node] = weight;
    fields.entryCounts[node] = count - first;
  }
  return { keys, values };
}

/** Adds rows to `sums`, and lists each new class in `keys` from `count` on. Gives the end of that list. */
function sumClasses(
  rows: Int32Array,
  start: number,
  end: number,
  labels: ArrayLike<number>,
  weights: Float64Array,
  sums: Float64Array,
  keys: Int32Array,
  count: number,
): number {
  let listed = count;
  for (let i = start; i < end; i++) {
    const label = labels[rows[i]];
    if (sums[label] === 0) keys[listed++] = label;
    sums[label] += weights[rows[i]];
  }
  return listed;
}
