// Tallies up to four narrow columns in one pass over a node's rows. Additions to one bin wait for each other, so a
// column of few values keeps the processor mostly idle, and others can be counted in the same time. Each bin still gets
// its rows in their order, so the tallies are those of tally.ts.
//
// Each column of a batch has a lane: 256 bins, and then a byte for each, which marks it as in use. Lanes are all zero
// between calls. A bin is a v128 that sums pairs, or a u64 that sums counts (see counts.ts).

import { At } from '../core/memory';
import { Column } from './column';
import { Counts } from './counts';
import { BATCH_COLUMNS, Grower, LANE_BYTES, LANE_MARKS, LANE_TALLY_BYTES, TALLY_BYTES } from './grower';
import { countRows, pairRows, ROWS_PER_UNMARKED_RANK, Tally } from './tally';

class Lane {
  @inline static column(g: Grower, lane: i32): Column {
    return changetype<Column>(<usize>At.int(g.batch, lane));
  }

  @inline static add<Bin>(lane: usize, ranks: usize, row: u32, counts: u64, pair: v128, marks: bool): void {
    const rank = <usize>load<u8>(ranks + row);
    const bin = lane + rank * sizeof<Bin>();
    if (isVector<Bin>()) v128.store(bin, f64x2.add(v128.load(bin), pair));
    else store<u64>(bin, load<u64>(bin) + counts);
    if (marks) store<u8>(lane + rank, 0xff, LANE_MARKS);
  }

  @inline static addRows<Bin>(g: Grower, count: i32, marks: bool): void {
    const lanes = g.lanes;
    const codes = g.codes;
    const first = Lane.column(g, 0).ranks;
    const second = count > 1 ? Lane.column(g, 1).ranks : 0;
    const third = count > 2 ? Lane.column(g, 2).ranks : 0;
    const fourth = count > 3 ? Lane.column(g, 3).ranks : 0;
    let at = g.nodeRows;
    let pairs = g.rowPairs;
    const end = at + ((<usize>g.size) << 2);
    do {
      const row = load<u32>(at) >> 3;
      const counts: u64 = isVector<Bin>() ? 0 : Counts.ofRow(codes, row);
      const pair = isVector<Bin>() ? v128.load(pairs) : f64x2.splat(0);
      Lane.add<Bin>(lanes, first, row, counts, pair, marks);
      if (count > 1) Lane.add<Bin>(lanes + LANE_BYTES, second, row, counts, pair, marks);
      if (count > 2) Lane.add<Bin>(lanes + 2 * LANE_BYTES, third, row, counts, pair, marks);
      if (count > 3) Lane.add<Bin>(lanes + 3 * LANE_BYTES, fourth, row, counts, pair, marks);
      at += 4;
      pairs += 16;
    } while (at < end);
  }

  /** A loop is written for each count. Branches of an `if` that differ only in constants would be folded into one. */
  @inline static addRowsOf<Bin>(g: Grower, count: i32, marks: bool): void {
    switch (count) {
      case 1:
        Lane.addRows<Bin>(g, 1, marks);
        break;
      case 2:
        Lane.addRows<Bin>(g, 2, marks);
        break;
      case 3:
        Lane.addRows<Bin>(g, 3, marks);
        break;
      default:
        Lane.addRows<Bin>(g, 4, marks);
    }
  }

  @inline static takeSixteenMarks(at: usize): u64 {
    const bits = i8x16.bitmask(v128.load(at));
    v128.store(at, i32x4.splat(0));
    return <u64>bits;
  }

  /** Moves a bin to the tally at `to`. */
  @inline static list<Bin>(bins: usize, rank: i32, to: usize): void {
    const bin = bins + <usize>rank * sizeof<Bin>();
    changetype<Tally>(to).pair = isVector<Bin>() ? v128.load(bin) : Counts.pair(load<u64>(bin));
    changetype<Tally>(to).rank = rank;
    if (isVector<Bin>()) v128.store(bin, f64x2.splat(0));
    else store<u64>(bin, 0);
  }

  /** Marks the bins that have weight, which is in their last eight bytes. */
  @inline static markUsed<Bin>(bins: usize, distinct: i32): void {
    for (let rank: usize = 0; rank < <usize>distinct; rank++)
      store<u8>(bins + rank, -i32(load<u64>(bins + (rank + 1) * sizeof<Bin>() - 8) !== 0), LANE_MARKS);
  }

  /** Moves a lane's marked bins to a list at `to`, and gives its end. */
  @inline static listMarked<Bin>(bins: usize, distinct: i32, to: usize): usize {
    let first = 0;
    do {
      const at = bins + LANE_MARKS + <usize>first;
      let bits = Lane.takeSixteenMarks(at);
      if (distinct > 16) {
        bits |= (Lane.takeSixteenMarks(at + 16) << 16) | (Lane.takeSixteenMarks(at + 32) << 32);
        bits |= Lane.takeSixteenMarks(at + 48) << 48;
      }
      for (; bits !== 0; bits &= bits - 1, to += TALLY_BYTES) {
        const rank = first + <i32>ctz(bits);
        Lane.list<Bin>(bins, rank, to);
      }
      first += 64;
    } while (first < distinct);
    return to;
  }
}

function tallyLanes<Bin>(g: Grower, count: i32): void {
  let ranks = 0;
  for (let lane = 0; lane < count; lane++) ranks += Lane.column(g, lane).distinct;
  if (<i64>g.size * count < ROWS_PER_UNMARKED_RANK * ranks) {
    Lane.addRowsOf<Bin>(g, count, true);
  } else {
    Lane.addRowsOf<Bin>(g, count, false);
    for (let lane = 0; lane < count; lane++)
      Lane.markUsed<Bin>(g.lanes + <usize>lane * LANE_BYTES, Lane.column(g, lane).distinct);
  }
  for (let lane = 0; lane < count; lane++) {
    const bins = g.lanes + <usize>lane * LANE_BYTES;
    const tallies = g.laneTallies + <usize>lane * LANE_TALLY_BYTES;
    const distinct = Lane.column(g, lane).distinct;
    const end = Lane.listMarked<Bin>(bins, distinct, tallies);
    At.setInt(g.batch, BATCH_COLUMNS + 1 + lane, <i32>((end - tallies) / TALLY_BYTES));
  }
}

/** Tallies the first `count` columns in `g.batch`, for `Batch.take`. */
export function tallyBatch(g: Grower, count: i32): void {
  if (g.hasCounts) {
    tallyLanes<u64>(g, count);
    return;
  }
  if (!g.isPaired) pairRows(g);
  tallyLanes<v128>(g, count);
}

export class Batch {
  @inline static isNext(g: Grower, column: Column): bool {
    return Lane.column(g, g.nextLane) === column;
  }

  /** As tallyColumn, for the next column of the batch. */
  @inline static take(g: Grower, column: Column): i32 {
    const lane = g.nextLane++;
    const count = At.int(g.batch, BATCH_COLUMNS + 1 + lane);
    g.tallies = g.laneTallies + <usize>lane * LANE_TALLY_BYTES;
    if (g.minLeaf > 1) countRows(g, column, count);
    return count;
  }
}
