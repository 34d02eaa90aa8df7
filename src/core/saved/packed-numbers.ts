// A stream of numbers in few bytes, without loss. docs/saved-models.md specifies it.

import type { Fields } from './fields.js';

export interface PackedNumbers {
  readonly bytes: Uint8Array;
  /** Each value that is not a small whole number, once, in order of first use. */
  readonly doubles: Float64Array;
}

/** The tag of a real number is twice a whole number below 2^30, or NEW_DOUBLE, or EARLIER_DOUBLE + twice an index. */
const SMALL_WHOLE = 2 ** 30 - 1;
const NEW_DOUBLE = 1;
const EARLIER_DOUBLE = 3;

export class NumberWriter {
  private bytes = new Uint8Array(256);
  private length = 0;
  private doubles = new Float64Array(32);
  private halves = new Int32Array(this.doubles.buffer);
  private count = 0;
  /** A hash table of each double's index plus 1, at most half full. A Map would box every key, and lose -0. */
  private slots = new Int32Array(64);

  byte(value: number): void {
    if (this.length === this.bytes.length) {
      const bytes = new Uint8Array(2 * this.length);
      bytes.set(this.bytes);
      this.bytes = bytes;
    }
    this.bytes[this.length++] = value;
  }

  /** From 0 to 2^31 − 1, seven bits to a byte. */
  whole(value: number): void {
    for (; value > 127; value >>>= 7) this.byte(value | 128);
    this.byte(value);
  }

  real(value: number): void {
    if (Object.is(value, value & SMALL_WHOLE)) {
      this.whole(2 * value);
      return;
    }
    if (this.count === this.doubles.length) this.grow();
    this.doubles[this.count] = value;
    const slot = this.slotOf(this.count);
    const known = this.slots[slot];
    if (known === 0) this.slots[slot] = ++this.count;
    this.whole(known === 0 ? NEW_DOUBLE : EARLIER_DOUBLE + 2 * (known - 1));
  }

  finish(): PackedNumbers {
    return { bytes: this.bytes.slice(0, this.length), doubles: this.doubles.slice(0, this.count) };
  }

  /** The slot that has the double at `index`, or the empty one where it belongs. */
  private slotOf(index: number): number {
    const { halves, slots } = this;
    const low = halves[2 * index];
    const high = halves[2 * index + 1];
    let slot = Math.imul(Math.imul(low, 0x85ebca6b) ^ high, 0x9e3779b1) >>> (Math.clz32(slots.length) + 1);
    while (slots[slot] > 0 && (halves[2 * slots[slot] - 2] !== low || halves[2 * slots[slot] - 1] !== high)) {
      slot = (slot + 1) & (slots.length - 1);
    }
    return slot;
  }

  private grow(): void {
    const doubles = new Float64Array(2 * this.count);
    doubles.set(this.doubles);
    this.doubles = doubles;
    this.halves = new Int32Array(doubles.buffer);
    this.slots = new Int32Array(2 * doubles.length);
    for (let i = 0; i < this.count; i++) this.slots[this.slotOf(i)] = i + 1;
  }
}

export class NumberReader {
  private readonly saved: Fields;
  private readonly bytes: Uint8Array;
  private readonly doubles: Float64Array;
  private at = 0;
  private used = 0;

  /** The caller checks the range of what it reads. */
  constructor(saved: Fields) {
    this.saved = saved;
    this.bytes = saved.anyArray('bytes', Uint8Array);
    this.doubles = saved.anyArray('doubles', Float64Array);
  }

  /** What bounds anything that is still to be read. */
  get bytesLeft(): number {
    return this.bytes.length - this.at;
  }

  refuse(): never {
    throw this.saved.refusal('bytes', 'a valid stream');
  }

  byte(): number {
    if (this.at >= this.bytes.length) this.refuse();
    return this.bytes[this.at++];
  }

  whole(): number {
    const first = this.byte();
    return first < 128 ? first : this.longWhole(first & 127);
  }

  real(): number {
    const tag = this.whole();
    if ((tag & 1) === 0) return tag >> 1;
    const index = tag === NEW_DOUBLE ? this.used++ : (tag - EARLIER_DOUBLE) >> 1;
    if (index >= this.used || index >= this.doubles.length) this.refuse();
    return this.doubles[index];
  }

  /** Refuses a stream with anything left over. */
  finish(): void {
    if (this.bytesLeft > 0 || this.used < this.doubles.length) this.refuse();
  }

  private longWhole(value: number): number {
    for (let shift = 7; ; shift += 7) {
      const byte = this.byte();
      if (shift === 28 && byte >= 8) this.refuse();
      value |= (byte & 127) << shift;
      if (byte < 128) return value;
    }
  }
}
