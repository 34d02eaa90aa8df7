// Checked rows, targets and schemas as plain data, and back.

import type { Task } from '../core/estimator.js';
import type { Samples } from '../core/input.js';
import { Fields } from '../core/saved/fields.js';
import type { Label, Targets } from '../core/types.js';
import { isDate } from '../data/cells.js';
import type { CodedColumn } from '../data/columns/column.js';
import { Columns } from '../data/columns/columns.js';
import { type Part, sideBySide } from '../data/columns/partly-sparse.js';
import { Encoded, extentOf } from '../data/encoded.js';
import { isLabel, Levels } from '../data/levels.js';
import { Schema } from '../data/schema.js';
import type { Names } from '../data/sources/types.js';
import { CheckedSparse, isSparse, type SparseRows } from '../data/sparse-matrix.js';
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
  | { readonly form: 'columns'; readonly names: Names; readonly parts: readonly Part[]; readonly rows: number }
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

/** A few rows of a column of text should not bring every other row's document. */
function withOwnValues(column: CodedColumn): CodedColumn {
  if (column.values.length <= column.codes.length) return column;
  const used = new Levels<number>();
  const codes = column.codes.map((code) => (code < 0 ? -1 : used.add(code)));
  return { ...column, codes, values: used.values.map((code) => column.values[code]) };
}

function packSparse({ data, indices, indptr, rows, cols }: SparseRows): SparseRows {
  return { data, indices, indptr, rows, cols };
}

function packPart(column: Part): Part {
  if (isSparse(column)) return packSparse(column);
  if (column.form === 'codes') {
    const own = withOwnValues(column);
    return { ...own, values: own.values.map(packCell) };
  }
  return column.values instanceof Float64Array ? column : { ...column, values: new Float64Array(column.values) };
}

function unpackPart(part: Part): Part {
  return 'codes' in part ? { ...part, values: (part.values as PackedCell[]).map(unpackCell) } : part;
}

/** Shares the arrays of `samples`. */
export function packRows(samples: Samples, known?: Schema): PackedRows {
  const { origins } = samples;
  if (samples instanceof Documents) {
    return { form: 'text', texts: origins ? Array.from(origins, (row) => samples.texts[row]) : samples.texts };
  }
  if (samples instanceof Columns) {
    const { names, parts, rows } = samples;
    return { form: 'columns', names, parts: parts.map(packPart), rows, origins };
  }
  if (samples instanceof Encoded) {
    return {
      form: 'table',
      table: samples.table,
      schema: samples.schema === known ? undefined : samples.schema.save(),
      origins,
    };
  }
  return { form: 'sparse', matrix: packSparse(samples as CheckedSparse), origins };
}

function unpackSchema(saved: object): Schema {
  return Schema.load(new Fields(saved), true);
}

export function unpackRows(packed: PackedRows, known?: Schema): Samples {
  if (packed.form === 'text') return Documents.read(packed.texts);
  if (packed.form === 'columns')
    return sideBySide(packed.names as string[], packed.parts.map(unpackPart), packed.rows, packed.origins);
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
