import type { Input } from '../core/input.js';
import { refuseOptions } from '../core/options.js';
import type { EstimatorOptions, Label, TableLike } from '../core/types.js';
import type { Levels } from '../data/levels.js';
import { asMatrix, type Matrix } from '../data/matrix.js';
import type { Schema } from '../data/schema.js';
import { outputsFor } from '../data/targets.js';
import { roundsOf, type TreeEnsemble } from '../ensemble/ensemble.js';
import { Supervised } from '../supervised.js';
import {
  fingerprintOf,
  predictLabels,
  predictProbabilities,
  predictRaw,
  predictStages,
  toLabels,
  toProbabilities,
} from '../tree/predict.js';
import { PACKED_TREES_VERSION } from '../tree/saved-trees.js';

/** A boosted model of two or more classes. */
export abstract class BoostedClassifier<Options extends EstimatorOptions, L extends Label> extends Supervised<
  Options,
  L
> {
  /** @internal */
  readonly task = 'classify';
  /** @internal Each kind declares what it adds. As a type parameter, that would become part of the public types. */
  state: { readonly ensemble: TreeEnsemble } | undefined;

  /** The labels seen in training, sorted. */
  get classes(): readonly L[] {
    return (this.ensemble.classes as Levels<L>).values;
  }

  /** The number of rounds that the model has. */
  get nIter(): number {
    return roundsOf(this.ensemble);
  }

  /** @internal */
  get ensemble(): TreeEnsemble {
    return this.fitted(this.state).ensemble;
  }

  /** @internal */
  get version(): readonly unknown[] {
    return [this.state];
  }

  /** @internal */
  override get formatVersion(): number {
    return PACKED_TREES_VERSION;
  }

  /** @internal */
  get schema(): Schema {
    return this.ensemble.schema;
  }

  /** A column for each class or, with two classes, one that is positive for the second. */
  decisionFunction(X: TableLike): Matrix {
    refuseOptions('decisionFunction', arguments, 1, this);
    return asMatrix(predictRaw(this.ensemble, this.options.backend, X), outputsFor(this.ensemble.classes));
  }

  /** The likeliest class of each row. A tie goes to the first in `classes`. */
  predict(X: TableLike): L[] {
    refuseOptions('predict', arguments, 1, this);
    return predictLabels(this.ensemble, this.options.backend, X) as L[];
  }

  /** Each class's probability, with columns in the order of `classes`. */
  predictProba(X: TableLike): Matrix {
    refuseOptions('predictProba', arguments, 1, this);
    return predictProbabilities(this.ensemble, this.options.backend, X);
  }

  /** What `predict` gives after each round. */
  stagedPredict(X: TableLike): Generator<L[]> {
    refuseOptions('stagedPredict', arguments, 1, this);
    return predictStages(this.ensemble, this.options.backend, X, toLabels) as Generator<L[]>;
  }

  /** What `predictProba` gives after each round. */
  stagedPredictProba(X: TableLike): Generator<Matrix> {
    refuseOptions('stagedPredictProba', arguments, 1, this);
    return predictStages(this.ensemble, this.options.backend, X, toProbabilities);
  }

  /** @internal */
  fingerprint(X: Input): ArrayLike<number>[] {
    return fingerprintOf(this.ensemble, this.options.backend, X);
  }
}
