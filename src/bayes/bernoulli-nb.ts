import type { Hyperplanes } from '../backend/linear.js';
import type { Input } from '../core/input.js';
import type { FitOptions, Label, TableLike, Targets } from '../core/types.js';
import type { Matrix } from '../data/matrix.js';
import type { Schema } from '../data/schema.js';
import { type Design, isSparse } from '../data/sparse-matrix.js';
import { badValue, DiscreteNB } from './discrete-nb.js';
import type { Tally } from './naive-bayes.js';
import { type BernoulliNBOptions, bernoulliRules } from './options.js';

/** Naive Bayes for what is present or absent. Unlike `MultinomialNB`, it takes an absence as evidence. */
export class BernoulliNB<L extends Label = Label> extends DiscreteNB<BernoulliNBOptions, L> {
  readonly kind = 'BernoulliNB';

  constructor(options?: BernoulliNBOptions) {
    super('BernoulliNB', options, bernoulliRules());
  }

  /** The weight of the rows in which each column is present, with a row for each class. */
  get featureCount(): Matrix {
    return this.perClass(this.tally.tables.counts);
  }

  /** log P(column is present | class), with a row for each class. */
  get featureLogProb(): Matrix {
    const { tables, classCount, reader } = this.tally;
    const total = (at: number): number => classCount[Math.floor(at / reader.width)] + 2 * this.alpha;
    return this.perClass(tables.counts.map((count, at) => Math.log(count + this.alpha) - Math.log(total(at))));
  }

  /** Counts the rows of each class in which each column is present. `X` may be a `SparseMatrix`. */
  fit<M extends Label>(X: TableLike, y: Targets<M>, options?: FitOptions): BernoulliNB<M> {
    this.fitAnew(X, y, options);
    return this as unknown as BernoulliNB<M>;
  }

  /** @internal */
  protected events(design: Design, schema: Schema, X: Input): Design {
    const { binarize } = this.options;
    const { data, rows, cols } = design;
    if (binarize === null) {
      const at = data.findIndex((value) => value !== 0 && value !== 1);
      if (at >= 0) throw badValue(X, schema, design, at, 'with binarize: null, every value must be 0 or 1');
      return design;
    }
    if (isSparse(design) && schema.categories.size === 0)
      return { ...design, data: design.data.map((value) => Number(value > binarize)) };
    // A category is present whatever the threshold.
    const thresholds = Array.from({ length: schema.cols }, (_, j) => {
      const levels = schema.categories.get(j);
      return levels ? levels.values.map(() => 0) : binarize;
    }).flat();
    if (isSparse(design))
      return { ...design, data: design.data.map((value, at) => Number(value > thresholds[design.indices[at]])) };
    const bits = new Float32Array(data.length);
    for (let at = 0; at < bits.length; )
      for (let j = 0; j < cols; j++, at++) bits[at] = Number(data[at] > thresholds[j]);
    return { data: bits, rows, cols };
  }

  /** @internal The intercept is the score of a row in which nothing is present. */
  derive(tally: Tally<'counts'>): Hyperplanes {
    const { tables, classCount, reader } = tally;
    const { alpha } = this;
    const coef = new Float64Array(tables.counts.length);
    const intercept = this.logPriors(tally);
    for (const [c, total] of classCount.entries()) {
      const logTotal = Math.log(total + 2 * alpha);
      for (let at = c * reader.width; at < (c + 1) * reader.width; at++) {
        const logAbsent = Math.log(Math.max(total - tables.counts[at], 0) + alpha);
        coef[at] = Math.log(tables.counts[at] + alpha) - logAbsent;
        intercept[c] += logAbsent - logTotal;
      }
    }
    return { coef, intercept };
  }
}
