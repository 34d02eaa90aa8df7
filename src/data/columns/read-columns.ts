// From any form of X to columns whose cells keep their types.

import { invalidData } from '../../core/errors.js';
import type { Input } from '../../core/input.js';
import { settledKinds } from '../column-kinds.js';
import { Encoded } from '../encoded.js';
import { checkTableSize } from '../limits.js';
import { indexByName, Schema } from '../schema.js';
import { openSource } from '../source.js';
import { ColumnSource } from '../sources/columns.js';
import type { CellWriter, Names, Source } from '../sources/types.js';
import { isSparse } from '../sparse-matrix.js';
import { type Column, columnOfCells, hasMissing, numberColumn } from './column.js';
import { asColumns } from './column-table.js';
import { Columns } from './columns.js';
import { placedParts } from './parts.js';

/** Keeps the cells that a source writes, as they are. */
class CellCollector implements CellWriter {
  readonly cols: number;
  readonly names: Names;
  /** Empty, so that what the source stores is dropped. */
  readonly data = new Float64Array(0);
  readonly numeric: Uint8Array;
  readonly allNumeric = false;
  readonly cells: unknown[][];
  private readonly index: ReadonlyMap<string, number>;
  private readonly optional: ReadonlySet<number> | undefined;

  constructor(rows: number, cols: number, names: Names, schema: Schema | undefined) {
    this.cols = cols;
    this.names = schema?.lookup.names ?? (names && Array.from(names));
    this.numeric = new Uint8Array(cols);
    this.cells = new Array(cols).fill(rows).map((length) => new Array(length));
    this.index = schema?.lookup.index ?? indexByName(names);
    this.optional = schema?.optional;
  }

  encode(value: unknown, row: number, column: number): number {
    this.cells[column][row] = value;
    return 0;
  }

  columnOf(name: string): number {
    return this.index.get(name) ?? -1;
  }

  mayLack(column: number): boolean {
    return this.optional?.has(column) ?? true;
  }
}

export function columnsOfEncoded({ table: { data, rows, cols }, schema, origins }: Encoded): Columns {
  const columns = schema.lookup.levels.map((levels, j): Column => {
    if (!levels) {
      const values = new Float64Array(rows);
      for (let row = 0; row < rows; row++) values[row] = data[row * cols + j];
      return numberColumn(values);
    }
    const codes = new Int32Array(rows);
    for (let row = 0; row < rows; row++) codes[row] = data[row * cols + j] >= 0 ? data[row * cols + j] : -1;
    return { form: 'codes', codes, values: levels.values, isCategorical: true, isListed: true };
  });
  return new Columns(schema.names, columns, rows, origins);
}

function collect(source: Source, cols: number, names: Names, schema?: Schema): readonly Column[] {
  checkTableSize('X', source.rows, cols, 8);
  source.match(cols, names);
  if (source instanceof ColumnSource) return source.matched;
  const collector = new CellCollector(source.rows, cols, names, schema);
  source.write(collector, false);
  return collector.cells.map(columnOfCells);
}

function asCategorical(column: Column, rows: number): Column {
  if (column.form === 'codes') return { ...column, isCategorical: true };
  const isEmpty = column.values.every(Number.isNaN);
  return isEmpty ? { form: 'codes', codes: new Int32Array(rows).fill(-1), values: [], isCategorical: true } : column;
}

/** X, if it has sparse blocks and can serve as it is. */
export function sparseColumns(X: Input, schema?: Schema): Columns | undefined {
  const own = asColumns(X);
  if (!own?.readSparse) return undefined;
  const fits = schema
    ? schema.cols === own.cols && own.names?.every((name, j) => name === schema.lookup.names?.[j])
    : own.rows > 0;
  return fits ? own : undefined;
}

/** All the columns of training data or, for a fitted step, those of its `schema`. */
export function readColumns(given: Input, schema?: Schema): Columns {
  const sparse = sparseColumns(given, schema);
  if (sparse) return sparse;
  const X = given instanceof Encoded ? columnsOfEncoded(given) : given;
  const source = openSource(X);
  if (!schema && source.rows === 0) throw invalidData('X has no rows.');
  const { cols, names } = schema ?? source.header(true);
  if (cols === 0) throw invalidData('X has no columns.');
  const settled = settledKinds(X);
  const columns = collect(source, cols, names, schema).map((column, j) =>
    settled?.has(names?.[j] ?? j) ? asCategorical(column, source.rows) : column,
  );
  return new Columns(names, columns, source.rows, X instanceof Columns ? X.origins : undefined);
}

/** What a step remembers of its training columns: their names, and which a record may lack. It lists no categories. */
export function schemaOf(X: Columns): Schema {
  const optional = Array.from(X.names ? placedParts(X) : []).flatMap(([j, part]) =>
    !isSparse(part) && hasMissing(part) ? j : [],
  );
  return new Schema(X.cols, X.names?.slice(), new Map(), new Set(optional));
}
