// Scores trees on rows that they were not grown on.

import type { TreeBackend } from '../backend/tree.js';
import { warn } from '../core/warnings.js';
import { checkTableSize } from '../data/limits.js';
import { takeRows, takeValues } from '../data/table.js';
import type { Forest } from '../ensemble/ensemble.js';
import type { Tree } from '../ensemble/tree.js';
import { weightedAccuracy, weightedRSquared } from '../metrics/scores.js';
import { argmax } from '../numeric/dense.js';
import { summarize } from '../tree/summary.js';
import type { TrainingSet } from '../tree/training-set.js';
import { walkOnce, withLeaves } from '../tree/walk.js';
import type { ForestSampler } from './sampling.js';

/** Each tree's weighted accuracy on the holdout, or its R² there, but not less than 0. */
export function holdoutWeights(
  backend: TreeBackend,
  set: TrainingSet,
  trees: readonly Tree[],
  holdout: Int32Array,
): Float64Array {
  const table = takeRows(set.columns.table, holdout);
  const truth = takeValues(set.targets, holdout);
  const rowWeights = takeValues(set.weights, holdout);
  const weights = Float64Array.from(trees, (tree) => {
    if (!set.classes) return Math.max(0, weightedRSquared(truth, walkOnce(backend, tree, table), rowWeights));
    const { prediction } = summarize(tree);
    const voting = withLeaves(tree, (leaf) => [0, prediction[leaf]]);
    return weightedAccuracy(truth, walkOnce(backend, voting, table), rowWeights);
  });
  if (weights.some((weight) => weight > 0)) return weights;
  warn(`No tree scored above 0 on the ${holdout.length} held-out rows, so all trees have the same weight.`);
  return weights.fill(1);
}

/** Accuracy or R² over the training rows, each predicted by the trees that did not draw it. */
export function outOfBagScore(
  backend: TreeBackend,
  set: TrainingSet,
  { trees, weights, classCount }: Forest,
  sampler: ForestSampler,
): number | undefined {
  const { table } = set.columns;
  const outputs = Math.max(classCount, 1);
  checkTableSize('The out-of-bag estimate', table.rows, 1, 8 * outputs);
  const sums = new Float64Array(table.rows * outputs);
  const votes = new Float64Array(table.rows);
  for (const [t, tree] of trees.entries()) {
    const drawn = sampler.drawFor(t).weights;
    const rows = sampler.training.filter((row) => drawn[row] === 0);
    const means = walkOnce(backend, tree, takeRows(table, rows), classCount);
    for (let i = 0; i < rows.length; i++) {
      votes[rows[i]] += weights[t];
      for (let k = 0; k < outputs; k++) sums[rows[i] * outputs + k] += weights[t] * means[i * outputs + k];
    }
  }
  const scored = sampler.training.filter((row) => votes[row] > 0);
  if (scored.length < sampler.training.length) {
    warn(
      `oobScore leaves out ${sampler.training.length - scored.length} of ${sampler.training.length} rows, ` +
        'which have no out-of-bag tree. More trees, or a smaller maxSamples, would cover them.',
    );
  }
  if (scored.length === 0) return undefined;
  const predict = (row: number): number => (classCount ? argmax(sums, row * outputs, outputs) : sums[row] / votes[row]);
  return (classCount ? weightedAccuracy : weightedRSquared)(
    takeValues(set.targets, scored),
    Float64Array.from(scored, predict),
  );
}
