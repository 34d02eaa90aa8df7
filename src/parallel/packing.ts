// Checked rows, targets and schemas as plain data, and back.

import type { Task } from '../core/estimator.js';
import type { Samples } from '../core/input.js';
import { Fields } from '../core/saved/fields.js';
import type { Label, Targets } from '../core/types.js';
import { isDate } from '../data/cells.js';
import type { Column } from '../data/columns/column.js';
import { Columns } from '../data/columns/columns.js';
import { Encoded, extentOf } from '../data/encoded.js';
import { isLabel } from '../data/levels.js';
import { Schema } from '../data/schema.js';
import type { Names } from '../data/sources/types.js';
import { CheckedSparse, type SparseRows } from '../data/sparse-matrix.js';
import type { Table } from '../data/table.js';
import { learnLabels, readTargets } from '../data/targets.js';
import { Documents } from '../text/documents.js';

export type PackedRows = { readonly origins?: Int32Array } & (
  | {
      readonly form: 'table';
      readonly table: Table;
      /** Left out if it is that of the model that reads the rows. */
      readonly schema?: object;
    }
  | { readonly form: 'columns'; readonly names: Names; readonly columns: readonly Column[]; readonly rows: number }
  | { readonly form: 'sparse'; readonly matrix: SparseRows }
  | { readonly form: 'text'; readonly texts: readonly string[] }
);

/** Labels are codes among `classes`. */
export type PackedTargets = { readonly values: Float64Array | Int32Array; readonly classes?: readonly Label[] };

/** A cell that is no label, as plain data. One that no model can take only has to stay so. */
type PackedCell = Label | { readonly date?: number | null; readonly bigint?: string };

function packCell(cell: unknown): PackedCell {
  if (isLabel(cell)) return cell;
  if (isDate(cell)) return { date: Number.isNaN(cell.getTime()) ? null : cell.getTime() };
  return typeof cell === 'bigint' ? { bigint: String(cell) } : {};
}

function unpackCell(cell: PackedCell): unknown {
  if (typeof cell !== 'object') return cell;
  if (cell.date !== undefined) return new Date(cell.date ?? Number.NaN);
  return cell.bigint === undefined ? cell : BigInt(cell.bigint);
}

function packColumn(column: Column): Column {
  if (column.form === 'codes') return { ...column, values: column.values.map(packCell) };
  return column.values instanceof Float64Array ? column : { ...column, values: new Float64Array(column.values) };
}

function unpackColumn(column: Column): Column {
  return column.form === 'codes' ? { ...column, values: (column.values as PackedCell[]).map(unpackCell) } : column;
}

/** Shares the arrays of `samples`. */
export function packRows(samples: Samples, known?: Schema): PackedRows {
  const { origins } = samples;
  if (samples instanceof Documents) {
    return { form: 'text', texts: origins ? Array.from(origins, (row) => samples.texts[row]) : samples.texts };
  }
  if (samples instanceof Columns) {
    const { names, columns, rows } = samples;
    return { form: 'columns', names, columns: columns.map(packColumn), rows, origins };
  }
  if (samples instanceof Encoded) {
    return {
      form: 'table',
      table: samples.table,
      schema: samples.schema === known ? undefined : samples.schema.save(),
      origins,
    };
  }
  const { data, indices, indptr, rows, cols } = samples as CheckedSparse;
  return { form: 'sparse', matrix: { data, indices, indptr, rows, cols }, origins };
}

function unpackSchema(saved: object): Schema {
  return Schema.load(new Fields(saved), true);
}

export function unpackRows(packed: PackedRows, known?: Schema): Samples {
  if (packed.form === 'text') return Documents.read(packed.texts);
  if (packed.form === 'columns')
    return new Columns(packed.names, packed.columns.map(unpackColumn), packed.rows, packed.origins);
  if (packed.form === 'sparse') return new CheckedSparse(packed.matrix, packed.origins);
  const { table, schema, origins } = packed;
  // Training rows may be read by many fits, and queries only once.
  if (known) return new Encoded(table, schema ? unpackSchema(schema) : known, undefined, origins);
  return new Encoded(table, unpackSchema(schema as object), extentOf(table.data), origins);
}

export function packTargets(task: Task, y: Targets | undefined, rows: number): PackedTargets | undefined {
  if (task !== 'classify') return task === 'regress' ? { values: readTargets(y, rows) } : undefined;
  const { classes, codes } = learnLabels(y as ArrayLike<Label>, rows);
  return { values: codes, classes: classes.values };
}

export function unpackTargets({ values, classes }: PackedTargets): ArrayLike<Label> {
  return classes ? Array.from(values, (code) => classes[code]) : values;
}
