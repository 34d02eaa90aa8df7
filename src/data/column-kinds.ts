// Which columns are categories, where their cells alone would not say so.

import { describe, invalidOption } from '../core/errors.js';
import { isRecord } from '../core/options.js';
import { didYouMean } from '../core/spelling.js';
import type { Label } from '../core/types.js';
import type { Names } from './sources/types.js';

/** A column's name or index. */
export type ColumnKey = string | number;

export const NUMERAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
export const MISSING_MARK = /^(|\?|na|#?n\/a|nan|null)$/i;

export function listedColumns(
  listed: readonly ColumnKey[],
  names: Names,
  cols: number,
  option = 'categoricalFeatures',
): Set<number> {
  return new Set(
    listed.map((entry) => {
      const column = typeof entry === 'number' ? entry : (names?.indexOf(entry) ?? -1);
      if (column >= 0 && column < cols) return column;
      const hint =
        typeof entry === 'string' && names ? didYouMean(entry, names) : ` Its columns are numbered 0 to ${cols - 1}.`;
      throw invalidOption(`${option} lists ${describe(entry)}, which is not a column of X.${hint}`);
    }),
  );
}

/** Whether a cell shows by itself that its column is categorical. */
export function isWord(cell: unknown): cell is Label {
  if (typeof cell !== 'string') return typeof cell === 'boolean';
  return !NUMERAL.test(cell.trim()) && !MISSING_MARK.test(cell.trim());
}

/** The names or indices of the columns that hold a word or a boolean. */
export function wordedColumns(whole: readonly unknown[]): Set<ColumnKey> {
  const columns = new Set<ColumnKey>(settledKinds(whole));
  for (const row of whole) {
    if (!Array.isArray(row) && !isRecord(row)) continue;
    for (const [key, cell] of Array.isArray(row) ? row.entries() : Object.entries(row)) {
      if (typeof cell !== 'number' && !columns.has(key) && isWord(cell)) columns.add(key);
    }
  }
  return columns;
}

const CATEGORICAL: unique symbol = Symbol.for('lanewise.categoricalColumns');

/** Rows that Lanewise hands out know which columns were categories in the table that they came from. */
interface SettledRows {
  readonly [CATEGORICAL]?: ReadonlySet<ColumnKey>;
}

/** Keeps columns categorical in `rows`, even if their cells there are all missing or all read as numbers. */
export function settleKinds<Rows extends object>(rows: Rows, columns: ReadonlySet<ColumnKey>): Rows {
  return Object.defineProperty(rows, CATEGORICAL, { value: columns, configurable: true });
}

export function settledKinds(rows: object): ReadonlySet<ColumnKey> | undefined {
  return (rows as SettledRows)[CATEGORICAL];
}

/** For errors that the original array would not have raised. */
export const COPIES_FORGET =
  'An array from trainTestSplit, readCsv or a transformer remembers its categorical columns, but a copy of it does not.';
