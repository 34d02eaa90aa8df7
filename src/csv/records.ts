import type { Label } from '../core/types.js';
import { settleKinds } from '../data/column-kinds.js';
import { type Column, cellIn } from '../data/columns/column.js';
import type { TypedColumn } from './columns.js';

export type CsvRecord = Record<string, Label | Date | null>;

/** Models take its columns of text as categories, even those that read as numbers. */
export function recordsOf(
  columns: readonly Pick<TypedColumn, 'name' | 'kind' | 'column'>[],
  rows: number,
): CsvRecord[] {
  // Copies of one record share its layout, and have "__proto__" as a key of their own if it does.
  const blank: CsvRecord = Object.fromEntries(columns.map(({ name }) => [name, null]));
  // As keys of an object, the names are interned already.
  const names = Object.keys(blank);
  const byName = new Map(columns.map(({ name, column }) => [name, column]));
  const values = names.map((name) => byName.get(name) as Column);
  const records: CsvRecord[] = [];
  for (let row = 0; row < rows; row++) {
    const record = { ...blank };
    for (let j = 0; j < names.length; j++) record[names[j]] = cellIn(values[j], row) as Label | Date | null;
    records.push(record);
  }
  return settleKinds(records, new Set(columns.filter(({ kind }) => kind === 'text').map(({ name }) => name)));
}
