import { describe, invalidData, typeNameOf } from '../core/errors.js';
import { listOf, oneOf, resolveOptions } from '../core/options.js';
import type { Label } from '../core/types.js';
import { type Column, columnNamed, inKeyOrder, readColumns, recordsOf, warnOfLeadingZeros } from './columns.js';
import { DELIMITERS } from './lines.js';
import { readSheet, type Sheet } from './sheet.js';

/** Options of `readCsv`. Names match in any letter case. */
export interface CsvOptions {
  /** The column that becomes `y`. */
  target?: string;
  /** Columns to leave out, unread. */
  drop?: readonly string[];
  /** Columns to take as text, exactly as written. Only an empty cell is missing there. */
  categorical?: readonly string[];
  /** Default: whichever gives the lines the same number of cells. */
  delimiter?: ',' | ';' | '\t' | '|';
  /** Default: whichever the numbers show. */
  decimal?: '.' | ',';
}

/** A table, as estimators take it. */
export interface Csv<Y> {
  /** A record for each row, with `null` for a missing cell. */
  X: Record<string, Label | null>[];
  y: Y;
  /** The keys of each record, in the order of a model's `featureNames`: the file's, but with names such as `2023` first. */
  columns: string[];
}

export interface TypedSheet {
  readonly sheet: Sheet;
  readonly features: readonly Column[];
  readonly target: Column | undefined;
}

export function readTypedSheet(input: string | Uint8Array, options: CsvOptions | undefined): TypedSheet {
  const names = listOf('an array of column names', (name) => typeof name === 'string');
  const { target, drop, categorical, delimiter, decimal } = resolveOptions<CsvOptions>('readCsv', options, {
    target: [undefined, { expected: "a column's name", accepts: (name) => typeof name === 'string' }],
    drop: [[], names],
    categorical: [[], names],
    delimiter: [undefined, oneOf(...DELIMITERS)],
    decimal: [undefined, oneOf('.', ',')],
  });
  if (typeof input !== 'string' && typeNameOf(input) !== 'Uint8Array') {
    throw invalidData(`readCsv takes a file's contents, as text or a Uint8Array; got ${describe(input)}.`);
  }
  const sheet = readSheet(input, delimiter, [...drop, ...categorical]);
  const last = target === undefined ? [] : [columnNamed(sheet, 'target', target)];
  const skipped = new Set([...last, ...drop.map((name) => columnNamed(sheet, 'drop', name))]);
  const wanted = [...Array.from(sheet.header.cells.keys()).filter((column) => !skipped.has(column)), ...last];
  const verbatim = new Set(categorical.map((name) => columnNamed(sheet, 'categorical', name)));
  const { columns } = readColumns(sheet, { wanted, verbatim, decimal });
  return {
    sheet,
    features: inKeyOrder(columns.slice(0, wanted.length - last.length)),
    target: last.length > 0 ? columns.at(-1) : undefined,
  };
}

/** Reads a CSV file's contents, as people and spreadsheets write them. What is ambiguous is an error that names its line. */
export function readCsv<L extends Label = Label>(
  text: string | Uint8Array,
  options: CsvOptions & { target: string },
): Csv<L[]>;
/** The same, for rows to predict. */
export function readCsv(text: string | Uint8Array, options?: CsvOptions): Csv<Label[] | undefined>;
export function readCsv(text: string | Uint8Array, options?: CsvOptions): Csv<Label[] | undefined> {
  const { sheet, features, target } = readTypedSheet(text, options);
  if (target?.values.includes(null)) {
    const { number } = sheet.rows[target.values.indexOf(null)];
    throw invalidData(
      `Line ${number} has no value for the target, ${describe(target.name)}. Fill it in, or delete the line.`,
    );
  }
  for (const column of target ? [...features, target] : features) warnOfLeadingZeros(sheet, column);
  const X = recordsOf(features, Array.from(sheet.rows.keys()));
  return { X, y: target?.values as Label[] | undefined, columns: features.map(({ name }) => name) };
}
