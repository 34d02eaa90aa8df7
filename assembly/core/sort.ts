// Stable sorting of 8-byte records: a u32 key in the high half, and a payload in the low half.

import { At } from './memory';

const MIN_DIGIT_BITS: i32 = 4;
const MAX_DIGIT_BITS: i32 = 11;
export const SORT_COUNTER_BYTES: usize = 4 << MAX_DIGIT_BITS;
/** Up to here one pass on the leading bits leaves so little disorder that insertion finishes it. */
const ONE_PASS_RECORDS: i32 = 192;
const INSERTION_RECORDS: i32 = 8;

/** Payloads must ascend among equal keys, since whole records are compared. */
export function insertionSort(records: usize, count: i32): void {
  for (let next = records + 8, end = records + ((<usize>count) << 3); next < end; next += 8) {
    const record = load<u64>(next);
    let at = next;
    for (; at > records && load<u64>(at - 8) > record; at -= 8) store<u64>(at, load<u64>(at - 8));
    store<u64>(at, record);
  }
}

/** Orders by `bits` bits of (key − least) from `shift` up. Tells whether it moved the records to `to`. */
export function countingPass(
  from: usize,
  to: usize,
  count: i32,
  least: u32,
  shift: i32,
  bits: i32,
  counters: usize,
): bool {
  const mask = <u32>(1 << bits) - 1;
  const end = from + ((<usize>count) << 3);
  At.clear(counters, 4 << bits);
  for (let at = from; at < end; at += 8) At.bump(counters, ((load<u32>(at, 4) - least) >>> shift) & mask, 8);
  if (<usize>At.int(counters, ((load<u32>(from, 4) - least) >>> shift) & mask) === end - from) return false;
  for (let at = counters, last = counters + (4 << bits), next = to; at < last; at += 4) {
    const bytes = load<u32>(at);
    store<usize>(at, next);
    next += bytes;
  }
  for (let at = from; at < end; at += 8) {
    const record = load<u64>(at);
    store<u64>(<usize>At.bump(counters, ((<u32>(record >> 32) - least) >>> shift) & mask, 8), record);
  }
  return true;
}

/** Radix sort of keys from `least` to `most`. Gives whichever of `records` and `spare` holds the result. */
export function radixSort(records: usize, spare: usize, count: i32, least: u32, most: u32, counters: usize): usize {
  const keyBits = 32 - <i32>clz(most - least);
  // More counters than records would cost more than the passes that they save.
  const digitBits = max(MIN_DIGIT_BITS, min(MAX_DIGIT_BITS, 32 - clz(count)));
  const passes = (keyBits + digitBits - 1) / digitBits;
  for (let shift = 0; shift < keyBits; ) {
    const bits = (keyBits + passes - 1) / passes;
    if (countingPass(records, spare, count, least, shift, bits, counters)) {
      const sorted = spare;
      spare = records;
      records = sorted;
    }
    shift += bits;
  }
  return records;
}

/** As radixSort, for records whose payloads ascend and whose keys are spread fairly evenly, as ranks are. */
export function sortRecords(records: usize, spare: usize, count: i32, least: u32, most: u32, counters: usize): usize {
  if (count > ONE_PASS_RECORDS) return radixSort(records, spare, count, least, most, counters);
  if (count > INSERTION_RECORDS) {
    const keyBits = 32 - <i32>clz(most - least);
    const bits = min(keyBits, 33 - clz(count));
    if (countingPass(records, spare, count, least, keyBits - bits, bits, counters)) records = spare;
  }
  insertionSort(records, count);
  return records;
}
