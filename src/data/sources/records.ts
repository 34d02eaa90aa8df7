import { describe, invalidData } from '../../core/errors.js';
import { isRecord } from '../../core/options.js';
import { didYouMean } from '../../core/spelling.js';
import { underscored } from '../schema.js';
import type { CellWriter, Names, Source } from './types.js';

export type RecordRow = Readonly<Record<string, unknown>>;

/** A record's cell. A column may be called "constructor", which every object inherits. */
export function cellOf(record: RecordRow, name: string): unknown {
  const value = record[name];
  const isInherited = (typeof value === 'function' || name === '__proto__') && !Object.hasOwn(record, name);
  return isInherited ? undefined : value;
}

/** Every key of every record, in order of first appearance. */
export function keysOf(records: readonly RecordRow[]): string[] {
  const keys = new Set<string>();
  let previous: string[] = [];
  for (let row = 0; row < records.length; row++) {
    const own = Object.keys(recordAt(records, row));
    for (let j = 0; j < own.length; j++) if (own[j] !== previous[j]) keys.add(own[j]);
    previous = own;
  }
  return Array.from(keys);
}

export function recordAt(records: readonly RecordRow[], row: number): RecordRow {
  const record = records[row];
  if (!isRecord(record)) throw invalidData(`Row ${row} is ${describe(record)}, but row 0 is a record.`);
  return record;
}

function absentKey(record: RecordRow, row: number, name: string, writer: CellWriter): Error {
  const strangers = Object.keys(record).filter((key) => writer.columnOf(key) < 0);
  const hint = didYouMean(name, strangers).replace('Did you mean', 'Is it misspelt as');
  const reason = writer.isImported ? 'the model needs. Use null for a missing cell' : 'every training row had';
  return invalidData(`Row ${row} has no key ${describe(name)}, which ${reason}.${hint}`);
}

/** For a record that lacks a key, or has it as a getter of its class. */
function writeByName(record: RecordRow, row: number, writer: CellWriter): void {
  const { cols, data } = writer;
  const names = writer.names as readonly string[];
  const keys = writer.ignoresSpaces && new Map(Object.keys(record).map((key) => [underscored(key), key]));
  for (let j = 0; j < cols; j++) {
    const key = (keys && !(names[j] in record) && keys.get(underscored(names[j]))) || names[j];
    const value = cellOf(record, key);
    if (value === undefined && !writer.mayLack(j) && !Object.hasOwn(record, key)) {
      throw absentKey(record, row, names[j], writer);
    }
    data[row * cols + j] = writer.encode(value, row, j);
  }
}

/** Short calls are optimised sooner, and better, than one long loop. */
const ROWS_PER_CALL = 256;

/**
 * Writes records whose keys are just the columns, in order, and gives the first row that is otherwise. Engines read a
 * record several times faster in a loop over its keys than by looking each one up.
 */
function writeInOrder(records: readonly RecordRow[], first: number, end: number, writer: CellWriter): number {
  const { cols, data, numeric } = writer;
  const names = writer.names as readonly string[];
  for (let row = first, at = first * cols; row < end; row++, at += cols) {
    const record = records[row];
    if (!isRecord(record)) return row;
    let j = 0;
    for (const key in record) {
      if (j === cols || key !== names[j]) return row;
      const value = record[key];
      if (typeof value === 'number' && numeric[j] === 1 && !Number.isNaN(value)) data[at + j] = value;
      else if (typeof value === 'function') return row;
      else data[at + j] = writer.encode(value, row, j);
      j++;
    }
    if (j < cols) return row;
  }
  return end;
}

/** As `writeInOrder`, for records of numbers with none missing. A loop that calls nothing checks its arrays only once. */
function writeNumbers(records: readonly RecordRow[], first: number, end: number, writer: CellWriter): number {
  const { cols, data } = writer;
  const names = writer.names as readonly string[];
  for (let row = first, at = first * cols; row < end; row++, at += cols) {
    const record = records[row];
    if (!isRecord(record)) return row;
    let j = 0;
    let sum = 0;
    for (const key in record) {
      if (key !== names[j]) return row;
      const value = record[key];
      if (typeof value !== 'number') return row;
      data[at + j++] = value;
      sum += value;
    }
    if (j < cols || Number.isNaN(sum)) return row;
  }
  return end;
}

/** The key last met in each place of a record, and its column or -1. */
interface KeyOrder {
  readonly keys: string[];
  readonly columns: number[];
}

/** With `onlyThese`, it stops and gives `false` at a key that is no column. */
function writeInAnyOrder(
  records: readonly RecordRow[],
  row: number,
  writer: CellWriter,
  { keys, columns }: KeyOrder,
  onlyThese: boolean,
): boolean {
  const { cols, data, numeric } = writer;
  const record = recordAt(records, row);
  let place = 0;
  let found = 0;
  for (const key in record) {
    if (keys[place] !== key) {
      keys[place] = key;
      columns[place] = writer.columnOf(key);
    }
    const j = columns[place++];
    if (j < 0 && onlyThese && Object.hasOwn(record, key)) return false;
    const value = j < 0 ? undefined : record[key];
    if (j < 0 || typeof value === 'function') continue;
    const isPlain = typeof value === 'number' && numeric[j] === 1 && !Number.isNaN(value);
    data[row * cols + j] = isPlain ? value : writer.encode(value, row, j);
    found++;
  }
  if (found < cols) writeByName(record, row, writer);
  return true;
}

/** An array of objects, with a key for each column. */
export class RecordSource implements Source {
  readonly form = 'records';
  readonly isSinglePrecision = false;
  readonly rows: number;
  private readonly records: readonly RecordRow[];

  constructor(records: readonly RecordRow[]) {
    this.records = records;
    this.rows = records.length;
  }

  header(exhaustive?: boolean): { cols: number; names: Names } {
    const names = exhaustive ? keysOf(this.records) : Object.keys(this.records[0]);
    return { cols: names.length, names };
  }

  match(_: number, names: Names): undefined {
    if (!names) throw invalidData('X holds records, but the model was fitted without column names. Pass arrays.');
  }

  write(writer: CellWriter, onlyThese: boolean): boolean {
    const { records, rows } = this;
    const order: KeyOrder = { keys: [], columns: [] };
    for (let row = 0; row < rows; ) {
      const end = Math.min(row + ROWS_PER_CALL, rows);
      if (writer.allNumeric) row = writeNumbers(records, row, end, writer);
      row = writeInOrder(records, row, end, writer);
      // Where one record is out of order, those near it usually are too.
      for (; row < end; row++) if (!writeInAnyOrder(records, row, writer, order, onlyThese)) return false;
    }
    return true;
  }
}
