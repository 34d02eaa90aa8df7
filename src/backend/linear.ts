// The operations of linear models. Their results agree between backends to rounding, not to the last bit.

import type { Design } from '../data/sparse-matrix.js';
import type { Table } from '../data/table.js';
import type { Caching } from './backend.js';

/** Scores are coef·(x − origin) + intercept, for each of `intercept.length` outputs. */
export interface Hyperplanes {
  /** Row-major, an output to a row. */
  readonly coef: Float64Array;
  readonly intercept: Float64Array;
}

/** Rows with weights. Subtracting `origin` from each keeps a large offset out of the sums; sparse rows ignore it. */
export interface WeightedRows<Rows extends Design = Design> {
  readonly design: Rows;
  readonly origin: Float64Array;
  readonly weights: Float64Array;
  /** Values, or class codes. */
  readonly targets: Float64Array;
}

/** Half the squared error; log loss for classes 0 and 1; log loss with an output for each class. */
export type BatchLoss = 'squared' | 'logistic' | 'softmax';

export interface Epoch {
  /** For the last two, targets are -1 and 1. */
  readonly loss: 'squared_error' | 'log_loss' | 'hinge';
  readonly targets: Float64Array;
  readonly weights: Float64Array;
  readonly order: Int32Array;
  readonly batchSize: number;
  /** One for each batch. */
  readonly rates: Float64Array;
  readonly alpha: number;
  readonly fitIntercept: boolean;
}

export interface Residuals {
  readonly loss: number;
  readonly residuals: Float64Array;
}

export interface LinearBackend extends Caching {
  /** Row-major, with an origin of 0. `planes` must not change afterwards: a backend may keep a copy until released. */
  linearScores(design: Design, planes: Hyperplanes): Float64Array;
  /** The weighted sum of the rows' losses, and its gradient. */
  lossGradient(rows: WeightedRows, loss: BatchLoss, planes: Hyperplanes): Hyperplanes & { loss: number };
  /** The weighted sum of the rows' losses at `scores`, and its derivative in each. Both are output after output. */
  lossResiduals(loss: BatchLoss, scores: Float64Array, targets: Float64Array, weights: Float64Array): Residuals;
  /** Σ w·(x − origin) and Σ w·(x − origin)², for each column. */
  columnMoments(rows: WeightedRows<Table>): { sums: Float64Array; squares: Float64Array };
  /** AᵀA, where A has a row √w·(x − origin, 1, target) for each row. Square matrices are row-major. */
  gram(rows: WeightedRows<Table>): Float64Array;
  /** The upper triangle R of A's QR factorisation, which has RᵀR = AᵀA without the loss of forming that. */
  triangularize(rows: WeightedRows<Table>): Float64Array;
  /** The upper triangle R with RᵀR = `matrix`; nothing if a squared pivot is not above `leastPivot` × its diagonal. */
  cholesky(matrix: Float64Array, size: number, leastPivot: number): Float64Array | undefined;
  /**
   * Updates `plane` (coefficients, then the intercept) by one epoch of SGD, and gives the weighted sum of the losses met.
   * A backend may keep the design under its identity, until released.
   */
  sgdEpoch(design: Design, epoch: Epoch, plane: Float64Array): number;
}
