// Lists of rows that a query has found, ordered by (distance, slot). Each is an f64 and an i32 in 16 bytes, and a list
// runs from one address to another. No two have the same slot, so none are equal.

import { mix } from '../core/random';

export const FOUND_BYTES: usize = 16;
export const FOUND_SLOT: usize = 8;
const INSERTION_BYTES: usize = 12 * FOUND_BYTES;

export class Found {
  @inline static at(list: usize, index: i32): usize {
    return list + <usize>index * FOUND_BYTES;
  }

  @inline static distance(at: usize): f64 {
    return load<f64>(at);
  }

  @inline static slot(at: usize): i32 {
    return load<i32>(at, FOUND_SLOT);
  }

  @inline static put(at: usize, distance: f64, slot: i32): void {
    v128.store(at, i32x4.replace_lane(f64x2.splat(distance), 2, slot));
  }

  @inline static precedes(distance: f64, slot: i32, otherDistance: f64, otherSlot: i32): bool {
    return distance < otherDistance || (distance === otherDistance && slot < otherSlot);
  }

  @inline static swap(a: usize, b: usize): void {
    const first = v128.load(a);
    v128.store(a, v128.load(b));
    v128.store(b, first);
  }
}

/** Adds a row to the ordered list from `list` to `hole`, overwriting the entry at `hole`. */
export function insertFound(list: usize, hole: usize, distance: f64, slot: i32): void {
  for (; hole > list; hole -= FOUND_BYTES) {
    const before = hole - FOUND_BYTES;
    if (!Found.precedes(distance, slot, Found.distance(before), Found.slot(before))) break;
    v128.store(hole, v128.load(before));
  }
  Found.put(hole, distance, slot);
}

/** Lomuto's partition about a scrambled pivot, with no branch on the data. Gives the pivot's place. */
export function partitionFound(list: usize, end: usize): usize {
  const last = end - FOUND_BYTES;
  Found.swap(last, Found.at(list, mix(Found.slot(list) + <u32>(end - list)) % <u32>((end - list) / FOUND_BYTES)));
  const distance = Found.distance(last);
  const slot = Found.slot(last);
  let boundary = list;
  for (let at = list; at < last; at += FOUND_BYTES) {
    const other = Found.distance(at);
    const isNearer = i32(other < distance) | (i32(other === distance) & i32(Found.slot(at) < slot));
    Found.swap(at, boundary);
    boundary += usize(isNearer) * FOUND_BYTES;
  }
  Found.swap(last, boundary);
  return boundary;
}

/** Puts at `place` the row that a sort would, with the nearer ones before it. */
export function selectFound(list: usize, end: usize, place: usize): void {
  while (end - list > FOUND_BYTES) {
    const pivot = partitionFound(list, end);
    if (pivot === place) return;
    if (pivot < place) list = pivot + FOUND_BYTES;
    else end = pivot;
  }
}

/** Quicksort. It recurses on the smaller side, so its depth is logarithmic. */
export function sortFound(list: usize, end: usize): void {
  while (end - list > INSERTION_BYTES) {
    const pivot = partitionFound(list, end);
    if (pivot - list < end - pivot) {
      sortFound(list, pivot);
      list = pivot + FOUND_BYTES;
    } else {
      sortFound(pivot + FOUND_BYTES, end);
      end = pivot;
    }
  }
  for (let at = list + FOUND_BYTES; at < end; at += FOUND_BYTES)
    insertFound(list, at, Found.distance(at), Found.slot(at));
}
