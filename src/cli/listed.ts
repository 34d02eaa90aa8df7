// A file's columns as plain lists.

import type { Label } from '../core/types.js';
import type { Cells } from '../csv/cells.js';
import { spellings, type TypedColumn } from '../csv/columns.js';
import { settleKinds } from '../data/column-kinds.js';
import { cellsIn } from '../data/columns/column.js';

export interface Column extends Omit<TypedColumn, 'column'> {
  readonly values: readonly (Label | null)[];
}

export type CsvRecord = Record<string, Label | null>;

export function listed({ column, ...rest }: TypedColumn): Column {
  return { ...rest, values: cellsIn(column) as (Label | null)[] };
}

export function textOf(cells: Cells | undefined, form: 'trimmed' | 'written' = 'trimmed'): string[] {
  return cellsIn(spellings(cells as Cells, form)) as string[];
}

export function recordsOf(columns: readonly Column[], rows: readonly number[]): CsvRecord[] {
  const records = rows.map((row) => Object.fromEntries(columns.map(({ name, values }) => [name, values[row]])));
  return settleKinds(records, new Set(columns.filter(({ kind }) => kind === 'text').map(({ name }) => name)));
}
