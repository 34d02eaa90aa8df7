import { describe, invalidData } from '../../core/errors.js';
import { isList } from '../../core/options.js';
import { didYouMean } from '../../core/spelling.js';
import type { MatrixLike, NumericArray } from '../../core/types.js';
import { warn } from '../../core/warnings.js';
import { columnCount, fitsFloat32, isBigInts } from './lists.js';
import type { CellWriter, Names, Source } from './types.js';

/** A matrix may use the key `names` for something of its own, such as its rows. */
export function columnNamesOf({ names, cols }: MatrixLike): Names {
  if (!Array.isArray(names) || names.length !== cols) return undefined;
  return new Set(names.filter((name) => typeof name === 'string')).size === cols ? names : undefined;
}

/** `{ data, rows, cols }`, perhaps with `names`. */
export class MatrixSource implements Source {
  readonly form = 'matrix';
  readonly rows: number;
  private readonly matrix: MatrixLike;
  /** Its own column for each of those matched, unless they are in order. */
  private order: readonly number[] | undefined;

  constructor(matrix: MatrixLike) {
    const { data, rows, cols } = matrix;
    if (!ArrayBuffer.isView(data) || !isList(data)) {
      throw invalidData(`X.data must be a numeric typed array; got ${describe(data)}.`);
    }
    if (!Number.isInteger(rows) || !Number.isInteger(cols) || rows < 0 || cols < 0) {
      throw invalidData(`X.rows and X.cols must be whole numbers; got ${describe(rows)} and ${describe(cols)}.`);
    }
    if (data.length !== rows * cols) {
      throw invalidData(`X.data has ${data.length} values, but ${rows} rows of ${cols} columns need ${rows * cols}.`);
    }
    this.matrix = matrix;
    this.rows = rows;
  }

  get isSinglePrecision(): boolean {
    return fitsFloat32(this.matrix.data);
  }

  header(): { cols: number; names: Names } {
    const { cols } = this.matrix;
    const names = columnNamesOf(this.matrix);
    if (!names && Array.isArray(this.matrix.names)) {
      warn(`X.names is not used, because it is not a distinct string for each of the ${columnCount(cols)}.`);
    }
    return { cols, names };
  }

  match(cols: number, names: Names): Exclude<NumericArray, BigInt64Array | BigUint64Array> | undefined {
    const { data, cols: own } = this.matrix;
    this.order = names && this.orderOf(names);
    if (this.order) return undefined;
    if (own !== cols) throw invalidData(`X has ${columnCount(own)}, but the model was fitted on ${cols}.`);
    return isBigInts(data) ? undefined : data;
  }

  write(writer: CellWriter): boolean {
    const { cols, data, numeric } = writer;
    const { order, matrix } = this;
    for (let row = 0; row < this.rows; row++) {
      for (let j = 0; j < cols; j++) {
        const cell = matrix.data[row * matrix.cols + (order ? order[j] : j)];
        const isPlain = typeof cell === 'number' && numeric[j] === 1 && !Number.isNaN(cell);
        data[row * cols + j] = isPlain ? cell : writer.encode(cell, row, j);
      }
    }
    return true;
  }

  private orderOf(wanted: readonly string[]): number[] | undefined {
    const { names, cols } = this.matrix;
    const isAsWanted = Array.isArray(names) && cols === wanted.length && wanted.every((name, j) => name === names[j]);
    const own = isAsWanted ? undefined : columnNamesOf(this.matrix);
    if (!own) return undefined;
    const places = new Map(own.map((name, j) => [name, j]));
    const order = wanted.map((name) => places.get(name) ?? -1);
    if (!order.includes(-1)) return order;
    const lacking = wanted[order.indexOf(-1)];
    const problem = `X.names lacks ${describe(lacking)}, which the model was fitted on.`;
    // Other spellings in the same places are most likely the same columns.
    if (cols === wanted.length && order.every((place, j) => place < 0 || place === j)) {
      warn(`${problem} The columns are taken in the order of featureNames.`);
      return undefined;
    }
    throw invalidData(problem + didYouMean(lacking, own).replace('Did you mean', 'Is it misspelt as'));
  }
}
