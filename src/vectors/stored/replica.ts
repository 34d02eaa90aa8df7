// One worker's copy of a stored index in memory, and an account of how much of what is stored is waste.

import { invalidModel } from '../../core/errors.js';
import { readIds } from '../ids.js';
import type { IndexSettings } from '../options.js';
import { loadContents } from '../saved.js';
import type { VectorId } from '../types.js';
import { VectorIndex } from '../vector-index.js';
import type { Change, Head } from './records.js';

/** What a record of the log is charged beyond its bytes, so that an index is opened from few records. */
const RECORD_BYTES = 2 ** 15;
/** A small index may waste this much, so that it is not rewritten at every change. */
const LEAST_WASTE = 2 ** 20;

/** The options that are stored, as they would be written in a program. */
export function shapeOf({ dimensions, metric, storage }: IndexSettings): string {
  return `{ dimensions: ${dimensions}, metric: '${metric}', storage: '${storage}' }`;
}

export class Replica {
  readonly index: VectorIndex;
  /** The number of the last change that it holds. */
  last: number;
  private base = -1;
  private storedBytes = 0;
  /** Of those, about how many belong to rows that have been replaced or removed. */
  private deadBytes = 0;
  /** What the waste was when compacting last failed. */
  private toleratedWaste = 0;

  constructor(snapshot: Uint8Array, head: Head, backend: IndexSettings['backend']) {
    this.index = VectorIndex.load(snapshot, { backend });
    this.last = head.base;
  }

  /** Starts the account again if there is a new snapshot, which must hold just the changes that this copy does. */
  noteSnapshot({ base, snapshotBytes }: Head): void {
    if (base === this.base) return;
    this.base = base;
    this.storedBytes = snapshotBytes;
    this.deadBytes = 0;
    this.toleratedWaste = 0;
  }

  /** Applies the next change. It is checked first, and one that throws leaves the copy as it was. */
  apply(change: Change): void {
    const { vectorStore: store, options } = this.index;
    if (Array.isArray(change)) {
      const ids = readIds(change);
      this.deadBytes += this.bytesOf(ids);
      store.remove(ids);
    } else {
      const { settings, contents } = loadContents(change);
      if (shapeOf(settings) !== shapeOf(options)) throw invalidModel('its log has rows of another index.');
      const ids = Array.from({ length: contents.ids.count }, (_, row) => contents.ids.at(row));
      const replaced = this.bytesOf(ids);
      store.upsert(ids, contents, contents.metadata);
      this.deadBytes += replaced;
      this.storedBytes += change.length;
    }
    this.last++;
  }

  /** Whether the waste outweighs the live rows, and so has paid for writing them again. */
  get isDueForCompacting(): boolean {
    return this.waste > Math.max(this.storedBytes - this.deadBytes, LEAST_WASTE, 2 * this.toleratedWaste);
  }

  postponeCompacting(): void {
    this.toleratedWaste = this.waste;
  }

  private get waste(): number {
    return this.deadBytes + RECORD_BYTES * (this.last - this.base);
  }

  /** About what the present rows of these ids take when saved. */
  private bytesOf(ids: readonly VectorId[]): number {
    const { vectorStore: store } = this.index;
    // Beside its vector, a row has an id's offset and type, and may have a step.
    const rowBytes = store.cols * store.data.BYTES_PER_ELEMENT + (store.steps ? 9 : 5);
    const encoder = new TextEncoder();
    let bytes = 0;
    for (const id of ids) {
      const slot = store.findSlot(id);
      if (slot < 0) continue;
      const attributes = store.metadata[slot];
      bytes += rowBytes + (typeof id === 'number' ? 8 : id.length * (/[\u0100-\uffff]/.test(id) ? 2 : 1));
      if (attributes) bytes += encoder.encode(JSON.stringify(attributes)).length;
    }
    return bytes;
  }
}
