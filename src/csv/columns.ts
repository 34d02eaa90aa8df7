// What the cells of a sheet mean: numbers, booleans or text, column by column.

import { describe, invalidData, invalidOption } from '../core/errors.js';
import { didYouMean } from '../core/spelling.js';
import type { Label } from '../core/types.js';
import { warn } from '../core/warnings.js';
import { MISSING_MARK, settleKinds } from '../data/column-kinds.js';
import { hasQuotedSpace, type Line, writtenCell } from './lines.js';
import { nameFinder } from './names.js';
import {
  areLongIds,
  areMeantAsNumbers,
  type Decimal,
  decimalShownBy,
  firstMerged,
  hasLeadingZero,
  looksNumeric,
  numberOf,
} from './numerals.js';
import type { Sheet } from './sheet.js';

/** A column's values, with `null` for the missing ones. */
export interface Column {
  readonly name: string;
  /** Its place in the sheet. */
  readonly place: number;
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

/** Beyond this a column is free text, in which two spellings are no slip. */
const MOST_CATEGORIES = 100;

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
  const present = presentRows(sheet, column).map(({ cells }) => cells[column]);
  return areMeantAsNumbers(present) && !areLongIds(present);
}

function checkStayDistinct(sheet: Sheet, column: number): void {
  const [first, second] = firstMerged(sheet.rows.map(({ cells }) => cells[column]))?.map((at) => sheet.rows[at]) ?? [];
  if (!first) return;
  throw invalidData(
    `${placeOf(sheet, second, column)} and line ${first.number} has ${describe(first.cells[column])}, which a number cannot tell apart. ` +
      'Round them or, if they are ids, list the column as categorical.',
  );
}

export function warnOfLeadingZeros(sheet: Sheet, { kind, place }: Column): void {
  const row = kind === 'number' && sheet.rows.find(({ cells }) => hasLeadingZero(cells[place]));
  if (!row) return;
  warn(
    `${placeOf(sheet, row, place)}, which is read as a number, without its leading zeros. If it is a code, list the column as categorical.`,
  );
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

/** Only an empty cell is missing. Padding outside quotes is dropped, unless it is all that tells two cells apart. */
function readVerbatim({ rows }: Sheet, column: number): (string | null)[] {
  const present = rows.filter(({ cells }) => cells[column] !== '');
  const tidy = (row: Line): string => (hasQuotedSpace(row, column) ? writtenCell(row, column) : row.cells[column]);
  const written = (row: Line): string => writtenCell(row, column);
  const spell = new Set(present.map(tidy)).size < new Set(present.map(written)).size ? written : tidy;
  return rows.map((row) => (row.cells[column] === '' ? null : spell(row)));
}

function readWords(sheet: Sheet, column: number): Pick<Column, 'kind' | 'values'> {
  const values = sheet.rows.map(({ cells }) => (MISSING_MARK.test(cells[column]) ? null : cells[column]));
  if (values.every((cell) => cell === null || /^(true|false)$/i.test(cell))) {
    return { kind: 'boolean', values: values.map((cell) => (cell === null ? null : /^t/i.test(cell))) };
  }
  checkSpellings(sheet, column);
  return { kind: 'text', values };
}

export function readColumns(
  sheet: Sheet,
  { wanted, verbatim, ...reading }: Reading,
): { columns: Column[]; decimal: Decimal } {
  const numeric = wanted.filter(
    (column) => !verbatim.has(column) && (reading.numeric?.has(column) || isMeantAsNumbers(sheet, column)),
  );
  for (const column of numeric) if (!reading.numeric?.has(column)) checkStayDistinct(sheet, column);
  const decimal = reading.decimal ?? settleDecimal(sheet, numeric);
  const isNumeric = new Set(numeric);
  const columns = wanted.map((place): Column => {
    const name = sheet.header.cells[place];
    if (isNumeric.has(place)) return { name, place, kind: 'number', values: readNumbers(sheet, place, decimal) };
    if (verbatim.has(place)) return { name, place, kind: 'text', values: readVerbatim(sheet, place) };
    return { name, place, ...readWords(sheet, place) };
  });
  return { columns, decimal };
}

/** The order of a record's keys, and so of a model's features: JavaScript puts names such as "2023" first. */
export function inKeyOrder(columns: readonly Column[]): Column[] {
  return Object.values(Object.fromEntries(columns.map((column) => [column.name, column])));
}

/** Models take its columns of text as categories, even those that read as numbers. */
export function recordsOf(columns: readonly Column[], rows: readonly number[]): CsvRecord[] {
  const records = rows.map((row) => Object.fromEntries(columns.map(({ name, values }) => [name, values[row]])));
  return settleKinds(records, new Set(columns.filter(({ kind }) => kind === 'text').map(({ name }) => name)));
}
