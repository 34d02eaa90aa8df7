// One query's state: its point, and a max-heap of the best rows so far, ordered by (distance, slot).
// Every search method offers rows to it, so none of them collects or orders results itself.

import { Distance, isZeroPoint, Metric, normalizePoints, Space } from './distance';

export const QUERY_BYTES: usize = 128;
/** The rest of a query's bytes belong to the integer filters; see Terms in bound.ts. */
export const QUERY_OWN_BYTES: usize = 64;

@unmanaged
export class Query {
  /** A row enters only if it comes before (worst, worstSlot): the radius until the heap is full, then its top. */
  worst!: f64;
  rawLimit!: f64;
  worstSlot!: i32;
  point!: usize;
  distances!: usize;
  slots!: usize;
  size!: i32;
  capacity!: i32;
  /** A zero vector under cosine. */
  isZero!: bool;

  @inline static at(queries: usize, index: i32): Query {
    return changetype<Query>(queries + <usize>index * QUERY_BYTES);
  }

  @inline admits(distance: f64, slot: i32): bool {
    return Query.precedes(distance, slot, this.worst, this.worstSlot);
  }

  @inline static precedes(distance: f64, slot: i32, otherDistance: f64, otherSlot: i32): bool {
    return distance < otherDistance || (distance === otherDistance && slot < otherSlot);
  }

  @inline distanceAt(i: i32): f64 {
    return load<f64>(this.distances + ((<usize>i) << 3));
  }

  @inline slotAt(i: i32): i32 {
    return load<i32>(this.slots + ((<usize>i) << 2));
  }

  @inline put(i: i32, distance: f64, slot: i32): void {
    store<f64>(this.distances + ((<usize>i) << 3), distance);
    store<i32>(this.slots + ((<usize>i) << 2), slot);
  }

  /** Puts an entry at `hole` of the heap's first `size` entries, and lets it sink to its place. */
  sink(hole: i32, size: i32, distance: f64, slot: i32): void {
    for (let child = 2 * hole + 1; child < size; child = 2 * hole + 1) {
      if (child + 1 < size) {
        const left = this.distanceAt(child);
        const right = this.distanceAt(child + 1);
        child += left === right ? i32(this.slotAt(child) < this.slotAt(child + 1)) : i32(left < right);
      }
      if (Query.precedes(this.distanceAt(child), this.slotAt(child), distance, slot)) break;
      this.put(hole, this.distanceAt(child), this.slotAt(child));
      hole = child;
    }
    this.put(hole, distance, slot);
  }

  heapify(): void {
    for (let i = (this.size >> 1) - 1; i >= 0; i--) this.sink(i, this.size, this.distanceAt(i), this.slotAt(i));
  }

  /** Takes the row if it is among the best so far, and tells whether that tightened the limit. */
  offer(space: Space, distance: f64, slot: i32): bool {
    if (!this.admits(distance, slot)) return false;
    if (this.size < this.capacity) {
      this.put(this.size++, distance, slot);
      if (this.size < this.capacity) return false;
      this.heapify();
    } else {
      this.sink(0, this.size, distance, slot);
    }
    this.worst = this.distanceAt(0);
    this.worstSlot = this.slotAt(0);
    this.rawLimit = Distance.rawLimit(space, this.worst);
    return true;
  }
}

/** Starts `count` queries on float64 `points`. Each gets `k` ≥ 1 entries of `distances` and of `slots`. */
export function openQueries(
  space: Space,
  queries: usize,
  count: i32,
  points: usize,
  distances: usize,
  slots: usize,
  k: i32,
  radius: f64,
): void {
  const cosine = space.metric === Metric.Cosine;
  if (cosine) normalizePoints(points, count, space.stride);
  for (let i = 0; i < count; i++) {
    const query = Query.at(queries, i);
    query.point = points + ((<usize>i * space.stride) << 3);
    query.distances = distances + ((<usize>i * <usize>k) << 3);
    query.slots = slots + ((<usize>i * <usize>k) << 2);
    query.size = 0;
    query.capacity = k;
    query.worst = radius;
    query.worstSlot = i32.MAX_VALUE;
    query.rawLimit = Distance.rawLimit(space, radius);
    query.isZero = cosine && isZeroPoint(query.point, space.stride);
  }
}

/** Sorts each query's entries, nearest first, and returns how many there are in all. */
export function closeQueries(queries: usize, count: i32): i32 {
  let found = 0;
  for (let i = 0; i < count; i++) {
    const query = Query.at(queries, i);
    if (query.size < query.capacity) query.heapify();
    for (let last = query.size - 1; last > 0; last--) {
      const distance = query.distanceAt(last);
      const slot = query.slotAt(last);
      query.put(last, query.distanceAt(0), query.slotAt(0));
      query.sink(0, last, distance, slot);
    }
    found += query.size;
  }
  return found;
}
