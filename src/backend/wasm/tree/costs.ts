// What the three ways through trees cost, by which the quickest is chosen.

import type { Tree } from '../../../ensemble/tree.js';

/** Nanoseconds for each row, on a 2.6 GHz Xeon with 2 to 255 leaves and 8 to 300 columns. Only their ratios matter. */
export const COST = {
  /** Walking: a tree, and a split that the row passes. */
  walk: 3,
  walkedSplit: 1.4,
  /** Sweeping: a step of either kind, and a plane. */
  threshold: 0.06,
  set: 0.1,
  plane: 2,
  /** Masks: one column of one group of trees. */
  mask: 1.2,
  /** Both: a level of the search among a column's thresholds, and a leaf's value for one output. */
  level: 0.9,
  value: 0.6,
};

export function walkCost(trees: readonly Tree[]): number {
  let splits = 0;
  for (const { feature, weight } of trees) {
    for (let node = 0; node < feature.length; node++) if (feature[node] >= 0) splits += weight[node] / weight[0];
  }
  return COST.walk * trees.length + COST.walkedSplit * splits;
}
