import { Samples } from '../../core/input.js';
import type { Row } from '../../core/types.js';
import { type ColumnKey, settleKinds } from '../column-kinds.js';
import type { CellPolicy } from '../read.js';
import type { Schema } from '../schema.js';
import type { Names } from '../sources/types.js';
import type { SparseRows } from '../sparse-matrix.js';
import { type Column, cellIn, takeColumn } from './column.js';
import type { Part } from './partly-sparse.js';

/** Rows whose cells keep their types, for the steps that read dates or text. `readColumns` makes them. */
export class Columns extends Samples {
  readonly names: Names;
  /** The columns, of which a subclass may hold some in sparse blocks. */
  readonly parts: readonly Part[];
  readonly rows: number;

  constructor(names: Names, columns: readonly Column[], rows: number, origins?: Int32Array) {
    super(origins);
    this.names = names;
    this.parts = columns;
    this.rows = rows;
  }

  get cols(): number {
    return this.parts.length;
  }

  get columns(): readonly Column[] {
    return this.parts as Column[];
  }

  /** Other cells under the same names, in parts of the same widths. */
  withParts(parts: readonly Part[], rows: number, origins?: Int32Array): Columns {
    return new Columns(this.names, parts as Column[], rows, origins);
  }

  /** As `learnTable`, but without the zeros of any sparse blocks. Nothing, if the rows must be read as dense ones. */
  learnSparse?(listed: readonly ColumnKey[], policy: CellPolicy): { cells: SparseRows; schema: Schema } | undefined;

  /** The same for `readTable`. */
  readSparse?(schema: Schema, policy: CellPolicy): SparseRows | undefined;

  /** As `columnAt`, for a reader that wants no other: the zeros of the rest are not filled in. */
  columnAlone?(index: number): Column;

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
