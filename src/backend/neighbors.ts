// The operations of k-NN. Both backends give the same neighbours and distances, to the last bit.

import type { FloatArray, Table } from '../data/table.js';

export type Metric = 'euclidean' | 'manhattan' | 'hamming' | 'cosine';
export type NeighborAlgorithm = 'auto' | 'brute' | 'kd_tree';

/** Rows that change over time. A backend may keep a copy under the object's identity, and catch up from its log. */
export interface RowSet {
  readonly metric: Metric;
  readonly algorithm: NeighborAlgorithm;
  readonly cols: number;
  /** Slots in use, dead ones included. New rows take new slots. */
  readonly count: number;
  readonly data: FloatArray;
  readonly alive: Uint8Array;
  /** The slots overwritten or removed in this generation, in order. */
  readonly changes: readonly number[];
  /** Advances when slots are renumbered, or rows change width or type. */
  readonly generation: number;
}

/** Ordered by distance, then by slot. */
export interface SlotList {
  readonly slots: Int32Array;
  readonly distances: Float64Array;
}

export interface Reach {
  /** The most rows to return; from 1 to the number of live rows. */
  readonly k: number;
  /** Inclusive. */
  readonly radius: number;
  /** A byte for each slot, set only on live ones. */
  readonly allowed?: Uint8Array;
}

export interface NeighborBackend {
  /** Does now whatever the first search would otherwise have to. */
  prepareRows(set: RowSet): void;
  /** The k nearest live rows to each query, row-major. k is from 1 to the number of live rows. */
  nearest(set: RowSet, queries: Table, k: number): SlotList;
  /** The nearest rows within reach of one query. */
  nearestWithin(set: RowSet, query: Table, reach: Reach): SlotList;
}
