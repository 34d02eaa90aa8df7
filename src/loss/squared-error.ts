import { weightedMean } from '../numeric/centring.js';
import type { Loss } from './loss.js';

/** (score − target)² / 2 */
export const squaredError: Loss = {
  kernel: 'squared',
  link: 'identity',
  hasUnitHessian: true,
  baseline: (targets, weights) => Float64Array.of(weightedMean(targets, weights)),
  evaluate(scores, target, gradient, hessian) {
    gradient[0] = scores[0] - target;
    hessian[0] = 1;
    return gradient[0] ** 2 / 2;
  },
};
