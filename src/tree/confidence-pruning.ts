// C4.5's pruning: a leaf with E errors in N rows is charged N × an upper confidence bound on its error rate.

import type { Tree } from '../ensemble/tree.js';
import { pruneByLoss } from './pruning.js';
import { summarize } from './summary.js';

/** P(Z > z) for z ≥ 0, by the series for the normal integral near 0 and Laplace's continued fraction beyond. */
function upperTail(z: number): number {
  const density = Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI);
  let value = z;
  if (z > 3) {
    for (let n = 60; n > 0; n--) value = z + n / value;
    return density / value;
  }
  for (let n = 3, term = z; n < 100; n += 2) {
    term *= (z * z) / n;
    value += term;
  }
  return 0.5 - density * value;
}

function upperQuantile(tail: number): number {
  let low = 0;
  let high = 40;
  for (let i = 0; i < 50; i++) {
    const middle = (low + high) / 2;
    if (upperTail(middle) > tail) low = middle;
    else high = middle;
  }
  return low;
}

/** Gives the bound on the errors of a leaf: exact for none, Wilson's with continuity correction from one, linear between. */
export function pessimisticErrors(confidence: number): (errors: number, rows: number) => number {
  const zz = upperQuantile(confidence) ** 2;
  const wilson = (errors: number, rows: number): number => {
    const e = errors + 0.5;
    return e >= rows ? rows : (rows * (e + zz / 2 + Math.sqrt(zz * (e * (1 - e / rows) + zz / 4)))) / (rows + zz);
  };
  return (errors, rows) => {
    if (errors >= 1) return wilson(errors, rows);
    const flawless = -rows * Math.expm1(Math.log(confidence) / rows);
    return flawless + errors * (wilson(1, rows) - flawless);
  };
}

export function pruneByConfidence(tree: Tree, confidence: number): Tree {
  const summary = summarize(tree);
  const bound = pessimisticErrors(confidence);
  const loss = summary.errors.map((errors, node) => bound(errors, tree.weight[node]));
  return pruneByLoss(tree, summary, loss);
}
