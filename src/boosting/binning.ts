// Columns as bytes, from the tree engine's ranks.

import type { Bins } from '../backend/boosting.js';
import type { ColumnSet, TreeBackend } from '../backend/tree.js';
import { thresholdBetween } from '../tree/assemble.js';
import { wholeWeights } from '../tree/grow.js';
import { categoryRules } from './category-rules.js';

export interface Binned extends Bins {
  /** For each column and bin, the greatest value that it takes, or the code of its category. */
  readonly values: readonly Float64Array[];
}

/** A bin ends at the value that brings the weight to its next quantile. Few enough values each get their own. */
function binByQuantile(
  rankWeights: Float64Array,
  maxBins: number,
  binOf: Uint8Array,
  valueAt: (rank: number) => number,
): number[] {
  let total = 0;
  for (let rank = 0; rank < rankWeights.length; rank++) total += rankWeights[rank];
  const bounds: number[] = [];
  for (let rank = 0, below = 0, quantile = 1; rank < rankWeights.length; rank++) {
    binOf[rank] = bounds.length;
    below += rankWeights[rank];
    if (rank === rankWeights.length - 1) bounds.push(Number.MAX_VALUE);
    else if (rankWeights.length <= maxBins || (quantile < maxBins && below * maxBins >= quantile * total)) {
      bounds.push(thresholdBetween(valueAt(rank), valueAt(rank + 1)));
      while (below * maxBins >= quantile * total) quantile++;
    }
  }
  return bounds;
}

/** The heaviest categories each get a bin, and the rest count as missing. */
function binByWeight(
  rankWeights: Float64Array,
  maxBins: number,
  binOf: Uint8Array,
  valueAt: (rank: number) => number,
): number[] {
  const kept = Array.from(rankWeights.keys())
    .sort((a, b) => rankWeights[b] - rankWeights[a])
    .slice(0, maxBins)
    .sort((a, b) => a - b);
  binOf.fill(kept.length);
  for (const [bin, rank] of kept.entries()) binOf[rank] = bin;
  return kept.map(valueAt);
}

/** For each rank, the weight of its rows, and one of them. */
type Scratch = { readonly rankWeights: Float64Array; readonly rowOfRank: Int32Array };

function binColumn(
  backend: TreeBackend,
  set: ColumnSet,
  column: number,
  weights: Float64Array,
  maxBins: number,
  codes: Uint8Array,
  { rankWeights, rowOfRank }: Scratch,
): Float64Array {
  const { data, rows, cols } = set.table;
  const { ranks, distinct } = backend.columnRanks(set, column);
  rankWeights.fill(0, 0, distinct);
  for (let row = 0; row < rows; row++) {
    rankWeights[ranks[row]] += weights[row];
    rowOfRank[ranks[row]] = row;
  }
  const valueAt = (rank: number): number => data[rowOfRank[rank] * cols + column];
  const present = distinct - Number(Number.isNaN(valueAt(distinct - 1)));
  const binOf = new Uint8Array(distinct);
  const values = (set.categorical[column] ? binByWeight : binByQuantile)(
    rankWeights.subarray(0, present),
    maxBins,
    binOf,
    valueAt,
  );
  binOf.fill(values.length, present);
  for (let row = 0; row < rows; row++) codes[row] = binOf[ranks[row]];
  return Float64Array.from(values);
}

export function binColumns(
  backend: TreeBackend,
  set: ColumnSet,
  rowWeights: Float64Array,
  { maxBins, minSamplesLeaf }: { maxBins: number; minSamplesLeaf: number },
): Binned {
  const { rows, cols } = set.table;
  const { weights } = wholeWeights(rowWeights);
  const codes = new Uint8Array(rows * cols);
  const scratch = { rankWeights: new Float64Array(rows), rowOfRank: new Int32Array(rows) };
  try {
    const values = Array.from({ length: cols }, (_, j) =>
      binColumn(backend, set, j, weights, maxBins, codes.subarray(j * rows, (j + 1) * rows), scratch),
    );
    return {
      rows,
      codes,
      values,
      sizes: Int32Array.from(values, ({ length }) => length),
      rules: values.map(({ length }, j) =>
        set.categorical[j] ? categoryRules(length, rows, minSamplesLeaf) : undefined,
      ),
    };
  } finally {
    backend.release(set);
  }
}
