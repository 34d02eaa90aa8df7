// The calling thread's copies of what workers hold. Each is a snapshot, so callers may change their own data at once.

import type { Estimator } from '../core/estimator.js';
import type { PackedRows } from './packing.js';
import { isSame, sharedCopy } from './plain.js';
import type { ModelPayload } from './tasks.js';

export interface Payload {
  readonly id: number;
  readonly content: unknown;
  readonly bytes: number;
  /** What has happened to a model's index since. */
  readonly changes: unknown[];
  /** The jobs that need it, and the cache. At 0, workers are told to drop it. */
  users: number;
}

/** The payload that is kept for a model or an X. It does not refer to that, which can therefore be collected. */
interface Slot {
  payload?: Payload;
  mark?: unknown;
}

/** What is kept between calls. The latest payload is kept whatever its size. */
const KEPT_BYTES = 2 ** 29;
const KEPT_PAYLOADS = 256;

export class PayloadStore {
  private readonly onUnused: (payload: Payload) => void;
  private readonly slots = new WeakMap<object, Slot>();
  private readonly versions = new WeakMap<object, readonly unknown[]>();
  /** Least recently used first. */
  private readonly kept = new Set<Slot>();
  private readonly watcher = new FinalizationRegistry<Slot>((slot) => this.evict(slot));
  private keptBytes = 0;
  private lastId = 0;

  constructor(onUnused: (payload: Payload) => void) {
    this.onUnused = onUnused;
  }

  /** A payload that lasts only while jobs use it. */
  of(content: unknown): Payload {
    const { copy, bytes } = sharedCopy(content);
    return { id: ++this.lastId, content: copy, bytes, changes: [], users: 0 };
  }

  /** Nothing tells whether a caller has changed X, so it is compared with what was sent. */
  ofRows(X: object, rows: PackedRows): Payload {
    const slot = this.slotFor(X);
    return this.keep(slot, slot.payload && isSame(slot.payload.content, rows) ? slot.payload : this.of(rows));
  }

  ofModel(model: Estimator): Payload {
    const slot = this.slotFor(model);
    const { changeLog } = model;
    const [sent, present] = [this.versions.get(model), model.version];
    let { payload } = slot;
    if (payload && sent?.length === present.length && sent.every((part, i) => part === present[i])) {
      const changes = changeLog?.changesSince(slot.mark);
      if (changes) payload.changes.push(changes);
    } else {
      // A search predicts by its best candidate, and may itself have a scoring function that cannot be sent.
      const bare = model.withoutSearches() as Estimator;
      const { kind, options, state } = bare.snapshot();
      payload = this.of({ blueprint: { kind, options }, backend: bare.options.backend, state } satisfies ModelPayload);
      // Only now, because taking a snapshot compacts an index.
      this.versions.set(model, model.version);
    }
    slot.mark = changeLog?.mark();
    return this.keep(slot, payload);
  }

  release(payload: Payload): void {
    if (--payload.users === 0) this.onUnused(payload);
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

  private keep(slot: Slot, payload: Payload): Payload {
    payload.users++;
    this.evict(slot);
    for (const oldest of this.kept) {
      if (this.kept.size < KEPT_PAYLOADS && this.keptBytes + payload.bytes <= KEPT_BYTES) break;
      this.evict(oldest);
    }
    slot.payload = payload;
    this.kept.add(slot);
    this.keptBytes += payload.bytes;
    return payload;
  }

  private evict(slot: Slot): void {
    const { payload } = slot;
    if (!payload) return;
    slot.payload = undefined;
    this.kept.delete(slot);
    this.keptBytes -= payload.bytes;
    this.release(payload);
  }
}
