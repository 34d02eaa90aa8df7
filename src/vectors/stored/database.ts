// The IndexedDB database of an index: its name, its failures and its deletion.

import { deleteDB } from 'idb';
import { describe, LanewiseError, limitExceeded, messageOf } from '../../core/errors.js';
import { type Check, checkValue, refuseOptions } from '../../core/options.js';

/** @internal */
export function nameCheck(): Check {
  return { expected: 'a string that is not empty', accepts: (value) => typeof value === 'string' && value !== '' };
}

/** @internal */
export function databaseName(name: string): string {
  return `lanewise:${name}`;
}

/** @internal */
export function requireIndexedDb(owner: string): void {
  if ('indexedDB' in globalThis) return;
  throw new LanewiseError(
    'BACKEND_UNAVAILABLE',
    `${owner} needs a browser with IndexedDB, and there is none here. In Node, use VectorIndex, with save() and load().`,
  );
}

/** @internal */
export function storageError(name: string, thrown: unknown): LanewiseError {
  if (thrown instanceof LanewiseError) return thrown;
  const subject = `the index ${describe(name)}`;
  if ((thrown as Error | null)?.name === 'QuotaExceededError') {
    return limitExceeded(`The browser's storage quota for this site is full, so ${subject} was not changed.`);
  }
  if (thrown instanceof RangeError) return limitExceeded(`There is no memory for ${subject}: ${thrown.message}.`);
  return new LanewiseError('BACKEND_UNAVAILABLE', `IndexedDB failed on ${subject}: ${messageOf(thrown)}`);
}

/** Deletes a stored index, if there is one of this name. Wherever it is open, later calls reject. */
export async function deleteIndex(name: string): Promise<void> {
  refuseOptions('deleteIndex', arguments, 1);
  checkValue('deleteIndex', 'name', name, nameCheck());
  requireIndexedDb('deleteIndex');
  try {
    await deleteDB(databaseName(name));
  } catch (thrown) {
    throw storageError(name, thrown);
  }
}
