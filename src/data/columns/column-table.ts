import { describe, invalidData } from '../../core/errors.js';
import { isList, isPlainRecord, refuseOptions } from '../../core/options.js';
import { didYouMean } from '../../core/spelling.js';
import type { ArrowTable, ArrowVector, Cell, ColumnTable } from '../../core/types.js';
import { checkTableSize } from '../limits.js';
import { isArrowTable, isArrowVector, readArrowVector } from './arrow.js';
import { type Column, cellIn, cellsIn, columnOfCells, takeColumn } from './column.js';
import { Columns } from './columns.js';

/** Named columns, each of which is read when it is first wanted. A column that no model uses may then be of any type. */
export class LazyTable implements ColumnTable {
  readonly names: readonly string[];
  readonly rows: number;
  /** Only a `PassedTable` has this. Asking for it keeps that class out of a bundle without transformers. */
  declare readonly passed?: Columns;
  private readonly read: (index: number) => Column;
  private readonly columns: Column[] = [];

  constructor(names: string[], rows: number, read: (index: number) => Column) {
    checkTableSize('X', rows, names.length, 0);
    const seen = new Set<string>();
    const repeated = names.find((name) => seen.size === seen.add(name).size);
    if (repeated !== undefined) throw invalidData(`X has two columns named ${describe(repeated)}. Rename one.`);
    this.names = Object.freeze(names);
    this.rows = rows;
    this.read = read;
  }

  column(name: string): (Cell | Date | bigint)[] {
    refuseOptions('column', arguments, 1);
    const index = this.names.indexOf(name);
    if (index < 0) throw invalidData(`There is no column ${describe(name)}.${didYouMean(String(name), this.names)}`);
    return cellsIn(this.passed?.columnAlone?.(index) ?? this.columnAt(index)) as Cell[];
  }

  toArray(): (Cell | Date | bigint)[][] {
    refuseOptions('toArray', arguments, 0);
    checkTableSize('The table', this.rows, this.names.length, 8);
    const columns = this.names.map((_, index) => this.columnAt(index));
    return Array.from({ length: this.rows }, (_, row) => columns.map((column) => cellIn(column, row) as Cell));
  }

  columnAt(index: number): Column {
    this.columns[index] ??= this.read(index);
    return this.columns[index];
  }

  take(rows: Int32Array): LazyTable {
    return new LazyTable(this.names.slice(), rows.length, (index) => takeColumn(this.columnAt(index), rows));
  }
}

/** What a transformer passed on, as users get it. Models read the rows inside, whose sparse blocks therefore stay so. */
export class PassedTable extends LazyTable {
  declare readonly passed: Columns;

  constructor(passed: Columns) {
    super((passed.names as string[]).slice(), passed.rows, (index) => passed.columnAt(index));
    this.passed = passed.withParts(passed.parts, passed.rows);
  }

  override take(rows: Int32Array): LazyTable {
    return new PassedTable(this.passed.take(rows));
  }
}

/** X, if it is checked columns or a table of them. */
export function asColumns(X: unknown): Columns | undefined {
  return X instanceof Columns ? X : X instanceof LazyTable ? X.passed : undefined;
}

/** Each column must have `rows` cells. */
export function tableOfColumns(names: string[], columns: readonly Column[], rows: number): LazyTable {
  return new LazyTable(names, rows, (index) => columns[index]);
}

function tableOfArrow(table: ArrowTable): LazyTable {
  const names = table.schema.fields.map(({ name }) => String(name));
  return new LazyTable(names, table.numRows, (index) => {
    const vector = table.getChild(names[index]);
    const what = `X's column ${describe(names[index])}`;
    if (isArrowVector(vector) && vector.length === table.numRows) return readArrowVector(vector, what);
    throw invalidData(`${what} is not an Arrow vector of the table's ${table.numRows} rows.`);
  });
}

/** X, if it is held by columns. */
export function asLazyTable(X: unknown): LazyTable | undefined {
  return X instanceof LazyTable ? X : isArrowTable(X) ? tableOfArrow(X) : undefined;
}

/** A table of named columns, which models take as `X`. Typed arrays of numbers are shared, and other lists copied. */
export function fromColumns<Given extends { [Name in keyof Given]: ArrayLike<unknown> | ArrowVector<unknown> }>(
  columns: Given,
): ColumnTable {
  refuseOptions('fromColumns', arguments, 1);
  if (!isPlainRecord(columns)) throw invalidData(`fromColumns takes { name: values }; got ${describe(columns)}.`);
  const names = Object.keys(columns);
  if (names.length === 0) throw invalidData('fromColumns needs one or more columns.');
  let rows: number | undefined;
  const read = Object.values<unknown>(columns).map((values, j) => {
    const what = `fromColumns: ${describe(names[j])}`;
    if (!isList(values) && !isArrowVector(values)) {
      throw invalidData(`${what} must be an array or a typed array; got ${describe(values)}.`);
    }
    rows ??= values.length;
    if (values.length !== rows) {
      throw invalidData(`${what} has ${values.length} values, but ${describe(names[0])} has ${rows}.`);
    }
    checkTableSize('X', rows, names.length, 0);
    return isList(values) ? columnOfCells(values) : readArrowVector(values, what);
  });
  return tableOfColumns(names, read, rows as number);
}
