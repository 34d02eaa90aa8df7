// The slots in order of one key's value, so that a condition finds its rows by bisection.

import { valueAt } from './metadata.js';
import type { VectorStore } from './store.js';
import type { MetadataValue } from './types.js';
import { accepts, type Condition, compareValues, typeOrder } from './where.js';

/** Sorting a row costs about as much as testing this many that are not sorted. */
const SORTING_COST = 4;

/** The first of `length` places at which `isBefore` fails. */
function bisect(length: number, isBefore: (place: number) => boolean): number {
  let low = 0;
  let high = length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isBefore(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

export class KeyIndex {
  /** The distinct values, in order. A value's place here is its rank. */
  private readonly values: MetadataValue[];
  /** The slots of rank r are `order[starts[r]]` up to `order[starts[r + 1]]`. */
  readonly order: Int32Array;
  readonly starts: Int32Array;
  /** By slot; -1 once the row has another value, or is removed. Later slots have none. */
  readonly ranks: Int32Array;
  /** The slots that got a value after the sort, and must be tested one by one. They may have been removed since. */
  readonly tail: number[] = [];

  private readonly key: string;
  private readonly generation: number;
  private seenCount: number;
  private seenChanges: number;
  /** The slots of tails that have been tested. */
  private spent = 0;

  constructor({ metadata, alive, count, changes, generation }: VectorStore, key: string) {
    const groups = new Map<MetadataValue, number>();
    const ranks = new Int32Array(count).fill(-1);
    for (let slot = 0; slot < count; slot++) {
      if (!alive[slot]) continue;
      const value = valueAt(metadata[slot], key);
      ranks[slot] = groups.get(value) ?? groups.set(value, groups.size).size - 1;
    }
    const values = Array.from(groups.keys()).sort(compareValues);
    const rankOf = new Int32Array(values.length);
    for (let rank = 0; rank < values.length; rank++) rankOf[groups.get(values[rank]) as number] = rank;
    const starts = new Int32Array(values.length + 1);
    for (let slot = 0; slot < count; slot++) {
      if (!alive[slot]) continue;
      ranks[slot] = rankOf[ranks[slot]];
      starts[ranks[slot]]++;
    }
    for (let rank = 0; rank < values.length; rank++) starts[rank + 1] += starts[rank];
    this.order = new Int32Array(starts[values.length]);
    for (let slot = count - 1; slot >= 0; slot--) if (alive[slot]) this.order[--starts[ranks[slot]]] = slot;
    this.values = values;
    this.starts = starts;
    this.ranks = ranks;
    this.key = key;
    this.generation = generation;
    this.seenCount = count;
    this.seenChanges = changes.length;
  }

  /** Catches up with the store, for one search. False if it is time to sort anew. */
  follow({ metadata, alive, count, changes, generation }: VectorStore): boolean {
    if (generation !== this.generation) return false;
    const { ranks, tail } = this;
    while (this.seenChanges < changes.length) {
      const slot = changes[this.seenChanges++];
      if (slot >= ranks.length || ranks[slot] < 0) continue;
      if (alive[slot] && valueAt(metadata[slot], this.key) === this.values[ranks[slot]]) continue;
      ranks[slot] = -1;
      if (alive[slot]) tail.push(slot);
    }
    while (this.seenCount < count) tail.push(this.seenCount++);
    this.spent += tail.length;
    return this.spent <= SORTING_COST * count;
  }

  /** The ranks that pass, as the start and the end of each range of them, in ascending order. */
  rangesOf(condition: Condition): number[] {
    const { values } = this;
    const { oneOf, not, bounds } = condition;
    const first = (value: MetadataValue, isPast: boolean): number =>
      bisect(values.length, (rank) => compareValues(values[rank], value) < Number(isPast));
    if (oneOf) {
      const edges: number[] = [];
      for (const value of oneOf) {
        const rank = first(value, false);
        if (values[rank] === value && accepts(condition, value)) edges.push(rank, rank + 1);
      }
      return edges.length > 2 ? edges.sort((a, b) => a - b) : edges;
    }
    let start = 0;
    let end = values.length;
    for (const { value, isLower, isInclusive } of bounds) {
      const cut = first(value, isLower !== isInclusive);
      // The other end is that of the values of the bound's type.
      const edge = bisect(values.length, (rank) => typeOrder(values[rank]) < typeOrder(value) + Number(isLower));
      start = Math.max(start, isLower ? cut : edge);
      end = Math.min(end, isLower ? edge : cut);
    }
    if (start >= end) return [];
    const gap = not === undefined ? -1 : first(not, false);
    return gap >= start && gap < end && values[gap] === not ? [start, gap, gap + 1, end] : [start, end];
  }

  /** At least the number of rows that pass. */
  mostRows(ranges: readonly number[]): number {
    let rows = this.tail.length;
    for (let i = 0; i < ranges.length; i += 2) rows += this.starts[ranges[i + 1]] - this.starts[ranges[i]];
    return rows;
  }
}

export function isInRanges(rank: number, ranges: readonly number[]): boolean {
  if (ranges.length === 2) return rank >= ranges[0] && rank < ranges[1];
  return bisect(ranges.length, (place) => ranges[place] <= rank) % 2 === 1;
}
