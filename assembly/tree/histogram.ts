// Finds the best threshold of a column with few distinct values by summing the node's rows into a bin for each rank.
// That is exact, and needs no sort. This is for three classes or more, and a bin holds a weight for each slot.

import { At } from '../core/memory';
import { Column } from './column';
import { clearLeft, considerLeft } from './gain';
import { Grower, MAX_BINNED_CLASSES } from './grower';
import { listUncommon } from './sparse';

/** Whether there are enough rows to pay for clearing and reading the bins. */
export function suitsHistogram(g: Grower, column: Column): bool {
  return column.narrow && g.slots <= MAX_BINNED_CLASSES && 8 * g.size >= column.distinct * (g.slots + 2);
}

function binBytes(g: Grower): usize {
  return ((<usize>g.slots + 1) & ~1) << 3;
}

/** In sparse data most rows are in this bin, and it is what the others leave of the node. */
function deriveCommonBin(g: Grower, column: Column, rows: i32): void {
  const bytes = binBytes(g);
  for (let at: usize = 0; at < bytes; at += 16) {
    let rest = v128.load(g.totals + at);
    for (let bin = g.bins + at, end = bin + <usize>column.distinct * bytes; bin < end; bin += bytes)
      rest = f64x2.sub(rest, v128.load(bin));
    v128.store(g.bins + <usize>column.commonRank * bytes + at, rest);
  }
  At.setInt(g.counters, column.commonRank, rows);
}

export function fillBins(g: Grower, column: Column): void {
  const bins = g.bins;
  const bytes = binBytes(g);
  const counts = g.counters;
  const ranks = column.ranks;
  const weights = g.weights;
  const slotOfRow = g.slotOfRow;
  At.clear(bins, <usize>column.distinct * bytes);
  At.clear(counts, (<usize>column.distinct) << 2);
  const end = listUncommon(g, column);
  for (let at = g.entries; at < end; at += 4) {
    const entry = load<u32>(at);
    const rank = load<u8>(ranks + (entry >> 3));
    const bin = bins + <usize>rank * bytes;
    const weight = load<f64>(weights + entry);
    At.bump(counts, rank, 1);
    At.addDouble(bin, load<i32>(slotOfRow + (entry >> 1)), weight);
  }
  deriveCommonBin(g, column, g.size - <i32>((end - g.entries) >> 2));
}

/** Adds a bin to `g.left`, and gives its weight. */
function addBin(g: Grower, rank: i32): f64 {
  const bytes = binBytes(g);
  const bin = g.bins + <usize>rank * bytes;
  let weights = f64x2.splat(0);
  for (let at: usize = 0; at < bytes; at += 16) {
    weights = f64x2.add(weights, v128.load(bin + at));
    v128.store(g.left + at, f64x2.add(v128.load(g.left + at), v128.load(bin + at)));
  }
  return f64x2.extract_lane(weights, 0) + f64x2.extract_lane(weights, 1);
}

function sweepBins(g: Grower, column: Column, missingLeft: bool): bool {
  clearLeft(g);
  let leftWeight = missingLeft ? addBin(g, column.missingRank) : 0;
  let leftRows = missingLeft ? At.int(g.counters, column.missingRank) : 0;
  let improved = false;
  for (let rank = 0; rank < column.distinct && rank !== column.missingRank; rank++) {
    const count = At.int(g.counters, rank);
    if (count === 0) continue;
    leftRows += count;
    if (g.size - leftRows < g.minLeaf) break;
    leftWeight += addBin(g, rank);
    if (leftRows < g.minLeaf || !considerLeft(g, leftWeight)) continue;
    g.lowRank = rank;
    g.highRank = -1;
    g.missingLeft = missingLeft;
    improved = true;
  }
  return improved;
}

/** As scanThresholds. */
export function countThresholds(g: Grower, column: Column): bool {
  fillBins(g, column);
  const improved = sweepBins(g, column, false);
  const hasMissing = column.missingRank >= 0 && At.int(g.counters, column.missingRank) > 0;
  return (hasMissing && sweepBins(g, column, true)) || improved;
}
