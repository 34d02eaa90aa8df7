// An ensemble's scores before its scale and link, in a row for each row of a table.

import type { LeafBackend, TreeBackend } from '../backend/tree.js';
import { checkTableSize } from '../data/limits.js';
import type { Table } from '../data/table.js';
import { sumsPerRow, type TreeEnsemble } from '../ensemble/ensemble.js';
import { walkOnce } from './walk.js';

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

/** Under SAMME, two classes share one score. */
export function rawScoresPerRow({ aggregation, forests }: TreeEnsemble): number {
  return aggregation === 'samme' && forests[0].classCount === 2 ? 1 : sumsPerRow(forests);
}

function checkResultSize(ensemble: TreeEnsemble, table: Table): void {
  checkTableSize('The result', table.rows, 1, 8 * sumsPerRow(ensemble.forests));
}

export function rawScores(ensemble: TreeEnsemble, backend: LeafBackend, table: Table): Float64Array {
  checkResultSize(ensemble, table);
  const sums = table.rows > 0 ? backend.sumLeaves(ensemble.forests, table) : new Float64Array(0);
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
    const { forests } = ensemble;
    const sums = new Float64Array(table.rows * sumsPerRow(forests));
    let total = 0;
    for (const [t, weight] of forests[0].weights.entries()) {
      for (const [k, { trees, classCount }] of forests.entries()) {
        const part = walkOnce(backend, trees[t], table, classCount, weight);
        for (let i = 0; i < part.length; i++) sums[i * forests.length + k] += part[i];
      }
      total += weight;
      yield present(aggregate(ensemble, sums.slice(), total));
    }
  })();
}
