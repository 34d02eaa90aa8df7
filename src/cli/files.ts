// Opens an input file, and hands it to the reader of its format.

import { createReadStream, statSync } from 'node:fs';
import { Readable } from 'node:stream';
import { invalidData, limitExceeded } from '../core/errors.js';
import type { SheetOptions } from '../csv/layout.js';
import { missingTest } from '../csv/missing.js';
import { nameFinder, noSuchColumn } from '../csv/names.js';
import { numberOf } from '../csv/numerals.js';
import { type Sheet, streamSheet } from '../csv/sheet.js';
import type { Column } from '../data/columns/column.js';
import { type Request, UsageError } from './arguments.js';
import type { Format } from './columnar/protocol.js';
import { type Decoded, formatOf, readColumnar } from './columnar/read-columnar.js';
import { relabel } from './fields.js';
import { readFile } from './terminal.js';

export interface InputFile {
  readonly bytes: Uint8Array;
  /** Absent for CSV. */
  readonly format: Format | undefined;
}

const MAX_FILE_BYTES = 2 ** 30;

function checkFileSize(size: number): void {
  if (size > MAX_FILE_BYTES) throw limitExceeded('The file is too large; the limit is 1 GiB.');
}

export async function bytesOf(file: string): Promise<Uint8Array> {
  const stats = file === '-' ? undefined : statSync(file);
  if (stats?.isFile() || stats?.isDirectory()) {
    checkFileSize(stats.size);
    return readFile(file);
  }
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stats ? createReadStream(file) : process.stdin) {
    size += chunk.length;
    checkFileSize(size);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** By their first bytes. As CSV they would only draw advice about encodings. */
const OTHER_FORMATS = {
  '\x1f\x8b': 'compressed with gzip. Decompress it first',
  'PK\x03\x04': 'a spreadsheet or a ZIP archive. Save it as "CSV UTF-8", or extract the table',
  '\xd0\xcf\x11\xe0': 'a spreadsheet. Save it as "CSV UTF-8"',
};

export async function openInput(file: string): Promise<InputFile> {
  const bytes = await bytesOf(file);
  const start = String.fromCharCode(...bytes.subarray(0, 4));
  for (const [mark, what] of Object.entries(OTHER_FORMATS))
    if (start.startsWith(mark)) throw invalidData(`The file seems to be ${what}.`);
  return { bytes, format: formatOf(file, bytes) };
}

export function sheetOf({ bytes }: InputFile, options: SheetOptions): Promise<Sheet> {
  return streamSheet(Readable.from([bytes]), options);
}

export function columnarPlace(names: readonly string[], option: string, name: string): number {
  const place = names.includes(name) ? names.indexOf(name) : nameFinder(names)(name);
  if (place >= 0) return place;
  throw noSuchColumn(names, 'the file', option, name);
}

/** A typed file has nulls of its own, so only empty text and the user's marks become missing. */
function withMissing(column: Column, marks: readonly string[]): Column {
  if (column.form === 'codes') {
    const isMissing = missingTest(marks);
    return relabel(column, (value) => (isMissing(String(value).trim()) ? null : value));
  }
  const numbers = new Set(marks.flatMap((mark) => numberOf(mark.trim(), '.') ?? []));
  if (numbers.size === 0 || column.isDate) return column;
  return {
    ...column,
    values: (column.values as Float64Array).map((value) => (numbers.has(value) ? Number.NaN : value)),
  };
}

export async function readColumnarFile(
  { bytes, format }: InputFile,
  { csv }: Request,
  drop: readonly string[],
  marks: readonly string[] = [],
): Promise<Decoded> {
  const flag = (['header', 'encoding', 'delimiter', 'decimal', 'thousands'] as const).find(
    (own) => csv[own] !== undefined,
  );
  if (flag)
    throw new UsageError(`--${csv[flag] === false ? 'no-' : ''}${flag} is for CSV files, but this one is ${format}.`);
  const decoded = await readColumnar({ format: format as Format, bytes, drop });
  return { ...decoded, columns: decoded.columns.map((column) => column && withMissing(column, marks)) };
}
