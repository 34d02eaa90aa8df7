import type { Criterion } from '../backend/tree.js';
import type { TreeEnsemble } from '../ensemble/ensemble.js';
import { importancesOf, normalize } from './summary.js';

/** They take a pass over every node, so they wait until asked for. An ensemble is grown under one criterion. */
const computed = new WeakMap<TreeEnsemble, Float64Array>();

/** The weighted mean of the trees' importances, in an array of its own. */
export function meanImportances(ensemble: TreeEnsemble, criterion: Criterion): Float64Array {
  let sums = computed.get(ensemble);
  if (!sums) {
    const [{ trees, weights }] = ensemble.forests;
    sums = new Float64Array(ensemble.schema.cols);
    for (const [t, tree] of trees.entries()) {
      const shares = importancesOf(tree, criterion, sums.length);
      for (let j = 0; j < sums.length; j++) sums[j] += weights[t] * shares[j];
    }
    computed.set(ensemble, normalize(sums));
  }
  return sums.slice();
}
