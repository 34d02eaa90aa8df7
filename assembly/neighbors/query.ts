// One query's state: its point, and the best rows so far by (distance, slot). Every search method offers rows to it, so
// none of them collects or orders results itself.
//
// A few rows are kept in order. Many are heaped up unordered, and cut back to the nearest k whenever their room is full.

import { At } from '../core/memory';
import { Distance, isZeroPoint, Metric, normalizePoints, Space } from './distance';
import { FOUND_BYTES, Found, insertFound, selectFound, sortFound } from './found';

export const QUERY_BYTES: usize = 192;
/** The rest of a query's bytes belong to the integer filters; see Terms in bound.ts. */
export const QUERY_OWN_BYTES: usize = 64;

/** Up to this k, keeping the rows in order is the quicker way. */
const MOST_IN_ORDER: i32 = 20;

/** The room that a query needs for the rows that it finds. */
export function foundBytes(k: i32): usize {
  return <usize>(k > MOST_IN_ORDER ? k + (k >> 1) : k) * FOUND_BYTES;
}

@unmanaged
export class Query {
  /** A row enters only if it comes before (worst, worstSlot): the radius at first, and then the k-th of some earlier time. */
  worst!: f64;
  rawLimit!: f64;
  /** Nor does a row that is nearer than this. Only the trials that measure recall raise it. */
  least!: f64;
  worstSlot!: i32;
  point!: usize;
  sketch!: usize;
  found!: usize;
  size!: i32;
  k!: i32;
  /** A zero vector under cosine. */
  isZero!: bool;

  @inline static at(queries: usize, index: i32): Query {
    return changetype<Query>(queries + <usize>index * QUERY_BYTES);
  }

  /** Entry `index` of a list of queries' addresses. */
  @inline static listed(list: usize, index: i32): Query {
    return changetype<Query>(At.int(list, index));
  }

  @inline admits(distance: f64, slot: i32): bool {
    return Found.precedes(distance, slot, this.worst, this.worstSlot);
  }

  /** Takes the row if it is among the best so far, and tells whether that tightened the limit. */
  offer(space: Space, distance: f64, slot: i32): bool {
    if (!this.admits(distance, slot) || distance < this.least) return false;
    const found = this.found;
    const last = Found.at(found, this.k - 1);
    if (this.k <= MOST_IN_ORDER) {
      if (this.size < this.k) this.size++;
      insertFound(found, Found.at(found, this.size - 1), distance, slot);
      if (this.size < this.k) return false;
    } else {
      Found.put(Found.at(found, this.size++), distance, slot);
      if (<usize>this.size * FOUND_BYTES < foundBytes(this.k)) return false;
      selectFound(found, Found.at(found, this.size), last);
      this.size = this.k;
    }
    this.worst = Found.distance(last);
    this.worstSlot = Found.slot(last);
    this.rawLimit = Distance.rawLimit(space, this.worst);
    return true;
  }
}

/** Starts `count` queries on float64 `points`. Each gets foundBytes(k) of `found`, for k ≥ 1. */
export function openQueries(
  space: Space,
  queries: usize,
  count: i32,
  points: usize,
  found: usize,
  k: i32,
  radius: f64,
): void {
  const cosine = space.metric === Metric.Cosine;
  if (cosine) normalizePoints(points, count, space.stride);
  for (let i = 0; i < count; i++) {
    const query = Query.at(queries, i);
    query.point = points + ((<usize>i * space.stride) << 3);
    query.found = found + <usize>i * foundBytes(k);
    query.size = 0;
    query.k = k;
    query.worst = radius;
    query.least = -Infinity;
    query.worstSlot = i32.MAX_VALUE;
    query.rawLimit = Distance.rawLimit(space, radius);
    query.isZero = cosine && isZeroPoint(query.point, space.stride);
  }
}

/** Writes each query's nearest rows in order, one query after another, and gives their number. */
export function closeQueries(queries: usize, count: i32, distances: usize, slots: usize): i32 {
  let written = 0;
  for (let i = 0; i < count; i++) {
    const query = Query.at(queries, i);
    const end = Found.at(query.found, min(query.size, query.k));
    if (query.size > query.k) selectFound(query.found, Found.at(query.found, query.size), end);
    if (query.k > MOST_IN_ORDER) sortFound(query.found, end);
    for (let at = query.found; at < end; at += FOUND_BYTES, written++) {
      At.setDouble(distances, written, Found.distance(at));
      At.setInt(slots, written, Found.slot(at));
    }
  }
  return written;
}
