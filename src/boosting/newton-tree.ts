// One tree of gradient boosting: each leaf takes a Newton step on the loss of its rows.

import {
  type BinnedNode,
  type BinnedSplit,
  type BoostingBackend,
  hessianBits,
  LEAST_SUPPORT,
  meritOf,
} from '../backend/boosting.js';
import { sumOfMagnitudes } from '../data/table.js';
import type { Tree } from '../ensemble/tree.js';
import { TreeBuilder } from '../tree/builder.js';
import type { Binned } from './binning.js';
import type { HistGradientBoostingOptions } from './options.js';

/** The least sum of Hessians in a leaf, for rows of weight 1, as in scikit-learn. */
const LEAST_HESSIAN = 1e-3;
/** In log-odds. Steps up to this are taken as they are. */
const SAFE_STEP = 2;
const GRADIENT_BITS = 51;

/** The power of two that brings `total` to a quarter to a half of 2^bits, which leaves room for rounding each part up. */
function scaleFor(total: number, bits: number): number {
  return 2 ** Math.min(bits - 1 - Math.ceil(Math.log2(total)), 1000);
}

/** Under log loss a gradient is ±w·q, and its Hessian w·q·(1 − q). Gives their sum. */
function fillHessians(gradients: Float64Array, weights: Float64Array, hessians: Float64Array): number {
  let total = 0;
  for (let row = 0; row < gradients.length; row++) {
    const size = Math.abs(gradients[row]);
    hessians[row] = size * Math.abs(1 - size / weights[row]);
    total += hessians[row];
  }
  return total;
}

export class NewtonGrower {
  /** For each column, what its splits have gained, in units of the first tree's gradients and Hessians. */
  readonly gains: Float64Array;
  private readonly backend: BoostingBackend;
  private readonly bins: Binned;
  /** Their mean is 1. */
  private readonly weights: Float64Array;
  private readonly options: Required<HistGradientBoostingOptions>;
  private readonly isSquared: boolean;
  private readonly hessians: Float64Array;
  private firstScales: readonly [gradient: number, hessian: number] | undefined;

  constructor(
    backend: BoostingBackend,
    bins: Binned,
    weights: Float64Array,
    options: Required<HistGradientBoostingOptions>,
    isSquared: boolean,
  ) {
    this.backend = backend;
    this.bins = bins;
    this.weights = weights;
    this.options = options;
    this.isSquared = isSquared;
    this.gains = new Float64Array(bins.sizes.length);
    this.hessians = isSquared ? weights : new Float64Array(bins.rows);
  }

  /** Adds the tree's values to the rows' `scores`. */
  grow(gradients: Float64Array, scores: Float64Array): Tree {
    const { hessians, options } = this;
    const hessianTotal = this.isSquared ? hessians.length : fillHessians(gradients, this.weights, hessians);
    const gradientScale = scaleFor(sumOfMagnitudes(gradients, 0, gradients.length), GRADIENT_BITS);
    const hessianScale = scaleFor(Math.max(hessianTotal, LEAST_HESSIAN), hessianBits(hessians.length));
    const l2 = options.l2Regularization * hessianScale;
    const { root, rows } = this.backend.growBinnedTree(this.bins, {
      gradients,
      gradientScale,
      hessians,
      hessianScale,
      l2,
      smoothing: LEAST_SUPPORT * hessianScale,
      minHessian: Math.max(LEAST_HESSIAN * hessianScale, 1),
      minSamplesLeaf: options.minSamplesLeaf,
      maxDepth: options.maxDepth ?? Number.POSITIVE_INFINITY,
      maxLeaves: options.maxLeafNodes ?? Number.POSITIVE_INFINITY,
    });

    this.firstScales ??= [gradientScale, hessianScale];
    const gainUnit = (this.firstScales[0] / gradientScale) ** 2 * (hessianScale / this.firstScales[1]);
    const nodes = [root];
    for (const node of nodes) if (node.children) nodes.push(node.children[0], node.children[1]);
    const builder = new TreeBuilder(nodes.length, true);
    for (const node of nodes) {
      if (node.split) {
        this.addSplit(builder, node.split);
        this.gains[node.split.feature] += (node.split.merit - meritOf(node, l2)) * gainUnit;
      } else {
        // A tree that found no split changes nothing.
        const step = node === root ? 0 : (-(node.gradient / (node.hessian + l2)) * hessianScale) / gradientScale;
        this.addLeaf(builder, node, rows, this.shrunk(step), scores);
      }
    }
    return builder.finish();
  }

  /**
   * Where a class is rare, Newton's step s is about 1 / its share, and overshoots so far that the Hessians vanish and
   * no later tree can undo it. ln(1 + s) never overshoots a leaf whose rows have one score.
   */
  private shrunk(step: number): number {
    const value = this.options.learningRate * step;
    return this.isSquared
      ? value
      : Math.sign(value) * Math.min(Math.abs(value), Math.max(SAFE_STEP, Math.log1p(Math.abs(step))));
  }

  private addSplit(builder: TreeBuilder, { feature, branchOfBin, hasMissing }: BinnedSplit): void {
    const values = this.bins.values[feature];
    const missing = hasMissing ? branchOfBin[values.length] : -1;
    if (this.bins.categorical[feature]) {
      for (const [bin, code] of values.entries()) builder.addEntry(code, branchOfBin[bin]);
      builder.addSplit(feature, 2, 0, missing);
    } else {
      builder.addSplit(feature, 2, values[branchOfBin.lastIndexOf(0, values.length - 1)], missing);
    }
  }

  private addLeaf(
    builder: TreeBuilder,
    { start, count }: BinnedNode,
    rows: Int32Array,
    value: number,
    scores: Float64Array,
  ): void {
    const { weights } = this;
    let weight = 0;
    for (let i = start; i < start + count; i++) {
      scores[rows[i]] += value;
      weight += weights[rows[i]];
    }
    builder.addEntry(0, value);
    builder.addLeaf(count, weight, 0);
  }
}
