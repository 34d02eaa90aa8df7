// Turns the leaves that predict.ts found, or their sums, into each row's likeliest class.

import { At } from '../core/memory';
import { COUNT, LeafValue, OUTPUT, VALUE } from './predict';

/**
 * Keeps in `open` those of `rowCount` rows in which no class leads all others by more than `lead`, and gives their
 * number. `chosen` lists the rows (i32), and may be `open`, or 0 for the first. `sums` has `classes` f64 ≥ 0 to a row.
 */
export function keepOpenVotes(sums: usize, classes: i32, chosen: usize, rowCount: i32, lead: f64, open: usize): i32 {
  let kept = 0;
  for (let i = 0; i < rowCount; i++) {
    const row = chosen ? At.int(chosen, i) : i;
    // In vectors, whose minimum and maximum take no branch.
    let most = f64x2.splat(0);
    let next = most;
    for (let k = row * classes, end = k + classes; k < end; k++) {
      const sum = v128.load64_zero(sums + ((<usize>k) << 3));
      next = f64x2.pmax(next, f64x2.pmin(most, sum));
      most = f64x2.pmax(most, sum);
    }
    At.setInt(open, kept, row);
    kept += i32(f64x2.extract_lane(f64x2.sub(most, next), 0) <= lead);
  }
  return kept;
}

/** Writes to `winners` (i32) each row's first class with the largest of its `classes` sums (f64) / `totalWeight`. */
export function pickWinners(sums: usize, classes: i32, rowCount: i32, totalWeight: f64, winners: usize): void {
  const total = f64x2.splat(totalWeight);
  for (let i = 0; i < rowCount; i++) {
    let winner = 0;
    let most = f64x2.splat(0);
    for (let code = 0; code < classes; code++, sums += 8) {
      const mean = f64x2.div(v128.load64_zero(sums), total);
      winner += (code - winner) & i32x4.extract_lane(f64x2.gt(mean, most), 0);
      most = f64x2.pmax(most, mean);
    }
    At.setInt(winners, i, winner);
  }
}

/**
 * Writes to `winners` (i32) each row's first class with the largest sum / `totalWeight`, from what findLeaves found in
 * all the trees. `sums` has an f64 zero for each class, and is left so. Only the classes in a row's leaves are touched.
 */
export function voteLeaves(
  leaves: usize,
  treeCount: i32,
  rowCount: i32,
  totalWeight: f64,
  sums: usize,
  winners: usize,
): void {
  const treeBytes = (<usize>rowCount) << 2;
  const end = leaves + <usize>treeCount * treeBytes;
  for (let i = 0; i < rowCount; i++, leaves += 4) {
    for (let leaf = leaves; leaf < end; leaf += treeBytes) {
      for (
        let pair = load<usize>(leaf), count = load<i32>(pair, COUNT);
        count > 0;
        count--, pair += offsetof<LeafValue>()
      ) {
        At.addDouble(sums, load<i32>(pair, OUTPUT), load<f64>(pair, VALUE));
      }
    }
    let winner = 0;
    let most: f64 = 0;
    for (let leaf = leaves; leaf < end; leaf += treeBytes) {
      for (
        let pair = load<usize>(leaf), count = load<i32>(pair, COUNT);
        count > 0;
        count--, pair += offsetof<LeafValue>()
      ) {
        const code = load<i32>(pair, OUTPUT);
        const mean = At.double(sums, code) / totalWeight;
        At.setDouble(sums, code, 0);
        if (mean > most || (mean === most && code < winner)) {
          winner = code;
          most = mean;
        }
      }
    }
    At.setInt(winners, i, winner);
  }
}
