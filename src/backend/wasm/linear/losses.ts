import { Loss } from '../../../../build/layout/linear/losses.js';

/** The kernels' code for each loss of a batch or an epoch. */
export const LOSS_CODES = {
  squared: Loss.Squared,
  squared_error: Loss.Squared,
  logistic: Loss.Logistic,
  log_loss: Loss.Logistic,
  softmax: Loss.Softmax,
  hinge: Loss.Hinge,
};
