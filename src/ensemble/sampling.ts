// Which rows and columns each tree of a forest gets. Tree t draws from stream t + 1, and stream 0 parts the holdout.

import { invalidData } from '../core/errors.js';
import { drawBelow, Random } from '../core/random.js';
import { weightedRows } from '../data/weights.js';
import { allFeatures, type Draw } from '../tree/grow.js';
import { featureCount } from '../tree/options.js';
import type { TrainingSet } from '../tree/training-set.js';
import type { ForestOptions } from './options.js';

type Options = Required<ForestOptions> & { randomState: number };

export class ForestSampler {
  /** The rows that trees draw from, and those held out. Rows without weight are in neither. */
  readonly training: Int32Array;
  readonly holdout: Int32Array;

  private readonly set: TrainingSet;
  private readonly options: Options;

  constructor(set: TrainingSet, options: Options) {
    this.set = set;
    this.options = options;
    const rows = weightedRows(set.weights);
    if (options.treeWeights === 'uniform') {
      this.training = rows;
      this.holdout = new Int32Array(0);
      return;
    }
    if (rows.length < 2) throw invalidData("treeWeights: 'holdout' needs at least 2 rows with weight; X has 1.");
    const shuffled = new Random(options.randomState).permutation(rows.length).map((i) => rows[i]);
    const held = Math.min(Math.ceil(options.validationFraction * rows.length), rows.length - 1);
    this.holdout = shuffled.slice(0, held).sort();
    this.training = shuffled.slice(held).sort();
  }

  /** The same every time it is asked for. A row drawn twice gets twice its weight. */
  drawFor(tree: number): Draw {
    const { set, training, options } = this;
    const { maxSamples, bootstrap } = options;
    const random = new Random(options.randomState, tree + 1);
    const [seed, rowKey] = [random.uint32(), random.uint32() | 0];

    const share = maxSamples === 'all' ? 1 : maxSamples < 1 ? maxSamples : maxSamples / training.length;
    const count = Math.max(1, Math.round(Math.min(share, 1) * training.length));
    const order = bootstrap ? undefined : random.permutation(training.length);
    const weights = new Float64Array(set.weights.length);
    for (let i = 0; i < count; i++) {
      const row = training[order ? order[i] : drawBelow(rowKey, i, training.length)];
      weights[row] += set.weights[row];
    }

    const { cols } = set.columns.table;
    const columns = featureCount(options.maxFeaturesPerTree, cols);
    const features = columns === cols ? allFeatures(set) : random.permutation(cols).slice(0, columns).sort();
    return { weights, features, seed };
  }
}
