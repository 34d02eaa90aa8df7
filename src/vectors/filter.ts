// Turns `where` and `among` into the slots that a search may find, without visiting the other rows.

import { isInRanges, KeyIndex } from './key-index.js';
import type { VectorStore } from './store.js';
import type { VectorId } from './types.js';
import { type Condition, passes } from './where.js';

/** Each takes 8 bytes a row or more, and the keys of a `where` may come from anyone. */
const MOST_SORTED_KEYS = 32;

interface Lookup {
  readonly condition: Condition;
  readonly index: KeyIndex;
  readonly ranges: readonly number[];
  readonly mostRows: number;
}

function slotsOfIds(store: VectorStore, ids: readonly VectorId[], conditions: readonly Condition[]): Int32Array {
  const { alive, metadata } = store;
  const slots = new Int32Array(ids.length);
  let found = 0;
  for (const id of ids) {
    const slot = store.findSlot(id);
    if (slot < 0 || !conditions.every((condition) => passes(condition, metadata[slot]))) continue;
    slots[found++] = slot;
    // Hidden for the moment, so that an id which is listed again is passed over.
    alive[slot] = 0;
  }
  for (let i = 0; i < found; i++) alive[slots[i]] = 1;
  return slots.subarray(0, found);
}

/** Writes the slots that pass into `slots`, and gives their number. */
function gather({ alive, metadata }: VectorStore, { condition, index, ranges }: Lookup, slots: Int32Array): number {
  const { order, starts, ranks } = index;
  let found = 0;
  for (let i = 0; i < ranges.length; i += 2) {
    for (let at = starts[ranges[i]], end = starts[ranges[i + 1]]; at < end; at++) {
      if (ranks[order[at]] >= 0) slots[found++] = order[at];
    }
  }
  for (const slot of index.tail) if (alive[slot] && passes(condition, metadata[slot])) slots[found++] = slot;
  return found;
}

/** Keeps those of the first `length` slots that pass, and gives their number. */
function narrow(
  { metadata }: VectorStore,
  { condition, index, ranges }: Lookup,
  slots: Int32Array,
  length: number,
): number {
  const { ranks } = index;
  let kept = 0;
  for (let i = 0; i < length; i++) {
    const slot = slots[i];
    const rank = slot < ranks.length ? ranks[slot] : -1;
    if (rank < 0 ? passes(condition, metadata[slot]) : isInRanges(rank, ranges)) slots[kept++] = slot;
  }
  return kept;
}

export class RowFilter {
  private readonly store: VectorStore;
  /** Least recently used first. */
  private readonly indexes = new Map<string, KeyIndex>();

  constructor(store: VectorStore) {
    this.store = store;
  }

  /** Live slots, each once; or nothing if every row is allowed. */
  allowedSlots(conditions: readonly Condition[], among: readonly VectorId[] | undefined): Int32Array | undefined {
    const { store } = this;
    if (among) return slotsOfIds(store, among, conditions);
    if (conditions.length === 0) return undefined;
    const lookups = conditions.slice(0, MOST_SORTED_KEYS).map((condition) => this.lookUp(condition));
    const [narrowest, ...others] = lookups.sort((a, b) => a.mostRows - b.mostRows);
    const slots = new Int32Array(narrowest.mostRows);
    let found = gather(store, narrowest, slots);
    for (const other of others) found = narrow(store, other, slots, found);
    let allowed = slots.subarray(0, found);
    for (const condition of conditions.slice(MOST_SORTED_KEYS)) {
      allowed = allowed.filter((slot) => passes(condition, store.metadata[slot]));
    }
    return allowed.length < store.size ? allowed : undefined;
  }

  private lookUp(condition: Condition): Lookup {
    const { indexes, store } = this;
    const known = indexes.get(condition.key);
    const index = known?.follow(store) ? known : new KeyIndex(store, condition.key);
    indexes.delete(condition.key);
    indexes.set(condition.key, index);
    if (indexes.size > MOST_SORTED_KEYS) indexes.delete(indexes.keys().next().value as string);
    const ranges = index.rangesOf(condition);
    return { condition, index, ranges, mostRows: index.mostRows(ranges) };
  }
}
