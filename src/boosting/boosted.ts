import { treeBackend } from '../backend/select.js';
import type { Input } from '../core/input.js';
import { refuseOptions } from '../core/options.js';
import type { EstimatorOptions, Features, Label } from '../core/types.js';
import type { Levels } from '../data/levels.js';
import { asMatrix, type Matrix } from '../data/matrix.js';
import type { Schema } from '../data/schema.js';
import { outputsFor } from '../data/targets.js';
import { likeliestClasses, softmaxRows } from '../numeric/links.js';
import { Supervised } from '../supervised.js';
import type { AdditiveModel } from './additive-model.js';

/** The fitted state of a boosted model. It never changes. */
export interface Ensemble {
  readonly model: AdditiveModel;
  readonly importances: Float64Array;
  /** Turns the sums after some rounds into decision values, in place or not. Two classes share one. */
  decide(sums: Float64Array, rounds: number): Float64Array;
  /** A decision value times this is a log-odds. */
  readonly logitScale: number;
}

/** What every boosted model has. */
export abstract class Boosted<Options extends EstimatorOptions, Target extends Label> extends Supervised<
  Options,
  Target
> {
  /** @internal Each kind declares what it adds. As a type parameter, that would become part of the public types. */
  state: Ensemble | undefined;

  /** The number of rounds that the model has. */
  get nIter(): number {
    return this.ensemble.model.rounds;
  }

  /** Each column's share of what the splits gained. All zeros if nothing was split. */
  get featureImportances(): Float64Array {
    return this.ensemble.importances.slice();
  }

  /** @internal */
  get version(): readonly unknown[] {
    return [this.state];
  }

  /** @internal */
  get schema(): Schema {
    return this.ensemble.model.schema;
  }

  /** @internal */
  fingerprint(X: Input): ArrayLike<number>[] {
    const trees = this.ensemble.model.forests.flatMap((forest) => forest.trees);
    return [this.decisions(X), ...trees.flatMap(({ feature, threshold }) => [feature, threshold])];
  }

  /** @internal */
  protected get ensemble(): NonNullable<this['state']> {
    return this.fitted(this.state) as NonNullable<this['state']>;
  }

  /** @internal */
  protected decisions(X: Input): Float64Array {
    const { model, decide } = this.ensemble;
    return decide(model.sums(treeBackend(this.options.backend), model.read(X)), model.rounds);
  }

  /** @internal `X` is checked at once, and each round is walked when it is asked for. */
  protected staged<Result>(X: Input, present: (decisions: Float64Array) => Result): Generator<Result> {
    const { model, decide } = this.ensemble;
    const stages = model.stages(treeBackend(this.options.backend), model.read(X));
    return (function* (): Generator<Result> {
      let rounds = 0;
      for (const sums of stages) yield present(decide(sums, ++rounds));
    })();
  }
}

/** A log-odds for each row and class. */
function logitsOf(decisions: Float64Array, { model, logitScale }: Ensemble): Float64Array {
  const isBinary = model.classes?.size === 2;
  const logits = isBinary ? new Float64Array(2 * decisions.length) : decisions;
  for (let i = 0; i < decisions.length; i++) logits[isBinary ? 2 * i + 1 : i] = logitScale * decisions[i];
  return logits;
}

/** A boosted model of two or more classes. */
export abstract class BoostedClassifier<Options extends EstimatorOptions, L extends Label> extends Boosted<Options, L> {
  /** @internal */
  readonly task = 'classify';

  /** The labels seen in training, sorted. */
  get classes(): readonly L[] {
    return (this.ensemble.model.classes as Levels<L>).values;
  }

  /** A column for each class or, with two classes, one that is positive for the second. */
  decisionFunction(X: Features): Matrix {
    refuseOptions('decisionFunction', arguments, 1, this);
    return asMatrix(this.decisions(X), outputsFor(this.ensemble.model.classes));
  }

  /** The likeliest class of each row. A tie goes to the first in `classes`. */
  predict(X: Features): L[] {
    refuseOptions('predict', arguments, 1, this);
    return likeliestClasses(logitsOf(this.decisions(X), this.ensemble), this.classes);
  }

  /** Each class's probability, with columns in the order of `classes`. */
  predictProba(X: Features): Matrix {
    refuseOptions('predictProba', arguments, 1, this);
    const { length } = this.classes;
    return asMatrix(softmaxRows(logitsOf(this.decisions(X), this.ensemble), length), length);
  }

  /** What `predict` gives after each round. */
  stagedPredict(X: Features): Generator<L[]> {
    refuseOptions('stagedPredict', arguments, 1, this);
    const { ensemble, classes } = this;
    return this.staged(X, (decisions) => likeliestClasses(logitsOf(decisions, ensemble), classes));
  }

  /** What `predictProba` gives after each round. */
  stagedPredictProba(X: Features): Generator<Matrix> {
    refuseOptions('stagedPredictProba', arguments, 1, this);
    const { ensemble, classes } = this;
    return this.staged(X, (decisions) =>
      asMatrix(softmaxRows(logitsOf(decisions, ensemble), classes.length), classes.length),
    );
  }
}
