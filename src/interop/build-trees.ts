// Checks a reader's trees, and lays them out as the library's own.

import { invalidModel } from '../core/errors.js';
import type { Schema } from '../data/schema.js';
import { LARGEST_TARGET } from '../data/targets.js';
import type { Tree } from '../ensemble/tree.js';
import { type FoldedSplit, splitFolder } from './fold-split.js';
import type { ForeignModel, ForeignTree, ForeignTrees } from './foreign.js';
import type { Tally } from './limits.js';

/** Stands for a leaf's weight of 0, which a `Tree` cannot have. */
const LEAST_WEIGHT = 1e-100;
/** A tree's counts of rows are scaled down to about this many. */
const MOST_SAMPLES = 2 ** 24;

function isWithin(value: unknown, least: number): value is number {
  return typeof value === 'number' && value >= least && value <= LARGEST_TARGET;
}

/** `order` has the source's number for each node. */
function weigh(tree: Tree, order: readonly number[], given: ArrayLike<number> | undefined, where: string): void {
  const { childStart, feature, weight, samples } = tree;
  for (let node = order.length - 1; node >= 0; node--) {
    const first = childStart[node];
    const own = given ? given[order[node]] : 1;
    if (feature[node] >= 0) weight[node] = weight[first] + weight[first + 1];
    else if (isWithin(own, -LARGEST_TARGET)) weight[node] = Math.max(own, LEAST_WEIGHT);
    else throw invalidModel(`${where} has a leaf whose weight is not a number up to ${LARGEST_TARGET}.`);
  }
  const shrink = Math.min(1, MOST_SAMPLES / weight[0]);
  for (let node = order.length - 1; node >= 0; node--) {
    const first = childStart[node];
    samples[node] =
      feature[node] >= 0 ? samples[first] + samples[first + 1] : Math.max(1, Math.round(weight[node] * shrink));
  }
}

function buildTree(
  source: ForeignTree,
  where: string,
  classCount: number,
  fold: (tree: ForeignTree, node: number, where: string) => FoldedSplit,
  tally: Tally,
): Tree {
  const { left, right, value } = source;
  const size = left.length;
  const lists = [right, source.feature, source.threshold, source.missingLeft, source.weight ?? left];
  if (!(size > 0) || lists.some(({ length }) => length !== size) || value.length !== size * Math.max(classCount, 1)) {
    throw invalidModel(`the lists of ${where} are empty, or differ in length.`);
  }
  const isReached = new Uint8Array(size).fill(1, 0, 1);
  const order = [0];
  const splits: (FoldedSplit | undefined)[] = [];
  const [childStart, entryStart, keys, values] = [[1], [0], [] as number[], [] as number[]];
  const enter = (key: number, entry: number): void => {
    keys.push(key);
    values.push(entry);
  };
  const reach = (child: number): void => {
    if (!Number.isInteger(child) || isReached[child] !== 0) {
      throw invalidModel(`${where} is no tree: a child is out of range, or is reached twice.`);
    }
    isReached[child] = 1;
    order.push(child);
  };
  const enterLeaf = (node: number): void => {
    const before = keys.length;
    for (let k = 0, width = Math.max(classCount, 1); k < width; k++) {
      const own = value[node * width + k];
      if (!isWithin(own, classCount > 0 ? 0 : -LARGEST_TARGET)) {
        throw invalidModel(`${where} has a leaf whose value is out of range, or not a number.`);
      }
      if (classCount === 0 || own > 0) enter(k, own);
    }
    if (keys.length === before) throw invalidModel(`${where} has a leaf of no class.`);
    if (classCount > 0) tally('category entries', keys.length - before);
  };
  for (const node of order) {
    const split = left[node] === -1 ? undefined : fold(source, node, where);
    splits.push(split);
    if (split) {
      reach((split.isSwapped ? right : left)[node]);
      reach((split.isSwapped ? left : right)[node]);
      for (const code of split.departures ?? []) enter(code, 1 - split.unseen);
      // Only its entries mark a split as one on categories.
      if (split.departures?.length === 0) enter(0, split.unseen);
    } else enterLeaf(node);
    childStart.push(order.length);
    entryStart.push(keys.length);
  }
  const nodes = order.length;
  const hasCategories = splits.some((split) => split?.departures);
  const tree: Tree = {
    childStart: new Int32Array(childStart),
    feature: new Int32Array(splits.map((split) => split?.column ?? -1)),
    threshold: new Float64Array(splits.map((split) => split?.threshold ?? 0)),
    missing: new Int32Array(splits.map((split) => split?.missing ?? -1)),
    ...(hasCategories && { unseen: new Int32Array(splits.map((split) => split?.unseen ?? -1)) }),
    samples: new Int32Array(nodes),
    weight: new Float64Array(nodes),
    variance: new Float64Array(classCount > 0 ? 0 : nodes),
    entryStart: new Int32Array(entryStart),
    entryKey: new Int32Array(keys),
    entryValue: new Float64Array(values),
  };
  weigh(tree, order, source.weight, where);
  return tree;
}

/** The trees of each forest. All forests have as many, so a short one ends with leaves of 0. */
export function buildTrees(model: ForeignModel, body: ForeignTrees, schema: Schema, tally: Tally): Tree[][] {
  const classCount = body.holdsShares ? model.outputs : 0;
  tally('trees', body.trees.length);
  for (const { left } of body.trees) tally('nodes', left.length);
  const fold = splitFolder(body, model.features, schema, tally);
  const forests = Array.from({ length: classCount > 0 ? 1 : model.outputs }, (): Tree[] => []);
  for (const [t, tree] of body.trees.entries()) {
    const forest = Number.isInteger(tree.output) ? forests[tree.output] : undefined;
    if (!forest) throw invalidModel(`tree ${t} belongs to an output that the model does not have.`);
    forest.push(buildTree(tree, `tree ${t}`, classCount, fold, tally));
  }
  const rounds = forests.reduce((most, { length }) => Math.max(most, length), 1);
  const lacking = rounds * forests.length - body.trees.length;
  if (lacking === 0) return forests;
  if (body.isMean || classCount > 0) throw invalidModel('it is a mean of trees, of which some are lacking.');
  tally('trees', lacking);
  const leaf = { output: 0, left: [-1], right: [-1], feature: [0], threshold: [0], missingLeft: [0], value: [0] };
  const nothing = buildTree(leaf, '', 0, fold, tally);
  return forests.map((trees) => Array.from({ length: rounds }, (_, t) => trees[t] ?? nothing));
}
