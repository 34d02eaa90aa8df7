// Searches of a row store, in terms of ids.

import type { NeighborBackend, SlotList } from '../backend/neighbors.js';
import { invalidOption } from '../core/errors.js';
import { checkTableSize } from '../data/limits.js';
import type { Table } from '../data/table.js';
import type { RowStore } from './row-store.js';

/** The neighbours of several queries. Those of query i are entries i·k to (i + 1)·k − 1, nearest first. */
export interface NeighborTable {
  ids: Int32Array;
  distances: Float64Array;
  /** The k asked for, or the size of the index if that is less. */
  k: number;
}

/** One stored row, and its distance from a query. */
export interface Neighbor {
  id: number;
  distance: number;
}

/** Options of `search` and `searchRadius`. */
export interface SearchOptions {
  /** Only rows whose id passes are considered. It may be asked about an id twice, and must not change the index. */
  filter?: (id: number) => boolean;
}

export function searchBatch(backend: NeighborBackend, store: RowStore, queries: Table, wanted: number): NeighborTable {
  const k = Math.min(wanted, store.size);
  if (k === 0 || queries.rows === 0) return { ids: new Int32Array(0), distances: new Float64Array(0), k };
  checkTableSize('The result', queries.rows, 1, 12 * k);
  const { slots, distances } = backend.nearest(store, queries, k);
  for (let i = 0; i < slots.length; i++) slots[i] = store.ids[slots[i]];
  return { ids: slots, distances, k };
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
  { k, radius, filter }: SearchOptions & { k: number; radius: number },
): Neighbor[] {
  if (store.size === 0) return [];
  const find = (most: number, allowed?: Uint8Array): Neighbor[] =>
    toNeighbors(store, backend.nearestWithin(store, query, { k: Math.min(most, store.size), radius, allowed }));
  if (!filter) return find(k);

  const { revision } = store;
  const passes = (id: number): boolean => {
    const verdict = filter(id);
    if (store.revision !== revision) throw invalidOption('search: filter must not change the index.');
    if ((verdict as unknown) instanceof Promise) throw invalidOption('search: filter must not be async.');
    return verdict;
  };
  const nearby = find(FILTER_LOOKAHEAD * k);
  const passed = nearby.filter(({ id }) => passes(id));
  if (passed.length >= k || nearby.length < FILTER_LOOKAHEAD * k) return passed.slice(0, k);
  const allowed = new Uint8Array(store.count);
  for (let slot = 0; slot < allowed.length; slot++) if (store.alive[slot] && passes(store.ids[slot])) allowed[slot] = 1;
  return find(k, allowed);
}
