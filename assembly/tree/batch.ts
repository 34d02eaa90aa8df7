// Tallies up to four narrow columns in one pass over a node's rows. Additions to one bin wait for each other, so a
// column of few values keeps the processor mostly idle, and others can be counted in the same time. Each bin still gets
// its rows in their order, so the tallies are those of tally.ts.
//
// Each column of a batch has a lane: 256 bins, and then a byte for each, which marks it as in use. Lanes are all zero
// between calls.

import { At } from '../core/memory';
import { Column } from './column';
import { BATCH_COLUMNS, Grower, LANE_BYTES, LANE_MARKS, LANE_TALLY_BYTES, TALLY_BYTES } from './grower';
import { countRows, listEveryBin, pairRows, ROWS_PER_UNMARKED_RANK, Tally } from './tally';

class Lane {
  @inline static column(g: Grower, lane: i32): Column {
    return changetype<Column>(<usize>At.int(g.batch, lane));
  }

  @inline static add(lane: usize, rank: usize, pair: v128, marks: bool): void {
    const bin = lane + (rank << 4);
    v128.store(bin, f64x2.add(v128.load(bin), pair));
    if (marks) store<u8>(lane + rank, 0xff, LANE_MARKS);
  }

  @inline static addRows(g: Grower, count: i32, marks: bool): void {
    const lanes = g.lanes;
    const first = Lane.column(g, 0).ranks;
    const second = Lane.column(g, 1).ranks;
    const third = count > 2 ? Lane.column(g, 2).ranks : 0;
    const fourth = count > 3 ? Lane.column(g, 3).ranks : 0;
    let at = g.nodeRows;
    let pairs = g.rowPairs;
    const end = at + ((<usize>g.size) << 2);
    do {
      const row = load<u32>(at) >> 3;
      const pair = v128.load(pairs);
      const a = <usize>load<u8>(first + row);
      const b = <usize>load<u8>(second + row);
      const c: usize = count > 2 ? <usize>load<u8>(third + row) : 0;
      const d: usize = count > 3 ? <usize>load<u8>(fourth + row) : 0;
      Lane.add(lanes, a, pair, marks);
      Lane.add(lanes + LANE_BYTES, b, pair, marks);
      if (count > 2) Lane.add(lanes + 2 * LANE_BYTES, c, pair, marks);
      if (count > 3) Lane.add(lanes + 3 * LANE_BYTES, d, pair, marks);
      at += 4;
      pairs += 16;
    } while (at < end);
  }

  /** A loop is written for each count. */
  @inline static addRowsOf(g: Grower, count: i32, marks: bool): void {
    if (count === 2) Lane.addRows(g, 2, marks);
    else if (count === 3) Lane.addRows(g, 3, marks);
    else Lane.addRows(g, 4, marks);
  }

  @inline static takeSixteenMarks(at: usize): u64 {
    const bits = i8x16.bitmask(v128.load(at));
    v128.store(at, i32x4.splat(0));
    return <u64>bits;
  }

  /** Moves a lane's marked bins to a list at `to`, and gives its end. */
  @inline static listMarked(bins: usize, distinct: i32, to: usize): usize {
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
        const bin = bins + ((<usize>rank) << 4);
        changetype<Tally>(to).pair = v128.load(bin);
        changetype<Tally>(to).rank = rank;
        v128.store(bin, f64x2.splat(0));
      }
      first += 64;
    } while (first < distinct);
    return to;
  }
}

/** Tallies the first `count` columns in `g.batch`, which are at least two, for `Batch.take`. */
export function tallyBatch(g: Grower, count: i32): void {
  if (!g.isPaired) pairRows(g);
  let ranks = 0;
  for (let lane = 0; lane < count; lane++) ranks += Lane.column(g, lane).distinct;
  const isMarked = <i64>g.size * count < ROWS_PER_UNMARKED_RANK * ranks;
  if (isMarked) Lane.addRowsOf(g, count, true);
  else Lane.addRowsOf(g, count, false);
  for (let lane = 0; lane < count; lane++) {
    const bins = g.lanes + <usize>lane * LANE_BYTES;
    const tallies = g.laneTallies + <usize>lane * LANE_TALLY_BYTES;
    const distinct = Lane.column(g, lane).distinct;
    const end = isMarked ? Lane.listMarked(bins, distinct, tallies) : listEveryBin(bins, distinct, tallies);
    At.setInt(g.batch, BATCH_COLUMNS + 1 + lane, <i32>((end - tallies) / TALLY_BYTES));
  }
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
