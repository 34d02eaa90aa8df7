import { type OwnRules, oneOf, wholeNumber } from '../core/options.js';
import type { EstimatorOptions } from '../core/types.js';

/** Options of `NearestNeighbors`. */
export interface NearestNeighborsOptions extends EstimatorOptions {
  /** How many neighbours to use when a call gives no k. Default 5. */
  nNeighbors?: number;
  /** Default `'euclidean'`. Hamming distance is the share of columns that differ. */
  metric?: 'euclidean' | 'manhattan' | 'hamming' | 'cosine';
  /** Changes the speed, never the answer. Default `'auto'`. */
  algorithm?: 'auto' | 'brute' | 'kd_tree';
}

/** Options of `KNeighborsClassifier` and `KNeighborsRegressor`. */
export interface KNeighborsOptions extends NearestNeighborsOptions {
  /** `'distance'` weights by 1 / distance, and exact matches then share all the weight. Default `'uniform'`. */
  weights?: 'uniform' | 'distance';
}

export function searchRules(): OwnRules<NearestNeighborsOptions> {
  return {
    nNeighbors: [5, wholeNumber(1)],
    metric: ['euclidean', oneOf('euclidean', 'manhattan', 'hamming', 'cosine')],
    algorithm: ['auto', oneOf('auto', 'brute', 'kd_tree')],
  };
}

export function votingRules(): OwnRules<KNeighborsOptions> {
  return { ...searchRules(), weights: ['uniform', oneOf('uniform', 'distance')] };
}
