// Parts of a user's data, in the form in which it was given.

import type { MatrixLike } from '../core/types.js';
import { asLazyTable } from '../data/columns/column-table.js';
import { Matrix } from '../data/matrix.js';
import { columnNamesOf } from '../data/sources/matrix.js';
import { isSparse, readSparse, SparseMatrix, takeSparseRows } from '../data/sparse-matrix.js';

type Constructor<List> = new (length: number) => List;

/** An array for an array, and a typed array for a typed array. */
export function takeItems<List extends ArrayLike<unknown>>(list: List, rows: Int32Array): List {
  const taken = Array.isArray(list) ? [] : new (list.constructor as Constructor<unknown[]>)(rows.length);
  for (let i = 0; i < rows.length; i++) taken[i] = list[rows[i]];
  return taken as unknown as List;
}

/** The shape of X must have been checked. Rows of an array are shared; an Arrow table gives a `ColumnTable`. */
export function takeSamples<X>(X: X, rows: Int32Array): X {
  if (isSparse(X)) return new SparseMatrix(takeSparseRows(readSparse(X, Number.MAX_VALUE), rows)) as X;
  const table = asLazyTable(X);
  if (table) return table.take(rows) as X;
  if ('length' in (X as object)) return takeItems(X as ArrayLike<unknown>, rows) as X;
  const { data: whole, cols } = X as MatrixLike & { data: Float64Array };
  const data = new (whole.constructor as Constructor<Float64Array>)(rows.length * cols);
  for (let i = 0; i < rows.length; i++) data.set(whole.subarray(rows[i] * cols, (rows[i] + 1) * cols), i * cols);
  const names = columnNamesOf(X as MatrixLike);
  const parts = { data, rows: rows.length, cols, ...(names && { names }) };
  return (X instanceof Matrix ? new Matrix(parts) : parts) as X;
}
