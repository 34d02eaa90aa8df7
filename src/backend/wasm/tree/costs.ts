// What the three ways through trees cost, by which the quickest is chosen.

import type { Tree } from '../../../ensemble/tree.js';

/**
 * Nanoseconds for each row, from 8 to 500 boosted trees of 2 to 255 leaves on 8 to 300 columns, on a 2.6 GHz Xeon. Only
 * their ratios matter.
 */
export const COST = {
  /** Walking: a tree, and a split of either kind that the row passes. */
  walk: 4,
  walkedThreshold: 1.4,
  walkedSet: 5,
  /** Sweeping: a step of either kind, a plane, and each level of its search below the top ones. */
  threshold: 0.06,
  set: 0.1,
  plane: 2,
  level: 0.9,
  /** Masks: one column of one group of trees, and a level of a search, which has no other rows to overlap with. */
  mask: 3,
  loneLevel: 1.8,
  /** Either: a leaf's value for one output. */
  value: 0.6,
};

/** A row that is walked alone costs this many times one in a batch. */
export const LONE_WALK = 1.3;

export function walkCost(trees: readonly Tree[]): number {
  let cost = COST.walk * trees.length;
  for (const { feature, entryStart, weight } of trees) {
    for (let node = 0; node < feature.length; node++) {
      if (feature[node] < 0) continue;
      const split = entryStart[node] < entryStart[node + 1] ? COST.walkedSet : COST.walkedThreshold;
      cost += (split * weight[node]) / weight[0];
    }
  }
  return cost;
}
