import { describe, invalidData } from '../../core/errors.js';
import { isRecord } from '../../core/options.js';
import { didYouMean } from '../../core/spelling.js';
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

function recordAt(records: readonly RecordRow[], row: number): RecordRow {
  const record = records[row];
  if (!isRecord(record)) throw invalidData(`Row ${row} is ${describe(record)}, but row 0 is a record.`);
  return record;
}

function absentKey(record: RecordRow, row: number, name: string, writer: CellWriter): Error {
  const strangers = Object.keys(record).filter((key) => writer.columnOf(key) < 0);
  const hint = didYouMean(name, strangers).replace('Did you mean', 'Is it misspelt as');
  return invalidData(`Row ${row} has no key ${describe(name)}, which every training row had.${hint}`);
}

/** For a record that lacks a key, or has it as a getter of its class. */
function writeByName(record: RecordRow, row: number, writer: CellWriter): void {
  const { cols, data } = writer;
  const names = writer.names as readonly string[];
  for (let j = 0; j < cols; j++) {
    const value = cellOf(record, names[j]);
    if (value === undefined && !writer.mayLack(j) && !Object.hasOwn(record, names[j])) {
      throw absentKey(record, row, names[j], writer);
    }
    data[row * cols + j] = writer.encode(value, row, j);
  }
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
    const { cols, data, numeric } = writer;
    const names = writer.names as readonly string[];
    // The key last met in each place where it was not that column's, and its own column.
    const keys: string[] = [];
    const columns: number[] = [];
    for (let row = 0, at = 0; row < this.rows; row++, at += cols) {
      const record = recordAt(this.records, row);
      let place = 0;
      let found = 0;
      // Engines read a record several times faster in a loop over its keys than by looking each one up.
      for (const key in record) {
        let j = place++;
        if (j >= cols || key !== names[j]) {
          if (keys[j] !== key) [keys[j], columns[j]] = [key, writer.columnOf(key)];
          j = columns[j];
          if (j < 0 && onlyThese && Object.hasOwn(record, key)) return false;
          if (j < 0) continue;
        }
        const value = record[key];
        if (typeof value === 'number' && numeric[j] === 1) data[at + j] = value;
        else if (typeof value === 'function') continue;
        else data[at + j] = writer.encode(value, row, j);
        found++;
      }
      if (found < cols) writeByName(record, row, writer);
    }
    return true;
  }
}
