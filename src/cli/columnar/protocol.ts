// What the command and its decoder say to one another, and the limits that both keep to.

import { type ErrorCode, limitExceeded } from '../../core/errors.js';
import type { Column } from '../../data/columns/column.js';
import { checkTableSize } from '../../data/limits.js';

export type Format = 'Parquet' | 'Arrow';

export interface Job {
  readonly format: Format;
  readonly bytes: Uint8Array;
  /** Columns to leave unread. */
  readonly drop: readonly string[];
}

/** A column comes for each name, in order. It is absent if it was dropped, or is of a type that no model can use. */
export type Message =
  | { readonly type: 'header'; readonly names: readonly string[]; readonly rows: number }
  | { readonly type: 'progress' }
  | { readonly type: 'column'; readonly column: Column | undefined }
  | { readonly type: 'error'; readonly message: string; readonly code: ErrorCode | undefined };

/** A file whose metadata has been read. */
export interface OpenFile {
  readonly names: readonly string[];
  readonly rows: number;
  /** Whether a column holds numbers, dates, text or booleans. */
  isPlain(index: number): boolean;
  /** The bytes that these columns take when they are decompressed. */
  sizeOf(indices: readonly number[]): number;
  read(index: number, onProgress: () => void): Column | Promise<Column>;
}

const MAX_DECOMPRESSED_BYTES = 2 ** 31;
const MAX_CELLS = 2 ** 27;

export function checkDecompressedSize(size: number): void {
  if (size > MAX_DECOMPRESSED_BYTES)
    throw limitExceeded('The file holds more than the limit of 2 GiB when it is decompressed, or else is damaged.');
}

export function checkCells(rows: number, cols: number): void {
  checkTableSize('The file', rows, cols, 0);
  if (rows * cols <= MAX_CELLS) return;
  const [height, limit] = [rows, MAX_CELLS].map((count) => count.toLocaleString('en-US'));
  throw limitExceeded(`The file has ${height} × ${cols} cells; the limit is ${limit}. Leave columns out with --drop.`);
}
