import { describe, invalidModel, LanewiseError, messageOf } from './errors.js';
import { estimatorRules, type OwnRules, type Rules, resolveOptions } from './options.js';
import type { Fields } from './saved/fields.js';
import { type ModelJson, openSaved, type SavedModel, type Snapshot, toBytes, toJson } from './saved/format.js';
import type { EstimatorOptions, Features, Label } from './types.js';

/** Options of `load`. The backend is no part of a saved model, so it is chosen here. */
export type LoadOptions = Pick<EstimatorOptions, 'backend'>;

export type EstimatorClass<E> = new (options?: never) => E;

/** What every estimator has: checked options, cloning and saving. */
export abstract class Estimator<Options extends EstimatorOptions = EstimatorOptions> {
  /** The class's name. It survives minifying. */
  abstract readonly kind: string;
  /** The options, with defaults filled in. */
  readonly options: Readonly<Required<Options>>;

  /** @internal */
  constructor(kind: string, options: Options | undefined, rules: OwnRules<Options>) {
    this.options = resolveOptions(kind, options, { ...rules, ...estimatorRules() } as Rules<Options>);
  }

  /** Loads a saved model of this class. Unlike the function `load`, it leaves other estimators out of a bundle. */
  static load<E extends Estimator>(this: EstimatorClass<E>, saved: SavedModel, options?: LoadOptions): E {
    // biome-ignore lint/complexity/noThisInStatic: the subclass is what is being loaded
    return revive(this, openSaved(saved), options);
  }

  /** Learns from `X` and `y`, and gives the estimator. A fit that throws leaves the earlier model whole. */
  abstract fit(X: Features, y?: ArrayLike<Label>): Estimator<Options>;

  /** An unfitted estimator with these options, changed by `overrides`. */
  clone(overrides?: Options): this {
    const type = this.constructor as new (options?: Options) => this;
    // Checked alone first, because spreading would hide an argument that is not an object.
    if (typeof overrides !== 'object' && overrides !== undefined) new type(overrides);
    const changes = Object.entries(overrides ?? {}).filter(([, value]) => value !== undefined);
    return new type({ ...(this.options as Options), ...Object.fromEntries(changes) });
  }

  /** The fitted model as bytes, for `load`. */
  save(): Uint8Array<ArrayBuffer> {
    return toBytes(this.snapshot());
  }

  /** The fitted model as plain JSON, for `load`. It is several times larger than `save()`. */
  toJSON(): ModelJson {
    return toJson(this.snapshot());
  }

  /** @internal */
  snapshot(): Snapshot {
    const { backend: _, ...options } = this.options;
    return { kind: this.kind, options, state: this.saveState() };
  }

  /** @internal Plain objects, lists and typed arrays. Throws if there is no fitted model. */
  protected abstract saveState(): object;

  /** @internal Checks every size and index of a saved state, then adopts it. */
  abstract loadState(state: Fields): void;

  /** @internal The numbers that this model gives for `X`, by which two backends are compared. */
  abstract fingerprint(X: Features): ArrayLike<number>[];

  /** @internal */
  protected fitted<State>(state: State | undefined): State {
    if (state === undefined) throw new LanewiseError('NOT_FITTED', `This ${this.kind} is not fitted; call fit first.`);
    return state;
  }
}

export function revive<E extends Estimator>(type: EstimatorClass<E>, saved: Fields, options?: LoadOptions): E {
  const { backend } = resolveOptions<LoadOptions>('load', options, { backend: estimatorRules().backend });
  const blank = new type();
  if (saved.values.kind !== blank.kind) {
    throw invalidModel(`it is a ${describe(saved.values.kind)}, not a ${blank.kind}.`);
  }
  const savedOptions = saved.object('options').values;
  let model: E;
  try {
    model = blank.clone({ ...savedOptions, backend });
  } catch (error) {
    throw invalidModel(messageOf(error));
  }
  model.loadState(saved.object('state'));
  return model;
}
