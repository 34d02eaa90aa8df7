import type { NeighborBackend, SlotList } from '../backend/neighbors.js';
import { LanewiseError } from '../core/errors.js';
import { Checked } from '../core/input.js';
import { checkTableSize } from '../data/limits.js';
import { sliceRows, type Table } from '../data/table.js';
import type { KNeighborsOptions } from './options.js';
import type { RowStore } from './row-store.js';

/** Neighbours held at a time, so that predicting needs no memory in proportion to rows × k. */
const NEIGHBORS_PER_BLOCK = 2 ** 20;

/** The targets of one query's neighbours, nearest first, and their weights. Valid only during the call. */
export type Ballot = (row: number, targets: Float64Array, weights: Float64Array) => void;

/** The neighbours of some queries, of which the nearest k vote. It stands in for the queries, and saves the search. */
export class Voters extends Checked {
  readonly rows: number;
  readonly found: SlotList;
  readonly k: number;

  constructor(found: SlotList, rows: number, k: number = found.slots.length / rows) {
    super();
    this.found = found;
    this.rows = rows;
    this.k = k;
  }

  static find(backend: NeighborBackend, store: RowStore, queries: Table, wanted: number): Voters {
    const k = Math.min(wanted, store.size);
    checkTableSize('The table of neighbours', queries.rows, 1, 12 * k);
    return new Voters(backend.nearest(store, queries, { k }), queries.rows);
  }

  nearest(k: number): Voters {
    return new Voters(this.found, this.rows, Math.min(k, this.k));
  }
}

function poll(voters: Voters, store: RowStore, byDistance: boolean, first: number, count: Ballot): void {
  const { rows, k } = voters;
  const { slots, distances } = voters.found;
  const targets = new Float64Array(k);
  const weights = new Float64Array(k).fill(1);
  for (let i = 0, at = 0, stride = slots.length / rows; i < rows; i++, at += stride) {
    for (let j = 0; j < k; j++) targets[j] = store.targets[slots[at + j]];
    // In proportion to 1 / distance, but never infinite: if the nearest is an exact match, the others get 0.
    for (let j = 0; byDistance && j < k; j++)
      weights[j] = distances[at + j] === distances[at] ? 1 : distances[at] / distances[at + j];
    count(first + i, targets, weights);
  }
}

export function pollNeighbors(
  backend: NeighborBackend,
  store: RowStore,
  queries: Table | Voters,
  { nNeighbors, weights }: Required<KNeighborsOptions>,
  count: Ballot,
): void {
  if (store.size === 0) throw new LanewiseError('NOT_FITTED', 'Every row has been removed; add some to predict.');
  const blockRows =
    queries instanceof Voters ? queries.rows : Math.ceil(NEIGHBORS_PER_BLOCK / Math.min(nNeighbors, store.size));
  for (let first = 0; first < queries.rows; first += blockRows) {
    const voters =
      queries instanceof Voters
        ? queries
        : Voters.find(backend, store, sliceRows(queries, first, first + blockRows), nNeighbors);
    poll(voters, store, weights === 'distance', first, count);
  }
}
