// Reading for a prediction, which needs each row only briefly and so can use the same memory again. A fresh table costs
// a page fault for every 4 KB, and a large one makes the engine collect the caller's whole heap.

import type { Input } from '../core/input.js';
import { asColumns } from './columns/column-table.js';
import { checkTableSize } from './limits.js';
import { type CellPolicy, readSource, readTable } from './read.js';
import type { Schema } from './schema.js';
import { openSource } from './source.js';
import { borrowTable, giveBack } from './spare-table.js';
import { isSparse, readSparse, type SparseRows, scatterRows } from './sparse-matrix.js';
import type { Table } from './table.js';

/** 2 MiB: enough rows to share each tree while it is in the cache. */
const CELLS_PER_BLOCK = 2 ** 18;

/** The table is valid only during the call. */
type Work<Result> = (table: Table) => Result;

/** Allocating a single row's table took a quarter of `predictOne`'s time. */
function withOneRow<Result>(X: readonly unknown[], schema: Schema, policy: CellPolicy, work: Work<Result>): Result {
  const { lookup } = schema;
  const room = lookup.spareRow ?? new Float64Array(schema.cols);
  // A getter of the row could call the model again.
  lookup.spareRow = undefined;
  const result = work(readSource(openSource(X), schema, policy, room));
  lookup.spareRow = room;
  return result;
}

/** Only one block has its `absent` cells at a time, so the table limit does not apply. */
export function mapSparseRows(X: SparseRows, width: number, work: Work<ArrayLike<number>>, absent = 0): Float64Array {
  checkTableSize('The result', X.rows, 1, 8 * width);
  const blockRows = Math.min(Math.ceil(CELLS_PER_BLOCK / X.cols), X.rows);
  const room = new Float64Array(blockRows * X.cols);
  const results = new Float64Array(X.rows * width);
  for (let first = 0; first < X.rows; first += blockRows) {
    const rows = Math.min(blockRows, X.rows - first);
    const data = room.subarray(0, rows * X.cols);
    scatterRows(X, first, first + rows, first > 0 || absent !== 0 ? data.fill(absent) : data);
    results.set(work({ data, rows, cols: X.cols, borrowed: true }), first * width);
  }
  return results;
}

/** What `work` gives for the whole of X, which must be `width` numbers for each row. */
export function mapRows<Result extends ArrayLike<number>>(
  X: Input,
  schema: Schema,
  policy: CellPolicy,
  width: number,
  work: Work<Result>,
): Result | Float64Array {
  const whole = (): Result => {
    const table = readTable(X, schema, policy);
    const result = work(table);
    giveBack(table);
    return result;
  };
  if (isSparse(X) && X.cols === schema.cols && schema.categories.size === 0)
    return mapSparseRows(readSparse(X, policy.largestMagnitude), width, work);
  if (!Array.isArray(X)) {
    const cells = asColumns(X)?.readSparse?.(schema, policy);
    return cells ? mapSparseRows(cells, width, work) : whole();
  }
  if (X.length === 1) return withOneRow(X, schema, policy, work);
  const blockRows = Math.ceil(CELLS_PER_BLOCK / schema.cols);
  if (X.length <= 2 * blockRows) return whole();

  const { form } = openSource(X);
  checkTableSize('X', X.length, schema.cols, form === 'records' ? 8 : 4);
  checkTableSize('The result', X.length, 1, 8 * width);
  const room = borrowTable(blockRows, schema.cols);
  const results = new Float64Array(X.length * width);
  for (let first = 0; first < X.length; first += blockRows) {
    const table = readBlock(X.slice(first, first + blockRows), form, schema, policy, room.data as Float64Array);
    // Reading the whole gives the error, with the row's true number.
    if (!table) return whole();
    results.set(work(table), first * width);
  }
  giveBack(room);
  return results;
}

function readBlock(
  rows: unknown[],
  form: string,
  schema: Schema,
  policy: CellPolicy,
  room: Float64Array,
): Table | undefined {
  try {
    const source = openSource(rows);
    return source.form === form
      ? readSource(source, schema, policy, room.subarray(0, rows.length * schema.cols))
      : undefined;
  } catch {
    return undefined;
  }
}
