import { argmax } from './dense.js';

/** 1 / (1 + e⁻ᶻ) */
export function logistic(z: number): number {
  return 1 / (1 + Math.exp(-z));
}

/** Turns each row of `cols` scores into probabilities in proportion to their exponentials, in place. */
export function softmaxRows(scores: Float64Array, cols: number): Float64Array {
  for (let start = 0; start < scores.length; start += cols) {
    let largest = scores[start];
    let total = 0;
    for (let at = start; at < start + cols; at++) largest = Math.max(largest, scores[at]);
    for (let at = start; at < start + cols; at++) {
      scores[at] = Math.exp(scores[at] - largest);
      total += scores[at];
    }
    for (let at = start; at < start + cols; at++) scores[at] /= total;
  }
  return scores;
}

/** What softmaxRows gives, to the bit, for rows of 0 and each log-odds: the probabilities of two classes. */
export function logisticPairs(logOdds: Float64Array): Float64Array {
  const pairs = new Float64Array(2 * logOdds.length);
  for (let i = 0; i < logOdds.length; i++) {
    const odds = Math.exp(-Math.abs(logOdds[i]));
    const likelier = Number(logOdds[i] > 0);
    pairs[2 * i + likelier] = 1 / (1 + odds);
    pairs[2 * i + 1 - likelier] = odds / (1 + odds);
  }
  return pairs;
}

/** As softmaxRows, but gives the logarithms, which do not underflow. */
export function logSoftmaxRows(scores: Float64Array, cols: number): Float64Array {
  for (let start = 0; start < scores.length; start += cols) {
    const best = start + argmax(scores, start, cols);
    const largest = scores[best];
    let others = 0;
    for (let at = start; at < start + cols; at++) if (at !== best) others += Math.exp(scores[at] - largest);
    for (let at = start; at < start + cols; at++) scores[at] = scores[at] - largest - Math.log1p(others);
  }
  return scores;
}

/** Scores further apart than this cannot round to the same probability. */
const NEAR_TIE = 1e-12;

/** For each row, the class with the first largest probability under softmaxRows, mostly without computing those. */
export function likeliestClasses<L>(scores: Float64Array, classes: readonly L[]): L[] {
  const cols = classes.length;
  const labels = new Array<L>(scores.length / cols);
  for (let row = 0, start = 0; row < labels.length; row++, start += cols) {
    let best = argmax(scores, start, cols);
    let isClose = false;
    for (let k = 0; k < best; k++) isClose ||= scores[start + best] - scores[start + k] < NEAR_TIE;
    if (isClose) best = argmax(softmaxRows(scores.slice(start, start + cols), cols), 0, cols);
    labels[row] = classes[best];
  }
  return labels;
}

/** The same for two classes, from the log-odds of the second. */
export function likelierClasses<L>(logOdds: Float64Array, classes: readonly L[]): L[] {
  const labels = new Array<L>(logOdds.length);
  for (let row = 0; row < labels.length; row++) {
    const isClose = Math.abs(logOdds[row]) < NEAR_TIE;
    labels[row] =
      classes[isClose ? argmax(logisticPairs(logOdds.slice(row, row + 1)), 0, 2) : Number(logOdds[row] > 0)];
  }
  return labels;
}

/** log(1 + eˢ), which cannot overflow. */
export function softplus(score: number): number {
  return Math.max(score, 0) + Math.log1p(Math.exp(-Math.abs(score)));
}
