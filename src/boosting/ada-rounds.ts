// The rounds of AdaBoost. Round t draws from stream t + 1.

import type { TreeBackend } from '../backend/tree.js';
import { Random } from '../core/random.js';
import type { FitOptions } from '../core/types.js';
import { warn } from '../core/warnings.js';
import type { Tree } from '../ensemble/tree.js';
import { sum } from '../numeric/dense.js';
import { drawColumns, growTree } from '../tree/grow.js';
import type { GrowthOptions } from '../tree/options.js';
import { summarize } from '../tree/summary.js';
import type { TrainingSet } from '../tree/training-set.js';
import { walkOnce, withLeaves } from '../tree/walk.js';
import type { AdaBoostClassifierOptions } from './options.js';

export type StopReason = 'perfect' | 'chance' | null;

export interface Round {
  readonly tree: Tree;
  /** For each leaf, the code of the class that it votes for or, under `'real'`, its confidence in the second class. */
  readonly votes: Float64Array;
  readonly weight: number;
  readonly error: number;
}

type Options = Required<AdaBoostClassifierOptions>;

/** Draws of a resampled round, before boosting gives up. */
const MAX_DRAWS = 10;
/** After a round, its own learner is exactly at chance, and rounding must not make it seem better. */
const CHANCE_MARGIN = 1e-12;

/** How often each row comes up in `draws` draws with chances in proportion to `weights`. */
function drawCounts(weights: Float64Array, draws: number, random: Random): Float64Array {
  const cumulative = weights.slice();
  for (let row = 1; row < weights.length; row++) cumulative[row] += cumulative[row - 1];
  const counts = new Float64Array(weights.length);
  for (let i = 0; i < draws; i++) {
    const target = random.uniform() * cumulative[weights.length - 1];
    let low = 0;
    for (let high = weights.length - 1; low < high; ) {
      const middle = (low + high) >>> 1;
      if (cumulative[middle] > target) high = middle;
      else low = middle + 1;
    }
    counts[low]++;
  }
  return counts;
}

/** Gives their weight. */
function markMisses(
  guesses: Int32Array,
  leaves: Int32Array,
  targets: Int32Array,
  weights: Float64Array,
  misses: Uint8Array,
): number {
  let wrong = 0;
  for (let row = 0; row < leaves.length; row++) {
    // Without a branch, which would be mispredicted as often as the learner is wrong.
    const miss = (0 - (guesses[leaves[row]] ^ targets[row])) >>> 31;
    misses[row] = miss;
    wrong += weights[row] * miss;
  }
  return wrong;
}

function scaleByMiss(weights: Float64Array, misses: Uint8Array, factors: Float64Array): void {
  for (let row = 0; row < weights.length; row++) weights[row] *= factors[misses[row]];
}

export class AdaBooster {
  private readonly backend: TreeBackend;
  private readonly set: TrainingSet;
  private readonly options: Options;
  private readonly growth: GrowthOptions;
  /** They add up to `used`, the number of rows that have any, as pruning expects. */
  private readonly weights: Float64Array;
  private readonly used: number;
  /** 1 for each row that the latest learner got wrong. */
  private readonly misses: Uint8Array;

  constructor(backend: TreeBackend, set: TrainingSet, options: Options, growth: GrowthOptions) {
    this.backend = backend;
    this.set = set;
    this.options = options;
    this.growth = growth;
    this.weights = set.weights.slice();
    this.misses = new Uint8Array(set.weights.length);
    this.used = set.weights.reduce((count, weight) => count + Number(weight > 0), 0);
  }

