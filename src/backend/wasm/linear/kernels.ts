// The kernels of assembly/linear/.

import type { Pointer } from '../kernels.js';

type Score = [
  rows: number,
  stride: number,
  coef: Pointer,
  intercepts: Pointer,
  outputs: number,
  scores: Pointer,
  span: number,
];
type Gradient = [rows: number, stride: number, residuals: Pointer, span: number, outputs: number, gradient: Pointer];

export interface LinearKernels {
  fillWindow(
    raw: Pointer,
    doubles: boolean,
    rows: number,
    cols: number,
    origin: Pointer,
    window: Pointer,
    stride: number,
  ): void;
  extendRows(window: Pointer, rows: number, cols: number, stride: number, targets: Pointer, weights: Pointer): void;
  addMoments(window: Pointer, rows: number, stride: number, weights: Pointer, sums: Pointer, squares: Pointer): void;

  scoreWindow(window: Pointer, ...rest: Score): void;
  scoreSparse(values: Pointer, indices: Pointer, starts: Pointer, ...rest: Score): void;
  addWindowGradient(window: Pointer, ...rest: Gradient): void;
  addSparseGradient(values: Pointer, indices: Pointer, starts: Pointer, ...rest: Gradient): void;
  applyLoss(
    loss: number,
    scores: Pointer,
    rows: number,
    outputs: number,
    span: number,
    targets: Pointer,
    weights: Pointer,
    interceptGradient: Pointer,
  ): number;

  addGram(window: Pointer, rows: number, stride: number, gram: Pointer): void;
  absorbWindow(window: Pointer, rows: number, stride: number, triangle: Pointer, column: Pointer): void;
  choleskyRow(matrix: Pointer, size: number, row: number): number;

  describeSamples(
    samples: Pointer,
    values: Pointer,
    indices: Pointer,
    starts: Pointer,
    cols: number,
    doubles: boolean,
  ): void;
  runEpoch(
    samples: Pointer,
    order: Pointer,
    rows: number,
    targets: Pointer,
    weights: Pointer,
    loss: number,
    alpha: number,
    fitIntercept: boolean,
    rates: Pointer,
    batchSize: number,
    plane: Pointer,
    slopes: Pointer,
  ): number;
}

export const LOSS_CODES = { squared: 0, squared_error: 0, logistic: 1, log_loss: 1, softmax: 2, hinge: 3 };
