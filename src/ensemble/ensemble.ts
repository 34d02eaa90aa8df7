import type { Tree } from './tree.js';

/** Trees that are walked together. It never changes, and a backend may keep a copy under its identity. */
export interface Forest {
  readonly trees: readonly Tree[];
  readonly weights: Float64Array;
  /** 0 for regression. */
  readonly classCount: number;
}
