// The forms of X, behind one interface. Only shapes are checked here; cells are checked as they are read.

import { describe, invalidData, typeNameOf } from '../core/errors.js';
import { isList } from '../core/options.js';
import type { MatrixLike, NumericArray } from '../core/types.js';
import { checkTableSize } from './limits.js';

export type RecordRow = Readonly<Record<string, unknown>>;

export type Source =
  | { readonly form: 'matrix'; readonly rows: number; readonly cols: number; readonly data: NumericArray }
  | {
      readonly form: 'lists';
      readonly rows: number;
      readonly cols: number;
      readonly lists: readonly ArrayLike<unknown>[];
    }
  | { readonly form: 'records'; readonly rows: number; readonly records: readonly RecordRow[] };

export function isRecord(value: unknown): value is RecordRow {
  return typeof value === 'object' && typeNameOf(value) === 'Object';
}

function openMatrix({ data, rows, cols }: MatrixLike): Source {
  if (!ArrayBuffer.isView(data) || !isList(data)) {
    throw invalidData(`X.data must be a numeric typed array; got ${describe(data)}.`);
  }
  if (!Number.isInteger(rows) || !Number.isInteger(cols) || rows < 0 || cols < 0) {
    throw invalidData(`X.rows and X.cols must be whole numbers; got ${describe(rows)} and ${describe(cols)}.`);
  }
  if (data.length !== rows * cols) {
    throw invalidData(`X.data has ${data.length} values, but ${rows} rows of ${cols} columns need ${rows * cols}.`);
  }
  return { form: 'matrix', rows, cols, data };
}

function openLists(lists: readonly ArrayLike<unknown>[], width: number | undefined): Source {
  const cols = width ?? lists[0]?.length ?? 0;
  for (let i = 0; i < lists.length; i++) {
    if (!isList(lists[i])) throw invalidData(`Row ${i} is ${describe(lists[i])}, but row 0 is an array.`);
    if (lists[i].length === cols) continue;
    const other = width === undefined ? 'row 0 has' : 'the model was fitted on';
    throw invalidData(`Row ${i} has ${columns(lists[i].length)}, but ${other} ${cols}.`);
  }
  return { form: 'lists', rows: lists.length, cols, lists };
}

function openRecords(records: readonly RecordRow[]): Source {
  for (let i = 0; i < records.length; i++) {
    if (!isRecord(records[i])) throw invalidData(`Row ${i} is ${describe(records[i])}, but row 0 is a record.`);
  }
  return { form: 'records', rows: records.length, records };
}

function columns(count: number): string {
  return count === 1 ? '1 column' : `${count} columns`;
}

/** `width` is the number of columns that a fitted model expects. */
export function openSource(X: unknown, width?: number): Source {
  if (Array.isArray(X)) {
    checkTableSize('X', X.length, 0, 0);
    if (X.length === 0 || isList(X[0])) return openLists(X, width);
    if (isRecord(X[0])) return openRecords(X);
    const hint = typeof X[0] === 'string' ? ' For text, start a pipeline with a CountVectorizer.' : '';
    throw invalidData(
      `Row 0 is ${describe(X[0])}, not an array or a record. Write one row as [[1, 2]] and one column as [[1], [2]].${hint}`,
    );
  }
  if (!isRecord(X) || !('data' in X)) {
    throw invalidData(`X must be an array of rows, an array of records or { data, rows, cols }; got ${describe(X)}.`);
  }
  if ('indptr' in X)
    throw invalidData(
      'X is a SparseMatrix, but this needs dense rows. Naive Bayes, LogisticRegression and the SGD models take one.',
    );
  const source = openMatrix(X as unknown as MatrixLike);
  if (width !== undefined && X.cols !== width) {
    throw invalidData(`X has ${columns(X.cols as number)}, but the model was fitted on ${width}.`);
  }
  return source;
}

/** A record's cell. A column may be called "constructor", which every object inherits. */
export function cellOf(record: RecordRow, name: string): unknown {
  const value = record[name];
  const isInherited = (typeof value === 'function' || name === '__proto__') && !Object.hasOwn(record, name);
  return isInherited ? undefined : value;
}

/** Gives each row's cells in column order. A row is valid until the next call. */
export function rowReader(source: Source, names: readonly string[] | undefined): (row: number) => ArrayLike<unknown> {
  if (source.form === 'lists') return (row) => source.lists[row];
  if (source.form === 'matrix') return (row) => source.data.subarray(row * source.cols, (row + 1) * source.cols);
  if (!names) throw invalidData('X holds records, but the model was fitted without column names. Pass arrays.');
  const cells: unknown[] = names.map(() => undefined);
  return (row) => {
    const record = source.records[row];
    let j = 0;
    // Most records have the columns' keys in order, and engines read those several times faster in a loop over them.
    for (const key in record) {
      if (key !== names[j] || typeof record[key] === 'function') break;
      cells[j++] = record[key];
    }
    for (; j < names.length; j++) cells[j] = cellOf(record, names[j]);
    return cells;
  };
}

function fitsFloat32(list: ArrayLike<unknown>): boolean {
  return list instanceof Float32Array || (ArrayBuffer.isView(list) && (list as NumericArray).BYTES_PER_ELEMENT < 4);
}

/** Whether the source's type alone shows that float32 holds every value exactly. */
export function isSinglePrecision(source: Source): boolean {
  if (source.form === 'matrix') return fitsFloat32(source.data);
  return source.form === 'lists' && source.lists.every(fitsFloat32);
}
