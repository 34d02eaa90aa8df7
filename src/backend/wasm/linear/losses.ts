import { Loss } from '../../../../build/layout/core/losses.js';
import type { LossKernel, RowLoss } from '../../linear.js';

/** A loss without a kernel never comes here: `linearBackend` gives it to the reference. */
export function lossCode({ kernel }: RowLoss): number {
  const codes = { squared: Loss.Squared, logistic: Loss.Logistic, softmax: Loss.Softmax, hinge: Loss.Hinge };
  return codes[kernel as LossKernel];
}
