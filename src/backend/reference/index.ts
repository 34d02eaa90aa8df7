import type { Backend } from '../backend.js';
import { nearest, nearestWithin } from './neighbors.js';

/** The operations in plain TypeScript: the check on the kernels, and the fallback where they cannot run. */
export const referenceBackend: Backend = {
  prepareRows(): void {
    // Searches read the caller's rows as they are.
  },
  nearest,
  nearestWithin,
};
