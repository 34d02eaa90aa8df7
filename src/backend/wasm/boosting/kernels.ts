// The kernels of assembly/boosting/.

import type { Constant, Pointer } from '../kernels.js';

export interface BoostingKernels {
  GROUP: Constant;
  groupCodes(codes: Pointer, rows: number, cols: number, grouped: Pointer): void;
  pairRows(
    gradients: Pointer,
    gradientScale: number,
    hessians: Pointer,
    hessianScale: number,
    count: number,
    countBits: number,
    pairs: Pointer,
    rows: Pointer,
    totals: Pointer,
  ): void;
  gatherPairs(pairs: Pointer, rows: Pointer, count: number, out: Pointer): void;
  fillHistogram(
    grouped: Pointer,
    tableRows: number,
    starts: Pointer,
    cols: number,
    rows: Pointer,
    count: number,
    pairs: Pointer,
    histogram: Pointer,
  ): void;
  subtractHistogram(parent: Pointer, child: Pointer, bytes: number): void;
  partitionByBin(codes: Pointer, branchOfBin: Pointer, rows: Pointer, count: number, spare: Pointer): void;

  SEARCH_BYTES: Constant;
  BRANCHES_AT: Constant;
  describeSearch(
    search: Pointer,
    countBits: number,
    l2: number,
    smoothing: number,
    minHessian: number,
    minLeaf: number,
  ): void;
  searchHistogram(
    search: Pointer,
    histogram: Pointer,
    starts: Pointer,
    sizes: Pointer,
    categorical: Pointer,
    cols: number,
    ascending: Pointer,
    gradient: number,
    hessian: number,
    count: number,
  ): number;
}
