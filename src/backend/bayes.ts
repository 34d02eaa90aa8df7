// The operations of naive Bayes, which agree between backends to rounding. Counts are scored by `linearScores`.
// Arrays about classes are row-major, with a class to a row.

import type { Design } from '../data/sparse-matrix.js';

export interface LabelledRows {
  readonly design: Design;
  readonly codes: Int32Array;
  readonly classCount: number;
  readonly weights: Float64Array;
}

export interface ClassMoments {
  readonly sums: Float64Array;
  readonly squares: Float64Array;
}

/** A class's score is constant − Σ factor·(x − mean)². It never changes, and a backend may keep a copy. */
export interface Gaussians {
  readonly means: Float64Array;
  readonly factors: Float64Array;
  readonly constants: Float64Array;
}

export interface BayesBackend {
  /** Σ w·x, for each class and column. */
  classSums(rows: LabelledRows): Float64Array;
  /** Σ w·(x − origin) and Σ w·(x − origin)², for each class and column. */
  classMoments(rows: LabelledRows, origins: Float64Array): ClassMoments;
  /** Row-major, a class to a column. */
  gaussianScores(design: Design, gaussians: Gaussians): Float64Array;
}
