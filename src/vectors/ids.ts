// Ids, packed into bytes behind a hash table. As strings in a Map they would take more room than an int8 row of 64 values.

import { describe, invalidData, invalidModel, limitExceeded } from '../core/errors.js';
import { count, MAX_ROWS } from '../data/limits.js';
import { resized } from '../data/table.js';
import type { VectorId } from './types.js';

const MAX_ID_LENGTH = 2 ** 13;
const MAX_ID_BYTES = 2 ** 30;

// An id's first byte says what the rest are: a byte for each character, UTF-16, or a float64.
const NARROW = 0;
const WIDE = 1;
const NUMBER = 2;

/** An entry's low bits hold a slot, with room for removed rows beside the most live ones. */
const SLOT_BITS = 0x1ffffff;

export function checkId(id: unknown, row?: number): asserts id is VectorId {
  if (typeof id === 'string' || Number.isFinite(id)) return;
  const place = row === undefined ? '' : ` at position ${row}`;
  throw invalidData(`An id must be a string or a finite number; got ${describe(id)}${place}.`);
}

/** A checked copy of a list of ids. */
export function readIds(given: Iterable<unknown>): VectorId[] {
  const ids: VectorId[] = [];
  for (const id of given) {
    checkId(id, ids.length);
    if (ids.push(id) > MAX_ROWS) throw limitExceeded(`A list has at most ${count(MAX_ROWS)} ids.`);
  }
  return ids;
}

/** The room for `needed` items in a list that has `used`. A quarter more keeps appending linear. */
export function grown(used: number, needed: number): number {
  return Math.max(needed, Math.floor(1.25 * used));
}

let scratch: { key: Uint8Array; number: Float64Array; numberBytes: Uint8Array } | undefined;

function workspace(): NonNullable<typeof scratch> {
  if (scratch) return scratch;
  const number = new Float64Array(1);
  scratch = { key: new Uint8Array(1 + 2 * MAX_ID_LENGTH), number, numberBytes: new Uint8Array(number.buffer) };
  return scratch;
}

/** Writes the id into the workspace's key, and gives its length in bytes. */
function encode(id: VectorId): number {
  const { key, number, numberBytes } = workspace();
  if (typeof id === 'number') {
    key[0] = NUMBER;
    // The sum turns -0 into 0.
    number[0] = id + 0;
    for (let i = 0; i < 8; i++) key[1 + i] = numberBytes[i];
    return 9;
  }
  let bits = 0;
  for (let i = 0; i < id.length; i++) {
    const unit = id.charCodeAt(i);
    key[1 + i] = unit;
    bits |= unit;
  }
  key[0] = bits < 256 ? NARROW : WIDE;
  if (bits < 256) return 1 + id.length;
  for (let i = 0; i < id.length; i++) {
    key[1 + 2 * i] = id.charCodeAt(i);
    key[2 + 2 * i] = id.charCodeAt(i) >> 8;
  }
  return 1 + 2 * id.length;
}

function isTooLong(id: VectorId): boolean {
  return typeof id === 'string' && id.length > MAX_ID_LENGTH;
}

export class IdTable {
  count = 0;
  bytes: Uint8Array = new Uint8Array(0);
  /** The id of slot i is bytes `offsets[i]` to `offsets[i + 1]`. */
  offsets: Int32Array = new Int32Array(1);
  /**
   * Open addressing. An entry is 0, or 1 + the latest slot of an id below seven bits of its hash. Those tell most other
   * ids apart without a look at their bytes, which would miss the cache.
   */
  private entries = new Int32Array(1);
  /** Random, so that no list of ids can be made to collide. No result depends on it. */
  private readonly seed = (Math.random() * 2 ** 32) | 0;

  /** Takes over saved arrays, after checking them. */
  static load(bytes: Uint8Array, offsets: Int32Array): IdTable {
    const table = new IdTable();
    table.bytes = bytes;
    table.offsets = offsets;
    table.count = offsets.length - 1;
    let isValid = offsets[0] === 0 && offsets[table.count] === bytes.length && bytes.length <= MAX_ID_BYTES;
    for (let slot = 0; slot < table.count && isValid; slot++) isValid = table.isWellFormed(slot);
    if (!isValid) throw invalidModel('an id is malformed.');
    if (table.rehash(table.count) < table.count) throw invalidModel('an id occurs twice.');
    return table;
  }

  /** The latest slot that was given this id, or -1. */
  find(id: VectorId): number {
    return isTooLong(id) ? -1 : this.visit(workspace().key, 0, encode(id), -1);
  }

