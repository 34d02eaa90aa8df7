import { limitExceeded } from '../core/errors.js';

export const MAX_ROWS = 2 ** 25;
export const MAX_COLUMNS = 2 ** 20;
/** Half of what WebAssembly can address, which leaves room for what the kernels derive from a table. */
export const MAX_TABLE_BYTES = 2 ** 31;

export function count(value: number): string {
  return value.toLocaleString('en-US');
}

/** Refuses a table that is too large, before it is allocated. */
export function checkTableSize(what: string, rows: number, cols: number, bytesPerValue: number): void {
  if (rows > MAX_ROWS) throw limitExceeded(`${what} has ${count(rows)} rows; the limit is ${count(MAX_ROWS)}.`);
  if (cols > MAX_COLUMNS) {
    throw limitExceeded(`${what} has ${count(cols)} columns; the limit is ${count(MAX_COLUMNS)}.`);
  }
  if (rows * cols * bytesPerValue > MAX_TABLE_BYTES) {
    throw limitExceeded(
      `${what} has ${count(rows)} × ${count(cols)} values of ${bytesPerValue} bytes; the limit is 2 GiB in all.`,
    );
  }
}
