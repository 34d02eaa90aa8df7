// What the two kinds of resident index share.

import { Metric } from '../../../../build/layout/neighbors/distance.js';
import type { FloatArray } from '../../../data/table.js';
import type { RowSet } from '../../neighbors.js';
import type { Pointer } from '../kernels.js';
import type { Machine } from '../machine.js';

/** How much of a row set a resident has seen. */
export interface Seen {
  readonly generation: number;
  readonly count: number;
  readonly changes: number;
}

/** Offers rows to `count` open queries. */
export type Searcher = (queries: Pointer, count: number) => void;

export interface Workload {
  readonly queryCount: number;
  /** The most queries that are open at a time. */
  readonly batch: number;
  /** A byte for each slot, or 0 for every live row. */
  readonly allowed: Pointer;
}

export interface ResidentIndex {
  readonly space: Pointer;
  readonly stride: number;
  seen: Seen;
  /** Whether there is room for what has happened to `set` since `seen`. */
  canAbsorb(set: RowSet): boolean;
  /** Takes in the new slots, and the earlier ones in `changed`. */
  absorb(machine: Machine, set: RowSet, changed: readonly number[]): void;
  /** Reserves scratch for one search. */
  searcher(machine: Machine, workload: Workload): Searcher;
}

export function strideOf(set: RowSet): number {
  return Math.ceil(set.cols / 4) * 4;
}

/** Spare room makes rebuilds geometric. Pages that are never touched cost no physical memory. */
export function capacityFor(set: RowSet): number {
  return Math.ceil(set.count * 1.25) + 64;
}

export function nothingSeen(set: RowSet): Seen {
  return { generation: set.generation, count: 0, changes: set.changes.length };
}

const METRIC_CODES = {
  euclidean: Metric.Euclidean,
  cosine: Metric.Cosine,
  manhattan: Metric.Manhattan,
  hamming: Metric.Hamming,
};

export function describeSpace(machine: Machine, space: Pointer, set: RowSet, doubles: boolean): void {
  machine.kernels.describeSpace(space, METRIC_CODES[set.metric], set.cols, strideOf(set), doubles);
}

/** From this width, one call of `set` beats a loop over the row. */
const BULK_COLUMNS = 32;

/** Copies rows `from` to `to` into `target` at index `at`, each padded with zeros to `stride`. */
export function copyRows(
  { data, cols }: { data: FloatArray; cols: number },
  from: number,
  to: number,
  target: FloatArray,
  at: number,
  stride: number,
): void {
  if (cols === stride && (to - from) * cols >= BULK_COLUMNS) {
    target.set(data.subarray(from * cols, to * cols), at);
    return;
  }
  for (let start = from * cols, end = to * cols; start < end; start += cols, at += stride) {
    if (cols >= BULK_COLUMNS) target.set(data.subarray(start, start + cols), at);
    else for (let j = 0; j < cols; j++) target[at + j] = data[start + j];
    for (let j = cols; j < stride; j++) target[at + j] = 0;
  }
}
