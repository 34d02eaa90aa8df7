// What the cells of a sheet mean: numbers, booleans or text, column by column.

import { describe, invalidData, invalidOption } from '../core/errors.js';
import { didYouMean } from '../core/spelling.js';
import type { Label } from '../core/types.js';
import { MISSING_MARK, settleKinds } from '../data/column-kinds.js';
import { type Decimal, decimalShownBy, looksNumeric, numberOf } from './numerals.js';
import type { Line, Sheet } from './sheet.js';

/** A column's values, with `null` for the missing ones. */
export interface Column {
  readonly name: string;
  readonly kind: 'number' | 'boolean' | 'text';
  readonly values: readonly (Label | null)[];
}

export type CsvRecord = Record<string, Label | null>;

/** What to do with columns, by their places. */
export interface Reading {
  readonly wanted: readonly number[];
  /** Taken as text, exactly as written. */
  readonly verbatim: ReadonlySet<number>;
  /** Numbers, however many cells are not. */
  readonly numeric?: ReadonlySet<number>;
  readonly decimal: Decimal | undefined;
}

/** A column of numbers with up to this share of words, or with up to this many distinct ones, has strays. */
const STRAY_SHARE = 0.1;
const STRAY_WORDS = 3;
/** Beyond this a column is free text, in which two spellings are no slip. */
const MOST_CATEGORIES = 100;

/** Gives a name's place, or -1. It matches in any letter case, if only one does. */
export function nameFinder(names: readonly string[]): (name: string) => number {
  const exact = new Map(names.map((name, j) => [name, j]));
  const folded = new Map<string, number>();
  for (const [j, name] of names.entries()) folded.set(name.toLowerCase(), folded.has(name.toLowerCase()) ? -1 : j);
  return (name) => {
    const wanted = name.trim().normalize();
    return exact.get(wanted) ?? folded.get(wanted.toLowerCase()) ?? -1;
  };
}

export function columnNamed({ header }: Sheet, option: string, name: string): number {
  const column = nameFinder(header.cells)(name);
  if (column >= 0) return column;
  const hint =
    didYouMean(name, header.cells) ||
    ` It has ${header.cells.slice(0, 12).map(describe).join(', ')}${header.cells.length > 12 ? ', …' : '.'}`;
  throw invalidOption(
    `${option} is ${describe(name)}, but the header on line ${header.number} has no such column.${hint}`,
  );
}

function placeOf({ header }: Sheet, { number, cells }: Line, column: number): string {
  return `Line ${number}, column ${describe(header.cells[column])} is ${describe(cells[column])}`;
}

function presentRows({ rows }: Sheet, column: number): Line[] {
  return rows.filter(({ cells }) => !MISSING_MARK.test(cells[column]));
}

function isMeantAsNumbers(sheet: Sheet, column: number): boolean {
  const [numbers, words] = [new Set<string>(), new Set<string>()];
  const present = presentRows(sheet, column).map(({ cells }) => cells[column]);
  // Ids this long would be rounded, and become one another.
  if (present.every((cell) => /^\d+$/.test(cell)) && !present.map(Number).every(Number.isSafeInteger)) return false;
  let wordCount = 0;
  for (const cell of present) {
    const isNumber = looksNumeric(cell);
    if (!isNumber || numbers.size <= STRAY_WORDS) (isNumber ? numbers : words).add(cell);
    wordCount += Number(!isNumber);
  }
  return wordCount <= STRAY_SHARE * present.length || (words.size <= STRAY_WORDS && numbers.size > words.size);
}

function settleDecimal(sheet: Sheet, columns: readonly number[]): Decimal {
  const votes = { '.': 0, ',': 0, either: 0 };
  let doubtful: string | undefined;
  for (const row of sheet.rows) {
    for (const column of columns) {
      const shown = decimalShownBy(row.cells[column]);
      if (shown) votes[shown]++;
      if (shown === 'either') doubtful ??= placeOf(sheet, row, column);
    }
  }
  if (doubtful && votes['.'] + votes[','] === 0 && sheet.delimiter !== ',') {
    throw invalidData(
      `${doubtful}, which may have a decimal mark or a thousands separator. Set the option decimal (--decimal) to "." or ",".`,
    );
  }
  return votes[','] > votes['.'] ? ',' : '.';
}

