import { Samples } from '../core/input.js';
import type { Cell, Features } from '../core/types.js';
import { Encoded } from '../data/encoded.js';
import { type CheckedSparse, SparseMatrix } from '../data/sparse-matrix.js';
import { Documents } from '../text/documents.js';

function cellsOf({ table: { data, rows, cols }, schema: { names, categories } }: Encoded): Features {
  const cellAt = (row: number, column: number): Cell => {
    const value = data[row * cols + column];
    return Number.isNaN(value) ? null : (categories.get(column)?.values[value] ?? value);
  };
  return Array.from({ length: rows }, (_, row) =>
    names
      ? Object.fromEntries(names.map((name, j) => [name, cellAt(row, j)]))
      : Array.from({ length: cols }, (_, j) => cellAt(row, j)),
  );
}

/** Checked rows in a form that a user's function can read: records, arrays, strings or a `SparseMatrix`. */
export function readableRows(X: Features | Samples): Features {
  if (!(X instanceof Samples)) return X;
  if (X instanceof Encoded) return cellsOf(X);
  if (X instanceof Documents) return X.origins ? Array.from(X.origins, (row) => X.texts[row]) : X.texts.slice();
  return new SparseMatrix(X as CheckedSparse);
}
