import { Configured, type Rebuilder, type Resolver } from './configured.js';
import { LanewiseError } from './errors.js';
import { estimatorRules, refuseOptions, resolveOptions } from './options.js';
import type { Fields } from './saved/fields.js';
import {
  FIRST_VERSION,
  type ModelJson,
  openSaved,
  type SavedModel,
  type Snapshot,
  toBytes,
  toJson,
} from './saved/format.js';
import type { ChangeLog, SplitFit } from './split-work.js';
import type { EstimatorOptions, TableLike, Targets } from './types.js';

/** Options of `load`. The backend is no part of a saved model, so it is chosen here. */
export type LoadOptions = Pick<EstimatorOptions, 'backend'>;

/** What is fitted to data, and saved: an estimator or a transformer. */
export abstract class Learner<Options extends object = object> extends Configured<Options> {
  /** Loads a saved model of this class. Unlike the function `load`, it leaves other classes out of a bundle. */
  static load<E extends Learner>(this: new (options: never) => E, saved: SavedModel, options?: LoadOptions): E {
    // biome-ignore lint/complexity/noThisInStatic: the subclass is what is being loaded
    return revive(this as unknown as Rebuilder, openSaved(saved), options) as E;
  }

  /** Learns from `X` and `y`, and gives this object. A fit that throws leaves the earlier model whole. */
  abstract fit(X: TableLike, y?: Targets): Learner<Options>;

  /** The fitted model as bytes, for `load`. */
  save(): Uint8Array<ArrayBuffer> {
    refuseOptions('save', arguments, 0, this);
    return toBytes(this.snapshot(), this.formatVersion);
  }

  /** The fitted model as plain JSON, for `load`. It is several times larger than `save()`. */
  toJSON(): ModelJson {
    refuseOptions('toJSON', arguments, 0, this);
    return toJson(this.snapshot(), this.formatVersion);
  }

  /** @internal The version of the saved format that the fitted state needs. */
  get formatVersion(): number {
    const inner = this.components(true).map((part) => (part instanceof Learner ? part.formatVersion : FIRST_VERSION));
    return Math.max(FIRST_VERSION, ...inner);
  }

  /** @internal Whether a row of X is a string. */
  get takesText(): boolean {
    return false;
  }

  /** @internal Whether it needs cells with their own types, as `Columns`, to read dates or text among them. */
  get takesColumns(): boolean {
    return false;
  }

  /** @internal Whether it is or holds an encoder, for which any strings are categories, however many. */
  get encodesCategories(): boolean {
    return this.components(false).some((part) => part instanceof Learner && part.encodesCategories);
  }

  /** @internal How a pool can divide the fit. Without it, one worker does it all. */
  get splitFit(): SplitFit | undefined {
    return undefined;
  }

  /** @internal How a pool can follow changes to the fitted model, without sending it whole again. */
  get changeLog(): ChangeLog | undefined {
    return undefined;
  }

  /** @internal A fitted model that answers as this one does, without the searches that chose it. */
  withoutSearches(): Learner {
    return this;
  }

  /** @internal */
  snapshot(): Snapshot {
    return { ...this.blueprint(), state: this.saveState() };
  }

  /** @internal Values that stay the same until the fitted model changes, except by what a k-NN store logs. */
  abstract get version(): readonly unknown[];

  /** @internal Plain objects, lists and typed arrays. Throws if there is no fitted model. */
  protected abstract saveState(): object;

  /** @internal Checks every size and index of a saved state, then adopts it. */
  abstract loadState(state: Fields): void;

  /** @internal */
  fitted<State>(state: State | undefined): State {
    if (state === undefined) throw new LanewiseError('NOT_FITTED', `This ${this.kind} is not fitted; call fit first.`);
    return state;
  }
}

/** @internal */
export function revive(type: Rebuilder, saved: Fields, options?: LoadOptions, resolve?: Resolver): Learner {
  const { backend } = resolveOptions<LoadOptions>('load', options, { backend: estimatorRules().backend });
  const model = type.rebuild(saved, backend, resolve) as Learner;
  model.loadState(saved.object('state'));
  return model;
}
