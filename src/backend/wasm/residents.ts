// The cache of models that have a copy in WebAssembly memory.
//
// Nothing says in time that a model was dropped: finalizers and weak references wait for the event loop. So the cache
// has a budget, and evicts the least recently used. The budget starts small, and grows by the size of each model that
// is used again after its eviction, which proves it alive. It gives that back if it is evicted again and stays away.

import type { Arena, Block } from './arena.js';

const FIRST_BUDGET = 32 * 2 ** 20;
/** What the smallest model is charged, which keeps the arena's list of blocks short. */
const LEAST_CHARGE = 2 ** 16;
/** A model this large, or with credit, also gives back its block and credit when it is reported collected. */
const WATCHED_BYTES = 2 ** 20;

/** Holds no reference to its key, so that the key can be collected. */
interface Entry {
  block?: Block;
  value?: unknown;
  charge: number;
  /** How much this model has added to the budget. */
  credit: number;
  watched: boolean;
  lastOperation: number;
}

export class Residents {
  /** The charges of the entries that are in memory. */
  bytes = 0;

  private readonly arena: Arena;
  private readonly entries = new WeakMap<object, Entry>();
  /** Least recently used first. */
  private readonly inMemory = new Set<Entry>();
  /** Evicted entries that have credit, each with the value of `placed` at which that lapses. Oldest first. */
  private readonly absent = new Map<Entry, number>();
  private readonly watcher: FinalizationRegistry<Entry> | undefined;
  private newest: Entry | undefined;
  private budget = FIRST_BUDGET;
  private operation = 0;
  /** The charges of all that has ever been put in memory: a clock that runs as the cache turns over. */
  private placed = 0;

  constructor(arena: Arena, onDropped: () => void) {
    this.arena = arena;
    // Some edge runtimes have no finalizers. Nothing depends on them.
    if (typeof FinalizationRegistry === 'undefined') return;
    this.watcher = new FinalizationRegistry((entry) => {
      this.forget(entry);
      onDropped();
    });
  }

  /** Entries used from now until the next call are safe from eviction. */
  beginOperation(): void {
    this.operation++;
  }

  get<Value>(key: object): Value | undefined {
    const entry = this.entries.get(key);
    if (entry?.value !== undefined) this.touch(entry);
    return entry?.value as Value | undefined;
  }

  /** Replaces the key's copy with one of `bytes`, which `build` writes. */
  put<Value>(key: object, bytes: number, allocate: () => Block, build: (block: Block) => Value): Value {
    const charge = Math.max(bytes, LEAST_CHARGE);
    const known = this.entries.get(key);
    const entry = known ?? { charge, credit: 0, watched: false, lastOperation: 0 };
    if (known && !known.block && charge > known.credit) {
      this.budget += charge - known.credit;
      known.credit = charge;
    }
    this.evict(entry);
    this.absent.delete(entry);
    this.lapseCredits();
    // A large newcomer may overrun the budget, or else each one would push out the models that have proved alive.
    while (this.bytes + Math.min(charge, FIRST_BUDGET) > this.budget && this.evictOldest());
    entry.block = allocate();
    entry.charge = charge;
    this.bytes += charge;
    this.placed += charge;
    this.entries.set(key, entry);
    this.touch(entry);
    if (!entry.watched && (bytes >= WATCHED_BYTES || entry.credit > 0)) {
      this.watcher?.register(key, entry);
      entry.watched = true;
    }
    const value = build(entry.block);
    entry.value = value;
    return value;
  }

  /** Frees the key's copy, and takes back what it added to the budget. */
  release(key: object): void {
    const entry = this.entries.get(key);
    if (entry) this.forget(entry);
    this.entries.delete(key);
  }

  /** Tells whether there was anything to evict. */
  evictOldest(): boolean {
    const [oldest] = this.inMemory;
    if (!oldest || oldest.lastOperation === this.operation) return false;
    this.evict(oldest);
    if (oldest.credit > 0) this.absent.set(oldest, this.placed + 2 * this.budget);
    return true;
  }

  private lapseCredits(): void {
    for (const [entry, lapsesAt] of this.absent) {
      if (lapsesAt > this.placed) return;
      this.forget(entry);
    }
  }

  private forget(entry: Entry): void {
    this.evict(entry);
    this.absent.delete(entry);
    this.budget -= entry.credit;
    entry.credit = 0;
  }

  private touch(entry: Entry): void {
    entry.lastOperation = this.operation;
    if (entry === this.newest) return;
    this.inMemory.delete(entry);
    this.inMemory.add(entry);
    this.newest = entry;
  }

  private evict(entry: Entry): void {
    if (!entry.block) return;
    this.arena.free(entry.block);
    this.inMemory.delete(entry);
    this.bytes -= entry.charge;
    entry.block = undefined;
    entry.value = undefined;
    if (entry === this.newest) this.newest = undefined;
  }
}
