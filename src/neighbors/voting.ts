import type { NeighborBackend } from '../backend/neighbors.js';
import { LanewiseError } from '../core/errors.js';
import { sliceRows, type Table } from '../data/table.js';
import type { KNeighborsOptions } from './options.js';
import type { RowStore } from './row-store.js';

/** Neighbours held at a time, so that predicting needs no memory in proportion to rows × k. */
const NEIGHBORS_PER_BLOCK = 2 ** 20;

/** The targets of one query's neighbours, nearest first, and their weights. Valid only during the call. */
export type Ballot = (row: number, targets: Float64Array, weights: Float64Array) => void;

export function pollNeighbors(
  backend: NeighborBackend,
  store: RowStore,
  queries: Table,
  { nNeighbors, weights: weighting }: Required<KNeighborsOptions>,
  count: Ballot,
): void {
  if (store.size === 0) throw new LanewiseError('NOT_FITTED', 'Every row has been removed; add some to predict.');
  const k = Math.min(nNeighbors, store.size);
  const targets = new Float64Array(k);
  const weights = new Float64Array(k).fill(1);
  const blockRows = Math.ceil(NEIGHBORS_PER_BLOCK / k);
  for (let first = 0; first < queries.rows; first += blockRows) {
    const block = sliceRows(queries, first, first + blockRows);
    const { slots, distances } = backend.nearest(store, block, k);
    for (let i = 0; i < block.rows; i++) {
      const nearest = distances[i * k];
      for (let j = 0; j < k; j++) {
        targets[j] = store.targets[slots[i * k + j]];
        // In proportion to 1 / distance, but never infinite: if the nearest is an exact match, the others get 0.
        if (weighting === 'distance')
          weights[j] = distances[i * k + j] === nearest ? 1 : nearest / distances[i * k + j];
      }
      count(first + i, targets, weights);
    }
  }
}
