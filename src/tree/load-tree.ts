// Checks a saved tree so thoroughly that any walk of it stays in bounds and ends.

import type { Fields } from '../core/saved/fields.js';
import { MAX_ROWS } from '../data/limits.js';
import type { Schema } from '../data/schema.js';
import type { Tree } from '../ensemble/tree.js';

const MAX_INT = 2 ** 31 - 1;
/** Above any weight or target that a fit can give, and low enough that sums of squares stay finite. */
const LARGEST_WEIGHT = 1e250;
const LARGEST_MEAN = 1e141;

function hasSoundEntries(tree: Tree, node: number, keys: number, holds: (value: number) => boolean): boolean {
  const { entryStart, entryKey, entryValue } = tree;
  let previous = -1;
  for (let at = entryStart[node]; at < entryStart[node + 1]; at++) {
    if (entryKey[at] <= previous || entryKey[at] >= keys || !holds(entryValue[at])) return false;
    previous = entryKey[at];
  }
  return previous >= 0;
}

function isSoundNode(tree: Tree, node: number, schema: Schema, classCount: number): boolean {
  const { childStart, entryStart, feature, weight } = tree;
  const branches = childStart[node + 1] - childStart[node];
  if (childStart[node] <= node || tree.missing[node] >= branches) return false;
  if (feature[node] < 0) {
    const isValue = (value: number): boolean => (classCount > 0 ? value > 0 : Math.abs(value) <= LARGEST_MEAN);
    return branches === 0 && hasSoundEntries(tree, node, Math.max(classCount, 1), isValue);
  }
  for (let child = childStart[node]; child < childStart[node + 1]; child++)
    if (weight[child] > weight[node]) return false;
  const levels = schema.categories.get(feature[node]);
  if (!levels) return branches === 2 && entryStart[node] === entryStart[node + 1];
  const isBranch = (value: number): boolean => Number.isInteger(value) && value >= 0 && value < branches;
  return branches >= 2 && hasSoundEntries(tree, node, levels.size, isBranch);
}

export function loadTree(saved: Fields, schema: Schema, classCount: number): Tree {
  const ints = (name: string, length: number | undefined, least: number, most: number): Int32Array =>
    saved.array(name, [Int32Array], { length, least, most });
  const doubles = (name: string, length: number, least: number, most: number): Float64Array =>
    saved.array(name, [Float64Array], { length, least, most });
  const feature = ints('feature', undefined, -1, schema.cols - 1);
  const entryKey = ints('entryKey', undefined, 0, MAX_INT);
  const nodes = feature.length;
  const tree: Tree = {
    childStart: ints('childStart', nodes + 1, 1, nodes),
    feature,
    threshold: doubles('threshold', nodes, -Number.MAX_VALUE, Number.MAX_VALUE),
    missing: ints('missing', nodes, -1, nodes),
    samples: ints('samples', nodes, 1, MAX_ROWS),
    weight: doubles('weight', nodes, Number.MIN_VALUE, LARGEST_WEIGHT),
    variance: doubles('variance', classCount > 0 ? 0 : nodes, 0, LARGEST_MEAN ** 2),
    entryStart: ints('entryStart', nodes + 1, 0, entryKey.length),
    entryKey,
    entryValue: doubles('entryValue', entryKey.length, -LARGEST_WEIGHT, LARGEST_WEIGHT),
  };
  saved.check('childStart', tree.childStart[0] === 1, 'a tree');
  for (let node = 0; node < nodes; node++) {
    if (!isSoundNode(tree, node, schema, classCount)) saved.check(`node ${node}`, false, 'a valid leaf or split');
  }
  return tree;
}
