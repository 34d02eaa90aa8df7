// The trees of gradient boosting: each leaf takes a Newton step on the loss of its rows, or the loss's own step.

import { type BinnedSplit, type BinnedTree, type RoundPlan, scoreOf, type Units } from '../backend/boosting.js';
import type { ScoredRows } from '../backend/linear.js';
import { takeValues } from '../data/table.js';
import type { Tree } from '../ensemble/tree.js';
import type { Loss } from '../loss/loss.js';
import { TreeBuilder } from '../tree/builder.js';
import type { Binned } from './binning.js';
import type { HistGradientBoostingOptions } from './options.js';

export function planRounds(
  loss: Loss,
  training: ScoredRows,
  options: Required<HistGradientBoostingOptions>,
): RoundPlan {
  const take = (rows: Int32Array): ScoredRows => ({
    scores: takeValues(training.scores, rows),
    targets: takeValues(training.targets, rows),
    weights: takeValues(training.weights, rows),
  });
  return {
    l2: options.l2Regularization,
    minSamplesLeaf: options.minSamplesLeaf,
    maxDepth: options.maxDepth ?? Number.POSITIVE_INFINITY,
    maxLeaves: options.maxLeafNodes ?? Number.POSITIVE_INFINITY,
    leafValue(newtonStep, rowsOfLeaf) {
      const step = loss.leafStep?.(take(rowsOfLeaf())) ?? newtonStep;
      const value = options.learningRate * step;
      return loss.maxStep ? Math.sign(value) * Math.min(Math.abs(value), loss.maxStep(Math.abs(step))) : value;
    },
  };
}

/** Turns trees on bins into trees on values. */
export class TreeWriter {
  /** For each column, what its splits have gained, in the units of the first tree. */
  readonly gains: Float64Array;
  private readonly bins: Binned;
  private firstUnits: Units | undefined;

  constructor(bins: Binned) {
    this.bins = bins;
    this.gains = new Float64Array(bins.sizes.length);
  }

  write({ nodes, units }: BinnedTree): Tree {
    this.firstUnits ??= units;
    const { gradientScale, hessianScale } = this.firstUnits;
    const gainUnit = (gradientScale / units.gradientScale) ** 2 * (units.hessianScale / hessianScale);
    const builder = new TreeBuilder(nodes.length, true);
    for (const node of nodes) {
      if (node.children && node.split) {
        this.addSplit(builder, node.split);
        this.gains[node.split.feature] += (node.split.score - scoreOf(node, units.l2)) * gainUnit;
      } else {
        builder.addEntry(0, node.value);
        builder.addLeaf(node.count, node.weight, 0);
      }
    }
    return builder.finish();
  }

  private addSplit(
    builder: TreeBuilder,
    { feature, lastBin, branchOfBin, missingBranch, hasMissing }: BinnedSplit,
  ): void {
    const values = this.bins.values[feature];
    if (branchOfBin) for (let bin = 0; bin < values.length; bin++) builder.addEntry(values[bin], branchOfBin[bin]);
    builder.addSplit(feature, 2, branchOfBin ? 0 : values[lastBin], hasMissing ? missingBranch : -1);
  }
}
