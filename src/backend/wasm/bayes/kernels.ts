// The kernels of assembly/bayes/.

import type { Pointer } from '../kernels.js';

type Dense = [values: Pointer, doubles: boolean, rows: number, cols: number];
type Sparse = [values: Pointer, indices: Pointer, starts: Pointer, rows: number, cols: number];
type Totals = [codes: Pointer, weights: Pointer, sums: Pointer, squares: Pointer, origins: Pointer];
type Scoring = [classes: number, means: Pointer, factors: Pointer, constants: Pointer, scores: Pointer];

export interface BayesKernels {
  addClassRows(...given: [...Dense, ...Totals]): void;
  addClassEntries(...given: [...Sparse, ...Totals, stored: Pointer]): void;
  scoreGaussianRows(...given: [...Dense, ...Scoring]): void;
  scoreGaussianEntries(...given: [...Sparse, ...Scoring, atZero: Pointer]): void;
  sumAtZero(cols: number, classes: number, means: Pointer, factors: Pointer, atZero: Pointer): void;
}

/** How a block of rows is given to a kernel. */
export type RowBlock = { dense: Dense; sparse?: undefined } | { sparse: Sparse; dense?: undefined };
