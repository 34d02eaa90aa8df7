import { describe, invalidData, limitExceeded } from '../core/errors.js';
import { isRecord } from '../core/options.js';
import { count } from '../data/limits.js';
import type { MetadataValue, VectorId } from './types.js';

/** A row's metadata. A row with no keys has no object. */
export type Attributes = Readonly<Record<string, MetadataValue>> | undefined;

const MAX_METADATA_LENGTH = 2 ** 20;
/** What each key is charged beyond its text, which covers a number and the punctuation of JSON. */
const KEY_LENGTH = 8;

export const METADATA_VALUE = 'a string, a finite number, a boolean or null';

export function isMetadataValue(value: unknown): value is MetadataValue {
  return typeof value === 'string' || typeof value === 'boolean' || value === null || Number.isFinite(value);
}

export function valueAt(attributes: Attributes, key: string): MetadataValue {
  return attributes && Object.hasOwn(attributes, key) ? attributes[key] : null;
}

/** Checks an object that is already our own. `name` tells whose it is. */
export function checkAttributes(attributes: Record<string, unknown>, name: () => string): Attributes {
  let length = 0;
  for (const key of Object.keys(attributes)) {
    const value = attributes[key];
    if (!isMetadataValue(value)) {
      throw invalidData(
        `In the metadata of ${name()}, ${describe(key)} must be ${METADATA_VALUE}; got ${describe(value)}.`,
      );
    }
    // JSON would not keep the sign.
    if (Object.is(value, -0)) attributes[key] = 0;
    length += KEY_LENGTH + key.length + (typeof value === 'string' ? value.length : 0);
  }
  if (length > MAX_METADATA_LENGTH) {
    throw limitExceeded(`The metadata of ${name()} is longer than ${count(MAX_METADATA_LENGTH)} characters.`);
  }
  return length > 0 ? (attributes as Attributes) : undefined;
}

export function rowName(row: number, ids: readonly VectorId[]): string {
  return `row ${row} (id ${describe(ids[row])})`;
}

/** Checked copies of the metadata given for these ids. */
export function readMetadata(given: unknown, ids: readonly VectorId[]): Attributes[] {
  if (given === undefined) return [];
  if (!Array.isArray(given)) {
    throw invalidData(`metadata must be an array, with an object for each id; got ${describe(given)}.`);
  }
  if (given.length !== ids.length) throw invalidData(`There are ${ids.length} ids, but metadata for ${given.length}.`);
  return ids.map((_, row) => {
    const record: unknown = given[row];
    if (record === undefined || record === null) return undefined;
    const name = (): string => rowName(row, ids);
    if (!isRecord(record)) throw invalidData(`The metadata of ${name()} must be an object; got ${describe(record)}.`);
    return checkAttributes(Object.fromEntries(Object.entries(record).filter((entry) => entry[1] !== undefined)), name);
  });
}
