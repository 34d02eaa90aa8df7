import { invalidOption } from '../core/errors.js';
import { type OwnRules, resolveFitOptions } from '../core/options.js';
import type { Fields } from '../core/saved/fields.js';
import type { Features, FitOptions, Label } from '../core/types.js';
import { growTree, usingColumns } from '../tree/grow.js';
import type { GrowthOptions, TreeOptions } from '../tree/options.js';
import { readTrainingSet } from '../tree/training-set.js';
import { TreeEstimator } from '../tree/tree-estimator.js';
import { TreeModel } from '../tree/tree-model.js';
import { holdoutWeights, outOfBagScore } from './evaluation.js';
import type { ForestOptions } from './forest-options.js';
import { ForestSampler } from './sampling.js';

/** What both kinds of forest have. */
export abstract class RandomForestBase<Options extends TreeOptions & ForestOptions> extends TreeEstimator<Options> {
  private outOfBag: number | undefined;
  private members: readonly unknown[] | undefined;

  /** @internal */
  constructor(kind: string, options: Options | undefined, rules: OwnRules<Options>) {
    super(kind, options, rules);
    const { oobScore, bootstrap, maxSamples } = this.forestOptions;
    if (oobScore && !bootstrap && maxSamples === 'all') {
      throw invalidOption(`${kind}: oobScore needs rows that a tree does not draw, so set bootstrap or maxSamples.`);
    }
  }

  /** Each tree's weight: 1, or its score on the holdout. */
  get estimatorWeights(): Float64Array {
    return this.fittedModel.forest.weights.slice();
  }

  /** Out-of-bag accuracy or R². `undefined` without the option `oobScore`, or if no row had an out-of-bag tree. */
  get oobScore(): number | undefined {
    this.fitted(this.model);
    return this.outOfBag;
  }

  /** @internal */
  protected growForest(X: Features, y: ArrayLike<Label>, fitOptions: FitOptions | undefined): void {
    const { sampleWeight, onProgress } = resolveFitOptions(this.kind, fitOptions);
    const { backend, forestOptions: options } = this;
    const set = readTrainingSet(X, y, sampleWeight, options);
    const sampler = new ForestSampler(set, options);
    const trees = usingColumns(backend, set, () =>
      Array.from({ length: options.nEstimators }, (_, t) => {
        const tree = growTree(backend, set, options, sampler.drawFor(t));
        onProgress?.({ done: t + 1, total: options.nEstimators });
        return tree;
      }),
    );
    const weights =
      options.treeWeights === 'holdout' ? holdoutWeights(backend, set, trees, sampler.holdout) : undefined;
    const model = new TreeModel(set, trees, weights);
    this.outOfBag = options.oobScore ? outOfBagScore(backend, set, model, sampler) : undefined;
    this.model = model;
    this.members = undefined;
  }

  /** @internal Each tree as an estimator of its own, with those of the forest's options that a tree has. */
  protected treesAs<Member extends TreeEstimator<TreeOptions>>(
    type: new (options?: TreeOptions) => Member,
  ): readonly Member[] {
    const model = this.fittedModel;
    if (!this.members) {
      const names = Object.keys(new type().options);
      const options = Object.fromEntries(Object.entries(this.options).filter(([name]) => names.includes(name)));
      const members = model.forest.trees.map((tree) =>
        Object.assign(new type(options), { model: new TreeModel(model, [tree]) }),
      );
      this.members = Object.freeze(members);
    }
    return this.members as readonly Member[];
  }

  /** @internal */
  protected saveState(): object {
    return { ...this.fittedModel.save(), oobScore: this.outOfBag ?? null };
  }

  /** @internal */
  loadState(saved: Fields): void {
    const { criterion, nEstimators } = this.forestOptions;
    this.model = TreeModel.load(saved, criterion !== 'squared_error', nEstimators);
    this.outOfBag = saved.has('oobScore') ? saved.number('oobScore', Number.NEGATIVE_INFINITY, 1) : undefined;
  }

  private get forestOptions(): GrowthOptions & Required<ForestOptions> {
    return this.growthOptions as GrowthOptions & Required<ForestOptions>;
  }
}
