// The losses of histogram boosting, by the names that its `loss` option takes.

import type { Levels } from '../data/levels.js';
import { outputsFor } from '../data/targets.js';
import { logLossFor } from '../loss/log-loss.js';
import type { Loss } from '../loss/loss.js';
import { squaredError } from '../loss/squared-error.js';
import type { HistGradientBoostingOptions } from './options.js';

/** The options of either model. A loss with a parameter reads it from these. */
export type LossSettings = Required<HistGradientBoostingOptions> & { readonly loss: string };
type LossTable = Record<string, (options: LossSettings, outputs: number) => Loss>;

export const REGRESSION_LOSSES: LossTable = {
  squared_error: () => squaredError,
};

export const CLASSIFICATION_LOSSES: LossTable = {
  log_loss: (_, outputs) => logLossFor(outputs),
};

export function lossOf(options: LossSettings, classes: Levels | undefined): Loss {
  return (classes ? CLASSIFICATION_LOSSES : REGRESSION_LOSSES)[options.loss](options, outputsFor(classes));
}
