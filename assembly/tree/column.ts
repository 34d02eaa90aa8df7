// A column as the tree engine sees it: each row's rank among the distinct values, with missing last. Trees depend only
// on the order of values, so the values themselves stay in JavaScript.
//
// Lists of rows hold entries: 8 × the row, which is also its offset in an f64 array, plus TIED if another row may have
// the same value. Two neighbours in a sorted list need their ranks compared only if both are TIED.

import { At } from '../core/memory';
import { radixSort } from '../core/sort';

export const TIED: u32 = 1;
export const ROW_BITS: u32 = ~7;
export const COLUMN_BYTES: usize = 32;
const NARROW_RANKS: i32 = 256;

@unmanaged
export class Column {
  ranks!: usize;
  /** Every row's entry, by rank and then by row; or 0 if each node sorts its own rows. */
  order!: usize;
  /** The growing tree's copy of `order`, in which each node's entries are adjacent. */
  sorted!: usize;
  distinct!: i32;
  /** -1 if no cell is missing. */
  missingRank!: i32;
  /** Ranks are bytes, not i32. */
  narrow!: bool;
  categorical!: bool;

  @inline static at(columns: usize, index: i32): Column {
    return changetype<Column>(columns + <usize>index * COLUMN_BYTES);
  }

  @inline rankOf(entry: u32): i32 {
    return this.narrow ? load<u8>(this.ranks + (entry >> 3)) : load<i32>(this.ranks + ((entry >> 3) << 2));
  }
}

const MISSING_KEY: u32 = 0xffffffff;

/** An integer that orders as the value does, left-aligned in 64 bits. */
function keyOf<T>(values: usize, entry: u32): u64 {
  if (sizeof<T>() === 4) {
    const value = load<f32>(values + (entry >> 1));
    const bits = reinterpret<i32>(value + 0);
    return (<u64>(isNaN(value) ? MISSING_KEY : <u32>(bits ^ ((bits >> 31) | i32.MIN_VALUE)))) << 32;
  }
  const value = load<f64>(values + entry);
  const bits = reinterpret<i64>(value + 0);
  return isNaN(value) ? (<u64>MISSING_KEY) << 32 : <u64>(bits ^ ((bits >> 63) | i64.MIN_VALUE));
}

/** Records of (high half of the key, entry), ordered by the whole key and then by row. */
function sortValues<T>(values: usize, rows: i32, records: usize, spare: usize, counters: usize): usize {
  const bytes = (<usize>rows) << 3;
  for (let entry: u32 = 0; entry < <u32>bytes; entry += 8) {
    const key = keyOf<T>(values, entry);
    store<u64>(records + entry, (sizeof<T>() === 4 ? key : key << 32) | entry);
  }
  const sorted = radixSort(records, spare, rows, 0, MISSING_KEY, counters);
  if (sizeof<T>() === 4) return sorted;
  for (let at = sorted; at < sorted + bytes; at += 8) store<u32>(at, <u32>(keyOf<T>(values, load<u32>(at)) >> 32), 4);
  return radixSort(sorted, sorted === records ? spare : records, rows, 0, MISSING_KEY, counters);
}

/** Replaces each record's key with its rank and marks ties. Gives the number of ranks. */
function numberRanks<T>(values: usize, records: usize, rows: i32): i32 {
  let rank = 0;
  let previous = load<u32>(records, 4);
  store<i32>(records, 0, 4);
  for (let at = records + 8, end = records + ((<usize>rows) << 3); at < end; at += 8) {
    const key = load<u32>(at, 4);
    let same = key === previous;
    if (sizeof<T>() === 8 && same)
      same = keyOf<T>(values, load<u32>(at)) === keyOf<T>(values, load<u32>(at - 8) & ROW_BITS);
    previous = key;
    rank += i32(!same);
    store<u32>(at - 8, load<u32>(at - 8) | u32(same));
    store<u32>(at, load<u32>(at) | u32(same));
    store<i32>(at, rank, 4);
  }
  return rank + 1;
}

function rankValues<T>(column: Column, values: usize, rows: i32, work: usize, counters: usize): usize {
  const records = sortValues<T>(values, rows, work, work + ((<usize>rows) << 3), counters);
  const hasMissing = At.int(records, 2 * rows - 1) === <i32>MISSING_KEY;
  column.distinct = numberRanks<T>(values, records, rows);
  column.missingRank = hasMissing ? column.distinct - 1 : -1;
  return records;
}

/**
 * Ranks `rows` values, writing up to 8 bytes a row at `out` (4 without `presort`), and gives the address after them.
 * `work` has 16 bytes a row.
 */
export function rankColumn(
  column: Column,
  values: usize,
  doubles: bool,
  rows: i32,
  categorical: bool,
  presort: bool,
  out: usize,
  work: usize,
  counters: usize,
): usize {
  const records = doubles
    ? rankValues<f64>(column, values, rows, work, counters)
    : rankValues<f32>(column, values, rows, work, counters);
  const narrow = column.distinct <= NARROW_RANKS;
  column.narrow = narrow;
  column.categorical = categorical;
  column.ranks = out;
  for (let at = records, end = records + ((<usize>rows) << 3); at < end; at += 8) {
    if (narrow) store<u8>(out + (load<u32>(at) >> 3), load<i32>(at, 4));
    else At.setInt(out, load<u32>(at) >> 3, load<i32>(at, 4));
  }
  out += narrow ? (<usize>rows + 3) & ~3 : (<usize>rows) << 2;
  // Counting is as quick for few distinct values, and needs no upkeep.
  column.order = presort && !narrow && !categorical ? out : 0;
  if (column.order === 0) return out;
  for (let i = 0; i < rows; i++) At.setInt(out, i, At.int(records, 2 * i));
  return out + ((<usize>rows) << 2);
}
