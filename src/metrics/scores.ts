// What `score` reports.

import { invalidData } from '../core/errors.js';
import type { Label } from '../core/types.js';
import { checkLabels, readTargets } from '../data/targets.js';

function checkNotEmpty(rows: number): void {
  if (rows === 0) throw invalidData('There are no rows to score.');
}

export function accuracy<L extends Label>(truth: ArrayLike<L>, predicted: readonly L[]): number {
  checkLabels(truth, predicted.length, predicted[0]);
  checkNotEmpty(predicted.length);
  let right = 0;
  for (let i = 0; i < predicted.length; i++) if (truth[i] === predicted[i]) right++;
  return right / predicted.length;
}

/** 1 − RSS / TSS. For a constant truth it is 1 if the predictions are exact and 0 if not, as in scikit-learn. */
export function rSquared(y: ArrayLike<number>, predicted: Float64Array): number {
  const truth = readTargets(y, predicted.length);
  checkNotEmpty(truth.length);
  // Measured from the first value, so that a constant truth has a total of exactly 0.
  const mean = truth.reduce((sum, value) => sum + (value - truth[0]), 0) / truth.length;
  let residual = 0;
  let total = 0;
  for (let i = 0; i < truth.length; i++) {
    residual += (truth[i] - predicted[i]) ** 2;
    total += (truth[i] - truth[0] - mean) ** 2;
  }
  if (total === 0) return residual === 0 ? 1 : 0;
  return 1 - residual / total;
}
