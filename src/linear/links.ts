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
