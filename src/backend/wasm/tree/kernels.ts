// The kernels of assembly/tree/.

import type { Constant, Pointer } from '../kernels.js';

export interface TreeKernels {
  COLUMN_BYTES: Constant;
  RANK_TABLE_BYTES: Constant;
  rankedBytes(rows: number, presort: boolean): number;
  rankColumn(
    column: Pointer,
    values: Pointer,
    doubles: boolean,
    rows: number,
    categorical: boolean,
    presort: boolean,
    out: Pointer,
    work: Pointer,
    table: Pointer,
  ): Pointer;
  copyRanks(column: Pointer, rows: number, out: Pointer): number;

  GROWER_BYTES: Constant;
  NODE_INTS: Constant;
  fillEntropyTable(table: Pointer, most: number): void;
  describeTargets(
    grower: Pointer,
    targets: Pointer,
    classCount: number,
    weights: Pointer,
    unitWeights: boolean,
    criterion: number,
    entropyTable: Pointer,
  ): void;
  describeFeatures(
    grower: Pointer,
    columns: Pointer,
    tableRows: number,
    features: Pointer,
    featureCount: number,
    maxFeatures: number,
    shuffle: boolean,
    seed: number,
    multiway: boolean,
  ): void;
  describeLimits(
    grower: Pointer,
    maxDepth: number,
    minSplit: number,
    minLeaf: number,
    maxLeaves: number,
    minGain: number,
  ): void;
  layOutGrower(grower: Pointer, usedRows: number, base: Pointer): number;
  growTree(grower: Pointer): number;
  grownRows(grower: Pointer): Pointer;
  grownNodes(grower: Pointer): Pointer;

  MAX_WALKS: Constant;
  WALK_TABLE_BYTES: Constant;
  mayHaveMissing(values: Pointer, bytes: number, doubles: boolean): number;
  findLeaves(
    roots: Pointer,
    treeCount: number,
    depth: number,
    rows: Pointer,
    rowCount: number,
    rowBytes: number,
    doubles: boolean,
    terrain: number,
    leaves: Pointer,
    walks: Pointer,
  ): void;
  addLeaves(leaves: Pointer, treeCount: number, rowCount: number, sums: Pointer, outputs: number): void;
  voteLeaves(
    leaves: Pointer,
    treeCount: number,
    rowCount: number,
    totalWeight: number,
    sums: Pointer,
    winners: Pointer,
  ): void;
}
