import { checkDistinctCount } from './limits.js';

/** V8 keeps a substring of this length as a view, which would hold on to the whole block that it came from. */
const SHORTEST_VIEW = 13;

function hashOf(text: string): number {
  let hash = text.length;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return Math.imul(hash ^ (hash >>> 15), 0x9e3779b1);
}

/** Gives each distinct string a code. It takes a third of the room of a Map, which tells on ids and timestamps. */
export class Dictionary {
  readonly strings: string[] = [];
  /** Pairs of a hash and a code plus one. */
  private slots = new Int32Array(16);
  private shift = 29;

  codeOf(text: string): number {
    const { slots, strings } = this;
    const hash = hashOf(text);
    let at = (hash >>> this.shift) << 1;
    for (; slots[at + 1] > 0; at = (at + 2) & (slots.length - 1)) {
      if (slots[at] === hash && strings[slots[at + 1] - 1] === text) return slots[at + 1] - 1;
    }
    const code = this.add(text);
    slots[at] = hash;
    slots[at + 1] = code + 1;
    if (strings.length > 0.375 * slots.length) this.grow();
    return code;
  }

  /** Gives a code that `codeOf` does not find. */
  add(text: string): number {
    checkDistinctCount(this.strings.length + 1);
    return this.strings.push(text.length < SHORTEST_VIEW ? text : [text[0], text.slice(1)].join('')) - 1;
  }

  private grow(): void {
    const old = this.slots;
    const slots = new Int32Array(2 * old.length);
    this.shift--;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      let at = (old[from] >>> this.shift) << 1;
      while (slots[at + 1] > 0) at = (at + 2) & (slots.length - 1);
      slots[at] = old[from];
      slots[at + 1] = old[from + 1];
    }
    this.slots = slots;
  }
}
