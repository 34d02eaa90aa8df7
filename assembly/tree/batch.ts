// Tallies up to four narrow columns in one pass over a node's rows. Additions to one bin wait for each other, so a
// column of few values keeps the processor mostly idle, and others can be counted in the same time. Each bin still gets
// its rows in their order, so the tallies are those of tally.ts.
//
// Each column of a batch has a lane: 256 bins, and then a byte for each, which marks it as in use. Lanes are all zero
// between calls.

import { At } from '../core/memory';
import { Column } from './column';
import { BATCH_COLUMNS, Grower, LANE_BYTES, LANE_MARKS, LANE_TALLY_BYTES, TALLY_BYTES } from './grower';
import { countRows, listMarkedBins, pairRows } from './tally';

class Lane {
  @inline static column(g: Grower, lane: i32): Column {
    return changetype<Column>(<usize>At.int(g.batch, lane));
  }

  @inline static add(lanes: usize, offset: usize, rank: usize, pair: v128): void {
    const bin = lanes + offset + (rank << 4);
    v128.store(bin, f64x2.add(v128.load(bin), pair));
    store<u8>(lanes + offset + rank, 0xff, LANE_MARKS);
  }

  @inline static addRows(g: Grower, count: i32): void {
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
      Lane.add(lanes, 0, load<u8>(first + row), pair);
      Lane.add(lanes, LANE_BYTES, load<u8>(second + row), pair);
      if (count > 2) Lane.add(lanes, 2 * LANE_BYTES, load<u8>(third + row), pair);
      if (count > 3) Lane.add(lanes, 3 * LANE_BYTES, load<u8>(fourth + row), pair);
      at += 4;
      pairs += 16;
    } while (at < end);
  }

  @inline static takeSixteenMarks(at: usize): u64 {
    const bits = i8x16.bitmask(v128.load(at));
    v128.store(at, i32x4.splat(0));
    return <u64>bits;
  }

  /** Moves a lane's marks to `g.marks`, and gives a bit for each word that has any. */
  @inline static takeMarks(g: Grower, at: usize, distinct: i32): u64 {
    let words: u64 = 0;
    let word = 0;
    do {
      const low = Lane.takeSixteenMarks(at) | (Lane.takeSixteenMarks(at + 16) << 16);
      const bits = low | (Lane.takeSixteenMarks(at + 32) << 32) | (Lane.takeSixteenMarks(at + 48) << 48);
      store<u64>(g.marks + ((<usize>word) << 3), bits);
      words |= u64(bits !== 0) << word;
      at += 64;
    } while (++word << 6 < distinct);
    return words;
  }
}

/** Tallies the first `count` columns in `g.batch`, which are at least two, for `Batch.take`. */
export function tallyBatch(g: Grower, count: i32): void {
  if (!g.isPaired) pairRows(g);
  if (count === 2) Lane.addRows(g, 2);
  else if (count === 3) Lane.addRows(g, 3);
  else Lane.addRows(g, 4);
  for (let lane = 0; lane < count; lane++) {
    const bins = g.lanes + <usize>lane * LANE_BYTES;
    const tallies = g.laneTallies + <usize>lane * LANE_TALLY_BYTES;
    const end = listMarkedBins(g, Lane.takeMarks(g, bins + LANE_MARKS, Lane.column(g, lane).distinct), bins, tallies);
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
