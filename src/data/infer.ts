// Settles the kinds and categories of the columns of training data, while it is read.

import { describe, invalidData } from '../core/errors.js';
import type { Label } from '../core/types.js';
import { warn } from '../core/warnings.js';
import { plainCell } from './cells.js';
import { COPIES_FORGET, type ColumnKey, isWord, NUMERAL } from './column-kinds.js';
import { isMissing, Levels } from './levels.js';
import { columnLabel, indexByName, Schema } from './schema.js';
import type { CellWriter, Names } from './sources/types.js';
import type { FloatArray } from './table.js';

/** A column of strings looks like an id if it has this many categories, and this share of its cells are distinct. */
const ID_LEVELS = 20;
const ID_SHARE = 0.8;

interface CategoricalColumn {
  /** In order of first appearance. */
  readonly levels: Levels;
  /** That of all its cells, unless the user listed it. */
  readonly type: string | undefined;
}

/** Categories get codes as they arrive, and `finish` puts them in order. */
export class SchemaLearner implements CellWriter {
  readonly cols: number;
  readonly names: Names;
  readonly data: FloatArray;
  readonly numeric: Uint8Array;
  private numericCount = 0;
  private readonly categorical: (CategoricalColumn | undefined)[];
  /** The row of each column's first cell that is not missing. */
  private readonly firstRow: Int32Array;
  /** The cell there, if it is a number. */
  private readonly firstNumber: Float64Array;
  private readonly hasMissing: Uint8Array;
  private index: ReadonlyMap<string, number> | undefined;

  constructor(data: FloatArray, cols: number, names: Names, listed: ReadonlySet<number>) {
    this.cols = cols;
    this.names = names;
    this.data = data;
    this.numeric = new Uint8Array(cols);
    this.hasMissing = new Uint8Array(cols);
    this.firstRow = new Int32Array(cols);
    this.firstNumber = new Float64Array(cols);
    this.categorical = new Array(cols).fill(undefined);
    for (const j of listed) this.categorical[j] = { levels: new Levels(), type: undefined };
  }

  get allNumeric(): boolean {
    return this.numericCount === this.cols;
  }

  columnOf(name: string): number {
    this.index ??= indexByName(this.names);
    return this.index.get(name) ?? -1;
  }

  mayLack(): boolean {
    return true;
  }

  encode(value: unknown, row: number, column: number): number {
    const code = this.categorical[column]?.levels.codeOf(value) ?? -1;
    return code >= 0 ? code : this.encodeNew(value, row, column);
  }

  /** For a table of numbers that needed no writing. */
  findMissing(): void {
    const { data, cols } = this;
    for (let at = 0; at < data.length; at++) if (Number.isNaN(data[at])) this.hasMissing[at % cols] = 1;
  }

  /** `settled` are the columns that were categorical in the table that these rows came from. */
  finish(settled: ReadonlySet<ColumnKey> | undefined): Schema {
    const { cols, names } = this;
    const categories = new Map<number, Levels>();
    for (let j = 0; j < cols; j++) {
      if (this.numeric[j] === 1) continue;
      const column = this.categorical[j];
      const isSettled = settled?.has(names?.[j] ?? j);
      if (column?.type === 'string') {
        if (!isSettled) this.checkParsed(j, column.levels);
        this.warnOfIds(j, column.levels);
      }
      if (column) categories.set(j, this.sortCodes(j, column.levels));
      else if (isSettled) categories.set(j, new Levels());
    }
    const optional = names ? Array.from(names.keys()).filter((j) => this.hasMissing[j] === 1) : [];
    return new Schema(cols, names?.slice(), categories, new Set(optional));
  }

  private encodeNew(given: unknown, row: number, j: number): number {
    if (isMissing(given)) {
      this.hasMissing[j] = 1;
      return Number.NaN;
    }
    let column = this.categorical[j];
    const isListed = column !== undefined && column.type === undefined;
    const value = typeof given === 'number' && !column ? given : plainCell(given, isListed, this.names, row, j);
    if (!column && typeof value === 'number') {
      if (this.numeric[j] === 0) {
        [this.numeric[j], this.firstRow[j], this.firstNumber[j]] = [1, row, value];
        this.numericCount++;
      }
      return value;
    }
    if (!column && this.numeric[j] === 0) {
      column = this.categorical[j] = { levels: new Levels(), type: typeof value };
      this.firstRow[j] = row;
    }
    if (!column || (column.type ?? typeof value) !== typeof value) throw this.mixedColumn(j, value, row);
    return column.levels.add(value === 0 ? 0 : value); // -0 is 0
  }

  private mixedColumn(j: number, value: Label, row: number): Error {
    const first = this.categorical[j]?.levels.values[0] ?? this.firstNumber[j];
    const example = (cell: Label, at: number): string => `${typeof cell}s (${describe(cell)} in row ${at})`;
    return invalidData(
      `X's ${columnLabel(this.names, j)} mixes ${example(first, this.firstRow[j])} and ${example(value, row)}. ` +
        'Convert it to one type, with null for missing cells, or list it in categoricalFeatures.',
    );
  }

  /** Numbers that were read from a file and never parsed would otherwise become thousands of categories. */
  private checkParsed(j: number, { values }: Levels): void {
    const numeral = values.some(isWord) ? undefined : values.find((value) => NUMERAL.test(String(value).trim()));
    if (numeral === undefined) return;
    throw invalidData(
      `X's ${columnLabel(this.names, j)} holds numbers written as strings, such as ${describe(numeral)}. Convert ` +
        `them with Number(), with null for missing cells, or list the column in categoricalFeatures. ${COPIES_FORGET}`,
    );
  }

  private warnOfIds(j: number, { size }: Levels): void {
    if (size < ID_LEVELS) return;
    const { data, cols } = this;
    let cells = 0;
    for (let at = j; at < data.length && size >= ID_SHARE * cells; at += cols) if (data[at] >= 0) cells++;
    if (size < ID_SHARE * cells) return;
    warn(
      `X's ${columnLabel(this.names, j)} has ${size} distinct strings in ${cells} cells, so a model can only ` +
        'memorise it. Leave it out if it is an id, or list it in categoricalFeatures to keep it. ' +
        'If it is a date, use DateFeatures; if free text, a vectoriser in a ColumnTransformer.',
    );
  }

  private sortCodes(j: number, arrived: Levels): Levels {
    const { data, cols } = this;
    const sorted = Levels.sorted(arrived.values);
    const codes = Int32Array.from(arrived.values, (value) => sorted.codeOf(value));
    for (let at = j; at < data.length; at += cols) if (data[at] >= 0) data[at] = codes[data[at] | 0];
    return sorted;
  }
}
