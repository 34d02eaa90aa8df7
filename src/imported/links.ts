// How the scaled raw scores of an imported model become values, probabilities and labels.

import { invalidOption } from '../core/errors.js';
import type { Label } from '../core/types.js';
import type { Levels } from '../data/levels.js';
import { argmax } from '../numeric/dense.js';
import { logistic, logisticPairs, softmaxRows, softplus } from '../numeric/links.js';

export const LARGEST_SCALE = 1e100;

function modifiedHuber(scores: Float64Array, cols: number): Float64Array {
  const shares = scores.map((score) => (Math.min(Math.max(score, -1), 1) + 1) / 2);
  if (cols === 1)
    return new Float64Array(2 * shares.length).map((_, at) => (at & 1 ? shares[at >> 1] : 1 - shares[at >> 1]));
  for (let at = 0; at < shares.length; at += cols) {
    const row = shares.subarray(at, at + cols);
    const total = row.reduce((sum, share) => sum + share);
    for (let k = 0; k < cols; k++) row[k] = total > 0 ? row[k] / total : 1 / cols;
  }
  return shares;
}

/** Each may overwrite the scores, of which a row has `cols`. */
const LINKS = {
  /** The value, or a probability for each class. */
  identity: (scores) => scores,
  /** The value is eˢ. */
  log: (scores) => scores.map(Math.exp),
  /** The value is s × |s|. */
  signedSquare: (scores) => scores.map((score) => score * Math.abs(score)),
  /** The value is log(1 + eˢ). */
  softplus: (scores) => scores.map(softplus),
  /** The value, or each class's probability against the rest. */
  sigmoid: (scores) => scores.map(logistic),
  /** One score, the log-odds of the second of two classes. */
  logistic: logisticPairs,
  /** One score. The second of two classes is certain if it is above 0, and otherwise the first. */
  hinge: (scores) => new Float64Array(2 * scores.length).map((_, at) => Number(scores[at >> 1] > 0 === (at % 2 === 1))),
  softmax: softmaxRows,
  /** Each class's sigmoid, divided by their sum. Logarithms keep that from being 0 / 0. */
  normalizedSigmoid: (scores, cols) =>
    softmaxRows(
      scores.map((score) => -softplus(-score)),
      cols,
    ),
  /** Scores from −1 to 1 become 0 to 1, and are divided by their sum. Two classes have one score. */
  modifiedHuber,
  /** Scores that only rank the classes. Two classes have one. */
  none: () => {
    throw invalidOption('This imported classifier gives no probabilities. Use predict or decisionFunction.');
  },
} satisfies Record<string, (scores: Float64Array, cols: number) => Float64Array>;

export type ImportedLink = keyof typeof LINKS;

export function fitsLink(link: unknown, outputs: number, classes: Levels | undefined): link is ImportedLink {
  const isAmong = (...links: ImportedLink[]): boolean => links.includes(link as ImportedLink);
  if (!classes) return outputs === 1 && isAmong('identity', 'log', 'signedSquare', 'softplus', 'sigmoid');
  if (isAmong('logistic', 'hinge')) return outputs === 1 && classes.size === 2;
  if (isAmong('modifiedHuber', 'none')) return classes.size > 1 && outputs === (classes.size > 2 ? classes.size : 1);
  return outputs === classes.size && isAmong('identity', 'sigmoid', 'softmax', 'normalizedSigmoid');
}

interface Linked {
  readonly link: ImportedLink;
  readonly scale: number;
  readonly outputs: number;
}

/** Each row's value, or its probabilities. May overwrite the scores. */
export function linkedValues({ link, scale, outputs }: Linked, scores: Float64Array): Float64Array {
  return LINKS[link](scale === 1 ? scores : scores.map((score) => score * scale), outputs);
}

/** Each row's first class with the highest score. Every link keeps the order of a row's scores. */
export function linkedLabels({ outputs }: Linked, scores: Float64Array, { values, size }: Levels): Label[] {
  const labels = new Array<Label>(scores.length / outputs);
  for (let row = 0; row < labels.length; row++) {
    labels[row] = values[outputs < size ? Number(scores[row] > 0) : argmax(scores, row * size, size)];
  }
  return labels;
}
