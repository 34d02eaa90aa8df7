// Whether a line is a header, judged by how it differs from the rows below it.

import { describe, invalidData } from '../core/errors.js';
import { warn } from '../core/warnings.js';
import { MISSING_MARK } from '../data/column-kinds.js';
import type { Delimiter, Line } from './lines.js';
import { PYTHON_MARK } from './missing.js';
import { areMeantAsNumbers, looksNumeric } from './numerals.js';

/** A would-be name, and a sample of the values under it. */
interface Heading {
  readonly name: string;
  readonly below: readonly string[];
  /** Tells the column's values from words, if they are numbers, dates or booleans. */
  readonly isValue: ((cell: string) => boolean) | undefined;
}

const SAMPLE_ROWS = 1000;
/** A name that makes up this share of its column is one of the column's usual values. */
const USUAL_SHARE = 0.05;
/** Below this chance of a value that was not seen before, a column has shown all that it holds. */
const RARELY_NEW = 0.2;

const isYear = (cell: string): boolean => /^(19|20)\d\d$/.test(cell);
const isBoolean = (cell: string): boolean => /^(true|false)$/i.test(cell);
const isDateOrTime = (cell: string): boolean => /^(\d{1,4}([-/.])\d\d?\2\d{1,4}|\d\d?:\d\d)(?!\d)/.test(cell);

export function repeatsHeader(header: Line, { cells }: Line): boolean {
  return header.cells.every((name, j) => name === (cells[j] ?? ''));
}

/** Made as they are wanted, since the first column of numbers usually settles the matter. */
function* headingsOf(header: Line, rows: readonly Line[]): Generator<Heading> {
  const first = rows.slice(0, SAMPLE_ROWS);
  // Files that were joined repeat a true header.
  const others = first.filter((row) => !repeatsHeader(header, row));
  const sample = others.length > 0 ? others : first;
  for (const [j, name] of header.cells.entries()) {
    const below = sample.map(({ cells }) => cells[j] ?? '').filter((cell) => !MISSING_MARK.test(cell));
    const isValue = areMeantAsNumbers(below) ? looksNumeric : [isDateOrTime, isBoolean].find((is) => below.every(is));
    yield { name, below, isValue };
  }
}

function isWordOverValues({ name, isValue }: Heading): boolean {
  return isValue !== undefined && !isValue(name) && !MISSING_MARK.test(name);
}

/** A word shows nothing above a column of tickets, say, that has other words among its numbers. */
function isName(heading: Heading): boolean {
  return isWordOverValues(heading) && heading.below.every((cell) => heading.isValue?.(cell) || PYTHON_MARK.test(cell));
}

/** Whether the line has a name above a column of values. */
export function seemsHeader(line: Line, rows: readonly Line[]): boolean {
  for (const heading of headingsOf(line, rows)) if (heading.below.length > 0 && isName(heading)) return true;
  return false;
}

function timesBelow({ name, below }: Heading): number {
  return below.filter((cell) => cell === name).length;
}

/** The share of values that come once estimates the chance that another row brings a new one (Good and Turing). */
function isClosed({ below }: Heading): boolean {
  const counts = new Map<string, number>();
  for (const cell of below) counts.set(cell, (counts.get(cell) ?? 0) + 1);
  const singles = Array.from(counts.values()).filter((count) => count === 1).length;
  return (singles + 1) / (below.length + 1) <= RARELY_NEW;
}

function standsApart(heading: Heading): boolean {
  return !MISSING_MARK.test(heading.name) && timesBelow(heading) === 0 && isClosed(heading);
}

function isCount(names: readonly string[]): boolean {
  return names.length > 2 && names.every((name, i) => name === String(Number(names[0]) + i));
}

/** Years in order, or 0, 1, 2, …, may be names. */
function areNumberedNames(headings: readonly Heading[]): boolean {
  const names = headings.map(({ name }) => name);
  const areYears = names.length > 1 && names.every((name, i) => isYear(name) && (i === 0 || name > names[i - 1]));
  return areYears ? !headings.every(({ below }) => below.length > 0 && below.every(isYear)) : isCount(names);
}

