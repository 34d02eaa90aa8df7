// Finds the best split in a histogram. src/backend/boosting.ts defines it, tie for tie.
//
// A column's candidates are two runs of cuts. One pass finds each run's best score, and only the run that wins is read
// again, to see which of its cuts that was.

import { At } from '../core/memory';
import { orderCategories, sweepCategories } from './categories';
import { BINNEDCOLUMN_BYTES, BinnedColumn } from './histogram';
import { Histogram, MARGIN, Search } from './node';
import { bestThreshold, chooseThreshold } from './thresholds';

export function describeSearch(s: Search, columns: usize, cols: i32, runScores: usize, countBits: i32): void {
  s.columns = <u32>columns;
  s.cols = cols;
  s.runScores = <u32>runScores;
  s.countBits = countBits;
}

export function describeBinnedTree(s: Search, l2: f64, smoothing: f64, minHessian: f64, minLeaf: i32): void {
  s.l2 = l2;
  s.smoothing = smoothing;
  s.minHessian = <i64>minHessian;
  s.minLeaf = minLeaf;
}

function columnAt(s: Search, j: i32): BinnedColumn {
  return changetype<BinnedColumn>(<usize>s.columns + <usize>j * BINNEDCOLUMN_BYTES);
}

/** Gives the column of the node's best split, whose details are left in `s`; or -1 if there is none. */
export function searchHistogram(s: Search, histogram: usize, gradient: f64, hessian: f64, count: i32): i32 {
  s.gradient = gradient;
  s.hessian = hessian;
  s.count = count;
  s.mean = gradient / (hessian + 2 * s.l2);
  const runScores = <usize>s.runScores;
  let best: f64 = 0;
  for (let j = 0; j < s.cols; j++) {
    const column = columnAt(s, j);
    const bins = histogram + <usize>column.start;
    if (column.isCategorical) orderCategories(s, column, bins);
    for (let run = 0; run < 2; run++) {
      const score = column.isCategorical
        ? sweepCategories(s, column, bins, run === 1, NaN)
        : bestThreshold(s, bins, column.size, run === 1);
      At.setDouble(runScores, 2 * j + run, score);
      if (score > best) best = score;
    }
  }
  if (!(best > ((gradient * gradient) / (hessian + s.l2)) * MARGIN)) return -1;

  let winner = 0;
  while (!(At.double(runScores, winner) * MARGIN >= best)) winner++;
  const column = columnAt(s, winner >> 1);
  const bins = histogram + <usize>column.start;
  // Under a vast l2, the two passes could round apart by more than the margin. No split is then better than a stale one.
  s.leftCount = 0;
  if (column.isCategorical) {
    orderCategories(s, column, bins);
    sweepCategories(s, column, bins, (winner & 1) === 1, best);
  } else {
    chooseThreshold(s, bins, column.size, (winner & 1) === 1, best);
  }
  s.missingCount = s.countOf(Histogram.own(bins, column.size));
  return s.leftCount > 0 ? winner >> 1 : -1;
}
