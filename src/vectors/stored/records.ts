// What IndexedDB holds of an index: a snapshot, and a log of the changes since. docs/browser-index.md specifies it.

import { type DBSchema, type IDBPDatabase, type IDBPTransaction, openDB } from 'idb';
import { invalidModel } from '../../core/errors.js';
import { Fields } from '../../core/saved/fields.js';
import type { VectorId } from '../types.js';
import { databaseName } from './database.js';

/** It is the database's own version, so the browser makes the tabs of an older release let go before an upgrade. */
const FORMAT_VERSION = 1;
/** Browsers limit the size of a record, and copy it several times on its way. */
const PART_BYTES = 2 ** 24;
const MAX_SNAPSHOT_BYTES = 2 ** 32;
const RECORDS_PER_READ = 32;
const STORES = ['head', 'snapshot', 'log'] as const;

/** Changes are numbered from 1. The snapshot holds those up to `base`, and the log holds the rest, up to `last`. */
export interface Head {
  readonly base: number;
  readonly last: number;
  readonly snapshotBytes: number;
}

/** The rows of an upsert, as a saved index of their own; or the ids of a removal. */
export type Change = Uint8Array | VectorId[];

interface Layout extends DBSchema {
  head: { key: 0; value: Head };
  /** Each part is under its offset. */
  snapshot: { key: number; value: Uint8Array };
  log: { key: number; value: Change };
}

export type Database = IDBPDatabase<Layout>;
export type Reading = IDBPTransaction<Layout, typeof STORES, 'readonly' | 'readwrite'>;
export type Writing = IDBPTransaction<Layout, typeof STORES, 'readwrite'>;

/** A new database starts with `empty` as its snapshot. `onLost` is called if it is deleted, upgraded or cleared. */
export async function openDatabase(name: string, empty: Uint8Array, onLost: () => void): Promise<Database> {
  const database = await openDB<Layout>(databaseName(name), FORMAT_VERSION, {
    upgrade(created) {
      created.createObjectStore('head').put({ base: 0, last: 0, snapshotBytes: empty.length }, 0);
      created.createObjectStore('snapshot').put(empty, 0);
      created.createObjectStore('log');
    },
    blocking: onLost,
    terminated: onLost,
  }).catch((error) => {
    if (error.name !== 'VersionError') throw error;
    throw invalidModel(`a later release of Lanewise stored it. This one reads format version ${FORMAT_VERSION}.`);
  });
  if (STORES.every((store) => database.objectStoreNames.contains(store))) return database;
  database.close();
  throw invalidModel('its database does not have the stores of an index.');
}

/** Resolves once all that `work` wrote is on disk. If it rejects, nothing was written. `work` may await only requests. */
export async function transact<Result>(
  database: Database,
  mode: 'readonly' | 'readwrite',
  work: (transaction: Writing) => Promise<Result>,
): Promise<Result> {
  const transaction = database.transaction(STORES, mode, { durability: 'strict' }) as Writing;
  try {
    return (await Promise.all([work(transaction), transaction.done]))[0];
  } catch (thrown) {
    // When the browser aborts, requests say only that, and the transaction has the cause.
    const cause = transaction.error ?? thrown;
    try {
      transaction.abort();
    } catch {
      // It has already ended.
    }
    throw cause;
  }
}

export async function readHead(transaction: Reading): Promise<Head> {
  const head = new Fields(await transaction.objectStore('head').get(0), 'head');
  const base = head.integer('base', 0, Number.MAX_SAFE_INTEGER);
  return {
    base,
    last: head.integer('last', base, Number.MAX_SAFE_INTEGER),
    snapshotBytes: head.integer('snapshotBytes', 1, MAX_SNAPSHOT_BYTES),
  };
}

export async function readSnapshot(transaction: Reading, { snapshotBytes }: Head): Promise<Uint8Array> {
  const bytes = new Uint8Array(snapshotBytes);
  for (let at = 0; at < snapshotBytes; ) {
    const part = await transaction.objectStore('snapshot').get(at);
    if (!(part instanceof Uint8Array) || part.length === 0 || at + part.length > snapshotBytes) {
      throw invalidModel(`the part of its snapshot at byte ${at} is missing or damaged.`);
    }
    bytes.set(part, at);
    at += part.length;
  }
  return bytes;
}

/** Some of the changes that follow number `after`, in order. */
export async function readChanges(transaction: Reading, after: number, { last }: Head): Promise<Change[]> {
  const end = Math.min(last, after + RECORDS_PER_READ);
  const changes = await transaction.objectStore('log').getAll(IDBKeyRange.bound(after + 1, end));
  if (changes.length === end - after) return changes;
  throw invalidModel(`its log lacks some of the changes from ${after + 1} to ${end}.`);
}

export async function appendChange(transaction: Writing, head: Head, change: Change): Promise<void> {
  const last = head.last + 1;
  await transaction.objectStore('log').add(change, last);
  await transaction.objectStore('head').put({ ...head, last }, 0);
}

/** Replaces the snapshot and the log with `bytes`, which hold every change up to `last`. */
export async function writeSnapshot(transaction: Writing, last: number, bytes: Uint8Array): Promise<void> {
  await transaction.objectStore('log').clear();
  await transaction.objectStore('snapshot').clear();
  for (let at = 0; at < bytes.length; at += PART_BYTES) {
    // A view would be stored with its whole buffer.
    await transaction.objectStore('snapshot').put(bytes.slice(at, at + PART_BYTES), at);
  }
  await transaction.objectStore('head').put({ base: last, last, snapshotBytes: bytes.length }, 0);
}