  at(slot: number): VectorId {
    const { bytes } = this;
    const start = this.offsets[slot] + 1;
    const end = this.offsets[slot + 1];
    if (bytes[start - 1] === NUMBER) {
      const { number, numberBytes } = workspace();
      for (let i = 0; i < 8; i++) numberBytes[i] = bytes[start + i];
      return number[0];
    }
    const units: number[] = [];
    if (bytes[start - 1] === NARROW) for (let at = start; at < end; at++) units.push(bytes[at]);
    else for (let at = start; at < end; at += 2) units.push(bytes[at] | (bytes[at + 1] << 8));
    return String.fromCharCode(...units);
  }

  /** Makes room to append these ids, or refuses them. */
  reserve(ids: readonly VectorId[]): void {
    const used = this.offsets[this.count];
    let needed = used;
    for (const id of ids) {
      if (isTooLong(id))
        throw limitExceeded(`The id ${describe(id)} is longer than ${count(MAX_ID_LENGTH)} characters.`);
      needed += encode(id);
      if (needed > MAX_ID_BYTES) throw limitExceeded('The ids of an index take at most 1 GiB in all.');
    }
    if (needed > this.bytes.length) this.bytes = resized(this.bytes, grown(used, needed));
    if (this.count + ids.length < this.offsets.length) return;
    const capacity = grown(this.count, this.count + ids.length);
    this.rehash(capacity);
    this.offsets = resized(this.offsets, capacity + 1);
  }

  /** Gives the id the next slot, for which there must be room. Tells the slot that it had before, or -1. */
  append(id: VectorId): number {
    const { key } = workspace();
    const length = encode(id);
    const start = this.offsets[this.count];
    for (let i = 0; i < length; i++) this.bytes[start + i] = key[i];
    this.offsets[++this.count] = start + length;
    return this.visit(key, 0, length, this.count - 1);
  }

  /** The `bytes` and `offsets` of these slots alone. */
  pack(slots: Int32Array): [Uint8Array, Int32Array] {
    const offsets = new Int32Array(slots.length + 1);
    for (let i = 0; i < slots.length; i++) {
      offsets[i + 1] = offsets[i] + this.offsets[slots[i] + 1] - this.offsets[slots[i]];
    }
    const bytes = new Uint8Array(offsets[slots.length]);
    for (let i = 0; i < slots.length; i++) {
      for (let at = offsets[i], from = this.offsets[slots[i]]; at < offsets[i + 1]; ) bytes[at++] = this.bytes[from++];
    }
    return [bytes, offsets];
  }

  /** An id has one spelling, or else two that are equal would not be found so. */
  private isWellFormed(slot: number): boolean {
    const start = this.offsets[slot];
    const length = this.offsets[slot + 1] - start;
    const kind = this.bytes[start];
    if (length < 1 || length > 1 + (kind === WIDE ? 2 : 1) * MAX_ID_LENGTH) return false;
    if (kind === NARROW) return true;
    const id = this.at(slot);
    if (kind === NUMBER) return length === 9 && Number.isFinite(id) && !Object.is(id, -0);
    return kind === WIDE && encode(id) === length && workspace().key[0] === WIDE;
  }

  /** Gives the number of distinct ids. The table is at most two thirds full. */
  private rehash(capacity: number): number {
    this.entries = new Int32Array(Math.ceil(1.5 * capacity) + 1);
    let distinct = 0;
    for (let slot = 0; slot < this.count; slot++) {
      if (this.visit(this.bytes, this.offsets[slot], this.offsets[slot + 1], slot) < 0) distinct++;
    }
    return distinct;
  }

  /** The slot of the id in `key`, or -1. The id then has `newSlot`, unless that is -1. */
  private visit(key: Uint8Array, start: number, end: number, newSlot: number): number {
    const { entries, offsets, bytes } = this;
    let hash = this.seed;
    for (let at = start; at < end; at++) {
      hash = Math.imul(hash ^ key[at], 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    const tag = hash & ~SLOT_BITS;
    let place = (hash >>> 1) % entries.length;
    for (; entries[place] !== 0; place = place + 1 < entries.length ? place + 1 : 0) {
      if ((entries[place] & ~SLOT_BITS) !== tag) continue;
      const slot = (entries[place] & SLOT_BITS) - 1;
      let other = offsets[slot];
      if (offsets[slot + 1] - other !== end - start) continue;
      let at = start;
      while (at < end && key[at] === bytes[other++]) at++;
      if (at === end) break;
    }
    const found = (entries[place] & SLOT_BITS) - 1;
    if (newSlot >= 0) entries[place] = tag | (newSlot + 1);
    return found;
  }
}
