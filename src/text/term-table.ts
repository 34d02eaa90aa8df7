import { limitExceeded } from '../core/errors.js';

/** Half of what a Map can hold. */
const MAX_TERMS = 2 ** 23;
const ASTRAL = 0x10000;
const INSIDE = 1;
const OUTSIDE = 2;
/** What Python's \w matches. */
const WORD_CHARACTER = /[\p{L}\p{N}_]/u;

/** For each code point of the basic plane that has been met, whether words hold it; 0 for the rest. */
let kinds: Uint8Array | undefined;

function kindOf(codePoint: number): number {
  return WORD_CHARACTER.test(String.fromCodePoint(codePoint)) ? INSIDE : OUTSIDE;
}

/** Numbers terms as they are met. It makes a string only for a new one, which is most of the speed of vectorising. */
export class TermTable {
  readonly terms: string[] = [];
  /** Pairs of a hash and a word's number + 1, by linear probing. */
  private slots = new Int32Array(128);
  private readonly phrases = new Map<number, number>();
  /** No result depends on it. It keeps anyone from preparing words that collide. */
  private readonly salt = (Math.random() * 2 ** 32) | 0;

  /** The numbers of the words of `text`: its runs of two or more letters, digits and underscores. */
  wordsOf(text: string): number[] {
    kinds ??= new Uint8Array(ASTRAL);
    const known = kinds;
    const words: number[] = [];
    const { length } = text;
    const salt = this.salt | 0;
    for (let at = 0; at < length; at++) {
      const start = at;
      let hash = salt;
      let characters = 0;
      for (; at < length; at++, characters++) {
        let code = text.charCodeAt(at);
        if (known[code] !== INSIDE) {
          if (known[code] === OUTSIDE) break;
          code = text.codePointAt(at) as number;
          const kind = kindOf(code);
          // The first half of a pair says nothing by itself.
          if (code < 0xd800 || (code > 0xdfff && code < ASTRAL)) known[code] = kind;
          if (kind === OUTSIDE) break;
          if (code >= ASTRAL) at++;
        }
        hash = Math.imul(hash ^ (hash >>> 15) ^ code, 0x9e3779b1);
      }
      if (characters > 1) words.push(this.wordAt(text, start, at, hash));
    }
    return words;
  }

  /** The number of a term followed by a word. */
  phraseOf(term: number, word: number): number {
    const key = term * MAX_TERMS + word;
    let id = this.phrases.get(key);
    if (id === undefined) {
      id = this.add(`${this.terms[term]} ${this.terms[word]}`);
      this.phrases.set(key, id);
    }
    return id;
  }

  protected add(term: string): number {
    if (this.terms.length < MAX_TERMS) return this.terms.push(term) - 1;
    throw limitExceeded(
      `The documents have more than ${MAX_TERMS} distinct terms. Use fewer, or a shorter ngramRange.`,
    );
  }

  private wordAt(text: string, start: number, end: number, hash: number): number {
    const { slots, terms } = this;
    let slot = firstSlot(slots, hash);
    for (; slots[slot + 1] > 0; slot = (slot + 2) & (slots.length - 1)) {
      if (slots[slot] !== hash) continue;
      const term = terms[slots[slot + 1] - 1];
      let same = 0;
      while (start + same < end && term.charCodeAt(same) === text.charCodeAt(start + same)) same++;
      if (same === term.length && start + same === end) return slots[slot + 1] - 1;
    }
    // A bare slice would keep its whole document in memory.
    const id = this.add(` ${text.slice(start, end)}`.slice(1));
    slots[slot] = hash;
    slots[slot + 1] = id + 1;
    if (4 * (terms.length - this.phrases.size) > slots.length) this.slots = doubled(slots);
    return id;
  }
}

/** From the hash's high bits, which are the well mixed ones. */
function firstSlot(slots: Int32Array, hash: number): number {
  return (hash >>> (Math.clz32(slots.length) + 1)) & ~1;
}

function doubled(slots: Int32Array): Int32Array<ArrayBuffer> {
  const larger = new Int32Array(2 * slots.length);
  for (let from = 0; from < slots.length; from += 2) {
    if (slots[from + 1] === 0) continue;
    let to = firstSlot(larger, slots[from]);
    while (larger[to + 1] > 0) to = (to + 2) & (larger.length - 1);
    larger[to] = slots[from];
    larger[to + 1] = slots[from + 1];
  }
  return larger;
}
