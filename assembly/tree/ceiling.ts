// The most that any split of a node can gain. A column that reaches it ends the search, since no later one can do better.
//
// For regression, the best of all ways to part the rows in two is a threshold on the target itself. A node of a few rows
// has few ways, so one of its first columns usually finds that one.

import { At } from '../core/memory';
import { Grower } from './grower';

/** Finding the ceiling takes the square of the rows, and in a larger node a column seldom reaches it. */
const MOST_ROWS: i32 = 10;

function bestCutOfTargets(g: Grower): f64 {
  const size = g.size;
  const weight = g.weight;
  const pairs = g.rowPairs;
  const rows = g.nodeRows;
  const targets = g.targets;
  let best = f64x2.splat(0);
  let i = 0;
  // Two cuts at a time. With an odd number of rows, the last is tried twice.
  do {
    const first = v128.load64_splat(targets + <usize>At.int(rows, i));
    const second = v128.load64_splat(targets + <usize>At.int(rows, min(i + 1, size - 1)));
    let firstLeft = f64x2.splat(0);
    let secondLeft = firstLeft;
    let j = 0;
    do {
      const target = v128.load64_splat(targets + <usize>At.int(rows, j));
      const pair = v128.load(pairs + ((<usize>j) << 4));
      firstLeft = f64x2.add(firstLeft, v128.and(pair, f64x2.lt(target, first)));
      secondLeft = f64x2.add(secondLeft, v128.and(pair, f64x2.lt(target, second)));
    } while (++j < size);
    const sums = v128.shuffle<u64>(firstLeft, secondLeft, 0, 2);
    const lefts = v128.shuffle<u64>(firstLeft, secondLeft, 1, 3);
    // An empty left side gives NaN, which pmax passes over.
    best = f64x2.pmax(best, f64x2.div(f64x2.mul(sums, sums), f64x2.mul(lefts, f64x2.sub(f64x2.splat(weight), lefts))));
    i += 2;
  } while (i < size);
  return weight * f64x2.extract_lane(f64x2.pmax(best, v128.shuffle<u64>(best, best, 1, 0)), 0);
}

/** For a node in a block that has just been measured, before any column is searched. */
export function gainCeiling(g: Grower): f64 {
  const pays = g.size > 2 && g.size <= min(MOST_ROWS, g.maxFeatures + 1);
  return pays && g.slots === 1 ? bestCutOfTargets(g) : g.impurity;
}