/** One name may be a value of its own column by chance, as "name" is in a list of fields. */
function recursAsData(words: readonly Heading[]): boolean {
  const usual = words.filter((heading) => {
    const times = timesBelow(heading);
    return times > 0 && (times >= USUAL_SHARE * heading.below.length || isClosed(heading));
  });
  if (usual.length <= words.filter(standsApart).length) return false;
  const [{ below }] = usual;
  return usual.length > 1 || (new Set(below).size < below.length && timesBelow(usual[0]) >= USUAL_SHARE * below.length);
}

/** Refuses a first line that is data. `isVouchedFor` tells the places of the names that the caller knows to be names. */
export function checkHasHeader(header: Line, rows: readonly Line[], isVouchedFor: (column: number) => boolean): void {
  const all: Heading[] = [];
  for (const heading of headingsOf(header, rows)) {
    if (isVouchedFor(all.length) ? isWordOverValues(heading) : isName(heading)) return;
    all.push(heading);
  }
  const headings = all.filter((_, j) => !isVouchedFor(j));
  const values = headings.filter(({ name, isValue }) => isValue?.(name));
  const words = headings.filter(({ isValue }) => !isValue);
  const recurring = words.find((heading) => timesBelow(heading) > 0);
  const sign =
    (areNumberedNames(values) ? undefined : values[0]) ??
    headings.find(({ name, below }) => name === '?' && below.length > 0) ??
    (recursAsData(words) ? recurring : undefined);
  if (sign) {
    throw invalidData(
      `Line ${header.number} has ${looksNumeric(sign.name) ? 'numbers' : 'values'} such as ${describe(sign.name)} where the columns' names should be, ` +
        'so the file seems to have no header. Add a header above that line, or set header: false (--no-header). ' +
        `If it is one, set header: true, or rename ${describe(sign.name)} to a word that its column does not hold.`,
    );
  }
  const isBareCount = values.length === all.length && values[0].name !== '0' && !isYear(values[0].name);
  const doubt = isBareCount ? values[0] : words.some(standsApart) ? undefined : recurring;
  if (doubt) {
    warn(
      `Line ${header.number} is taken to be the header, though ${describe(doubt.name)} could be a value. If it is data, set header: false (--no-header).`,
    );
  }
}

/** A title over a table of text looks just like the name of one column whose cells hold a separator. */
export function checkIsTitle(lines: readonly Line[], at: number, delimiter: Delimiter, text: string): void {
  const [title, header] = [lines[0], lines[at]];
  const isSetOff = title.cells.length > 1 || (header.number > lines[at - 1].number + 1 && at < 4);
  // A program would have put quotes around a cell with a comma, and a person a space after it.
  const hasBareCommas = delimiter === ',' && !text.includes(', ');
  const mostWordsInName = hasBareCommas ? 1 : 3;
  if (isSetOff || /^#|: /.test(title.cells[0]) || title.cells[0].split(/\s+/).length > mostWordsInName) return;
  const headings = Array.from(headingsOf(header, lines.slice(at + 1))).filter(({ below }) => below.length > 0);
  const cells = new Set(headings.flatMap(({ below }) => below));
  const recurs = headings.some(({ name }) => cells.has(name));
  const hasRepeats = ({ below }: Heading): boolean => new Set(below).size < below.length;
  // Lists within a cell are seldom written with tabs or bare commas, so less will do there.
  const showsName = hasBareCommas || delimiter === '\t' ? hasRepeats : standsApart;
  if (headings.some(isWordOverValues) || (!recurs && headings.some(showsName))) return;
  const absent = [';', '|', ','].find((other) => !text.includes(other)) ?? '\t';
  throw invalidData(
    `Line ${title.number} may be a title, or the name of one column whose cells hold ${describe(delimiter)}. ` +
      `Set the option delimiter (--delimiter) to ${describe(delimiter)} for a title, or to ${describe(absent)} for one column.`,
  );
}
