// Brings a copy of a row store up to date, within one generation of the original.

import type { ChangeLog } from '../core/split-work.js';
import { takeRows } from '../data/table.js';
import type { RowStore, StoredRows } from './row-store.js';

/** How far a store had come. */
export interface Mark {
  readonly count: number;
  readonly logged: number;
}

/** Rows that were added or overwritten, by ascending id, and the ids of those that were then removed. */
export interface RowChanges extends Omit<StoredRows, 'nextId'> {
  readonly removed: Int32Array;
}

export function changeLogOf(store: RowStore): ChangeLog<Mark, RowChanges> {
  return {
    mark: () => markOf(store),
    changesSince: (mark) => changesSince(store, mark),
    apply(changes, isFirst) {
      // This copies the rows, which other workers may share.
      if (isFirst) store.reserve(store.count);
      applyChanges(store, changes);
    },
  };
}

function markOf({ count, changes }: RowStore): Mark {
  return { count, logged: changes.length };
}

function changesSince(store: RowStore, { count, logged }: Mark): RowChanges | undefined {
  const touched = new Set(store.changes.slice(logged));
  for (let slot = count; slot < store.count; slot++) touched.add(slot);
  if (touched.size === 0) return undefined;
  const slots = Int32Array.from(touched).sort();
  return {
    data: takeRows({ data: store.data, rows: store.count, cols: store.cols }, slots).data,
    ids: slots.map((slot) => store.ids[slot]),
    targets: Float64Array.from(slots, (slot) => store.targets[slot]),
    removed: slots.filter((slot) => !store.alive[slot]).map((slot) => store.ids[slot]),
  };
}

function applyChanges(store: RowStore, { data, ids, targets, removed }: RowChanges): void {
  const { cols } = store;
  let i = 0;
  for (; i < ids.length && ids[i] < store.nextId; i++) {
    store.overwrite(store.slotOf(ids[i]), { data: data.subarray(i * cols, (i + 1) * cols), rows: 1, cols }, targets[i]);
  }
  store.append({ data: data.subarray(i * cols), rows: ids.length - i, cols }, targets.subarray(i));
  store.remove(new Set(Array.from(removed, (id) => store.slotOf(id))));
}
