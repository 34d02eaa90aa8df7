// Ranks a column's values: by hashing if they are few, and otherwise by sorting.

import { At } from '../core/memory';
import { insertionSort, radixSort } from '../core/sort';
import { Column, ROW_BITS, TIED } from './column';

const NARROW_RANKS: i32 = 256;
const INSERTED_TIES: i32 = 32;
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

/** Orders records that have the same high half of a float64 key by its low half. */
function sortLowHalves(values: usize, records: usize, count: i32, spare: usize, counters: usize): void {
  const bytes = (<usize>count) << 3;
  const high = load<u32>(records, 4);
  let least = u32.MAX_VALUE;
  let most: u32 = 0;
  for (let at = records; at < records + bytes; at += 8) {
    const low = <u32>keyOf<f64>(values, load<u32>(at));
    store<u32>(at, low, 4);
    least = min(least, low);
    most = max(most, low);
  }
  let sorted = records;
  if (count <= INSERTED_TIES) insertionSort(records, count);
  else sorted = radixSort(records, spare, count, least, most, counters);
  for (let at: usize = 0; at < bytes; at += 8) store<u64>(records + at, ((<u64>high) << 32) | load<u32>(sorted + at));
}

/** Records of (high half of the key, entry), ordered by the whole key and then by row. */
function sortValues<T>(values: usize, rows: i32, records: usize, spare: usize, counters: usize): usize {
  const bytes = (<usize>rows) << 3;
  for (let entry: u32 = 0; entry < <u32>bytes; entry += 8) {
    store<u64>(records + entry, ((keyOf<T>(values, entry) >> 32) << 32) | entry);
  }
  const sorted = radixSort(records, spare, rows, 0, MISSING_KEY, counters);
  if (sizeof<T>() === 4) return sorted;
  if (sorted !== records) spare = records;
  for (let at = sorted, end = sorted + bytes; at < end; ) {
    const first = at;
    for (at += 8; at < end && load<u32>(at, 4) === load<u32>(first, 4); ) at += 8;
    if (at > first + 8) sortLowHalves(values, first, <i32>((at - first) >> 3), spare, counters);
  }
  return sorted;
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

const HASH_BITS: i32 = 10;
const HASH_SLOTS: i32 = 1 << HASH_BITS;
const COMMON_SAMPLE_STEP: i32 = 17;
/** The hash table's keys and ids, then for each id its key, its rank and its count. */
export const RANK_TABLE_BYTES: usize = 9 * 1024 + 16 * 256;

/** Gives each distinct value a byte in order of appearance, and gives their number; or 0 if there are too many. */
function hashValues<T>(values: usize, rows: i32, out: usize, table: usize, keys: usize): i32 {
  const ids = table + ((<usize>HASH_SLOTS) << 3);
  At.clear(table, (<usize>HASH_SLOTS) << 3);
  let distinct = 0;
  for (let row = 0; row < rows; row++) {
    // No value has a key of 0.
    const key = keyOf<T>(values, row << 3);
    let slot = <usize>((<u32>(key ^ (key >> 32)) * 0x9e3779b1) >>> (32 - HASH_BITS));
    while (load<u64>(table + (slot << 3)) !== key) {
      if (load<u64>(table + (slot << 3)) !== 0) {
        slot = (slot + 1) & (HASH_SLOTS - 1);
        continue;
      }
      if (distinct === NARROW_RANKS) return 0;
      store<u64>(table + (slot << 3), key);
      store<u64>(keys + ((<usize>distinct) << 3), key);
      store<u8>(ids + slot, distinct++);
    }
    store<u8>(out + <usize>row, load<u8>(ids + slot));
  }
  return distinct;
}

/** Ranks a column of few distinct values without sorting it. Tells whether it is one. */
function rankFew<T>(column: Column, values: usize, rows: i32, table: usize): bool {
  const out = column.ranks;
  const keys = table + 9 * <usize>HASH_SLOTS;
  const rankOfId = keys + ((<usize>NARROW_RANKS) << 3);
  const counts = rankOfId + ((<usize>NARROW_RANKS) << 2);
  const distinct = hashValues<T>(values, rows, out, table, keys);
  if (distinct === 0) return false;
  column.distinct = distinct;
  column.missingRank = -1;
  for (let id = 0; id < distinct; id++) {
    const key = load<u64>(keys + ((<usize>id) << 3));
    let rank = 0;
    for (let at = keys; at < keys + ((<usize>distinct) << 3); at += 8) rank += i32(load<u64>(at) < key);
    At.setInt(rankOfId, id, rank);
    if (<u32>(key >> 32) === MISSING_KEY) column.missingRank = rank;
  }
  for (let at = out; at < out + <usize>rows; at++) store<u8>(at, At.int(rankOfId, load<u8>(at)));
  At.clear(counts, (<usize>distinct) << 2);
  for (let row = 0, most = 0; row < rows; row += COMMON_SAMPLE_STEP) {
    const rank = <i32>load<u8>(out + <usize>row);
    if (At.bump(counts, rank, 1) < most) continue;
    most++;
    column.commonRank = rank;
  }
  return true;
}

/** Tells whether a quarter of the rows, or nearly, share the rank in the middle, which becomes the common one. */
function rankMany<T>(column: Column, values: usize, rows: i32, work: usize, counters: usize): bool {
  const records = sortValues<T>(values, rows, work, work + ((<usize>rows) << 3), counters);
  const hasMissing = At.int(records, 2 * rows - 1) === <i32>MISSING_KEY;
  column.distinct = numberRanks<T>(values, records, rows);
  column.missingRank = hasMissing ? column.distinct - 1 : -1;
  const ranks = column.ranks;
  const order = column.order;
  // In a presorted column with no missing cell only ties are ever looked up, and the rest would each cost a cache miss.
  const always = u32(order === 0 || hasMissing) * TIED;
  for (let i = 0; i < rows; i++) {
    const entry = <u32>At.int(records, 2 * i);
    if ((entry | always) & TIED) At.setInt(ranks, entry >>> 3, At.int(records, 2 * i + 1));
    if (order) At.setInt(order, i, entry);
  }
  const middle = records + ((<usize>(rows >> 1)) << 3);
  const quarter = (<usize>(rows >> 2)) << 3;
  column.commonRank = load<i32>(middle, 4);
  return column.commonRank === load<i32>(middle - quarter, 4) || column.commonRank === load<i32>(middle + quarter, 4);
}

/** Gives the address after the bits. */
function markUncommon(column: Column, rows: i32, out: usize): usize {
  const ranks = column.ranks;
  const common = column.narrow ? i8x16.splat(<i8>column.commonRank) : i32x4.splat(column.commonRank);
  column.uncommon = out;
  for (let row: usize = 0; row < <usize>rows; row += 16) {
    let same = 0;
    if (column.narrow) same = i8x16.bitmask(i8x16.eq(v128.load(ranks + row), common));
    else
      for (let i = 0; i < 16; i += 4) same |= i32x4.bitmask(i32x4.eq(v128.load(ranks + ((row + i) << 2)), common)) << i;
    store<u16>(out + (row >> 3), ~same);
  }
  return out + (((<usize>rows + 31) >> 5) << 2);
}

/** The bits of `uncommon` are made from whole vectors of ranks, so it includes some to spare. */
export function rankedBytes(rows: i32, presort: bool): i32 {
  return (presort ? 8 * rows : 4 * rows + 4 * (rows >> 5)) + 64;
}

/**
 * Ranks `rows` values, writing up to rankedBytes(rows, presort) at `out`, and gives the address after them.
 * `work` has 16 bytes a row, and `table` has RANK_TABLE_BYTES, which is also enough for a sort's counters.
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
  table: usize,
): usize {
  const bytes = (<usize>rows) << 2;
  column.categorical = categorical;
  column.ranks = out;
  column.narrow = doubles ? rankFew<f64>(column, values, rows, table) : rankFew<f32>(column, values, rows, table);
  // Counting is as quick for few distinct values, and needs no upkeep.
  column.order = presort && !column.narrow && !categorical ? out + bytes : 0;
  column.uncommon = 0;
  if (column.narrow) return markUncommon(column, rows, out + ((<usize>rows + 3) & ~3));
  const hasCommon = doubles
    ? rankMany<f64>(column, values, rows, work, table)
    : rankMany<f32>(column, values, rows, work, table);
  if (column.order) return out + 2 * bytes;
  return hasCommon ? markUncommon(column, rows, out + bytes) : out + bytes;
}

/** Writes each row's rank as an i32, and gives the number of ranks. */
export function copyRanks(column: Column, rows: i32, out: usize): i32 {
  for (let row = 0; row < rows; row++) At.setInt(out, row, column.rankOf(row << 3));
  return column.distinct;
}
