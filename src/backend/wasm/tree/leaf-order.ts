// Numbers the leaves of small trees from left to right, as assembly/leaves/sweep.ts and masks.ts need them.

import { MAX_LEAVES } from '../../../../build/layout/leaves/sweep.js';
import { leafDivisor, type Tree, unseenBranch } from '../../../ensemble/tree.js';

export interface LeafOrder {
  readonly leafCount: number;
  /** For each node, the first leaf under it. */
  readonly firsts: Int32Array;
}

/** For each node, how many leaves are under it. */
function leafCounts({ childStart, feature }: Tree): Int32Array {
  const counts = new Int32Array(feature.length);
  for (let node = feature.length - 1; node >= 0; node--) {
    if (feature[node] < 0) counts[node] = 1;
    for (let child = childStart[node]; child < childStart[node + 1]; child++) counts[node] += counts[child];
  }
  return counts;
}

export function isSmall(tree: Tree): boolean {
  return tree.feature.length < 2 * MAX_LEAVES && leafCounts(tree)[0] <= MAX_LEAVES;
}

/** A row that no test moves stays in a split's first subtree, so that is the one for unseen categories. */
export function leafOrderOf(tree: Tree): LeafOrder {
  const { childStart, feature, entryStart } = tree;
  const counts = leafCounts(tree);
  const firsts = new Int32Array(feature.length);
  for (let node = 0; node < feature.length; node++) {
    if (feature[node] < 0) continue;
    const usual = childStart[node] + (entryStart[node] < entryStart[node + 1] ? unseenBranch(tree, node) : 0);
    firsts[usual] = firsts[node];
    for (let child = childStart[node], next = firsts[node] + counts[usual]; child < childStart[node + 1]; child++) {
      if (child === usual) continue;
      firsts[child] = next;
      next += counts[child];
    }
  }
  return { leafCount: counts[0], firsts };
}

/** What each leaf adds to the first class, then to the next; or else its one value. */
export function leafValues(
  tree: Tree,
  { leafCount, firsts }: LeafOrder,
  weight: number,
  classCount: number,
): Float64Array {
  const { feature, entryStart, entryKey, entryValue } = tree;
  const values = new Float64Array(leafCount * Math.max(classCount, 1));
  for (let node = 0; node < feature.length; node++) {
    if (feature[node] >= 0) continue;
    const divisor = leafDivisor(tree, node, classCount);
    for (let at = entryStart[node]; at < entryStart[node + 1]; at++) {
      values[entryKey[at] * leafCount + firsts[node]] = weight * (entryValue[at] / divisor);
    }
  }
  return values;
}
