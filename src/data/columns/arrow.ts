// Reads the vectors of apache-arrow and flechette by their shape. Both keep the buffers of Arrow's columnar format, a
// chunk at a time. Asking for each cell instead is ten or more times slower, so only rare types are read that way.

import { invalidData } from '../../core/errors.js';
import type { ArrowTable, ArrowVector } from '../../core/types.js';
import { type Chunk, type NumberReader, numberReaderFor, Type, type VectorType } from './arrow-numbers.js';
import {
  type Column,
  cellsIn,
  codedColumn,
  columnOfCells,
  type NumberArray,
  numberColumn,
  takeColumn,
} from './column.js';
import { StringCoder } from './string-coder.js';

export function isArrowTable(X: unknown): X is ArrowTable {
  const table = X as Partial<ArrowTable> | null | undefined;
  return (
    typeof table?.getChild === 'function' && Array.isArray(table.schema?.fields) && Number.isInteger(table.numRows)
  );
}

export function isArrowVector(value: unknown): value is ArrowVector<unknown> {
  const vector = value as Partial<ArrowVector<unknown>> | null | undefined;
  return typeof vector?.get === 'function' && Number.isInteger(vector.length);
}

function bitAt(bits: ArrayLike<number>, at: number): number {
  return (bits[at >> 3] >> (at & 7)) & 1;
}

/** A null's slot in a buffer may hold anything. */
function markNulls(chunk: Chunk, part: Float64Array | Int32Array, mark: number): void {
  const validity = chunk.nullBitmap ?? chunk.validity;
  if (chunk.nullCount === 0 || !validity?.length) return;
  const offset = chunk.offset ?? 0;
  for (let i = 0; i < part.length; i++) if (bitAt(validity, offset + i) === 0) part[i] = mark;
}

/** Has `fill` write each chunk's part of one array. */
function joined<List extends Float64Array | Int32Array>(
  whole: List,
  chunks: readonly Chunk[],
  fill: (chunk: Chunk, part: List) => void,
): List {
  let at = 0;
  for (const chunk of chunks) {
    if (chunk.length > 0) fill(chunk, whole.subarray(at, at + chunk.length) as List);
    at += chunk.length;
  }
  return whole;
}

function checkIntact(isIntact: boolean, what: string): void {
  if (!isIntact) throw invalidData(`${what} is damaged: its Arrow buffers do not fit its cells.`);
}

function readNumbers(chunks: readonly Chunk[], rows: number, reader: NumberReader, what: string): NumberArray {
  for (const { values, length } of chunks) {
    checkIntact(length === 0 || values?.byteLength >= length * (reader.bytes ?? values?.BYTES_PER_ELEMENT), what);
  }
  if (!reader.bytes && chunks.length === 1 && chunks[0].nullCount === 0) {
    return chunks[0].values.subarray(0, rows) as NumberArray;
  }
  return joined(new Float64Array(rows), chunks, (chunk, part) => {
    reader.read(chunk, part);
    markNulls(chunk, part, Number.NaN);
  });
}

/** Such integers are probably ids, which must stay distinct. */
function readBigInts(chunks: readonly Chunk[], rounded: NumberArray): Column {
  const cells = chunks.flatMap(({ values, length }) => Array.from(values.subarray(0, length) as BigInt64Array));
  return columnOfCells(cells.map((cell, row) => (Number.isNaN(rounded[row]) ? null : cell)));
}

function readBooleans(chunks: readonly Chunk[], rows: number, what: string): Column {
  const codes = joined(new Int32Array(rows), chunks, (chunk, part) => {
    const { values, offset = 0 } = chunk;
    checkIntact(8 * values?.length >= offset + part.length, what);
    for (let i = 0; i < part.length; i++) part[i] = bitAt(values as Uint8Array, offset + i);
    markNulls(chunk, part, -1);
  });
  return codedColumn(codes, [false, true]);
}

