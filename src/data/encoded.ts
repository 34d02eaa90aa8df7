// Rows that have been checked once. Folds and pipeline steps hand them to an estimator in place of a user's X.

import { invalidData } from '../core/errors.js';
import { Samples } from '../core/input.js';
import type { Label } from '../core/types.js';
import { listedColumns } from './column-kinds.js';
import { Levels } from './levels.js';
import { Schema } from './schema.js';
import { type FloatArray, type Table, takeRows, UNSEEN } from './table.js';

/** What a model must accept in order to take some values unseen. */
export interface Extent {
  readonly hasMissing: boolean;
  readonly largest: number;
}

export function extentOf(values: FloatArray): Extent {
  let hasMissing = false;
  let largest = 0;
  for (let i = 0; i < values.length; i++) {
    const size = Math.abs(values[i]);
    if (size > largest) largest = size;
    else if (Number.isNaN(size)) hasMissing = true;
  }
  return { hasMissing, largest };
}

/** Gives a code to a category that is not among `levels`. */
export type OnUnseen = (levels: Levels, value: Label, row: number, column: number) => number;

export class Encoded extends Samples {
  readonly table: Table;
  readonly schema: Schema;
  readonly rows: number;
  readonly extent: Extent | undefined;

  constructor(table: Table, schema: Schema, extent?: Extent, origins?: Int32Array) {
    super(origins);
    this.table = { data: table.data, rows: table.rows, cols: table.cols, borrowed: true };
    this.schema = schema;
    this.rows = table.rows;
    this.extent = extent;
  }

  take(rows: Int32Array): Encoded {
    return new Encoded(takeRows(this.table, rows), this.schema, this.extent, this.originsOf(rows));
  }

  /** The columns as settled, but with only the categories of these rows: a model must not learn of held-out ones. */
  ownSchema(categoricalFeatures: readonly (string | number)[]): Schema {
    const { cols, names, categories, optional } = this.schema;
    const { data } = this.table;
    const columns = new Set([...categories.keys(), ...listedColumns(categoricalFeatures, names, cols)]);
    const own = new Map<number, Levels>();
    for (const column of Int32Array.from(columns).sort()) {
      const present = new Set<number>();
      for (let at = column; at < data.length; at += cols) if (!Number.isNaN(data[at])) present.add(data[at]);
      const values = categories.get(column)?.values;
      own.set(column, Levels.sorted<Label>(values ? Array.from(present, (code) => values[code]) : present));
    }
    return new Schema(cols, names?.slice(), own, optional);
  }

  /** The rows with the codes of another schema of the same columns. */
  tableFor(schema: Schema, onUnseen?: OnUnseen): Table {
    if (schema === this.schema) return this.table;
    const { cols, names, categories } = this.schema;
    const hasOtherNames = names && schema.names?.some((name, j) => name !== names[j]);
    if (cols !== schema.cols || hasOtherNames || Array.from(categories.keys()).some((j) => !schema.categories.has(j))) {
      throw invalidData('The steps of this pipeline were fitted on different columns. Fit it as a whole.');
    }
    if (schema.categories.size === 0) return this.table;
    const data = new Float64Array(this.table.data);
    for (const [column, levels] of schema.categories) {
      const values = categories.get(column)?.values;
      for (let at = column; at < data.length; at += cols) {
        if (Number.isNaN(data[at]) || (values && data[at] === UNSEEN)) continue;
        const value = values ? values[data[at]] : data[at];
        data[at] = levels.codeOf(value);
        if (data[at] === UNSEEN && onUnseen) data[at] = onUnseen(levels, value, Math.floor(at / cols), column);
      }
    }
    return { data, rows: this.rows, cols };
  }
}
