import { treeBackend } from '../backend/select.js';
import type { TreeBackend } from '../backend/tree.js';
import type { Input } from '../core/input.js';
import type { Label } from '../core/types.js';
import type { Schema } from '../data/schema.js';
import { Supervised } from '../supervised.js';
import type { GrowthOptions, TreeOptions } from './options.js';
import type { TreeModel } from './tree-model.js';

/** What single trees and forests both have. */
export abstract class TreeEstimator<Options extends TreeOptions, Target extends Label = Label> extends Supervised<
  Options,
  Target
> {
  /** @internal */
  model: TreeModel | undefined;

  /** @internal */
  get version(): readonly unknown[] {
    return [this.model];
  }

  /** @internal */
  get schema(): Schema {
    return this.fittedModel.schema;
  }

  /** Each column's share of the decrease in impurity. All zeros if nothing was split. */
  get featureImportances(): Float64Array {
    return this.fittedModel.featureImportances(this.growthOptions.criterion);
  }

  /** @internal */
  protected get fittedModel(): TreeModel {
    return this.fitted(this.model);
  }

  /** @internal */
  protected get backend(): TreeBackend {
    return treeBackend(this.options.backend);
  }

  /** @internal */
  protected get growthOptions(): GrowthOptions {
    return this.options as unknown as GrowthOptions;
  }

  /** @internal */
  protected means(X: Input): Float64Array {
    const model = this.fittedModel;
    return model.means(this.backend, model.read(X));
  }

  /** @internal */
  fingerprint(X: Input): ArrayLike<number>[] {
    const { trees } = this.fittedModel.forest;
    return [this.means(X), ...trees.flatMap(({ feature, threshold }) => [feature, threshold])];
  }
}
