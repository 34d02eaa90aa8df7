import { treeBackend } from '../backend/select.js';
import { checkKind, fromSavedOptions } from '../core/configured.js';
import { invalidData } from '../core/errors.js';
import { resolveFitOptions } from '../core/options.js';
import type { Fields } from '../core/saved/fields.js';
import type { EstimatorOptions, Features, FitOptions, Label } from '../core/types.js';
import type { Levels } from '../data/levels.js';
import { Schema } from '../data/schema.js';
import { checkSeveralClasses, loadClasses } from '../data/targets.js';
import { sum } from '../numeric/dense.js';
import { DecisionTreeClassifier } from '../tree/decision-tree-classifier.js';
import { usingColumns } from '../tree/grow.js';
import { loadTree } from '../tree/load-tree.js';
import type { GrowthOptions } from '../tree/options.js';
import { readTrainingSet } from '../tree/training-set.js';
import { type Domain, TreeModel } from '../tree/tree-model.js';
import { withLeaves } from '../tree/walk.js';
import { AdaBooster, type Round, type StopReason } from './ada-rounds.js';
import { AdditiveModel } from './additive-model.js';
import { BoostedClassifier, type Ensemble } from './boosted.js';
import { type AdaBoostClassifierOptions, adaBoostRules } from './options.js';

interface History {
  readonly rounds: readonly Round[];
  readonly stopReason: StopReason;
}

/** Far above any learner's weight or leaf's confidence. */
const LARGEST_VOTE = 1e9;

/** scikit-learn's: a class's share of the votes, less an even part of the rest. */
function sammeDecisions(votes: Float64Array, classCount: number, total: number): Float64Array {
  if (classCount > 2) return votes.map((vote) => (vote - (total - vote) / (classCount - 1)) / total);
  return new Float64Array(votes.length / 2).map((_, row) => (2 * (votes[2 * row + 1] - votes[2 * row])) / total);
}

/** Trees grown one after another, each on weights that stress the rows that those before it got wrong. */
export class AdaBoostClassifier<L extends Label = Label> extends BoostedClassifier<AdaBoostClassifierOptions, L> {
  readonly kind = 'AdaBoostClassifier';
  /** @internal */
  declare state: (History & Ensemble) | undefined;

  constructor(options?: AdaBoostClassifierOptions) {
    super('AdaBoostClassifier', options, adaBoostRules());
  }

  /** @internal */
  static override rebuild(saved: Fields, backend?: EstimatorOptions['backend']): AdaBoostClassifier {
    checkKind(saved, 'AdaBoostClassifier');
    const options = saved.object('options');
    const estimator = options.has('estimator') ? DecisionTreeClassifier.rebuild(options.object('estimator')) : null;
    return fromSavedOptions(
      () => new AdaBoostClassifier({ ...options.values, estimator: estimator as DecisionTreeClassifier, backend }),
    );
  }

  /** The weak learners. */
  get estimators(): DecisionTreeClassifier<L>[] {
    const { rounds, model } = this.ensemble;
    return rounds.map(({ tree }) => Object.assign(this.learner.clone(), { model: new TreeModel(model, [tree]) }));
  }

  /** Each learner's weight. Under `'real'` it is the learning rate. */
  get estimatorWeights(): Float64Array {
    return Float64Array.from(this.ensemble.rounds, ({ weight }) => weight);
  }

  /** The share of its round's weight that each learner got wrong. */
  get estimatorErrors(): Float64Array {
    return Float64Array.from(this.ensemble.rounds, ({ error }) => error);
  }

  /** What ended the fit: a learner with no error, one no better than chance, or `null` for `nEstimators`. */
  get stopReason(): 'perfect' | 'chance' | null {
    return this.ensemble.stopReason;
  }

  /** Boosts, reporting progress after each round. */
  fit<M extends Label>(X: Features, y: ArrayLike<M>, options?: FitOptions): AdaBoostClassifier<M> {
    const { sampleWeight, onProgress } = resolveFitOptions(this.kind, options);
    const growth = this.learner.options as GrowthOptions;
    const set = readTrainingSet(X, y, sampleWeight, growth);
    const classes = set.classes as Levels;
    checkSeveralClasses(this.kind, classes);
    if (this.options.algorithm === 'real' && classes.size > 2) {
      throw invalidData(`${this.kind}: algorithm 'real' is for two classes, but y has ${classes.size}. Use 'samme'.`);
    }
    const backend = treeBackend(this.options.backend);
    const booster = new AdaBooster(backend, set, this.options, growth);
    this.adopt(
      set,
      usingColumns(backend, set, () => booster.run(onProgress)),
    );
    return this as unknown as AdaBoostClassifier<M>;
  }

  /** @internal */
  override get listedCategories(): readonly (string | number)[] {
    return [...this.options.categoricalFeatures, ...(this.options.estimator?.listedCategories ?? [])];
  }

  /** @internal */
  protected saveState(): object {
    const { model, rounds, stopReason } = this.ensemble;
    return { schema: model.schema.save(), classes: this.classes, rounds, stopReason };
  }

  /** @internal */
  loadState(saved: Fields): void {
    const schema = Schema.load(saved.object('schema'), true);
    const classes = loadClasses(saved, 'classes');
    const isReal = this.options.algorithm === 'real';
    saved.check('classes', isReal ? classes.size === 2 : classes.size > 1, 'enough labels for the algorithm');
    const range = isReal ? { least: -LARGEST_VOTE, most: LARGEST_VOTE } : { least: 0, most: classes.size - 1 };
    const rounds = saved.objects('rounds').map((round) => {
      const tree = loadTree(round.object('tree'), schema, classes.size);
      const votes = round.array('votes', [Float64Array], { length: tree.feature.length, ...range });
      return {
        tree,
        votes,
        error: round.number('error', 0, 2),
        weight: round.number('weight', Number.MIN_VALUE, LARGEST_VOTE),
      };
    });
    saved.check('rounds', rounds.length > 0, 'a list of one or more');
    const stopReason = saved.values.stopReason as StopReason;
    saved.check('stopReason', [null, 'perfect', 'chance'].includes(stopReason), 'a reason to stop');
    this.adopt({ schema, classes }, { rounds, stopReason });
  }

  private get learner(): DecisionTreeClassifier<L> {
    const { estimator, backend } = this.options;
    const tree = (estimator ?? new DecisionTreeClassifier({ maxDepth: 1 })) as DecisionTreeClassifier<L>;
    return tree.clone({ backend, categoricalFeatures: this.listedCategories });
  }

  private adopt(domain: Domain, history: History): void {
    const { rounds } = history;
    const isReal = this.options.algorithm === 'real';
    const classCount = isReal ? 0 : (domain.classes as Levels).size;
    const weights = Float64Array.from(rounds, ({ weight }) => weight);
    const trees = rounds.map(({ tree, votes }) =>
      withLeaves(tree, (leaf) => (isReal ? [0, votes[leaf]] : [votes[leaf], 1])),
    );
    const learners = new TreeModel(
      domain,
      rounds.map(({ tree }) => tree),
      weights,
    );
    const { criterion } = this.learner.options;
    const total = sum(weights);
    this.state = {
      ...history,
      model: new AdditiveModel(domain, [{ trees, weights, classCount }]),
      get importances(): Float64Array {
        return learners.featureImportances(criterion);
      },
      decide: (sums, done) =>
        isReal ? sums : sammeDecisions(sums, classCount, done < rounds.length ? sum(weights.subarray(0, done)) : total),
      logitScale: isReal ? 2 : 1 / (classCount - 1),
    };
  }
}
