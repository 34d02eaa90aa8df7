// One tree of gradient boosting: each leaf takes a Newton step on the loss of its rows, or the loss's own step.

import { type BinnedSplit, type BoostingBackend, hessianBits, LEAST_SUPPORT, scoreOf } from '../backend/boosting.js';
import { sumOfMagnitudes, takeValues } from '../data/table.js';
import type { Tree } from '../ensemble/tree.js';
import type { Loss } from '../loss/loss.js';
import type { Observations } from '../numeric/centring.js';
import { sum } from '../numeric/dense.js';
import { TreeBuilder } from '../tree/builder.js';
import type { Binned } from './binning.js';
import type { HistGradientBoostingOptions } from './options.js';

/** The least sum of Hessians in a leaf, for rows of weight 1, as in scikit-learn. */
const LEAST_HESSIAN = 1e-3;
const GRADIENT_BITS = 51;

/** The power of two that brings `total` to a quarter to a half of 2^bits, which leaves room for rounding each part up. */
function scaleFor(total: number, bits: number): number {
  return 2 ** Math.min(bits - 1 - Math.ceil(Math.log2(total)), 1000);
}

/** The training rows. The mean of their weights is 1. */
type Training = Pick<Observations, 'targets' | 'weights'>;

export class NewtonGrower {
  /** For each column, what its splits have gained, in units of the first tree's gradients and Hessians. */
  readonly gains: Float64Array;
  private readonly backend: BoostingBackend;
  private readonly bins: Binned;
  private readonly loss: Loss;
  private readonly training: Training;
  private readonly options: Required<HistGradientBoostingOptions>;
  private firstScales: readonly [gradient: number, hessian: number] | undefined;

  constructor(
    backend: BoostingBackend,
    bins: Binned,
    loss: Loss,
    training: Training,
    options: Required<HistGradientBoostingOptions>,
  ) {
    this.backend = backend;
    this.bins = bins;
    this.loss = loss;
    this.training = training;
    this.options = options;
    this.gains = new Float64Array(bins.sizes.length);
  }

  /** Adds the tree's values to the rows' `scores`. Without `hessians`, the weights stand for them. */
  grow(gradients: Float64Array, hessians: Float64Array | undefined, scores: Float64Array): Tree {
    const { options } = this;
    const hessianTotal = hessians ? sum(hessians) : scores.length;
    const gradientScale = scaleFor(sumOfMagnitudes(gradients, 0, gradients.length), GRADIENT_BITS);
    const hessianScale = scaleFor(Math.max(hessianTotal, LEAST_HESSIAN), hessianBits(scores.length));
    const l2 = options.l2Regularization * hessianScale;
    const { root, rows } = this.backend.growBinnedTree(this.bins, {
      gradients,
      gradientScale,
      hessians: hessians ?? this.training.weights,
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
        this.gains[node.split.feature] += (node.split.score - scoreOf(node, l2)) * gainUnit;
      } else {
        const leafRows = rows.subarray(node.start, node.start + node.count);
        // A tree that found no split takes no Newton step.
        const newtonStep = node === root ? 0 : (-(node.gradient / (node.hessian + l2)) * hessianScale) / gradientScale;
        this.addLeaf(builder, leafRows, this.leafValue(leafRows, scores, newtonStep), scores);
      }
    }
    return builder.finish();
  }

  private leafValue(rows: Int32Array, scores: Float64Array, newtonStep: number): number {
    const { loss, training } = this;
    const step =
      loss.leafStep?.({
        scores: takeValues(scores, rows),
        targets: takeValues(training.targets, rows),
        weights: takeValues(training.weights, rows),
      }) ?? newtonStep;
    const value = this.options.learningRate * step;
    return loss.maxStep ? Math.sign(value) * Math.min(Math.abs(value), loss.maxStep(Math.abs(step))) : value;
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

  private addLeaf(builder: TreeBuilder, rows: Int32Array, value: number, scores: Float64Array): void {
    const { weights } = this.training;
    let weight = 0;
    for (let i = 0; i < rows.length; i++) {
      scores[rows[i]] += value;
      weight += weights[rows[i]];
    }
    builder.addEntry(0, value);
    builder.addLeaf(rows.length, weight, 0);
  }
}
