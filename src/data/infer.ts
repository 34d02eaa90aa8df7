// Settles the names and kinds of the columns of training data.

import { describe, invalidData, invalidOption, type LanewiseError } from '../core/errors.js';
import { didYouMean } from '../core/spelling.js';
import type { Label } from '../core/types.js';
import { isLabel, isMissing, Levels } from './levels.js';
import { checkTableSize } from './limits.js';
import { cellLabel, columnLabel, Schema } from './schema.js';
import { isRecord, isSinglePrecision, type RecordRow, rowReader, type Source } from './source.js';

const NUMBER = 1;
const STRING = 2;
const BOOLEAN = 4;
const MISSING = 8;

type Names = readonly string[] | undefined;

export function badCell(names: Names, row: number, column: number, value: unknown): LanewiseError {
  const allowed = typeof value === 'number' ? 'numbers must be finite' : 'a cell must be a number, string or boolean';
  return invalidData(`${cellLabel(names, row, column)} is ${describe(value)}; ${allowed}.`);
}

/** Every key of every record, in order of first appearance. */
export function keysOf(records: readonly RecordRow[]): string[] {
  const keys = new Set<string>();
  let previous: string[] = [];
  for (const record of records) {
    const own = Object.keys(record);
    for (let j = 0; j < own.length; j++) if (own[j] !== previous[j]) keys.add(own[j]);
    previous = own;
  }
  return Array.from(keys);
}

export function listedColumns(listed: readonly (string | number)[], names: Names, cols: number): Set<number> {
  return new Set(
    listed.map((entry) => {
      const column = typeof entry === 'number' ? entry : (names?.indexOf(entry) ?? -1);
      if (column >= 0 && column < cols) return column;
      const hint =
        typeof entry === 'string' && names ? didYouMean(entry, names) : ` Its columns are numbered 0 to ${cols - 1}.`;
      throw invalidOption(`categoricalFeatures lists ${describe(entry)}, which is not a column of X.${hint}`);
    }),
  );
}

/** For each column, the kinds of cell that it holds. */
function surveyKinds(source: Source, names: Names, cols: number): Uint8Array {
  const kinds = new Uint8Array(cols);
  if (source.form === 'matrix') return kinds;
  const read = rowReader(source, names);
  for (let i = 0; i < source.rows; i++) {
    const cells = read(i);
    if (ArrayBuffer.isView(cells) && i > 0 && ArrayBuffer.isView(read(0))) continue;
    for (let j = 0; j < cols; j++) {
      const value = cells[j];
      if (typeof value === 'number') kinds[j] |= Number.isNaN(value) ? MISSING : NUMBER;
      else if (typeof value === 'string') kinds[j] |= STRING;
      else if (typeof value === 'boolean') kinds[j] |= BOOLEAN;
      else if (isMissing(value)) kinds[j] |= MISSING;
      else if (!ArrayBuffer.isView(cells)) throw badCell(names, i, j, value);
    }
  }
  return kinds;
}

function mixedColumn(source: Source, names: Names, column: number): LanewiseError {
  const read = rowReader(source, names);
  const examples = new Map<string, string>();
  for (let i = 0; i < source.rows && examples.size < 2; i++) {
    const value = read(i)[column];
    if (!isMissing(value) && !examples.has(typeof value)) examples.set(typeof value, `${describe(value)} in row ${i}`);
  }
  const found = Array.from(examples, ([type, example]) => `${type}s (${example})`).join(' and ');
  return invalidData(
    `X's ${columnLabel(names, column)} mixes ${found}. Convert it to one type, with null for missing cells, ` +
      'or list it in categoricalFeatures.',
  );
}

export const NUMERAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
export const MISSING_MARK = /^(|\?|na|#?n\/a|nan|null)$/i;

/** Numbers that were read from a file and never parsed would otherwise become thousands of categories. */
function isUnparsedNumbers(values: readonly Label[]): boolean {
  const texts = values.map((value) => String(value).trim()).filter((text) => !MISSING_MARK.test(text));
  return texts.length > 0 && texts.every((text) => NUMERAL.test(text));
}

function collectLevels(source: Source, names: Names, columns: readonly number[]): Map<number, Levels> {
  const distinct = columns.map(() => new Set<Label>());
  const read = rowReader(source, names);
  for (let i = 0; i < source.rows && columns.length > 0; i++) {
    const cells = read(i);
    for (let c = 0; c < columns.length; c++) {
      const cell = cells[columns[c]];
      const value = typeof cell === 'bigint' ? Number(cell) : cell;
      if (isLabel(value)) distinct[c].add(value);
    }
  }
  return new Map(columns.map((column, c) => [column, Levels.sorted(distinct[c])]));
}

/** For the rows of a part of a table, the columns that held words or booleans in the whole, by name or index. */
const settled = new WeakMap<object, ReadonlySet<string | number>>();

/** Keeps columns categorical in `rows`, even if their cells there are all missing or all read as numbers. */
export function settleKinds<Rows extends object>(rows: Rows, columns: ReadonlySet<string | number>): Rows {
  settled.set(rows, columns);
  return rows;
}

/** The names or indices of the columns that hold a word or a boolean. */
export function wordedColumns(whole: readonly unknown[]): Set<string | number> {
  const columns = new Set<string | number>();
  const isWord = (cell: unknown): boolean =>
    typeof cell === 'boolean' ||
    (typeof cell === 'string' && !NUMERAL.test(cell.trim()) && !MISSING_MARK.test(cell.trim()));
  for (const row of whole) {
    if (!Array.isArray(row) && !isRecord(row)) continue;
    for (const [key, cell] of Array.isArray(row) ? row.entries() : Object.entries(row)) {
      if (typeof cell !== 'number' && !columns.has(key) && isWord(cell)) columns.add(key);
    }
  }
  return columns;
}

export function inferSchema(source: Source, categoricalFeatures: readonly (string | number)[]): Schema {
  if (source.rows === 0) throw invalidData('X has no rows.');
  const names = source.form === 'records' ? keysOf(source.records) : undefined;
  const cols = source.form === 'records' ? (names as string[]).length : source.cols;
  if (cols === 0) throw invalidData('X has no columns.');
  checkTableSize('X', source.rows, cols, isSinglePrecision(source) ? 4 : 8);

  const listed = listedColumns(categoricalFeatures, names, cols);
  const kinds = surveyKinds(source, names, cols);
  const worded =
    source.form === 'matrix' ? undefined : settled.get(source.form === 'lists' ? source.lists : source.records);
  const categorical: number[] = [];
  const optional = new Set<number>();
  for (let j = 0; j < cols; j++) {
    const present = kinds[j] & ~MISSING;
    if (worded?.has(names?.[j] ?? j) && (present === 0 || present === STRING)) listed.add(j);
    if (names && kinds[j] & MISSING) optional.add(j);
    if (listed.has(j) || present === STRING || present === BOOLEAN) categorical.push(j);
    else if (present > NUMBER) throw mixedColumn(source, names, j);
  }
  const categories = collectLevels(source, names, categorical);
  for (const [column, { values }] of categories) {
    if (listed.has(column) || !isUnparsedNumbers(values)) continue;
    throw invalidData(
      `X's ${columnLabel(names, column)} holds numbers written as strings, such as ` +
        `${describe(values.find((value) => NUMERAL.test(String(value).trim())))}. Convert them with Number(), ` +
        'with null for missing cells, or list the column in categoricalFeatures.',
    );
  }
  return new Schema(cols, names, categories, optional);
}
