// An ensemble's scores before its scale and link, in a row for each row of a table.

import type { TreeBackend } from '../backend/tree.js';
import { checkTableSize } from '../data/limits.js';
import type { Table } from '../data/table.js';
import { type Forest, sumsPerRow, type TreeEnsemble } from '../ensemble/ensemble.js';
import { walkOnce } from './walk.js';

/** Adds what `walk` gives for each forest to `earlier`, with the forests' outputs side by side. */
function addForests(
  ensemble: TreeEnsemble,
  rows: number,
  walk: (forest: Forest) => Float64Array,
  earlier?: Float64Array,
): Float64Array {
  const { forests } = ensemble;
  if (rows === 0) return new Float64Array(0);
  if (!earlier && forests.length === 1) return walk(forests[0]);
  const sums = earlier ?? new Float64Array(rows * sumsPerRow(ensemble));
  for (const [k, forest] of forests.entries()) {
    const part = walk(forest);
    for (let i = 0; i < part.length; i++) sums[i * forests.length + k] += part[i];
  }
  return sums;
}

/** scikit-learn's decision values. */
function sammeScores(votes: Float64Array, classCount: number, total: number): Float64Array {
  if (classCount > 2) return votes.map((vote) => (vote - (total - vote) / (classCount - 1)) / total);
  return new Float64Array(votes.length / 2).map((_, row) => (2 * (votes[2 * row + 1] - votes[2 * row])) / total);
}

/** May overwrite `sums`, which come from trees of this total weight. */
function aggregate({ aggregation, baseline, forests }: TreeEnsemble, sums: Float64Array, total: number): Float64Array {
  const scores = aggregation === 'samme' ? sammeScores(sums, forests[0].classCount, total) : sums;
  if (aggregation === 'mean') for (let i = 0; i < scores.length; i++) scores[i] /= total;
  if (baseline) {
    for (let at = 0; at < scores.length; ) for (let k = 0; k < baseline.length; k++) scores[at++] += baseline[k];
  }
  return scores;
}

function checkResultSize(ensemble: TreeEnsemble, table: Table): void {
  checkTableSize('The result', table.rows, 1, 8 * sumsPerRow(ensemble));
}

export function rawScores(ensemble: TreeEnsemble, backend: TreeBackend, table: Table): Float64Array {
  checkResultSize(ensemble, table);
  const sums = addForests(ensemble, table.rows, (forest) => backend.sumLeaves(forest, table));
  return aggregate(ensemble, sums, ensemble.totalWeight);
}

/** What `present` makes of the scores after each round, which are its own to keep. A round is walked when asked for. */
export function stagedRawScores<Result>(
  ensemble: TreeEnsemble,
  backend: TreeBackend,
  table: Table,
  present: (scores: Float64Array) => Result,
): Generator<Result> {
  checkResultSize(ensemble, table);
  return (function* (): Generator<Result> {
    let sums: Float64Array | undefined;
    let total = 0;
    for (const [t, weight] of ensemble.forests[0].weights.entries()) {
      const walk = ({ trees, classCount }: Forest): Float64Array =>
        walkOnce(backend, trees[t], table, classCount, weight);
      sums = addForests(ensemble, table.rows, walk, sums);
      total += weight;
      yield present(aggregate(ensemble, sums.slice(), total));
    }
  })();
}
