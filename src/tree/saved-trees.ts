// The trees of a saved model. Each that is loaded is checked so thoroughly that any walk of it stays in bounds and ends.

import type { Fields } from '../core/saved/fields.js';
import { NumberReader, NumberWriter } from '../core/saved/packed-numbers.js';
import { MAX_ROWS } from '../data/limits.js';
import type { Schema } from '../data/schema.js';
import type { Tree } from '../ensemble/tree.js';
import { type LastKeys, readTree, writeTree } from './packed-tree.js';

/** The version of the saved format that packs trees. */
export const PACKED_TREES_VERSION = 2;

/** Above any weight or target that a fit can give, and low enough that sums of squares stay finite. */
const LARGEST_WEIGHT = 1e250;
const LARGEST_MEAN = 1e141;
const LARGEST_VARIANCE = LARGEST_MEAN ** 2;

function hasSoundKeys({ entryStart, entryKey }: Tree, node: number, keys: number): boolean {
  let previous = -1;
  for (let at = entryStart[node]; at < entryStart[node + 1]; at++) {
    if (entryKey[at] <= previous) return false;
    previous = entryKey[at];
  }
  return previous >= 0 && previous < keys;
}

function hasSoundFigures({ threshold, samples, weight, variance }: Tree, node: number): boolean {
  if (variance.length > 0 && !(variance[node] >= 0 && variance[node] <= LARGEST_VARIANCE)) return false;
  const hasRows = samples[node] >= 1 && samples[node] <= MAX_ROWS && weight[node] > 0 && weight[node] <= LARGEST_WEIGHT;
  return hasRows && Number.isFinite(threshold[node]);
}

function isSoundLeaf(tree: Tree, node: number, classCount: number): boolean {
  const { entryStart, entryValue } = tree;
  for (let at = entryStart[node]; at < entryStart[node + 1]; at++) {
    const value = entryValue[at];
    if (!(classCount > 0 ? value > 0 && value <= LARGEST_WEIGHT : Math.abs(value) <= LARGEST_MEAN)) return false;
  }
  return hasSoundKeys(tree, node, Math.max(classCount, 1));
}

function isSoundNode(tree: Tree, node: number, schema: Schema, classCount: number): boolean {
  const { childStart, entryStart, entryValue, feature, missing, unseen, weight } = tree;
  const branches = childStart[node + 1] - childStart[node];
  if (childStart[node] <= node || missing[node] < -1 || missing[node] >= branches) return false;
  if ((unseen && unseen[node] >= branches) || !hasSoundFigures(tree, node)) return false;
  if (feature[node] === -1) return branches === 0 && isSoundLeaf(tree, node, classCount);
  if (feature[node] < 0 || feature[node] >= schema.cols) return false;
  for (let child = childStart[node]; child < childStart[node + 1]; child++) {
    if (weight[child] > weight[node]) return false;
  }
  const levels = schema.categories.get(feature[node]);
  if (!levels) return branches === 2 && entryStart[node] === entryStart[node + 1];
  for (let at = entryStart[node]; at < entryStart[node + 1]; at++) {
    if (!(Number.isInteger(entryValue[at]) && entryValue[at] >= 0 && entryValue[at] < branches)) return false;
  }
  return branches >= 2 && hasSoundKeys(tree, node, levels.size);
}

/** The first node that is no valid leaf or split, or -1. */
function firstUnsound(tree: Tree, schema: Schema, classCount: number): number {
  for (let node = 0; node < tree.feature.length; node++) if (!isSoundNode(tree, node, schema, classCount)) return node;
  return -1;
}

/** A tree of format 1, which has each of its arrays in full. */
export function loadPlainTree(saved: Fields, schema: Schema, classCount: number): Tree {
  const feature = saved.anyArray('feature', Int32Array);
  const entryKey = saved.anyArray('entryKey', Int32Array);
  const nodes = feature.length;
  const tree: Tree = {
    childStart: saved.array('childStart', [Int32Array], { length: nodes + 1, least: 1, most: nodes }),
    feature,
    threshold: saved.anyArray('threshold', Float64Array, nodes),
    missing: saved.anyArray('missing', Int32Array, nodes),
    samples: saved.anyArray('samples', Int32Array, nodes),
    weight: saved.anyArray('weight', Float64Array, nodes),
    variance: saved.anyArray('variance', Float64Array, classCount > 0 ? 0 : nodes),
    entryStart: saved.array('entryStart', [Int32Array], { length: nodes + 1, least: 0, most: entryKey.length }),
    entryKey,
    entryValue: saved.anyArray('entryValue', Float64Array, entryKey.length),
  };
  saved.check('childStart', tree.childStart[0] === 1, 'a tree');
  saved.check('entryStart', tree.entryStart[0] === 0 && tree.entryStart[nodes] === entryKey.length, 'of every entry');
  const unsound = firstUnsound(tree, schema, classCount);
  saved.check(`node ${unsound}`, unsound < 0, 'a valid leaf or split');
  return tree;
}

export function saveTrees(trees: readonly Tree[]): object {
  const writer = new NumberWriter();
  const lastKeys: LastKeys = new Map();
  for (const tree of trees) writeTree(writer, tree, lastKeys);
  return writer.finish();
}

/** The field `trees` of a state, in either format, which must have `count` of them. */
export function loadTrees(state: Fields, schema: Schema, classCount: number, count: number): Tree[] {
  if (Array.isArray(state.values.trees)) {
    state.check('trees', state.list('trees').length === count, `of length ${count}`);
    return state.objects('trees').map((tree) => loadPlainTree(tree, schema, classCount));
  }
  const reader = new NumberReader(state.object('trees'));
  const lastKeys: LastKeys = new Map();
  const trees: Tree[] = [];
  while (trees.length < count) {
    const tree = readTree(reader, classCount === 0, lastKeys);
    const unsound = firstUnsound(tree, schema, classCount);
    state.check(`trees[${trees.length}].node ${unsound}`, unsound < 0, 'a valid leaf or split');
    trees.push(tree);
  }
  reader.finish();
  return trees;
}
