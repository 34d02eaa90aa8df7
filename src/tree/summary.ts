// What each node of a tree would be as a leaf. A tree stores this only for its leaves; the rest follows from them.

import type { Criterion } from '../backend/tree.js';
import type { Tree } from '../ensemble/tree.js';

export interface Summary {
  readonly impurity: Float64Array;
  /** The heaviest class's code (the lowest, of equals), or the mean. */
  readonly prediction: Float64Array;
  /** The weight of the other classes. Zeros for regression. */
  readonly errors: Float64Array;
}

export function isRegression(tree: Tree): boolean {
  return tree.variance.length > 0;
}

function summarizeValues(tree: Tree, { impurity, prediction }: Summary): void {
  const { childStart, weight } = tree;
  for (let node = weight.length - 1; node >= 0; node--) {
    if (tree.feature[node] < 0) {
      prediction[node] = tree.entryValue[tree.entryStart[node]];
      impurity[node] = tree.variance[node];
      continue;
    }
    const first = childStart[node];
    let shift = 0;
    for (let child = first; child < childStart[node + 1]; child++) {
      shift += (weight[child] / weight[node]) * (prediction[child] - prediction[first]);
    }
    prediction[node] = prediction[first] + shift;
    for (let child = first; child < childStart[node + 1]; child++) {
      impurity[node] +=
        (weight[child] / weight[node]) * (impurity[child] + (prediction[child] - prediction[node]) ** 2);
    }
  }
}

type Distribution = Map<number, number>;

/** Pours the smaller into the larger. */
function merge(first: Distribution, second: Distribution): Distribution {
  const [smaller, larger] = first.size < second.size ? [first, second] : [second, first];
  for (const [label, weight] of smaller) larger.set(label, (larger.get(label) ?? 0) + weight);
  return larger;
}

function summarizeClasses(tree: Tree, criterion: Criterion, { impurity, prediction, errors }: Summary): void {
  const { childStart, entryStart } = tree;
  const unmerged: Distribution[] = [];
  for (let node = impurity.length - 1, oldest = 0; node >= 0; node--) {
    let weights: Distribution = new Map();
    if (tree.feature[node] < 0) {
      for (let at = entryStart[node]; at < entryStart[node + 1]; at++)
        weights.set(tree.entryKey[at], tree.entryValue[at]);
    }
    // Going backwards, children finish in the order that their parents need them.
    for (let child = childStart[node]; child < childStart[node + 1]; child++, oldest++) {
      weights = merge(weights, unmerged[oldest]);
    }
    unmerged.push(weights);
    let total = 0;
    let heaviest = 0;
    for (const [label, weight] of weights) {
      total += weight;
      if (weight > heaviest || (weight === heaviest && label < prediction[node]))
        [heaviest, prediction[node]] = [weight, label];
    }
    errors[node] = total - heaviest;
    for (const weight of weights.values()) {
      const share = weight / total;
      if (share > 0) impurity[node] += criterion === 'gini' ? share * (1 - share) : -share * Math.log2(share);
    }
  }
}

/** `criterion` matters only for the impurity of classes. */
export function summarize(tree: Tree, criterion: Criterion = 'gini'): Summary {
  const [impurity, prediction, errors] = [0, 1, 2].map(() => new Float64Array(tree.feature.length));
  const summary = { impurity, prediction, errors };
  if (isRegression(tree)) summarizeValues(tree, summary);
  else summarizeClasses(tree, criterion, summary);
  return summary;
}

/** Divides by the sum, in place, unless that is 0. */
export function normalize(values: Float64Array): Float64Array {
  const total = values.reduce((sum, value) => sum + value, 0);
  if (total > 0) for (let i = 0; i < values.length; i++) values[i] /= total;
  return values;
}

/** Each column's share of the tree's whole decrease in impurity. */
export function importancesOf(tree: Tree, criterion: Criterion, cols: number): Float64Array {
  const { impurity } = summarize(tree, criterion);
  const cost = (node: number): number => (tree.weight[node] / tree.weight[0]) * impurity[node];
  const importances = new Float64Array(cols);
  for (const [node, feature] of tree.feature.entries()) {
    if (feature < 0) continue;
    let decrease = cost(node);
    for (let child = tree.childStart[node]; child < tree.childStart[node + 1]; child++) decrease -= cost(child);
    importances[feature] += Math.max(decrease, 0);
  }
  return normalize(importances);
}

export function depthOf({ childStart, feature }: Tree): number {
  let depth = 0;
  // The first child slot of a level's first node is the next level's first node.
  for (let first = childStart[0]; first < feature.length; first = childStart[first]) depth++;
  return depth;
}
