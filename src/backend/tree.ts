// Trees as they cross the seam, and the definition of the tree that both backends must grow.
//
// A node is split if it is within the limits, impure, and has a split whose gain (weight × impurity of the node, less
// that of its branches) reaches `minGain`. Candidates are tried in a fixed order: columns as listed or as drawn; then
// thresholds ascending with missing cells on the right, and again with them on the left. A candidate replaces the best
// so far only if it gains more by the margin, so rounding cannot flip a tie. docs/trees.md has the rest.

import type { Table } from '../data/table.js';
import type { Forest } from '../ensemble/ensemble.js';
import type { Caching } from './backend.js';

/** The margin is this share of a node's weight, or for regression of its sum of squares. */
export const SPLIT_MARGIN = 2 ** -33;

export type Criterion = 'gini' | 'entropy' | 'gain_ratio' | 'squared_error';

/** Training columns. A backend may keep what it derives from them under the object's identity, until released. */
export interface ColumnSet {
  readonly table: Table;
  /** 1 for each column of category codes. */
  readonly categorical: Uint8Array;
}

export interface TreePlan {
  readonly criterion: Criterion;
  /** Class codes, or values whose weighted squares neither overflow nor underflow. */
  readonly targets: Int32Array | Float64Array;
  /** 0 for regression. */
  readonly classCount: number;
  /** Whole numbers with a total from 1 to 2^53, so that their sums are exact in any order. Rows of 0 are left out. */
  readonly weights: Float64Array;
  readonly features: Int32Array;
  /** How many features a node tries. It goes on past that until one can be split. */
  readonly maxFeatures: number;
  /** If given, each node draws features from a stream keyed by this and by the node's range of rows. */
  readonly seed: number | undefined;
  readonly multiway: boolean;
  readonly maxDepth: number;
  readonly minSamplesSplit: number;
  readonly minSamplesLeaf: number;
  /** 0 for no limit. With a limit, the split with the most gain is made first; of equal ones, the leftmost. */
  readonly maxLeaves: number;
  readonly minGain: number;
}

/** Which rows went where. Node 0 is the root; the other numbers are the backend's own. */
export interface GrownTree {
  /** Node i has `rows[start[i]]` to `rows[end[i] − 1]`. A leaf's rows ascend. */
  readonly rows: Int32Array;
  readonly start: Int32Array;
  readonly end: Int32Array;
  /** 0 for a leaf, whose remaining fields mean nothing. */
  readonly branches: Int32Array;
  readonly firstChild: Int32Array;
  readonly feature: Int32Array;
  /** For a numeric column: rows with the values on each side of the cut. No high row (-1) if only missing go right. */
  readonly lowRow: Int32Array;
  readonly highRow: Int32Array;
  /** For a numeric column: the branch of the missing cells, or -1 if there were none. */
  readonly missing: Int32Array;
}

/** Each row's place among the distinct values of a column, with missing last. */
export interface Ranks {
  readonly ranks: Int32Array;
  readonly distinct: number;
}

export interface TreeBackend extends Caching {
  columnRanks(columns: ColumnSet, column: number): Ranks;
  /** Places the rows in the tree that this file defines. */
  growTree(columns: ColumnSet, plan: TreePlan): GrownTree;
  /**
   * For each of one or more rows, the sum over each forest's trees, in their order, of weight × the leaf's class shares
   * or value. The forests' sums stand side by side. A backend may keep a copy under the list's identity.
   */
  sumLeaves(forests: readonly Forest[], table: Table): Float64Array;
  /**
   * For a list of one forest, each row's first class with the largest such sum / `totalWeight`. A class outside its
   * leaves costs a row nothing.
   */
  voteLeaves(forests: readonly Forest[], table: Table, totalWeight: number): Int32Array;
}
