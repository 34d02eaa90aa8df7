import type { RowLoss } from '../backend/linear.js';

/** max(0, 1 − target·score), for targets of −1 and 1. It has no curvature and no link, so only SGD takes it. */
export const hinge: RowLoss = {
  kernel: 'hinge',
  evaluate(scores, target, gradient, hessian) {
    const margin = target * scores[0];
    gradient[0] = margin <= 1 ? -target : 0;
    hessian[0] = 0;
    return Math.max(0, 1 - margin);
  },
};
