// One column of a table, as numbers or as codes. Its cells are not yet judged: only a model knows what it can take.

import type { NumericArray } from '../../core/types.js';
import { asNumber } from '../cells.js';
import { isWord } from '../column-kinds.js';
import { isMissing } from '../levels.js';
import { takeValues } from '../table.js';

export type NumberArray = Exclude<NumericArray, BigInt64Array | BigUint64Array>;

/** NaN is missing. `values` may be the user's own array, so never change it. */
export interface NumberColumn {
  readonly form: 'numbers';
  readonly values: NumberArray;
  /** Whether they are milliseconds since 1970, which were given as dates. */
  readonly isDate: boolean;
}

/** Each cell is a position in `values`, or -1 if it is missing. Some values may have no cell. */
export interface CodedColumn {
  readonly form: 'codes';
  readonly codes: Int32Array;
  /** Usually strings or booleans, but whatever the user gave. */
  readonly values: readonly unknown[];
  /** Whether it is categorical even in rows whose cells are all missing, or all read as numbers. */
  readonly isCategorical: boolean;
  /** Whether it is to be read as if `categoricalFeatures` listed it, whatever its cells are. */
  readonly isListed?: boolean;
}

export type Column = NumberColumn | CodedColumn;

export function numberColumn(values: NumberArray, holdsDates = false): NumberColumn {
  return { form: 'numbers', values, isDate: holdsDates };
}

export function codedColumn(codes: Int32Array, values: readonly unknown[]): CodedColumn {
  return { form: 'codes', codes, values, isCategorical: values.some(isWord) };
}

function numbersIn(cells: ArrayLike<unknown>): NumberColumn | undefined {
  const values = new Float64Array(cells.length);
  let holdsDates = false;
  for (let row = 0; row < values.length; row++) {
    const cell = cells[row] ?? Number.NaN;
    const value = typeof cell === 'number' ? cell : asNumber(cell);
    if (typeof value !== 'number') return undefined;
    holdsDates ||= typeof cell === 'object';
    values[row] = value;
  }
  return numberColumn(values, holdsDates);
}

function codesIn(cells: ArrayLike<unknown>): CodedColumn {
  const codes = new Int32Array(cells.length);
  const known = new Map<unknown, number>();
  for (let row = 0; row < codes.length; row++) {
    const cell = cells[row];
    let code = known.get(cell);
    if (code === undefined) {
      code = isMissing(cell) ? -1 : known.size;
      if (code >= 0) known.set(cell, code);
    }
    codes[row] = code;
  }
  return codedColumn(codes, Array.from(known.keys()));
}

/** The same cells, as categories. */
export function asListed(column: Column): CodedColumn {
  return { ...(column.form === 'codes' ? column : codesIn(column.values)), isCategorical: true, isListed: true };
}

/** A typed array of numbers is shared, and any other list copied. */
export function columnOfCells(cells: ArrayLike<unknown>): Column {
  if (ArrayBuffer.isView(cells) && typeof cells[0] === 'number') return numberColumn(cells as NumberArray);
  return numbersIn(cells) ?? codesIn(cells);
}

/** With `null` for a missing cell. */
export function cellIn(column: Column, row: number): unknown {
  if (column.form === 'codes') return column.codes[row] < 0 ? null : column.values[column.codes[row]];
  const value = column.values[row];
  return Number.isNaN(value) ? null : column.isDate ? new Date(value) : value;
}

export function cellsIn(column: Column): unknown[] {
  const { length } = column.form === 'codes' ? column.codes : column.values;
  const cells: unknown[] = [];
  for (let row = 0; row < length; row++) cells.push(cellIn(column, row));
  return cells;
}

export function hasMissing(column: Column): boolean {
  return column.form === 'codes' ? column.codes.includes(-1) : column.values.includes(Number.NaN);
}

export function takeColumn(column: Column, rows: Int32Array): Column {
  if (column.form === 'numbers') return numberColumn(takeValues(column.values, rows), column.isDate);
  const { codes } = column;
  return { ...column, codes: rows.map((row) => codes[row]) };
}
