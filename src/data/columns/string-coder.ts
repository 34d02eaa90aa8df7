import { resized } from '../table.js';

/** A column with more distinct strings, or longer ones, is free text or ids, where a repeat is rare. */
const MOST_SLOTS = 2 ** 15;
const LONGEST_KEPT = 256;
const PROBES = 4;

/**
 * Gives codes to UTF-8 strings that lie end to end. Decoding takes ten times as long as hashing, so the bytes of the
 * first strings met are kept, and answer for most cells of a categorical column.
 */
export class StringCoder {
  private readonly codes = new Map<string, number>();
  private readonly decoder = new TextDecoder('utf-8', { ignoreBOM: true });
  /** For each slot: its string's code plus 1, or 0 if it is free; where its bytes start in `kept`; their length. */
  private readonly slots: Int32Array;
  private readonly mask: number;
  private kept = new Uint8Array(4 * LONGEST_KEPT);
  private keptView = new DataView(this.kept.buffer);
  private keptBytes = 0;

  constructor(rows: number) {
    this.mask = Math.min(MOST_SLOTS, 2 ** Math.ceil(Math.log2(rows + 1))) - 1;
    this.slots = new Int32Array(3 * (this.mask + PROBES));
  }

  get strings(): string[] {
    return Array.from(this.codes.keys());
  }

  /** String i runs from `offsets[i]` to `offsets[i + 1]`. Skips cells whose code is -1, and gives `false` at a bad offset. */
  code(bytes: Uint8Array, offsets: Int32Array, into: Int32Array): boolean {
    const { slots, mask } = this;
    const size = bytes.length;
    const view = new DataView(bytes.buffer, bytes.byteOffset, size);
    for (let i = 0; i < into.length; i++) {
      if (into[i] < 0) continue;
      const start = offsets[i];
      const length = offsets[i + 1] - start;
      if (!(start >= 0 && length >= 0 && start + length <= size)) return false;
      let at = 3 * (hashOf(view, start, length) & mask);
      const end = at + 3 * PROBES;
      for (; at < end && slots[at] > 0; at += 3) {
        if (slots[at + 2] === length && areSame(view, start, this.keptView, slots[at + 1], length)) break;
      }
      into[i] =
        at < end && slots[at] > 0
          ? slots[at] - 1
          : this.learn(bytes.subarray(start, start + length), at < end ? at : -1);
    }
    return true;
  }

  /** `at` is a free slot, or -1. */
  private learn(bytes: Uint8Array, at: number): number {
    const text = this.decoder.decode(bytes);
    const code = this.codes.get(text) ?? this.codes.size;
    this.codes.set(text, code);
    if (at < 0 || bytes.length > LONGEST_KEPT) return code;
    if (this.keptBytes + bytes.length > this.kept.length) {
      this.kept = resized(this.kept, 2 * this.kept.length);
      this.keptView = new DataView(this.kept.buffer);
    }
    this.kept.set(bytes, this.keptBytes);
    this.slots.set([code + 1, this.keptBytes, bytes.length], at);
    this.keptBytes += bytes.length;
    return code;
  }
}

const MIX = 0x9e3779b1 | 0;

/** Both of these take four bytes at a time, of which the last four may overlap those before. */
function hashOf(view: DataView, start: number, length: number): number {
  const last = start + length - 4;
  let hash = length;
  if (length < 4) for (let k = 0; k < length; k++) hash = (hash << 8) | view.getUint8(start + k);
  else {
    for (let at = start; at < last; at += 4) hash = Math.imul(hash ^ (hash >>> 15) ^ view.getInt32(at, true), MIX);
    hash ^= (hash >>> 15) ^ view.getInt32(last, true);
  }
  return Math.imul(hash ^ (hash >>> 16), MIX) >>> 17;
}

function areSame(first: DataView, from: number, second: DataView, to: number, length: number): boolean {
  if (length < 4) {
    for (let k = 0; k < length; k++) if (first.getUint8(from + k) !== second.getUint8(to + k)) return false;
    return true;
  }
  const last = length - 4;
  for (let k = 0; k < last; k += 4) if (first.getInt32(from + k, true) !== second.getInt32(to + k, true)) return false;
  return first.getInt32(from + last, true) === second.getInt32(to + last, true);
}
