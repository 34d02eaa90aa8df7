import { describe, invalidData } from '../core/errors.js';
import { originalRow } from '../core/input.js';
import { cellIn } from '../data/columns/column.js';
import type { Columns } from '../data/columns/columns.js';
import { cellLabel } from '../data/schema.js';
import { Documents } from './documents.js';

/** By the list of values that the folds of one table share, so that they share one analysis too. */
const wholes = new WeakMap<object, Documents>();

/** The first column, as documents. A missing cell is an empty one. */
export function documentsIn(X: Columns): Documents {
  const [column] = X.columns;
  const texts: string[] = [];
  for (let row = 0; row < X.rows; row++) {
    const cell = cellIn(column, row) ?? '';
    if (typeof cell !== 'string') {
      const label = cellLabel(X.names, originalRow(X, row), 0);
      throw invalidData(`${label} is ${describe(cell)}, but a vectoriser reads it as text. Convert it with String().`);
    }
    texts.push(cell);
  }
  if (!X.origins || column.form !== 'codes') return Documents.read(texts);
  const { codes, values } = column;
  const whole =
    wholes.get(values) ?? Documents.read(['', ...values].map((text) => (typeof text === 'string' ? text : '')));
  wholes.set(values, whole);
  return whole.take(codes.map((code) => code + 1));
}
