import { Samples } from '../../core/input.js';
import type { Row } from '../../core/types.js';
import { settleKinds } from '../column-kinds.js';
import type { Names } from '../sources/types.js';
import { type Column, cellIn, takeColumn } from './column.js';

/** Rows whose cells keep their types, for the steps that read dates or text. `readColumns` makes them. */
export class Columns extends Samples {
  readonly names: Names;
  readonly columns: readonly Column[];
  readonly rows: number;

  constructor(names: Names, columns: readonly Column[], rows: number, origins?: Int32Array) {
    super(origins);
    this.names = names;
    this.columns = columns;
    this.rows = rows;
  }

  columnAt(index: number): Column {
    return this.columns[index];
  }

  take(rows: Int32Array): Columns {
    const columns = this.columns.map((column) => takeColumn(column, rows));
    return new Columns(this.names, columns, rows.length, this.originsOf(rows));
  }
}

/** Records or, without names, arrays. Categorical columns stay so, whatever cells these rows have. */
export function rowsOfColumns({ names, columns, rows }: Columns): Row[] {
  const cells = Array.from({ length: rows }, (_, row) =>
    names
      ? Object.fromEntries(names.map((name, j) => [name, cellIn(columns[j], row)]))
      : columns.map((column) => cellIn(column, row)),
  );
  const settled = columns.flatMap((column, j) =>
    column.form === 'codes' && column.isCategorical ? [names?.[j] ?? j] : [],
  );
  return settleKinds(cells, new Set(settled));
}
