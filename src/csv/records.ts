import type { Label } from '../core/types.js';
import { settleKinds } from '../data/column-kinds.js';
import { cellIn } from '../data/columns/column.js';
import type { TypedColumn } from './columns.js';

export type CsvRecord = Record<string, Label | Date | null>;

/** Models take its columns of text as categories, even those that read as numbers. */
export function recordsOf(
  columns: readonly Pick<TypedColumn, 'name' | 'kind' | 'column'>[],
  rows: number,
): CsvRecord[] {
  // Copies of one record share its layout, and have "__proto__" as a key of their own if it does.
  const blank: CsvRecord = Object.fromEntries(columns.map(({ name }) => [name, null]));
  const records: CsvRecord[] = [];
  for (let row = 0; row < rows; row++) records.push({ ...blank });
  for (const { name, column } of columns) {
    for (let row = 0; row < rows; row++) records[row][name] = cellIn(column, row) as Label | Date | null;
  }
  return settleKinds(records, new Set(columns.filter(({ kind }) => kind === 'text').map(({ name }) => name)));
}
