// The thresholds and categories that trees tell apart in each column, and the planes that a sweep needs for them.

import { FIRST_CODE_PLACE, MISSING_PLACE } from '../../../../build/layout/leaves/place.js';
import { PLANE_CATEGORIES, PLANE_THRESHOLDS } from '../../../../build/layout/leaves/sweep.js';
import { missingBranch, type Tree, unseenBranch } from '../../../ensemble/tree.js';

export interface SplitColumn {
  readonly firstPlane: number;
  readonly planeCount: number;
  /** Distinct and ascending. Empty for a column of categories. */
  readonly thresholds: Float64Array;
  /** The slot of each place, or -1 if it always goes with the unseen. Empty for a column of numbers. */
  readonly slots: Int32Array;
}

/** Visits the places that a split on categories sends another way than the unseen. */
export function forEachDeparture(tree: Tree, node: number, visit: (place: number, branch: number) => void): void {
  const { entryStart, entryKey, entryValue } = tree;
  const [usual, missing] = [unseenBranch(tree, node), missingBranch(tree, node)];
  if (missing !== usual) visit(MISSING_PLACE, missing);
  for (let at = entryStart[node]; at < entryStart[node + 1]; at++) {
    if (entryValue[at] !== usual) visit(FIRST_CODE_PLACE + entryKey[at], entryValue[at]);
  }
}

function distinct(values: readonly number[]): Float64Array {
  const sorted = new Float64Array(values).sort();
  let count = 0;
  for (let i = 0; i < sorted.length; i++) if (i === 0 || sorted[i] !== sorted[count - 1]) sorted[count++] = sorted[i];
  return sorted.subarray(0, count);
}

export function splitColumnsOf(trees: readonly Tree[]): Map<number, SplitColumn> {
  const uses = new Map<number, { cuts: number[]; departs: boolean[] }>();
  for (const tree of trees) {
    const { feature, entryStart } = tree;
    for (let node = 0; node < feature.length; node++) {
      if (feature[node] < 0) continue;
      const use = uses.get(feature[node]) ?? { cuts: [], departs: [] };
      uses.set(feature[node], use);
      if (entryStart[node] === entryStart[node + 1]) use.cuts.push(tree.threshold[node]);
      else {
        forEachDeparture(tree, node, (place) => {
          while (use.departs.length <= place) use.departs.push(false);
          use.departs[place] = true;
        });
      }
    }
  }
  const columns = new Map<number, SplitColumn>();
  let firstPlane = 0;
  for (const [column, { cuts, departs }] of uses) {
    const thresholds = distinct(cuts);
    let slotCount = 0;
    // One more place, for every later code.
    const slots = new Int32Array(departs.length && departs.length + 1).map((_, at) => (departs[at] ? slotCount++ : -1));
    const planeCount = Math.ceil(thresholds.length / PLANE_THRESHOLDS) + Math.ceil(slotCount / PLANE_CATEGORIES);
    columns.set(column, { firstPlane, planeCount, thresholds, slots });
    firstPlane += planeCount;
  }
  return columns;
}

/** The place of a threshold that is in the list. */
export function rankOf(thresholds: Float64Array, threshold: number): number {
  let low = 0;
  for (let high = thresholds.length - 1; low < high; ) {
    const middle = (low + high) >>> 1;
    if (thresholds[middle] < threshold) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Ascending thresholds as a full search tree, level by level from entry 1. No cell passes those that fill it up. */
export function searchTreeOf(thresholds: Float64Array, leastLevels = 1): Float64Array {
  const tree = new Float64Array(2 ** Math.max(32 - Math.clz32(thresholds.length), leastLevels));
  for (let at = 1, gap = tree.length; gap > 1; gap /= 2) {
    for (let rank = gap / 2 - 1; rank < tree.length; rank += gap) {
      tree[at++] = rank < thresholds.length ? thresholds[rank] : Number.POSITIVE_INFINITY;
    }
  }
  return tree;
}
