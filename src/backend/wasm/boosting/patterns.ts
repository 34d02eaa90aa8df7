// Rows that have the same bin in every column share a pattern, and no split can part them. Where patterns are few, as
// in long tables of few columns or of categories, trees are grown on those. The sums are exact, so no tree changes.

import type { Bins } from '../../boosting.js';
import { codesOf } from './layout.js';

/** For each row. At 0.58, a fit on two random columns, which have the least to gain, still took a fifth less time. */
const MOST_PATTERNS = 0.6;

export interface Patterns {
  /** With a row for each pattern. */
  readonly bins: Bins;
  readonly ofRow: Int32Array;
}

/** Divides the patterns by one more column, and gives their number; or 0 if `examples` cannot hold a row of each. */
function refine(
  ofRow: Int32Array,
  codes: Uint8Array,
  examples: Int32Array,
  keys: Int32Array,
  slots: Int32Array,
): number {
  const mask = slots.length - 1;
  const shift = Math.clz32(mask);
  let count = 0;
  for (let row = 0; row < ofRow.length; row++) {
    const key = (ofRow[row] << 8) | codes[row];
    let slot = Math.imul(key, 0x9e3779b1) >>> shift;
    while (slots[slot] >= 0 && keys[slots[slot]] !== key) slot = (slot + 1) & mask;
    if (slots[slot] < 0) {
      if (count === examples.length) return 0;
      keys[count] = key;
      examples[count] = row;
      slots[slot] = count++;
    }
    ofRow[row] = slots[slot];
  }
  return count;
}

/** Gives nothing if there are too many to be of use. */
export function findPatterns(bins: Bins): Patterns | undefined {
  const cols = bins.sizes.length;
  // A pattern and a code must fit one key.
  const most = Math.min(Math.ceil(MOST_PATTERNS * bins.rows), 2 ** 24);
  const ofRow = new Int32Array(bins.rows);
  const [examples, keys] = [new Int32Array(most), new Int32Array(most)];
  const slots = new Int32Array(2 ** Math.ceil(Math.log2(2 * most)));
  let count = 1;
  // The columns with the most bins are the soonest to show that there are too many.
  for (const j of Array.from(bins.sizes.keys()).sort((a, b) => bins.sizes[b] - bins.sizes[a])) {
    count = refine(ofRow, codesOf(bins, j), examples, keys, slots.fill(-1));
    if (count === 0) return undefined;
  }
  const codes = new Uint8Array(count * cols);
  for (let j = 0; j < cols; j++) {
    for (let i = 0; i < count; i++) codes[j * count + i] = bins.codes[j * bins.rows + examples[i]];
  }
  return { bins: { ...bins, rows: count, codes }, ofRow };
}
