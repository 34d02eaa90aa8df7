// Every form of X gives its cells through one interface, in one pass. Each form is a file under sources/.

import { describe, invalidData } from '../core/errors.js';
import { isList, isRecord } from '../core/options.js';
import type { MatrixLike } from '../core/types.js';
import { checkTableSize } from './limits.js';
import { ListSource } from './sources/lists.js';
import { MatrixSource } from './sources/matrix.js';
import { RecordSource } from './sources/records.js';
import type { Source } from './sources/types.js';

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
  if (!isRecord(X) || !('data' in X)) {
    throw invalidData(`X must be an array of rows, an array of records or { data, rows, cols }; got ${describe(X)}.`);
  }
  if ('indptr' in X) {
    throw invalidData(
      'X is a SparseMatrix, but this needs dense rows. Naive Bayes, LogisticRegression and the SGD models take one.',
    );
  }
  return new MatrixSource(X as unknown as MatrixLike);
}
