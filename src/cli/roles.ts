// What each column is taken for, and which are left out.

import type { DateOrder } from '../csv/dates.js';
import type { CodedColumn } from '../data/columns/column.js';
import { type Field, keysOf, type Role, sampleOf } from './fields.js';

export interface Feature extends Field {
  readonly role: Role;
  /** The order of day and month in its dates, if they needed one. */
  readonly order?: DateOrder;
}

/** With fewer distinct values, nothing can be told from their being distinct. */
export const FEWEST_IDS = 10;
const MOST_CATEGORIES = 1000;
/** Labels seldom have this many words on average, and sentences seldom have fewer. */
const SENTENCE_WORDS = 6;

/** What pandas, readr and R's data sets call a column of row numbers that was read back and saved again. */
const ROW_NUMBERS = /^(Unnamed: 0(\.\d+)*(_[xy])?|\.\.\.1|row[._ ]?names|__index_level_0__)$/i;
/** The same, for names that a measurement may have too. */
const INDEX = /^(index(_[xy])?|level_0|row([._ ]?(n|no|nr|num|number|index))?|rowid)$/i;
/** R's names for a column without one. They are also those of a coordinate, or of the first of a series. */
const NAMELESS = /^(X(\.\d+)?|[XV]1|\.\.\.\d+)$/;

function areDistinct(values: Float64Array): boolean {
  return values.toSorted().every((value, i, sorted) => value !== sorted[i - 1]);
}

/** Filtering leaves gaps in row numbers and shuffling takes away their order, so the name has to tell. */
function isRowNumbers(
  { name, place }: Field,
  values: Float64Array,
  fields: readonly Field[],
  header: readonly string[],
): boolean {
  const mayBe = ROW_NUMBERS.test(name) || INDEX.test(name) || NAMELESS.test(name);
  if (!mayBe || !values.every((value) => Number.isInteger(value) && value >= 0)) return false;
  if (ROW_NUMBERS.test(name)) return true;
  if (fields.length === 1 || values.length < FEWEST_IDS || !areDistinct(values)) return false;
  if (INDEX.test(name)) return true;
  const sibling = name === 'X' ? 'Y' : name.replace(/^([XV])1$/, '$12');
  const isLeading = fields.every(
    (other) => other.place >= place || NAMELESS.test(other.name) || ROW_NUMBERS.test(other.name),
  );
  if (!isLeading || header.indexOf(sibling) <= place) return isLeading;
  // Y is also a common name for a target, and then only the order is left to tell.
  const ascends = values.every((value, i) => i === 0 || value > values[i - 1]);
  return sibling === 'Y' && ascends && !fields.some((other) => other.name === sibling);
}

/** Distinct whole numbers that count from 0 or 1, or are named as an id. */
function isNumberedId(name: string, values: Float64Array): boolean {
  let [count, least, most] = [0, Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  for (const value of values) {
    if (Number.isNaN(value)) continue;
    if (!Number.isInteger(value)) return false;
    count++;
    least = Math.min(least, value);
    most = Math.max(most, value);
  }
  const isNamedId = /(^|[^a-z])id$/i.test(name) || /[a-z]I[dD]$/.test(name);
  return count >= FEWEST_IDS && (isNamedId || (least <= 1 && most - least === count - 1)) && areDistinct(values);
}

function isMostlyDistinct({ codes, values }: CodedColumn): boolean {
  const cells = codes.reduce((count, code) => count + Number(code >= 0), 0);
  return values.length >= FEWEST_IDS && values.length > Math.min(cells / 2, MOST_CATEGORIES);
}

/** Several words to a cell, which come again in other cells. Names are so too, but they tell rows apart as ids do. */
function isProse(name: string, column: CodedColumn): boolean {
  if (column.values.length < FEWEST_IDS) return false;
  const texts = sampleOf(column).map((cell) => cell.toLowerCase());
  // Counted by spaces, so that the parts of an address or of a UUID are not words.
  const lengths = texts.map((text) => text.split(/\s+/).filter((word) => /\p{L}/u.test(word)).length);
  const meanLength = lengths.reduce((sum, length) => sum + length, 0) / texts.length;
  const isLong = meanLength >= SENTENCE_WORDS;
  if (meanLength <= 2 || (!isLong && /name$/i.test(name))) return false;
  if (!isMostlyDistinct(column) && !(isLong && column.values.length > 100)) return false;
  const words = texts.flatMap((text) => Array.from(new Set(text.match(/\p{L}{2,}/gu))));
  return new Set(words).size < 0.9 * words.length;
}

/** `takesText` is false where free text cannot or must not become words. */
export function roleOf({ name, column }: Field, takesText: boolean): Role {
  if (column.form === 'numbers') return column.isDate ? 'date' : 'number';
  return takesText && isProse(name, column) ? 'text' : 'category';
}

export function reasonToLeaveOut(
  feature: Feature,
  fields: readonly Field[],
  header: readonly string[],
): string | undefined {
  const { name, column, role } = feature;
  if (column.form === 'codes') {
    if (column.values.length === 0) return 'empty';
    return role === 'category' && isMostlyDistinct(column) ? 'free text or an id' : undefined;
  }
  const values = keysOf(column);
  if (values.every(Number.isNaN)) return 'empty';
  return role === 'number' && (isRowNumbers(feature, values, fields, header) || isNumberedId(name, values))
    ? 'an id'
    : undefined;
}
