// Columns of text and of booleans.

import { describe, invalidData } from '../core/errors.js';
import { warn } from '../core/warnings.js';
import type { CodedColumn } from '../data/columns/column.js';
import { Dictionary } from './dictionary.js';
import type { Entries } from './entries.js';
import { asWritten, hasQuotedSpace } from './lines.js';

/** Beyond this a column is free text, in which two spellings are no slip. */
const MOST_CATEGORIES = 100;

/** Gives the column, once every check has passed. */
type Unpack = () => CodedColumn;

/** `texts` has a value for each entry. */
function coded(entries: Entries, texts: readonly string[]): CodedColumn {
  // Entries are distinct, so only those that were changed can have become the same.
  if (texts.every((text, index) => text === entries.raw(index)))
    return { form: 'codes', codes: entries.toCodes((index) => index), values: texts, isCategorical: true };
  const dictionary = new Dictionary();
  const codes = entries.toCodes((index) => dictionary.codeOf(texts[index]));
  return { form: 'codes', codes, values: dictionary.strings, isCategorical: true };
}

/** Padding outside quotes is dropped, unless it is all that tells two cells apart. */
export function readVerbatim(entries: Entries): Unpack {
  const written = entries.texts.map((_, index) => asWritten(entries.raw(index)));
  const unpadded = entries.texts.map((text, index) => (hasQuotedSpace(entries.raw(index)) ? written[index] : text));
  const merges =
    unpadded.some((text, index) => text !== written[index]) && new Set(unpadded).size < new Set(written).size;
  return () => coded(entries, merges ? written : unpadded);
}

export function readBooleans(entries: Entries): Unpack | undefined {
  if (!entries.texts.every((text) => /^(true|false)$/i.test(text))) return undefined;
  const truths = entries.texts.map((text) => /^t/i.test(text));
  const values = Array.from(new Set(truths));
  const codeOf = (index: number): number => values.indexOf(truths[index]);
  return () => ({ form: 'codes', codes: entries.toCodes(codeOf), values, isCategorical: true });
}

/** Without what tells two spellings of one category apart, but for letter case. */
export const plain = (text: string): string => text.normalize('NFKC').replace(/\s+/g, ' ').replace(/\.$/, '');

/** In a genotype, a grade or a unit, case tells things apart: Aa and aa, AaBb and aabb, mW and MW. */
function mayBeCode(text: string): boolean {
  const letters = text.replace(/\P{L}/gu, '');
  if (letters.length <= 2) return !/^(no|ok|ja|s[iíì])$/i.test(plain(text));
  return /^(?:(.)\1+)+$/i.test(letters) || (letters.length <= 4 && /\p{Ll}\p{Lu}/u.test(text));
}

/** The entries of each category, or nothing for free text. */
function groupsOf({ texts }: Entries): number[][] | undefined {
  const groups = new Map<string, number[]>();
  for (const [index, text] of texts.entries()) {
    const key = plain(text).toLowerCase();
    if (!groups.get(key)?.push(index)) groups.set(key, [index]);
    if (groups.size > MOST_CATEGORIES) return undefined;
  }
  return Array.from(groups.values());
}

function commonest({ texts, counts }: Entries, group: readonly number[]): string {
  const totals = new Map<string, number>();
  for (const index of group) totals.set(texts[index], (totals.get(texts[index]) ?? 0) + counts[index]);
  return Array.from(totals).reduce((best, next) => (next[1] > best[1] ? next : best))[0];
}

/** Spellings that differ only in letter case, spacing or a last full stop become the commonest of them. */
export function readWords(entries: Entries): Unpack {
  const { texts } = entries;
  let merged: string[] | undefined;
  let warning: string | undefined;
  for (const group of groupsOf(entries) ?? []) {
    const [first] = group;
    const second = group.find((index) => texts[index] !== texts[first]);
    if (second === undefined) continue;
    const clash = (index: number): string =>
      `${entries.quote(index)}, but line ${entries.lineOf(first)} has ${describe(texts[first])}`;
    const recased = group.find((index) => plain(texts[index]) !== plain(texts[first]));
    if (recased !== undefined && group.some((index) => mayBeCode(texts[index])))
      throw invalidData(`${clash(recased)}. Spell them alike or, if they differ, list the column as categorical.`);
    const spelling = commonest(entries, group);
    merged ??= texts.slice();
    for (const index of group) merged[index] = spelling;
    warning ??= `${clash(second)}. Such spellings are read as one category, here ${describe(spelling)}. If they differ, list the column as categorical.`;
  }
  if (warning) warn(warning);
  return () => coded(entries, merged ?? texts);
}
