import type { Backend } from '../backend.js';
import { linearOperations } from './linear.js';
import { nearest, nearestWithin } from './neighbors.js';
import { growTree } from './tree/grow.js';
import { sumLeaves } from './tree/predict.js';

/** The operations in plain TypeScript: the check on the kernels, and the fallback where they cannot run. */
export const referenceBackend: Backend = {
  prepareRows(): void {
    // Searches read the caller's rows as they are.
  },
  nearest,
  nearestWithin,
  growTree,
  sumLeaves,
  ...linearOperations,
  release(): void {
    // Nothing is kept.
  },
};
