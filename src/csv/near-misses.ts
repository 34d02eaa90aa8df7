// Warnings for text that was probably meant as something else.

import { describe } from '../core/errors.js';
import { warn } from '../core/warnings.js';
import { amountOf } from './amounts.js';
import type { Entries } from './entries.js';
import { PYTHON_MARK } from './missing.js';
import { looksNumeric } from './numerals.js';

const SAMPLE = 1000;
const MOST_UNITS = 3;
const NUMBER = String.raw`[+\-−(]?\d(?:[\d.,'’\s]*\d)?\)?`;
/** Any short word may follow a number, but few before one are units: "Room 12" and "A1" are names. */
const WITH_UNIT = new RegExp(
  String.raw`^[+\-−(]?(?:([A-Z]{3}|[Kk]r\.?|S?Fr\.?|R[spM]\.?|R(?=\s)|zł|[A-Z]{0,3}\p{Sc})\s?${NUMBER}(?:[.,]-|\s?\p{L}{1,2})?|${NUMBER}\s?(?!(?:st|nd|rd|th)$)([\p{L}°‰][\p{L}²³/.]{0,7}|[.,]-))\)?$`,
  'u',
);

/** The first of the entries that have a unit, if nearly all are numbers and they share a few units. */
function firstWithUnit(texts: readonly string[]): number {
  const matches = texts.map((text) => (text.length > 40 ? null : WITH_UNIT.exec(text)));
  const units = new Set(matches.flatMap((match) => (match ? [(match[1] ?? match[2]).toLowerCase()] : [])));
  const hasUnit = texts.map((text, index) => matches[index] !== null || (!looksNumeric(text) && amountOf(text)?.unit));
  const numbers = texts.filter((text, index) => hasUnit[index] || looksNumeric(text) || PYTHON_MARK.test(text));
  // Seats and flats, such as 12A and 12B.
  const areLettered = units.size > 1 && Array.from(units).every((unit) => /^[a-f]$/.test(unit));
  const fits = units.size <= MOST_UNITS && !areLettered && numbers.length >= 0.75 * texts.length;
  return fits ? hasUnit.findIndex(Boolean) : -1;
}

function warnOfSpaces({ sheet, name }: Entries, texts: readonly string[]): boolean {
  if (sheet.header.cells.length > 1 || sheet.delimiter === ' ') return false;
  const widths = texts.map((text) => text.replace(/"[^"]*"/g, '_').split(/\s+/).length);
  const named = sheet.hasHeader ? name.split(/\s+/).length : widths[0];
  // One more is a row label.
  if (named < 2 || widths.filter((width) => width === named || width === named + 1).length < 0.9 * widths.length)
    return false;
  warn(
    `The file is read as one column of text, ${describe(name)}. If spaces separate its columns, set the option delimiter (--delimiter) to " ".`,
  );
  return true;
}

/** For a column that is read as text. */
export function warnOfNearMiss(entries: Entries): void {
  const texts = entries.texts.slice(0, SAMPLE);
  const withUnit = firstWithUnit(texts);
  const mark = texts.findIndex((text) => PYTHON_MARK.test(text));
  if (warnOfSpaces(entries, texts)) return;
  if (withUnit >= 0) {
    warn(
      `${entries.quote(withUnit)}, so the column is read as text. For numbers, take the unit out of its cells. If it is text, list it as categorical.`,
    );
  } else if (
    mark >= 0 &&
    texts.some(looksNumeric) &&
    texts.every((text) => looksNumeric(text) || PYTHON_MARK.test(text))
  ) {
    warn(
      `${entries.quote(mark)}, and the column has so few distinct numbers that it is read as text. For numbers, list that in the option missing (--missing).`,
    );
  }
}
