// The calling thread's copies of what workers hold. Each is a snapshot, so callers may change their own data at once.

import type { Estimator } from '../core/estimator.js';
import { changesSince, type Mark, markOf, type RowChanges } from '../neighbors/row-changes.js';
import type { PackedRows } from './packing.js';
import { isSame, sharedCopy } from './plain.js';
import { indexIn, type ModelParcel } from './tasks.js';

export interface Parcel {
  readonly id: number;
  readonly content: unknown;
  readonly bytes: number;
  /** What has happened to a model's index since. */
  readonly changes: RowChanges[];
  /** The jobs that need it, and the cache. At 0, workers are told to drop it. */
  users: number;
}

/** The parcel that is kept for a model or an X. It does not refer to that, which can therefore be collected. */
interface Slot {
  parcel?: Parcel;
  mark?: Mark;
}

/** What is kept between calls. The latest parcel is kept whatever its size. */
const KEPT_BYTES = 2 ** 29;
const KEPT_PARCELS = 256;

export class Parcels {
  private readonly onUnused: (parcel: Parcel) => void;
  private readonly slots = new WeakMap<object, Slot>();
  private readonly editions = new WeakMap<object, readonly unknown[]>();
  /** Least recently used first. */
  private readonly kept = new Set<Slot>();
  private readonly watcher = new FinalizationRegistry<Slot>((slot) => this.evict(slot));
  private keptBytes = 0;
  private lastId = 0;

  constructor(onUnused: (parcel: Parcel) => void) {
    this.onUnused = onUnused;
  }

  /** A parcel that lasts only while jobs use it. */
  of(content: unknown): Parcel {
    const { copy, bytes } = sharedCopy(content);
    return { id: ++this.lastId, content: copy, bytes, changes: [], users: 0 };
  }

  /** Nothing tells whether a caller has changed X, so it is compared with what was sent. */
  ofRows(X: object, rows: PackedRows): Parcel {
    const slot = this.slotFor(X);
    return this.keep(slot, slot.parcel && isSame(slot.parcel.content, rows) ? slot.parcel : this.of(rows));
  }

  ofModel(model: Estimator): Parcel {
    const slot = this.slotFor(model);
    const store = indexIn(model)?.store;
    const [sent, present] = [this.editions.get(model), model.edition];
    let { parcel } = slot;
    if (parcel && sent?.length === present.length && sent.every((part, i) => part === present[i])) {
      const changes = store && changesSince(store, slot.mark as Mark);
      if (changes) parcel.changes.push(changes);
    } else {
      // A search predicts by its best candidate, and may itself have a scoring function that cannot be sent.
      const bare = model.withoutSearches() as Estimator;
      const { kind, options, state } = bare.snapshot();
      parcel = this.of({ blueprint: { kind, options }, backend: bare.options.backend, state } satisfies ModelParcel);
      // Only now, because taking a snapshot compacts an index.
      this.editions.set(model, model.edition);
    }
    slot.mark = store && markOf(store);
    return this.keep(slot, parcel);
  }

  release(parcel: Parcel): void {
    if (--parcel.users === 0) this.onUnused(parcel);
  }

  clear(): void {
    for (const slot of this.kept) this.evict(slot);
  }

  private slotFor(key: object): Slot {
    let slot = this.slots.get(key);
    if (!slot) {
      slot = {};
      this.slots.set(key, slot);
      this.watcher.register(key, slot);
    }
    return slot;
  }

  private keep(slot: Slot, parcel: Parcel): Parcel {
    parcel.users++;
    this.evict(slot);
    for (const oldest of this.kept) {
      if (this.kept.size < KEPT_PARCELS && this.keptBytes + parcel.bytes <= KEPT_BYTES) break;
      this.evict(oldest);
    }
    slot.parcel = parcel;
    this.kept.add(slot);
    this.keptBytes += parcel.bytes;
    return parcel;
  }

  private evict(slot: Slot): void {
    const { parcel } = slot;
    if (!parcel) return;
    slot.parcel = undefined;
    this.kept.delete(slot);
    this.keptBytes -= parcel.bytes;
    this.release(parcel);
  }
}
