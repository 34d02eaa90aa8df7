export type FloatArray = Float32Array | Float64Array;

/** Row-major numbers. A category is its code, or UNSEEN; a missing cell is NaN. */
export interface Table {
  readonly data: FloatArray;
  readonly rows: number;
  readonly cols: number;
  /** `data` is the caller's own array: never change it, and copy what is kept. */
  readonly borrowed?: boolean;
}

export const UNSEEN = -1;

/** Rows `from` to `to`, or to the end, without a copy. */
export function sliceRows(table: Table, from: number, to: number): Table {
  const rows = Math.min(to, table.rows) - from;
  if (rows === table.rows) return table;
  return { ...table, data: table.data.subarray(from * table.cols, (from + rows) * table.cols), rows };
}

/** A copy of the listed rows. */
export function takeRows({ data, cols }: Table, rows: Int32Array): Table {
  const taken = new (data instanceof Float32Array ? Float32Array : Float64Array)(rows.length * cols);
  for (let i = 0, to = 0; i < rows.length; i++) {
    for (let from = rows[i] * cols, end = from + cols; from < end; from++) taken[to++] = data[from];
  }
  return { data: taken, rows: rows.length, cols };
}

/** The values of the listed rows. */
export function takeValues(values: ArrayLike<number>, rows: Int32Array): Float64Array {
  return new Float64Array(rows.length).map((_, i) => values[rows[i]]);
}

/** A copy of the listed columns. */
export function takeColumns({ data, rows, cols }: Table, columns: readonly number[]): Table {
  const taken = new Float64Array(rows * columns.length);
  for (let i = 0, to = 0; i < rows; i++) for (const j of columns) taken[to++] = data[i * cols + j];
  return { data: taken, rows, cols: columns.length };
}

/** A copy that is cut, or padded with zeros, to `length`. */
export function resized<List extends FloatArray | Int32Array | Uint8Array>(list: List, length: number): List {
  const copy = new (list.constructor as new (length: number) => List)(length);
  copy.set(list.subarray(0, length));
  return copy;
}

/** Four sums, so that each addition need not wait for the one before. */
export function sumOfMagnitudes(data: FloatArray, start: number, end: number): number {
  let a = 0;
  let b = 0;
  let c = 0;
  let d = 0;
  let i = start;
  for (; i + 3 < end; i += 4) {
    a += Math.abs(data[i]);
    b += Math.abs(data[i + 1]);
    c += Math.abs(data[i + 2]);
    d += Math.abs(data[i + 3]);
  }
  for (; i < end; i++) a += Math.abs(data[i]);
  return a + b + c + d;
}
