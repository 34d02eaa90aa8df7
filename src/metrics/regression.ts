// Metrics of predicted numbers.

import { invalidData } from '../core/errors.js';
import type { Targets } from '../core/types.js';
import { LARGEST_TARGET, readTargets } from '../data/targets.js';
import { lengthOf, type MetricOptions, meanOver, readCommon } from './inputs.js';
import { weightedRSquared } from './scores.js';

function readPairs(
  owner: string,
  truth: Targets<number>,
  predicted: Targets<number>,
  options: MetricOptions | undefined,
): { actual: Float64Array; guessed: Float64Array; weights: Float64Array } {
  const rows = lengthOf(owner, 'predicted', predicted);
  const { weights } = readCommon(owner, truth, { name: 'predicted', rows }, options, {});
  const actual = readTargets(truth, rows, LARGEST_TARGET, 'truth');
  return { actual, guessed: readTargets(predicted, rows, LARGEST_TARGET, 'predicted'), weights };
}

/** Σ w·(truth − predicted)² */
export function residualSumOfSquares(
  truth: Targets<number>,
  predicted: Targets<number>,
  options?: MetricOptions,
): number {
  const { actual, guessed, weights } = readPairs('residualSumOfSquares', truth, predicted, options);
  return weights.reduce((sum, weight, i) => sum + weight * (actual[i] - guessed[i]) ** 2, 0);
}

/** The mean of (truth − predicted)². */
export function meanSquaredError(truth: Targets<number>, predicted: Targets<number>, options?: MetricOptions): number {
  const { actual, guessed, weights } = readPairs('meanSquaredError', truth, predicted, options);
  return meanOver(weights, (i) => (actual[i] - guessed[i]) ** 2);
}

/** The mean of |truth − predicted|. */
export function meanAbsoluteError(truth: Targets<number>, predicted: Targets<number>, options?: MetricOptions): number {
  const { actual, guessed, weights } = readPairs('meanAbsoluteError', truth, predicted, options);
  return meanOver(weights, (i) => Math.abs(actual[i] - guessed[i]));
}

/** 1 − RSS / TSS. For a constant truth it is 1 if the predictions are exact, and otherwise 0. */
export function r2Score(truth: Targets<number>, predicted: Targets<number>, options?: MetricOptions): number {
  const { actual, guessed, weights } = readPairs('r2Score', truth, predicted, options);
  if (actual.length < 2) throw invalidData('R² needs two or more rows. For one, use the squared or absolute error.');
  const [a, b, w] = [actual, guessed, weights].map((values) => values.filter((_, i) => weights[i] > 0));
  return weightedRSquared(a, b, w);
}
