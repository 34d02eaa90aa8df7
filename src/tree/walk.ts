import type { TreeBackend } from '../backend/tree.js';
import { checkTableSize } from '../data/limits.js';
import type { Table } from '../data/table.js';
import { leafDivisor, type Tree } from '../ensemble/tree.js';

/** Each row's leaf, as its class shares or its value, times `weight`. The tree is not left in the backend's cache. */
export function walkOnce(backend: TreeBackend, tree: Tree, table: Table, classCount = 0, weight = 1): Float64Array {
  if (table.rows === 0) return new Float64Array(0);
  checkTableSize('The result', table.rows, 1, 8 * classCount);
  const forests = [{ trees: [tree], weights: Float64Array.of(weight), classCount }];
  const sums = backend.sumLeaves(forests, table);
  backend.release(forests);
  return sums;
}

/** The tree with one entry in each leaf, for the prediction kernel. */
export function withLeaves(tree: Tree, entryOf: (leaf: number) => readonly [key: number, value: number]): Tree {
  const entryStart = new Int32Array(tree.entryStart.length);
  const keys: number[] = [];
  const values: number[] = [];
  for (const [node, feature] of tree.feature.entries()) {
    const end = feature < 0 ? tree.entryStart[node] + 1 : tree.entryStart[node + 1];
    for (let at = tree.entryStart[node]; at < end; at++) {
      const [key, value] = feature < 0 ? entryOf(node) : [tree.entryKey[at], tree.entryValue[at]];
      keys.push(key);
      values.push(value);
    }
    entryStart[node + 1] = keys.length;
  }
  return { ...tree, entryStart, entryKey: Int32Array.from(keys), entryValue: Float64Array.from(values) };
}

/** A classification tree as one whose value is the first class with the largest share of the leaf. */
export function withWinners(tree: Tree, classCount: number): Tree {
  const { entryStart, entryKey, entryValue } = tree;
  return withLeaves(tree, (leaf) => {
    // Shares, not weights: rounding may tie two shares, and the label must agree with the probabilities.
    const total = leafDivisor(tree, leaf, classCount);
    let best = entryStart[leaf];
    for (let at = best + 1; at < entryStart[leaf + 1]; at++) {
      if (entryValue[at] / total > entryValue[best] / total) best = at;
    }
    return [0, entryKey[best]];
  });
}
