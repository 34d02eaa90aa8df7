// How mixed a list of labels is.

import type { Label } from '../core/types.js';
import { checkLabels } from '../data/targets.js';
import { lengthOf, type MetricOptions, readCommon } from './inputs.js';

/** Each distinct key's share of the weight. */
function sharesOf(weights: Float64Array, rows: Iterable<number>, labels: ArrayLike<Label>): number[] {
  const totals = new Map<Label, number>();
  let total = 0;
  for (const row of rows) {
    totals.set(labels[row], (totals.get(labels[row]) ?? 0) + weights[row]);
    total += weights[row];
  }
  return Array.from(totals.values(), (weight) => weight / total).filter((share) => share > 0);
}

function bits(shares: readonly number[]): number {
  return shares.reduce((sum, share) => sum - share * Math.log2(share), 0);
}

function weightsFor(
  owner: string,
  labels: ArrayLike<Label>,
  options: MetricOptions | undefined,
  other = labels,
): Float64Array {
  const rows = lengthOf(owner, other === labels ? 'labels' : 'groups', other);
  const { weights } = readCommon(owner, labels, { name: 'groups', rows }, options, {});
  checkLabels(labels, rows, undefined, 'labels');
  return weights;
}

/** −Σ p·log₂ p over the shares p of the distinct labels, in bits. */
export function entropy(labels: ArrayLike<Label>, options?: MetricOptions): number {
  const weights = weightsFor('entropy', labels, options);
  return bits(sharesOf(weights, weights.keys(), labels));
}

/** Σ p·(1 − p) over the shares p of the distinct labels. */
export function gini(labels: ArrayLike<Label>, options?: MetricOptions): number {
  const weights = weightsFor('gini', labels, options);
  return sharesOf(weights, weights.keys(), labels).reduce((sum, share) => sum + share * (1 - share), 0);
}

/** The bits by which knowing a row's group lowers the entropy of its label. The two lists may be given either way. */
export function informationGain(labels: ArrayLike<Label>, groups: ArrayLike<Label>, options?: MetricOptions): number {
  const weights = weightsFor('informationGain', labels, options, groups ?? null);
  checkLabels(groups, weights.length, undefined, 'groups');
  const members = new Map<Label, number[]>();
  for (let row = 0; row < weights.length; row++) {
    if (!members.get(groups[row])?.push(row)) members.set(groups[row], [row]);
  }
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  let gain = bits(sharesOf(weights, weights.keys(), labels));
  for (const rows of members.values()) {
    gain -= (rows.reduce((sum, row) => sum + weights[row], 0) / total) * bits(sharesOf(weights, rows, labels));
  }
  return Math.max(gain, 0);
}
