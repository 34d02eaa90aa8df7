// One tree from a training set: options become a plan, the backend places the rows, and pruning follows.

import type { Tree, TreeBackend } from '../backend/tree.js';
import { assembleTree } from './assemble.js';
import { pruneByConfidence } from './confidence-pruning.js';
import { pruneByCostComplexity } from './cost-complexity.js';
import { featureCount, type GrowthOptions } from './options.js';
import type { TrainingSet } from './training-set.js';

/** What differs between the trees of one fit. */
export interface Draw {
  readonly weights: Float64Array;
  readonly features: Int32Array;
  /** Without a seed, features are tried in order. */
  readonly seed: number | undefined;
}

const WHOLE_TOTAL = 2 ** 51;

/**
 * Weights as whole numbers, whose sums are exact in any order. Counts stay as they are. Other weights are rounded to
 * 2^-50 of their total, which is about what adding them up would lose, but never to 0.
 */
function wholeWeights(weights: Float64Array): { weights: Float64Array; total: number } {
  let total = 0;
  let areWhole = true;
  for (let row = 0; row < weights.length; row++) {
    total += weights[row];
    areWhole &&= Number.isInteger(weights[row]);
  }
  if (areWhole && total <= WHOLE_TOTAL) return { weights, total };
  return wholeWeights(weights.map((weight) => weight && Math.max(1, Math.round((weight / total) * (WHOLE_TOTAL / 2)))));
}

function rowCount(countOrShare: number, rows: number): number {
  return countOrShare < 1 ? Math.ceil(countOrShare * rows) : countOrShare;
}

export function growTree(backend: TreeBackend, set: TrainingSet, options: GrowthOptions, draw: Draw): Tree {
  const { rows } = set.columns.table;
  const { weights, total } = wholeWeights(draw.weights);
  const grown = backend.growTree(set.columns, {
    criterion: options.criterion,
    targets: set.scaledTargets,
    classCount: set.classes?.size ?? 0,
    weights,
    features: draw.features,
    maxFeatures: featureCount(options.maxFeatures, draw.features.length),
    seed: draw.seed,
    multiway: options.categoricalSplit === 'multiway',
    maxDepth: options.maxDepth ?? Number.POSITIVE_INFINITY,
    minSamplesSplit: Math.max(2, rowCount(options.minSamplesSplit, rows)),
    minSamplesLeaf: rowCount(options.minSamplesLeaf, rows),
    maxLeaves: options.maxLeafNodes ?? 0,
    minGain: options.minImpurityDecrease * set.targetScale * set.targetScale * total,
  });
  let tree = assembleTree(grown, set, draw.weights);
  if (options.pruningConfidence) tree = pruneByConfidence(tree, options.pruningConfidence);
  return options.ccpAlpha > 0 ? pruneByCostComplexity(tree, options.criterion, options.ccpAlpha) : tree;
}

export function allFeatures(set: TrainingSet): Int32Array {
  return Int32Array.from(set.columns.categorical.keys());
}

/** Runs `work`, and then lets the backend free what it derived from the set's columns. */
export function usingColumns<Result>(backend: TreeBackend, set: TrainingSet, work: () => Result): Result {
  try {
    return work();
  } finally {
    backend.release(set.columns);
  }
}
