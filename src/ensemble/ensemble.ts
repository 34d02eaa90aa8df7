// The fitted form of every model made of trees. It is data only: src/tree/predict.ts holds the arithmetic.
//
//   raw score = baseline + the leaves that a row reaches, weighted and aggregated
//   prediction = link(scale × raw score)

import type { Levels } from '../data/levels.js';
import type { Schema } from '../data/schema.js';
import type { Tree } from './tree.js';

/** A model's columns and classes. */
export interface Signature {
  readonly schema: Schema;
  /** Only for classification. */
  readonly classes: Levels | undefined;
}

/** Trees whose leaves are added together. It never changes. */
export interface Forest {
  readonly trees: readonly Tree[];
  readonly weights: Float64Array;
  /** 0 if a leaf holds one value. Otherwise it holds class weights, which count as shares of the leaf. */
  readonly classCount: number;
}

/**
 * What is made of the weighted sum of a row's leaves.
 * - `'sum'`: nothing.
 * - `'mean'`: it is divided by the trees' total weight.
 * - `'samme'`: each class gets its share of the votes, less an even part of the rest. Two classes get one score, the
 *   second's less the first's.
 */
export type Aggregation = 'sum' | 'mean' | 'samme';

/**
 * How scores become predictions.
 * - `'identity'`: they are the values, or the classes' probabilities, already.
 * - `'log'`: a row's score is the logarithm of its value.
 * - `'logistic'`: a row's one score is the log-odds of the second of two classes.
 * - `'softmax'`: a row has a score for each class, the logarithm of its probability but for a constant.
 */
export type Link = 'identity' | 'log' | 'logistic' | 'softmax';

/** One tree, a forest or a boosted model. It never changes. */
export interface TreeEnsemble extends Signature {
  /**
   * A forest of single values for each output, or one forest whose leaves hold all the classes. Tree t of each belongs
   * to round t, and has the same weight in each.
   */
  readonly forests: readonly Forest[];
  /** The sum of a forest's weights. */
  readonly totalWeight: number;
  readonly aggregation: Aggregation;
  /** Each raw score before any tree. None means zeros. */
  readonly baseline: Float64Array | undefined;
  /** Above 0. */
  readonly scale: number;
  readonly link: Link;
}

type Scoring = Pick<TreeEnsemble, 'aggregation' | 'link'> & Partial<Pick<TreeEnsemble, 'baseline' | 'scale'>>;

/** Each tree's weight is 1 unless given. */
export function forestOf(trees: readonly Tree[], classCount: number, weights?: Float64Array): Forest {
  return { trees, weights: weights ?? new Float64Array(trees.length).fill(1), classCount };
}

export function ensembleOf(
  { schema, classes }: Signature,
  forests: readonly Forest[],
  { aggregation, baseline, scale = 1, link }: Scoring,
): TreeEnsemble {
  // Estimators hand this list to their callers.
  if (classes) Object.freeze(classes.values);
  const totalWeight = forests[0].weights.reduce((sum, weight) => sum + weight, 0);
  return { schema, classes, forests, totalWeight, aggregation, baseline, scale, link };
}

/** The weighted mean of one tree or many. */
export function averageOf(signature: Signature, trees: readonly Tree[], weights?: Float64Array): TreeEnsemble {
  const forest = forestOf(trees, signature.classes?.size ?? 0, weights);
  return ensembleOf(signature, [forest], { aggregation: 'mean', link: 'identity' });
}

/** How many sums of leaves a row has. */
export function sumsPerRow(forests: readonly Forest[]): number {
  return forests.length * Math.max(forests[0].classCount, 1);
}

export function roundsOf({ forests }: TreeEnsemble): number {
  return forests[0].trees.length;
}
