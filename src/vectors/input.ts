// Checks the vectors and queries that a caller gives, and copies them into the form that the engine reads.

import type { Queries } from '../backend/neighbors.js';
import { describe, invalidData } from '../core/errors.js';
import { isList } from '../core/options.js';
import type { MatrixLike } from '../core/types.js';
import { checkTableSize } from '../data/limits.js';
import { quantize } from './int8.js';
import { rowName } from './metadata.js';
import type { IndexSettings } from './options.js';
import { emptyRows, type Rows, widthOf } from './store.js';
import type { VectorId } from './types.js';

/** The least number that rounds to Infinity as a float32: 2^128 − 2^103. */
const FLOAT32_OVERFLOW = 3.4028235677973366e38;

/** Vectors one after another in `list` or, if they are nested, one in each of its items. */
interface Batch {
  readonly list: ArrayLike<unknown>;
  readonly rows: number;
  readonly isNested: boolean;
  readonly settings: IndexSettings;
}

function widthText(settings: IndexSettings): string {
  return settings.storage === 'bits' ? `${widthOf(settings)} bytes of packed bits` : `${settings.dimensions} values`;
}

function openBatch(what: string, given: unknown, settings: IndexSettings): Batch {
  const width = widthOf(settings);
  if (isList(given)) {
    const isNested = Array.isArray(given) && typeof given[0] === 'object' && given[0] !== null;
    const rows = isNested ? given.length : given.length / width;
    if (Number.isInteger(rows)) return { list: given, rows, isNested, settings };
    throw invalidData(
      `Each vector of this index has ${widthText(settings)}; got a list of ${given.length} as ${what}.`,
    );
  }
  const { data, rows, cols } = (given ?? {}) as MatrixLike;
  // A sparse matrix has the same three fields.
  if (!isList(data) || !Number.isInteger(rows) || 'indptr' in (given as object)) {
    throw invalidData(
      `Give ${what} as an array, a typed array or a dense { data, rows, cols }; got ${describe(given)}.`,
    );
  }
  if (cols !== width) {
    throw invalidData(
      `Each vector of this index has ${widthText(settings)}; got ${describe(cols)} columns in ${what}.`,
    );
  }
  if (data.length !== rows * cols) {
    throw invalidData(`The data of ${what} must have ${rows} × ${cols} values; got ${data.length}.`);
  }
  return { list: data, rows, isNested: false, settings };
}

/** The first column whose value cannot be taken, or -1. */
function firstFault(values: Float64Array, isBits: boolean): number {
  if (isBits) return values.findIndex((value) => !(Number.isInteger(value) && value >= -128 && value <= 255));
  for (let j = 0; j < values.length; j++) if (!(Math.abs(values[j]) < FLOAT32_OVERFLOW)) return j;
  return -1;
}

/** Copies one vector into `values`, and checks it. */
function readRow(batch: Batch, row: number, values: Float64Array, name: (row: number) => string): void {
  const { isNested, settings } = batch;
  const width = values.length;
  const list = isNested ? batch.list[row] : batch.list;
  if (!isList(list) || (isNested && list.length !== width)) {
    const got = isList(list) ? list.length : describe(list);
    throw invalidData(`Each vector of this index has ${widthText(settings)}; got ${got} for ${name(row)}.`);
  }
  const start = isNested ? 0 : row * width;
  if (Array.isArray(list) || typeof list[0] !== 'number') {
    for (let j = 0; j < width; j++) {
      const value = list[start + j];
      values[j] = typeof value === 'number' ? value : Number.NaN;
    }
  } else {
    const typed = list as Float32Array;
    values.set(typed.length === width ? typed : typed.subarray(start, start + width));
  }
  const isBits = settings.storage === 'bits';
  const column = firstFault(values, isBits);
  if (column < 0) return;
  const expected = isBits ? 'a byte, from -128 to 255' : "a finite number within float32's range";
  throw invalidData(`Column ${column} of ${name(row)} must be ${expected}; got ${describe(list[start + column])}.`);
}

/** The vectors of these ids, as they are stored. */
export function readVectors(given: unknown, ids: readonly VectorId[], settings: IndexSettings): Rows {
  const batch = openBatch('the vectors', given, settings);
  if (batch.rows !== ids.length) {
    throw invalidData(`There are ${ids.length} ids, but ${batch.rows} vectors of ${widthText(settings)}.`);
  }
  const { data, steps } = emptyRows(settings, batch.rows);
  const values = new Float64Array(widthOf(settings));
  const name = (row: number): string => rowName(row, ids);
  for (let row = 0; row < batch.rows; row++) {
    readRow(batch, row, values, name);
    if (steps) steps[row] = quantize(values, data as Int8Array, row * values.length);
    else data.set(values, row * values.length);
  }
  return { data, steps };
}

export function readQueries(given: unknown, settings: IndexSettings, isSingle: boolean): Queries {
  const batch = openBatch(isSingle ? 'the query' : 'the queries', given, settings);
  const { rows } = batch;
  const cols = widthOf(settings);
  if (isSingle && rows !== 1) {
    const got = batch.isNested ? `${rows} vectors` : batch.list.length;
    throw invalidData(`The query must be one vector of ${widthText(settings)}; got ${got}. searchMany takes several.`);
  }
  checkTableSize('The table of queries', rows, cols, 8);
  const data = new Float64Array(rows * cols);
  const name = (row: number): string => (isSingle ? 'the query' : `query ${row}`);
  for (let row = 0; row < rows; row++) readRow(batch, row, data.subarray(row * cols, (row + 1) * cols), name);
  return { data: settings.storage === 'bits' ? new Uint8Array(data) : data, rows, cols };
}
