// What `score` reports.

import { invalidData } from '../core/errors.js';
import type { Label, Targets } from '../core/types.js';
import { checkHeldOutLabels, readTargets } from '../data/targets.js';

function checkNotEmpty(rows: number): void {
  if (rows === 0) throw invalidData('There are no rows to score.');
}

export function weightedAccuracy(truth: ArrayLike<Label>, predicted: ArrayLike<Label>, weights?: Float64Array): number {
  let right = 0;
  let total = 0;
  for (let i = 0; i < truth.length; i++) {
    const weight = weights ? weights[i] : 1;
    total += weight;
    if (truth[i] === predicted[i]) right += weight;
  }
  return right / total;
}

/** 1 − RSS / TSS. For a constant truth it is 1 if the predictions are exact and 0 if not, as in scikit-learn. */
export function weightedRSquared(truth: Float64Array, predicted: Float64Array, weights?: Float64Array): number {
  const totalWeight = weights?.reduce((sum, weight) => sum + weight, 0) ?? truth.length;
  const share = (i: number): number => (weights ? weights[i] : 1) / totalWeight;
  const mean = truth.reduce((sum, value, i) => sum + share(i) * (value - truth[0]), 0);
  // In units of the truth's range, squares of very small values do not underflow.
  const unit = truth.reduce((most, value) => Math.max(most, Math.abs(value - truth[0])), 0);
  if (unit === 0) return Number(predicted.every((value) => value === truth[0]));
  let residual = 0;
  let total = 0;
  for (let i = 0; i < truth.length; i++) {
    residual += share(i) * ((truth[i] - predicted[i]) / unit) ** 2;
    total += share(i) * ((truth[i] - truth[0] - mean) / unit) ** 2;
  }
  return residual === 0 ? 1 : 1 - residual / total;
}

export function accuracy<L extends Label>(y: Targets<L>, predicted: readonly L[], classes: readonly L[]): number {
  const truth = checkHeldOutLabels(y, predicted.length, classes);
  checkNotEmpty(predicted.length);
  return weightedAccuracy(truth, predicted);
}

export function rSquared(y: Targets<number>, predicted: Float64Array): number {
  const truth = readTargets(y, predicted.length);
  checkNotEmpty(truth.length);
  return weightedRSquared(truth, predicted);
}
