// A histogram lists, column after column, only the bins that hold some of its node's rows, and always the last one, for
// missing cells. Most nodes are small, so this is a fraction of the bins. A child's are among its parent's.
//
// An entry has a pair, the sums of its column up to and including a bin, and then 16 times that bin: its offset in the
// column's tally. They lie together so that one register can follow both. With `room` the bytes of a pair for every bin,
// the address at which each column's entries end is at `room` × 5 / 4.

import { At } from '../core/memory';
import { BINNEDCOLUMN_BYTES, BinnedColumn } from './tally';

export const ENTRY_BYTES: usize = 20;

export class Histogram {
  @inline static ends(histogram: usize, room: usize): usize {
    return histogram + room + (room >> 2);
  }

  /** The address of an entry, counted from its column's first. */
  @inline static at(entries: usize, entry: i32): usize {
    return entries + <usize>entry * ENTRY_BYTES;
  }

  @inline static upTo(entries: usize, entry: i32): v128 {
    return v128.load(Histogram.at(entries, entry));
  }

  /** The sums of that entry's bin alone. */
  @inline static own(entries: usize, entry: i32): v128 {
    const upTo = Histogram.upTo(entries, entry);
    return entry > 0 ? i64x2.sub(upTo, Histogram.upTo(entries, entry - 1)) : upTo;
  }

  @inline static binOf(entries: usize, entry: i32): usize {
    return load<usize>(Histogram.at(entries, entry), 16) >> 4;
  }

  /** Writes an entry, and gives the address for the next: the same, unless it is kept. No jump is mispredicted. */
  @inline static write(at: usize, pair: v128, offset: usize, isKept: bool): usize {
    v128.store(at, pair);
    store<usize>(at, offset, 16);
    return select<usize>(at + ENTRY_BYTES, at, isKept);
  }
}

/** Empties the tally, whose rows add up to the pair at `total`, into `histogram`. */
export function listTally(tally: usize, columns: usize, cols: i32, total: usize, room: usize, histogram: usize): void {
  let entry = histogram;
  for (let j = 0; j < cols; j++, columns += BINNEDCOLUMN_BYTES) {
    const column = changetype<BinnedColumn>(columns);
    const first = tally + <usize>column.start;
    const missing = (<usize>column.size) << 4;
    if (column.impliedBin >= 0) {
      let rest = v128.load(total);
      for (let offset: usize = 0; offset <= missing; offset += 16) rest = i64x2.sub(rest, v128.load(first + offset));
      v128.store(first + ((<usize>column.impliedBin) << 4), rest);
    }
    let sums = i64x2.splat(0);
    for (let offset: usize = 0; offset <= missing; offset += 16) {
      const own = v128.load(first + offset);
      v128.store(first + offset, i64x2.splat(0));
      sums = i64x2.add(sums, own);
      entry = Histogram.write(entry, sums, offset, (i32x4.extract_lane(own, 2) | i32(offset === missing)) !== 0);
    }
    At.setInt(Histogram.ends(histogram, room), j, <i32>entry);
  }
}

/** Tallies a column's implied bin, if it is among the listed ones. Otherwise nothing is left for it. */
function completeColumn(first: usize, impliedBin: usize, total: usize, entry: usize, last: usize): void {
  let rest = v128.load(total);
  for (; entry <= last; entry += ENTRY_BYTES) rest = i64x2.sub(rest, v128.load(first + load<usize>(entry, 16)));
  v128.store(first + (impliedBin << 4), rest);
}

/**
 * As `listTally`, for a child of `parent`, whose histogram becomes the other child's. The four bytes at 8 in a pair
 * hold its count, so they tell which bins have rows.
 */
export function divideHistogram(
  tally: usize,
  columns: usize,
  cols: i32,
  total: usize,
  room: usize,
  histogram: usize,
  parent: usize,
): void {
  const zero = i64x2.splat(0);
  let from = parent;
  let child = histogram;
  let sibling = parent;
  for (let j = 0; j < cols; j++, columns += BINNEDCOLUMN_BYTES) {
    const column = changetype<BinnedColumn>(columns);
    const first = tally + <usize>column.start;
    const last = <usize>At.int(Histogram.ends(parent, room), j) - ENTRY_BYTES;
    if (column.impliedBin >= 0) completeColumn(first, column.impliedBin, total, from, last);
    let sums = zero;
    let before = 0;
    for (; from < last; from += ENTRY_BYTES) {
      const offset = load<usize>(from, 16);
      const own = v128.load(first + offset);
      v128.store(first + offset, zero);
      sums = i64x2.add(sums, own);
      const rest = i64x2.sub(v128.load(from), sums);
      child = Histogram.write(child, sums, offset, i32x4.extract_lane(own, 2) !== 0);
      sibling = Histogram.write(sibling, rest, offset, i32x4.extract_lane(rest, 2) !== before);
      before = i32x4.extract_lane(rest, 2);
    }
    const missing = (<usize>column.size) << 4;
    v128.store(first + missing, zero);
    child = Histogram.write(child, v128.load(total), missing, true);
    sibling = Histogram.write(sibling, i64x2.sub(v128.load(from), v128.load(total)), missing, true);
    from += ENTRY_BYTES;
    At.setInt(Histogram.ends(histogram, room), j, <i32>child);
    At.setInt(Histogram.ends(parent, room), j, <i32>sibling);
  }
}