function readStrings(chunks: readonly Chunk[], rows: number, what: string): Column {
  const coder = new StringCoder(rows);
  const codes = joined(new Int32Array(rows), chunks, (chunk, part) => {
    const given = chunk.valueOffsets ?? chunk.offsets ?? [];
    const offsets = typeof given[0] === 'bigint' ? Int32Array.from(given, Number) : (given as Int32Array);
    markNulls(chunk, part, -1);
    checkIntact(coder.code((chunk.values ?? new Uint8Array(0)) as Uint8Array, offsets, part), what);
  });
  return codedColumn(codes, coder.strings);
}

/** Chunks may share a dictionary or each have their own, and a dictionary may hold nulls and repeats. */
function readDictionary(chunks: readonly Chunk[], rows: number, what: string): Column {
  const values: unknown[] = [];
  const spans = new Map<unknown, { first: number; count: number }>();
  const codes = joined(new Int32Array(rows), chunks, (chunk, part) => {
    const { dictionary, values: keys } = chunk;
    checkIntact(keys?.length >= part.length, what);
    if (!spans.has(dictionary)) {
      const cells = isArrowVector(dictionary) ? cellsIn(readArrowVector(dictionary, what)) : [];
      spans.set(dictionary, { first: values.length, count: cells.length });
      for (const cell of cells) values.push(cell);
    }
    const { first, count } = spans.get(dictionary) as { first: number; count: number };
    const own = keys.subarray(0, part.length);
    part.set(typeof own[0] === 'bigint' ? Array.from(own as BigInt64Array, Number) : (own as NumberArray));
    for (let i = 0; i < part.length; i++) part[i] = part[i] >= 0 && part[i] < count ? first + part[i] : -2;
    markNulls(chunk, part, -1);
    checkIntact(!part.includes(-2), what);
  });
  if (values.every((value) => typeof value === 'string')) return codedColumn(codes, values);
  return columnOfCells(Array.from(codes, (code) => (code < 0 ? null : values[code])));
}

/**
 * Run-end encoding, which only flechette has. Its cells follow the options that the table was opened with, so they would
 * not tell a date from a number, and a decimal might lack its point.
 */
function readRuns(chunks: readonly Chunk[], type: VectorType, rows: number, what: string): Column | undefined {
  let run = 0;
  const places = joined(new Int32Array(rows), chunks, ({ children: [ends, { length }] = [] }, part) => {
    let at = 0;
    for (let k = 0; k < length; k++) {
      const end = Number(ends.values[k]);
      part.fill(run++, at, end);
      at = end;
    }
    checkIntact(at >= part.length, what);
  });
  const parts = chunks.flatMap(({ length, children = [] }) => (length > 0 ? children[1] : []));
  const values = type.children && readBuffers(parts, type.children[1].type, run, what);
  return values && takeColumn(values, places);
}

function readBuffers(chunks: readonly Chunk[], type: VectorType, rows: number, what: string): Column | undefined {
  checkIntact(chunks.reduce((sum, { length }) => sum + length, 0) === rows, what);
  if (type.typeId === Type.dictionary) return readDictionary(chunks, rows, what);
  if (type.typeId === Type.utf8 || type.typeId === Type.largeUtf8) return readStrings(chunks, rows, what);
  if (type.typeId === Type.runEndEncoded) return readRuns(chunks, type, rows, what);
  if (type.typeId === Type.bool) return readBooleans(chunks, rows, what);
  const reader = numberReaderFor(type);
  if (!reader) return undefined;
  const values = readNumbers(chunks, rows, reader, what);
  return reader.mayRound && values.some((value) => Math.abs(value) >= 2 ** 53)
    ? readBigInts(chunks, values)
    : numberColumn(values, reader.isDate);
}

/** `what` names the vector in messages. */
export function readArrowVector(vector: ArrowVector<unknown>, what: string): Column {
  const { data, type } = vector as { data?: readonly Chunk[]; type?: VectorType };
  const column = Array.isArray(data) && type && readBuffers(data, type, vector.length, what);
  return column || columnOfCells(Array.from({ length: vector.length }, (_, row) => vector.get(row)));
}
