/** With more, the column is free text or ids, and the search for a repeat seldom pays. */
const SLOTS = 2 ** 14;

/**
 * Gives codes to UTF-8 strings that lie end to end. Decoding takes ten times as long as hashing, so a cache of two
 * cells for each hash answers for most cells of a categorical column.
 */
export class StringCoder {
  private readonly codes = new Map<string, number>();
  private readonly decoder = new TextDecoder('utf-8', { ignoreBOM: true });

  get strings(): string[] {
    return Array.from(this.codes.keys());
  }

  /** String i runs from `offsets[i]` to `offsets[i + 1]`. Skips cells whose code is -1, and gives `false` at a bad offset. */
  code(bytes: Uint8Array, offsets: Int32Array, into: Int32Array): boolean {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const mask = Math.min(SLOTS, 2 ** Math.ceil(Math.log2(2 * into.length))) - 1;
    const cache = new Int32Array(mask + 2).fill(-1);
    for (let i = 0; i < into.length; i++) {
      if (into[i] < 0) continue;
      const start = offsets[i];
      const length = offsets[i + 1] - start;
      if (!(start >= 0 && length >= 0 && start + length <= bytes.length)) return false;
      const slot = hashOf(view, start, length) & mask;
      if (isSame(view, offsets, cache[slot], start, length)) into[i] = into[cache[slot]];
      else if (isSame(view, offsets, cache[slot + 1], start, length)) into[i] = into[cache[slot + 1]];
      else {
        into[i] = this.codeOf(this.decoder.decode(bytes.subarray(start, start + length)));
        cache[cache[slot] < 0 ? slot : slot + 1] = i;
      }
    }
    return true;
  }

  private codeOf(text: string): number {
    const code = this.codes.get(text) ?? this.codes.size;
    this.codes.set(text, code);
    return code;
  }
}

const MIX = 0x9e3779b1;

/** Both of these take four bytes at a time, of which the last four may overlap those before. */
function hashOf(view: DataView, start: number, length: number): number {
  const last = start + length - 4;
  let hash = length;
  if (length < 4) for (let k = 0; k < length; k++) hash = (hash << 8) | view.getUint8(start + k);
  else {
    for (let at = start; at < last; at += 4) hash = Math.imul(hash ^ (hash >>> 15) ^ view.getInt32(at, true), MIX);
    hash ^= (hash >>> 15) ^ view.getInt32(last, true);
  }
  return Math.imul(hash ^ (hash >>> 16), MIX) >>> 18;
}

function isSame(view: DataView, offsets: Int32Array, cell: number, start: number, length: number): boolean {
  if (cell < 0) return false;
  const from = offsets[cell];
  if (offsets[cell + 1] - from !== length) return false;
  if (length < 4) {
    for (let k = 0; k < length; k++) if (view.getUint8(from + k) !== view.getUint8(start + k)) return false;
    return true;
  }
  const last = length - 4;
  for (let k = 0; k < last; k += 4) if (view.getInt32(from + k, true) !== view.getInt32(start + k, true)) return false;
  return view.getInt32(from + last, true) === view.getInt32(start + last, true);
}
