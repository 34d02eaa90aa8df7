// The program that decodes one Parquet or Arrow file for the command. read-columnar.ts says why it is one of its own.

import { describe, invalidData, LanewiseError, messageOf } from '../../core/errors.js';
import { nameFinder } from '../../csv/names.js';
import type { Column } from '../../data/columns/column.js';
import { openArrow } from './arrow.js';
import { openParquet } from './parquet.js';
import { checkCells, checkDecompressedSize, type Job, type Message } from './protocol.js';

/** Waits until the message has gone, so that only one column is held at a time. */
function send(message: Message): Promise<unknown> {
  return new Promise((done) => process.send?.(message, done));
}

/** Numbers get an array of their own, since a view would take the whole file along. Long integers become digits. */
function portable(column: Column): Column {
  if (column.form === 'numbers') return { ...column, values: new Float64Array(column.values) };
  const values = column.values.map((value) => (typeof value === 'boolean' ? value : String(value)));
  return { ...column, values, isCategorical: true };
}

function checkNames(names: readonly string[]): void {
  if (names.length === 0 || names.some((name) => typeof name !== 'string')) throw new Error('its columns lack names');
  const seen = new Set<string>();
  const repeated = names.find((name) => seen.size === seen.add(name).size);
  if (repeated !== undefined) throw invalidData(`Two columns are named ${describe(repeated)}. Rename one.`);
}

async function decode({ format, bytes: sent, drop }: Job): Promise<void> {
  if (sent.length === 0) throw invalidData(`The ${format} file is empty.`);
  // A copy, because Arrow's buffers are viewed in place, and must be aligned.
  const bytes = Buffer.from(new Uint8Array(sent).buffer);
  const file = format === 'Parquet' ? openParquet(bytes) : openArrow(bytes);
  const { names, rows } = file;
  checkNames(names);
  if (!(rows >= 0)) throw new Error('it has no count of rows');
  if (rows === 0) throw invalidData(`The ${format} file has no rows.`);
  const dropped = new Set(drop.map(nameFinder(names)));
  const wanted = new Set(Array.from(names.keys()).filter((j) => !dropped.has(j) && file.isPlain(j)));
  checkCells(rows, wanted.size);
  checkDecompressedSize(file.sizeOf(Array.from(wanted)));
  await send({ type: 'header', names, rows });
  for (const j of names.keys()) {
    const column = wanted.has(j) ? portable(await file.read(j, () => send({ type: 'progress' }))) : undefined;
    await send({ type: 'column', column });
  }
}

/** A decoder that trips over nonsense throws the engine's own errors, which would tell a user nothing. */
function failure(error: unknown): Message {
  if (error instanceof LanewiseError) return { type: 'error', message: error.message, code: error.code };
  const tripped = error instanceof TypeError || error instanceof RangeError;
  return { type: 'error', message: tripped ? 'its parts do not fit together' : messageOf(error), code: undefined };
}

process.once('message', (job: Job) => decode(job).catch((error) => send(failure(error))));
