// Chooses an index for a row set, keeps it up to date, and streams queries through it.

import { QUERY_BYTES } from '../../../../build/layout/neighbors/query.js';
import type { Table } from '../../../data/table.js';
import type { Reach, RowSet, SlotList } from '../../neighbors.js';
import type { Machine } from '../machine.js';
import { KdIndex } from './kd-index.js';
import { copyRows, type ResidentIndex } from './resident.js';
import { ScanIndex } from './scan-index.js';

/** A tree keeps its points as float64, and more than this might not fit where a scan would. */
const MOST_TREE_VALUES = 2 ** 28;

/** The crossover for k = 10 on Gaussian data, which has no structure for a tree to use. */
function prefersKdTree({ algorithm, metric, cols, count }: RowSet): boolean {
  if (algorithm !== 'auto') return algorithm === 'kd_tree';
  if (metric === 'hamming' || count * cols > MOST_TREE_VALUES) return false;
  return cols <= 4 || count >= (metric === 'manhattan' ? 40 : 4) * 3 ** cols;
}

export function syncIndex(machine: Machine, set: RowSet): ResidentIndex {
  let index = machine.residents.get<ResidentIndex>(set);
  if (!index || index.seen.generation !== set.generation || !index.canAbsorb(set)) {
    index = prefersKdTree(set) ? KdIndex.settle(machine, set) : ScanIndex.settle(machine, set);
  }
  const { count, changes } = index.seen;
  if (count < set.count || changes < set.changes.length) {
    const changed = set.changes.slice(changes).filter((slot) => slot < count);
    index.absorb(machine, set, changed);
    index.seen = { generation: set.generation, count: set.count, changes: set.changes.length };
  }
  return index;
}

const MAX_BATCH = 256;
/** A batch's codes and finds should stay in the second-level cache while the rows stream past. */
const BATCH_BYTES = 2 ** 19;

function batchSize(queryCount: number, stride: number, foundBytes: number): number {
  const pairs = Math.ceil(BATCH_BYTES / (2 * (2 * stride + foundBytes)));
  return Math.min(queryCount, MAX_BATCH, 2 * pairs);
}

/** With more than one query, `reach` must leave each of them k rows. */
export function search(machine: Machine, set: RowSet, table: Table, { k, radius, allowed }: Reach): SlotList {
  const { arena, kernels } = machine;
  const index = syncIndex(machine, set);
  const foundBytes = kernels.foundBytes(k);
  const batch = batchSize(table.rows, index.stride, foundBytes);
  const found = machine.scratch(batch * foundBytes);
  const queries = machine.scratch(batch * QUERY_BYTES);
  const points = machine.scratch(8 * batch * index.stride);
  const distancesAt = machine.scratch(8 * batch * k) / 8;
  const slotsAt = machine.scratch(4 * batch * k) / 4;
  const offerRows = index.searcher(machine, {
    queryCount: table.rows,
    batch,
    allowed: allowed ? machine.upload(allowed) : 0,
  });

  const searchBatch = (from: number): number => {
    const count = Math.min(batch, table.rows - from);
    copyRows(table, from, from + count, arena.doubles, points / 8, index.stride);
    kernels.openQueries(index.space, queries, count, points, found, k, radius);
    offerRows(queries, count);
    return kernels.closeQueries(queries, count, 8 * distancesAt, 4 * slotsAt);
  };

  if (table.rows === batch) {
    const total = searchBatch(0);
    return {
      slots: arena.ints.slice(slotsAt, slotsAt + total),
      distances: arena.doubles.slice(distancesAt, distancesAt + total),
    };
  }
  const slots = new Int32Array(table.rows * k);
  const distances = new Float64Array(table.rows * k);
  for (let from = 0; from < table.rows; from += batch) {
    const total = searchBatch(from);
    slots.set(arena.ints.subarray(slotsAt, slotsAt + total), from * k);
    distances.set(arena.doubles.subarray(distancesAt, distancesAt + total), from * k);
  }
  return { slots, distances };
}
