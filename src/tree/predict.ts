// Values, probabilities and labels from any ensemble of trees.

import { treeBackend } from '../backend/select.js';
import { FEW_CLASSES, type TreeBackend } from '../backend/tree.js';
import type { Input } from '../core/input.js';
import type { EstimatorOptions, Label } from '../core/types.js';
import type { Levels } from '../data/levels.js';
import { asMatrix, type Matrix } from '../data/matrix.js';
import { ANY_CELLS, BRIEF_CELLS, readTable } from '../data/read.js';
import { mapRows } from '../data/read-blocks.js';
import type { Table } from '../data/table.js';
import { type Forest, forestOf, type TreeEnsemble } from '../ensemble/ensemble.js';
import { argmax } from '../numeric/dense.js';
import { likelierClasses, likeliestClasses, logisticPairs, softmaxRows } from '../numeric/links.js';
import { rawScores, rawScoresPerRow, stagedRawScores } from './raw-scores.js';
import { withWinners } from './walk.js';

type BackendName = EstimatorOptions['backend'];

/** Below this many rows, setting up a vote among a few classes takes longer than finding their probabilities. */
const FEW_ROWS = 32;

/** For a forest of one tree, that tree with each leaf's likeliest class as its value. */
const winnersOfTree = new WeakMap<Forest, readonly Forest[]>();

export function readRows({ schema }: TreeEnsemble, X: Input): Table {
  return readTable(X, schema, ANY_CELLS);
}

function scaled({ scale }: TreeEnsemble, scores: Float64Array): Float64Array {
  if (scale !== 1) for (let i = 0; i < scores.length; i++) scores[i] *= scale;
  return scores;
}

/** Each row's value, or its probabilities. May overwrite the raw scores, as may the next two. */
export function toValues(ensemble: TreeEnsemble, scores: Float64Array): Float64Array {
  const values = scaled(ensemble, scores);
  if (ensemble.link === 'logistic') return logisticPairs(values);
  if (ensemble.link === 'log') return values.map(Math.exp);
  return ensemble.link === 'identity' ? values : softmaxRows(values, (ensemble.classes as Levels).size);
}

export function toProbabilities(ensemble: TreeEnsemble, scores: Float64Array): Matrix {
  return asMatrix(toValues(ensemble, scores), (ensemble.classes as Levels).size);
}

/** Each row's first class with the largest probability. */
export function toLabels(ensemble: TreeEnsemble, scores: Float64Array): Label[] {
  const { values: classes, size } = ensemble.classes as Levels;
  const values = scaled(ensemble, scores);
  if (ensemble.link === 'logistic') return likelierClasses(values, classes);
  if (ensemble.link !== 'identity') return likeliestClasses(values, classes);
  const labels = new Array<Label>(values.length / size);
  for (let row = 0; row < labels.length; row++) labels[row] = classes[argmax(values, row * size, size)];
  return labels;
}

export function predictRaw(ensemble: TreeEnsemble, backend: BackendName, X: Input): Float64Array {
  const walker = treeBackend(backend);
  return mapRows(X, ensemble.schema, BRIEF_CELLS, rawScoresPerRow(ensemble), (table) =>
    rawScores(ensemble, walker, table),
  );
}

export function predictValues(ensemble: TreeEnsemble, backend: BackendName, X: Input): Float64Array {
  return toValues(ensemble, predictRaw(ensemble, backend, X));
}

export function predictProbabilities(ensemble: TreeEnsemble, backend: BackendName, X: Input): Matrix {
  return toProbabilities(ensemble, predictRaw(ensemble, backend, X));
}

/** The code of each row's likeliest class in a plain mean of trees, at a cost that does not grow with the classes. */
function voteAmongMany(ensemble: TreeEnsemble, backend: TreeBackend, table: Table): Int32Array | Float64Array {
  const { forests, totalWeight } = ensemble;
  const [forest] = forests;
  if (forest.trees.length > 1 || totalWeight !== 1) return backend.voteLeaves(forests, table, totalWeight);
  let winners = winnersOfTree.get(forest);
  if (!winners) {
    winners = [forestOf([withWinners(forest.trees[0], forest.classCount)], 0)];
    winnersOfTree.set(forest, winners);
  }
  return backend.sumLeaves(winners, table);
}

function voteAmongFew(ensemble: TreeEnsemble, backend: TreeBackend, table: Table): Int32Array {
  if (table.rows >= FEW_ROWS) return backend.voteLeaves(ensemble.forests, table, ensemble.totalWeight);
  const { size } = ensemble.classes as Levels;
  const means = rawScores(ensemble, backend, table);
  const codes = new Int32Array(table.rows);
  for (let row = 0; row < table.rows; row++) codes[row] = argmax(means, row * size, size);
  return codes;
}

export function predictLabels(ensemble: TreeEnsemble, backend: BackendName, X: Input): Label[] {
  const { aggregation, baseline, scale, link, forests } = ensemble;
  const isPlainMean = aggregation === 'mean' && link === 'identity' && scale === 1 && !baseline;
  if (!isPlainMean) return toLabels(ensemble, predictRaw(ensemble, backend, X));
  const walker = treeBackend(backend);
  const vote = forests[0].classCount > FEW_CLASSES ? voteAmongMany : voteAmongFew;
  const codes = mapRows(X, ensemble.schema, BRIEF_CELLS, 1, (table) =>
    table.rows === 0 ? new Int32Array(0) : vote(ensemble, walker, table),
  );
  const { values } = ensemble.classes as Levels;
  const labels = new Array<Label>(codes.length);
  for (let row = 0; row < codes.length; row++) labels[row] = values[codes[row]];
  return labels;
}

/** `toValues`, `toProbabilities` or `toLabels` after each round. `X` is checked at once. */
export function predictStages<Result>(
  ensemble: TreeEnsemble,
  backend: BackendName,
  X: Input,
  present: (ensemble: TreeEnsemble, scores: Float64Array) => Result,
): Generator<Result> {
  return stagedRawScores(ensemble, treeBackend(backend), readRows(ensemble, X), (scores) => present(ensemble, scores));
}

/** The raw scores and the splits, by which two backends are compared. */
export function fingerprintOf(ensemble: TreeEnsemble, backend: BackendName, X: Input): ArrayLike<number>[] {
  const trees = ensemble.forests.flatMap((forest) => forest.trees);
  return [predictRaw(ensemble, backend, X), ...trees.flatMap(({ feature, threshold }) => [feature, threshold])];
}
