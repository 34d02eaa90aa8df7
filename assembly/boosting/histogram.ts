// A histogram lists, column after column, only the bins that hold some of its node's rows, and always the last one, for
// missing cells. Most nodes are small, so this is a fraction of the bins. A child's are among its parent's.
//
// An entry has a bin, and a pair: the sums of its column up to and including that bin. With `room` the bytes of a pair
// for every bin, a multiple of 64, the pairs are at 0, the bins at `room`, and after room / 16 of those, the index at
// which each column's entries end.

import { At } from '../core/memory';
import { BINNEDCOLUMN_BYTES, BinnedColumn } from './tally';

export class Histogram {
  @inline static ends(histogram: usize, room: usize): usize {
    return histogram + room + (room >> 4);
  }

  /** The pair of an entry, counted from its column's first. */
  @inline static upTo(pairs: usize, entry: i32): v128 {
    return v128.load(pairs + ((<usize>entry) << 4));
  }

  /** The sums of that entry's bin alone. */
  @inline static own(pairs: usize, entry: i32): v128 {
    return entry > 0 ? i64x2.sub(Histogram.upTo(pairs, entry), Histogram.upTo(pairs, entry - 1)) : v128.load(pairs);
  }

  @inline static write(histogram: usize, bins: usize, entry: usize, bin: usize, pair: v128): void {
    v128.store(histogram + (entry << 4), pair);
    store<u8>(bins + entry, bin);
  }
}

/** Empties the tally, whose rows add up to the pair at `total`, into `histogram`. */
export function listTally(tally: usize, columns: usize, cols: i32, total: usize, room: usize, histogram: usize): void {
  let entry: usize = 0;
  for (let j = 0; j < cols; j++, columns += BINNEDCOLUMN_BYTES) {
    const column = changetype<BinnedColumn>(columns);
    const first = tally + <usize>column.start;
    const size = <usize>column.size;
    if (column.impliedBin >= 0) {
      let rest = v128.load(total);
      for (let bin: usize = 0; bin <= size; bin++) rest = i64x2.sub(rest, v128.load(first + (bin << 4)));
      v128.store(first + ((<usize>column.impliedBin) << 4), rest);
    }
    let sums = i64x2.splat(0);
    for (let bin: usize = 0; bin <= size; bin++) {
      const own = v128.load(first + (bin << 4));
      v128.store(first + (bin << 4), i64x2.splat(0));
      sums = i64x2.add(sums, own);
      Histogram.write(histogram, histogram + room, entry, bin, sums);
      entry += <usize>(i64x2.extract_lane(own, 1) !== 0) | <usize>(bin === size);
    }
    At.setInt(Histogram.ends(histogram, room), j, <i32>entry);
  }
}

/** Tallies a column's implied bin, if it is among the listed ones. Otherwise nothing is left for it. */
function completeColumn(first: usize, impliedBin: usize, total: usize, bins: usize, end: usize): void {
  let rest = v128.load(total);
  for (; bins < end; bins++) rest = i64x2.sub(rest, v128.load(first + ((<usize>load<u8>(bins)) << 4)));
  v128.store(first + (impliedBin << 4), rest);
}

/**
 * As `listTally`, for a child of `parent`, whose histogram becomes the other child's. Each entry is written to both,
 * and kept where its bin has rows, so no jump is mispredicted.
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
  const childBins = histogram + room;
  const parentBins = parent + room;
  let from: usize = 0;
  let child: usize = 0;
  let sibling: usize = 0;
  for (let j = 0; j < cols; j++, columns += BINNEDCOLUMN_BYTES) {
    const column = changetype<BinnedColumn>(columns);
    const first = tally + <usize>column.start;
    const last = <usize>At.int(Histogram.ends(parent, room), j) - 1;
    if (column.impliedBin >= 0)
      completeColumn(first, column.impliedBin, total, parentBins + from, parentBins + last + 1);
    let sums = zero;
    let before: i64 = 0;
    for (; from < last; from++) {
      const bin = <usize>load<u8>(parentBins + from);
      const own = v128.load(first + (bin << 4));
      v128.store(first + (bin << 4), zero);
      sums = i64x2.add(sums, own);
      Histogram.write(histogram, childBins, child, bin, sums);
      child += <usize>(i64x2.extract_lane(own, 1) !== 0);
      const rest = i64x2.sub(v128.load(parent + (from << 4)), sums);
      Histogram.write(parent, parentBins, sibling, bin, rest);
      sibling += <usize>(i64x2.extract_lane(rest, 1) !== before);
      before = i64x2.extract_lane(rest, 1);
    }
    const missing = <usize>column.size;
    v128.store(first + (missing << 4), zero);
    Histogram.write(histogram, childBins, child++, missing, v128.load(total));
    Histogram.write(
      parent,
      parentBins,
      sibling++,
      missing,
      i64x2.sub(v128.load(parent + (from << 4)), v128.load(total)),
    );
    from++;
    At.setInt(Histogram.ends(histogram, room), j, <i32>child);
    At.setInt(Histogram.ends(parent, room), j, <i32>sibling);
  }
}
