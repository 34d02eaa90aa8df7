// The kernels of assembly/neighbors/.

import type { Constant, Pointer } from '../kernels.js';

export type Multiply = (
  tile: Pointer,
  tileCount: number,
  gap: number,
  stride: number,
  queryCodes: Pointer,
  queryCount: number,
  products: Pointer,
) => void;

export interface NeighborKernels {
  QUERY_BYTES: Constant;
  describeSpace(space: Pointer, metric: number, cols: number, stride: number, doubles: boolean): void;
  normalizePoints(points: Pointer, count: number, stride: number): void;
  foundBytes(k: number): number;
  openQueries(
    space: Pointer,
    queries: Pointer,
    count: number,
    points: Pointer,
    found: Pointer,
    k: number,
    radius: number,
  ): void;
  closeQueries(queries: Pointer, count: number, distances: Pointer, slots: Pointer): number;

  describeRows(rows: Pointer, space: Pointer, values: Pointer, scales: Pointer): void;
  measureRows(rows: Pointer, from: number, to: number): void;
  scanRows(rows: Pointer, rowCount: number, allowed: Pointer, queries: Pointer, queryCount: number): void;

  panelBytes(stride: number): number;
  queryPairBytes(product: number, stride: number): number;
  describeFilter(
    filter: Pointer,
    rows: Pointer,
    product: number,
    level: number,
    stride: number,
    tiles: Pointer,
    gap: number,
    origin: Pointer,
    unit: number,
    staged: Pointer,
  ): void;
  encodeRows(filter: Pointer, from: number, to: number, sketches: Pointer): void;
  encodeQueries(filter: Pointer, queries: Pointer, count: number, sketches: Pointer, codes: Pointer): void;
  multiplyDot16: Multiply;
  multiplyMinimum: Multiply;
  multiplyEqual: Multiply;
  MARK_BYTES: Constant;
  markRows(
    filter: Pointer,
    firstTile: number,
    tileCount: number,
    rowCount: number,
    allowed: Pointer,
    queries: Pointer,
    queryCount: number,
    products: Pointer,
    marks: Pointer,
  ): number;
  scoreMarks(whole: Pointer, sketched: Pointer, marks: Pointer): void;

  multiplyRows(a: Pointer, aRows: number, b: Pointer, bRows: number, stride: number, out: Pointer): void;
  orthonormalize(axes: Pointer, index: number, stride: number): void;
  describeBasis(basis: Pointer, rows: Pointer, origin: Pointer, axes: Pointer, width: number): void;
  sketchRows(basis: Pointer, from: number, count: number, work: Pointer, sketches: Pointer): void;
  sketchQueries(basis: Pointer, queries: Pointer, count: number, work: Pointer, sketches: Pointer): void;

  SMALLEST_LEAF: Constant;
  KD_STACK_BYTES: Constant;
  nodeBytes(stride: number): number;
  describeEntries(entries: Pointer, space: Pointer, points: Pointer, slots: Pointer, positions: Pointer): void;
  buildKdTree(entries: Pointer, node: Pointer, start: number, end: number, sample: Pointer): Pointer;
  removeEntry(entries: Pointer, root: Pointer, entry: number): void;
  dropDeadEntries(entries: Pointer, start: number, end: number): number;
  searchKdTree(
    entries: Pointer,
    root: Pointer,
    allowed: Pointer,
    queries: Pointer,
    count: number,
    stack: Pointer,
  ): void;
}

export interface RelaxedKernels {
  probeDot(a: number, b: number): number;
  multiplyDot8: Multiply;
}