function readNumbers(sheet: Sheet, column: number, decimal: Decimal): (number | null)[] {
  return sheet.rows.map((row) => {
    const cell = row.cells[column];
    const value = MISSING_MARK.test(cell) ? null : numberOf(cell, decimal);
    if (value !== undefined) return value;
    const remedy = looksNumeric(cell)
      ? `Save plain numbers, with "${decimal}" for decimals and no thousands separators, units or signs of currency`
      : 'Correct the cell or empty it';
    throw invalidData(
      `${placeOf(sheet, row, column)}, but the column holds numbers. ${remedy}. To learn from it as text, list it as categorical.`,
    );
  });
}

function checkSpellings(sheet: Sheet, column: number): void {
  const firsts = new Map<string, Line>();
  let clash: string | undefined;
  for (const row of presentRows(sheet, column)) {
    const key = row.cells[column].normalize('NFKC').toLowerCase().replace(/\s+/g, ' ').replace(/\.$/, '');
    const first = firsts.get(key) ?? row;
    firsts.set(key, first);
    if (firsts.size > MOST_CATEGORIES) return;
    if (first.cells[column] !== row.cells[column])
      clash ??= `${placeOf(sheet, row, column)}, but line ${first.number} has ${describe(first.cells[column])}`;
  }
  if (clash) throw invalidData(`${clash}. Spell them alike or, if they differ, list the column as categorical.`);
}

function readWords(sheet: Sheet, column: number, isVerbatim: boolean): Pick<Column, 'kind' | 'values'> {
  const values = sheet.rows.map(({ cells }) => (MISSING_MARK.test(cells[column]) ? null : cells[column]));
  if (isVerbatim) return { kind: 'text', values };
  if (values.every((cell) => cell === null || /^(true|false)$/i.test(cell))) {
    return { kind: 'boolean', values: values.map((cell) => (cell === null ? null : /^t/i.test(cell))) };
  }
  checkSpellings(sheet, column);
  return { kind: 'text', values };
}

/** The first line is data if every column of numbers has a number there. Years, or 0, 1, 2, …, may be names. */
function checkHasHeader({ header }: Sheet, numeric: readonly number[]): void {
  const names = numeric.map((column) => header.cells[column]);
  const isCount = names.length > 2 && names.every((name, i) => name === String(Number(names[0]) + i));
  const areYears =
    names.length > 1 && names.every((name, i) => /^(19|20)\d\d$/.test(name) && (i === 0 || name > names[i - 1]));
  if (names.length > 0 && names.every(looksNumeric) && !isCount && !areYears) {
    throw invalidData(
      `Line ${header.number} has numbers such as ${describe(names[0])} where the columns' names should be. Add a header.`,
    );
  }
}

export function readColumns(
  sheet: Sheet,
  { wanted, verbatim, ...reading }: Reading,
): { columns: Column[]; decimal: Decimal } {
  const numeric = wanted.filter(
    (column) => !verbatim.has(column) && (reading.numeric?.has(column) || isMeantAsNumbers(sheet, column)),
  );
  checkHasHeader(sheet, numeric);
  const decimal = reading.decimal ?? settleDecimal(sheet, numeric);
  const isNumeric = new Set(numeric);
  const columns = wanted.map((column): Column => {
    const name = sheet.header.cells[column];
    if (isNumeric.has(column)) return { name, kind: 'number', values: readNumbers(sheet, column, decimal) };
    return { name, ...readWords(sheet, column, verbatim.has(column)) };
  });
  return { columns, decimal };
}

/** Models take its columns of text as categories, even those that read as numbers. */
export function recordsOf(columns: readonly Column[], rows: readonly number[]): CsvRecord[] {
  const records = rows.map((row) => Object.fromEntries(columns.map(({ name, values }) => [name, values[row]])));
  return settleKinds(records, new Set(columns.filter(({ kind }) => kind === 'text').map(({ name }) => name)));
}
