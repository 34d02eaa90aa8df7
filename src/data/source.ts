// Every form of X gives its cells through one interface, in one pass. Each form is a file under sources/.

import { describe, invalidData } from '../core/errors.js';
import { isList, isRecord } from '../core/options.js';
import type { MatrixLike } from '../core/types.js';
import { asLazyTable } from './columns/column-table.js';
import { Columns } from './columns/columns.js';
import { checkTableSize } from './limits.js';
import { ColumnSource } from './sources/columns.js';
import { ListSource } from './sources/lists.js';
import { MatrixSource } from './sources/matrix.js';
import { RecordSource } from './sources/records.js';
import { SparseSource } from './sources/sparse.js';
import type { Source } from './sources/types.js';
import { isSparse, readSparse } from './sparse-matrix.js';

/** Only shapes are checked here; cells are checked as they are read. */
export function openSource(X: unknown): Source {
  if (Array.isArray(X)) {
    checkTableSize('X', X.length, 0, 0);
    if (X.length === 0 || isList(X[0])) return new ListSource(X);
    if (isRecord(X[0])) return new RecordSource(X);
    const hint = typeof X[0] === 'string' ? ' For text, start a pipeline with a CountVectorizer.' : '';
    throw invalidData(
      `Row 0 is ${describe(X[0])}, not an array or a record. Write one row as [[1, 2]] and one column as [[1], [2]].${hint}`,
    );
  }
  if (X instanceof Columns) return new ColumnSource(X, X.cols);
  const table = asLazyTable(X);
  if (table) return new ColumnSource(table, table.names.length);
  if (!isRecord(X) || !('data' in X)) {
    const hint = isRecord(X) && Object.values(X).some(isList) ? ' For { name: values }, use fromColumns.' : '';
    throw invalidData(
      `X must be an array of rows, an array of records, an Arrow table or { data, rows, cols }; got ${describe(X)}.${hint}`,
    );
  }
  if (isSparse(X)) return new SparseSource(readSparse(X, Number.MAX_VALUE));
  return new MatrixSource(X as unknown as MatrixLike);
}
