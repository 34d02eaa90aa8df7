import type { RowLoss, ScoredRows } from '../backend/linear.js';
import type { Link } from '../ensemble/ensemble.js';

/** What boosting and the linear solvers minimise. `RowLoss` has its value, gradient and Hessian. */
export interface Loss extends RowLoss {
  readonly link: Link;
  /** The constant score of each output that has the least loss. */
  baseline(targets: Float64Array, weights: Float64Array, outputs: number): Float64Array;
  /** Whether the Hessian is 1 everywhere, so that the weights can stand for it. */
  readonly hasUnitHessian?: boolean;
  /** A bound on the Hessian, by which the linear solvers scale their columns. They take 1 without it. */
  readonly maxHessian?: number;
  /**
   * Needed with several outputs: gives each row's whole Hessian at row-major `scores`, which it may overwrite. No entry
   * off the diagonal may be positive.
   */
  fullHessian?(scores: Float64Array, outputs: number): (row: number, k: number, l: number) => number;
  /** With one output: the best step for the rows of a leaf, where Newton's is of no use. */
  leafStep?(leaf: ScoredRows): number;
  /** The furthest that a leaf may move, learning rate included, when its full step has this size. */
  maxStep?(size: number): number;
}
