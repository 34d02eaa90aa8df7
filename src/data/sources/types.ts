import type { NumericArray } from '../../core/types.js';
import type { FloatArray } from '../table.js';

export type Names = readonly string[] | undefined;

/** Turns cells into the numbers of a row-major table. One kind learns the columns, and one knows them. */
export interface CellWriter {
  /** A key may have a space where the column's name has an underscore, or the reverse. */
  readonly ignoresSpaces?: boolean;
  /** Its model's file may not show which keys the training rows had. */
  readonly isImported?: boolean;
  readonly cols: number;
  readonly names: Names;
  readonly data: FloatArray;
  /** 1 for each column in which a source may store a number without `encode`. A named column's NaN must be encoded. */
  readonly numeric: Uint8Array;
  /** Whether that holds of every column. */
  readonly allNumeric: boolean;
  /** The number that stands for a cell. It throws if the column cannot hold it. `row` is for messages. */
  encode(value: unknown, row: number, column: number): number;
  /** The column that has this name, or -1. */
  columnOf(name: string): number;
  /** Whether a row may leave out the column, which is then missing. */
  mayLack(column: number): boolean;
}

/** One form of X. */
export interface Source {
  readonly form: 'matrix' | 'lists' | 'records' | 'columns' | 'sparse';
  readonly rows: number;
  /** Whether its type alone shows that float32 holds every value exactly. */
  readonly isSinglePrecision: boolean;
  /** Which of the columns last matched are categorical whatever their cells, if the form knows. */
  readonly settled?: ReadonlySet<string | number>;
  /** Its own columns. Records give those of the first, unless `exhaustive`. */
  header(exhaustive?: boolean): { readonly cols: number; readonly names: Names };
  /** Checks that it can give these columns. If it holds them as one row-major array of numbers, that is the result. */
  match(cols: number, names: Names): Exclude<NumericArray, BigInt64Array | BigUint64Array> | undefined;
  /** Writes the columns last matched. With `onlyThese`, it stops and gives `false` on meeting another. */
  write(writer: CellWriter, onlyThese: boolean): boolean;
}