  run(onProgress: FitOptions['onProgress']): { rounds: Round[]; stopReason: StopReason } {
    const { nEstimators, resample, randomState } = this.options;
    const rounds: Round[] = [];
    const chance = 1 - 1 / this.classCount - CHANCE_MARGIN;
    let stopReason: StopReason = null;
    while (rounds.length < nEstimators && !stopReason) {
      this.normalize();
      const random = new Random(randomState, rounds.length + 1);
      let candidate = this.tryLearner(random);
      for (let draws = 1; resample && candidate.error >= chance && draws < MAX_DRAWS; draws++)
        candidate = this.tryLearner(random);
      const { leaves, ...learner } = candidate;
      stopReason = learner.error >= chance ? 'chance' : learner.error === 0 ? 'perfect' : null;
      if (stopReason !== 'chance' || rounds.length === 0)
        rounds.push({ ...learner, weight: this.weightOf(learner.error, stopReason) });
      if (!stopReason) this.reweight(leaves, rounds[rounds.length - 1]);
      onProgress?.({ done: rounds.length, total: stopReason ? rounds.length : nEstimators, loss: learner.error });
    }
    if (rounds[0].error >= chance) {
      warn('AdaBoostClassifier stopped at once: its first tree is no better than chance. Try a deeper estimator.');
    }
    return { rounds, stopReason };
  }

  private get classCount(): number {
    return this.set.classes?.size ?? 0;
  }

  private get isReal(): boolean {
    return this.options.algorithm === 'real';
  }

  /** As in scikit-learn, no row that began with weight falls below 2⁻⁵² of the total, from where it could not return. */
  private normalize(): void {
    const { weights, used } = this;
    const given = this.set.weights;
    const total = sum(weights);
    for (let row = 0; row < weights.length; row++) {
      if (given[row] > 0) weights[row] = Math.max(weights[row] / total, Number.EPSILON) * used;
    }
  }

  private tryLearner(random: Random): Omit<Round, 'weight'> & { leaves: Int32Array } {
    const { backend, set, growth, weights } = this;
    const columns = drawColumns(set, growth, random);
    const drawn = this.options.resample ? drawCounts(weights, this.used, random) : weights;
    const leaves = new Int32Array(weights.length);
    const tree = growTree(backend, set, growth, { ...columns, weights: drawn, leafOfRow: leaves });
    if (this.options.resample || growth.ccpAlpha > 0 || growth.pruningConfidence) {
      const numbered = withLeaves(tree, (leaf) => [0, leaf]);
      leaves.set(walkOnce(backend, numbered, set.columns.table));
    }
    const votes = this.isReal ? this.confidences(tree, leaves) : summarize(tree).prediction;
    const guesses = new Int32Array(this.isReal ? votes.map((confidence) => Number(confidence > 0)) : votes);
    const wrong = markMisses(guesses, leaves, set.targets as Int32Array, weights, this.misses);
    return { tree, votes, leaves, error: wrong / sum(weights) };
  }

  /** Half the log ratio of the classes' weights, each with the weight of an average row added. It uses all rows. */
  private confidences(tree: Tree, leaves: Int32Array): Float64Array {
    const totals = new Float64Array(2 * tree.feature.length).fill(1);
    for (let row = 0; row < leaves.length; row++) totals[2 * leaves[row] + this.set.targets[row]] += this.weights[row];
    return tree.weight.map((_, node) => Math.log(totals[2 * node + 1] / totals[2 * node]) / 2);
  }

  private weightOf(error: number, stopReason: StopReason): number {
    const { learningRate } = this.options;
    if (this.isReal) return learningRate;
    return stopReason ? 1 : learningRate * (Math.log((1 - error) / error) + Math.log(this.classCount - 1));
  }

  /** No factor is above 1, so nothing overflows, and some row's is 1, so not everything vanishes. */
  private reweight(leaves: Int32Array, { votes, weight }: Round): void {
    const { weights, misses } = this;
    const { targets } = this.set;
    if (!this.isReal) {
      scaleByMiss(weights, misses, Float64Array.of(Math.exp(-weight), 1));
      return;
    }
    const exponent = (row: number): number => weight * votes[leaves[row]] * (1 - 2 * targets[row]);
    const largest = weights.reduce(
      (most, own, row) => (own > 0 ? Math.max(most, exponent(row)) : most),
      Number.NEGATIVE_INFINITY,
    );
    for (let row = 0; row < leaves.length; row++)
      if (weights[row] > 0) weights[row] *= Math.exp(exponent(row) - largest);
  }
}
