import { limitExceeded } from '../core/errors.js';

/** Records take several times the room of their text. */
export const MAX_CSV_BYTES = 2 ** 27;
const MAX_STREAM_BYTES = 2 ** 30;
/** Strings live on the JavaScript heap, and a program that fills it is ended with no error to catch. */
const MAX_DISTINCT = 2 ** 24;

export function checkCsvSize(size: number): void {
  if (size <= MAX_CSV_BYTES) return;
  throw limitExceeded(
    `The CSV has ${Math.ceil(size / 2 ** 20)} MiB; the limit is 128 MiB. readCsvTable reads a stream of up to 1 GiB.`,
  );
}

export function checkStreamSize(size: number): void {
  if (size > MAX_STREAM_BYTES) throw limitExceeded('The CSV has more than 1 GiB, which is the limit.');
}

export function checkDistinctCount(count: number): void {
  if (count <= MAX_DISTINCT) return;
  throw limitExceeded(
    `The CSV has more than ${MAX_DISTINCT} distinct cells of text, which is the limit. Leave out ids and free text with the option drop (--drop).`,
  );
}
