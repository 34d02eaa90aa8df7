// Searches of a row store, in terms of ids.

import { liveSlots, type NeighborBackend, type SlotList } from '../backend/neighbors.js';
import { checkTableSize } from '../data/limits.js';
import { type Table, takeRows } from '../data/table.js';
import { allowedSlots, type Restriction } from './restriction.js';
import type { RowStore } from './row-store.js';

/** The neighbours of several queries. Those of query i are entries i·k to (i + 1)·k − 1, nearest first. */
export interface NeighborTable {
  ids: Int32Array;
  distances: Float64Array;
  /** The k asked for, or the number of rows that may be found if that is less. */
  k: number;
}

/** The neighbours of each stored row, in ascending order of its id. */
export interface NeighborGraph extends NeighborTable {
  /** The id of each row: `rowIds[i]` has the neighbours i·k to (i + 1)·k − 1. */
  rowIds: Int32Array;
}

/** One stored row, and its distance from a query. */
export interface Neighbor {
  id: number;
  distance: number;
}

/** Options of `kneighbors`, `search` and `searchRadius`. A row must meet both. */
export interface SearchOptions {
  /** Only rows whose id passes are considered. It may be asked about an id twice, and must not change the index. */
  filter?: (id: number) => boolean;
  /** Only rows with these ids are considered. Ids that are not in the index are passed over. */
  among?: Iterable<number>;
}

export function searchBatch(
  backend: NeighborBackend,
  store: RowStore,
  queries: Table,
  wanted: number,
  among?: Int32Array,
): NeighborTable {
  const k = Math.min(wanted, among?.length ?? store.size);
  if (k === 0 || queries.rows === 0) return { ids: new Int32Array(0), distances: new Float64Array(0), k };
  checkTableSize('The result', queries.rows, 1, 12 * k);
  const { slots, distances } = backend.nearest(store, queries, { k, among });
  for (let i = 0; i < slots.length; i++) slots[i] = store.ids[slots[i]];
  return { ids: slots, distances, k };
}

export function searchGraph(backend: NeighborBackend, store: RowStore, wanted: number): NeighborGraph {
  const slots = liveSlots(store);
  const rowIds = slots.map((slot) => store.ids[slot]);
  const all = { data: store.data.subarray(0, store.count * store.cols), rows: store.count, cols: store.cols };
  const found = searchBatch(backend, store, store.size < store.count ? takeRows(all, slots) : all, wanted + 1);
  const k = Math.max(0, found.k - 1);
  const ids = new Int32Array(rowIds.length * k);
  const distances = new Float64Array(ids.length);
  for (let row = 0; row < rowIds.length; row++) {
    // Among duplicates a row need not be its own first neighbour, nor one of them at all.
    for (let to = row * k, from = row * found.k; to < (row + 1) * k; to++, from++) {
      if (found.ids[from] === rowIds[row]) from++;
      ids[to] = found.ids[from];
      distances[to] = found.distances[from];
    }
  }
  return { rowIds, ids, distances, k };
}

function toNeighbors(store: RowStore, { slots, distances }: SlotList): Neighbor[] {
  const neighbors: Neighbor[] = [];
  for (let i = 0; i < slots.length; i++) neighbors.push({ id: store.ids[slots[i]], distance: distances[i] });
  return neighbors;
}

/** Most filters pass enough of the nearest few rows, and then need not be asked about every row. */
const FILTER_LOOKAHEAD = 4;

export function searchOne(
  backend: NeighborBackend,
  store: RowStore,
  query: Table,
  { k, radius }: { k: number; radius: number },
  restriction: Restriction,
): Neighbor[] {
  const find = (wanted: number, slots?: Int32Array): Neighbor[] => {
    const most = Math.min(wanted, slots?.length ?? store.size);
    return most === 0 ? [] : toNeighbors(store, backend.nearest(store, query, { k: most, radius, among: slots }));
  };
  const { among, passes } = restriction;
  if (!among) {
    if (!passes) return find(k);
    const nearby = find(FILTER_LOOKAHEAD * k);
    const passed = nearby.filter(({ id }) => passes(id));
    if (passed.length >= k || nearby.length < FILTER_LOOKAHEAD * k) return passed.slice(0, k);
  }
  return find(k, allowedSlots(store, restriction));
}

/** From this many queries, the allowed rows get an index of their own, so that no query pays for the other rows. */
const MANY_QUERIES = 32;

/** Like `searchBatch`, over the rows that a restriction allows. */
export function searchRestricted(
  backend: NeighborBackend,
  store: RowStore,
  queries: Table,
  wanted: number,
  restriction: Restriction,
): NeighborTable {
  if (!restriction.among && !restriction.passes) return searchBatch(backend, store, queries, wanted);
  const allowed = allowedSlots(store, restriction);
  if (queries.rows < MANY_QUERIES) return searchBatch(backend, store, queries, wanted, allowed);
  return searchBatch(backend, store.subset(allowed.sort()), queries, wanted);
}
