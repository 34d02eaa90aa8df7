// Model state as plain JSON. What JSON cannot hold becomes an object with a `$` key; docs/saved-models.md lists them.

import { invalidModel } from '../errors.js';

export type StoredArray = Float64Array | Float32Array | Int32Array | Uint8Array;

export interface ArrayType {
  readonly BYTES_PER_ELEMENT: number;
  new (length: number): StoredArray;
}

function arrayType(name: unknown): ArrayType {
  if (name === 'float64') return Float64Array;
  if (name === 'float32') return Float32Array;
  if (name === 'int32') return Int32Array;
  if (name === 'uint8') return Uint8Array;
  throw invalidModel('an array has an unknown type.');
}

function typeName(array: StoredArray): string {
  if (array instanceof Float64Array) return 'float64';
  if (array instanceof Float32Array) return 'float32';
  return array instanceof Int32Array ? 'int32' : 'uint8';
}

function spell(value: number): number | string {
  if (Object.is(value, -0)) return '-0';
  return Number.isFinite(value) ? value : String(value);
}

function unspell(value: unknown): number {
  if (typeof value === 'number') return value;
  if (['NaN', 'Infinity', '-Infinity', '-0'].includes(value as string)) return Number(value);
  throw invalidModel('a number is not a number.');
}

/** The fields that stand for an array's contents. */
export type ArrayWriter = (array: StoredArray) => object;
export type ArrayReader = (type: ArrayType, fields: Record<string, unknown>) => StoredArray;

export function writeValues(array: StoredArray): object {
  return { values: Array.from(array, spell) };
}

export function readValues(type: ArrayType, { values }: Record<string, unknown>): StoredArray {
  if (!Array.isArray(values)) throw invalidModel('an array has no values.');
  const array = new type(values.length);
  for (let i = 0; i < values.length; i++) {
    const value = unspell(values[i]);
    array[i] = value;
    if (!Object.is(array[i], value)) throw invalidModel(`${value} does not fit its array's type.`);
  }
  return array;
}

export function toPlain(value: unknown, writeArray: ArrayWriter): unknown {
  if (typeof value === 'number') return typeof spell(value) === 'number' ? value : { $number: spell(value) };
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => toPlain(item, writeArray));
  if (ArrayBuffer.isView(value)) return { $array: typeName(value as StoredArray), ...writeArray(value as StoredArray) };
  if (value instanceof Map) return { $map: toPlain(Array.from(value), writeArray) };
  const entries = Object.entries(value).map(([key, item]) => [key, toPlain(item, writeArray)] as const);
  // A user's record may have a key that looks like one of ours.
  return entries.some(([key]) => key.startsWith('$')) ? { $record: entries } : Object.fromEntries(entries);
}

function pairsOf(list: unknown): [unknown, unknown][] {
  const isPair = (pair: unknown): boolean => Array.isArray(pair) && pair.length === 2 && typeof pair[0] !== 'object';
  if (Array.isArray(list) && list.every(isPair)) return list;
  throw invalidModel('a map is not a list of pairs.');
}

const DEEPEST_NESTING = 32;

export function fromPlain(plain: unknown, readArray: ArrayReader, depth = 0): unknown {
  if (typeof plain !== 'object' || plain === null) return plain;
  if (depth > DEEPEST_NESTING) throw invalidModel('its state is nested too deeply.');
  if (Array.isArray(plain)) return Array.from(plain, (item) => fromPlain(item, readArray, depth + 1));
  if ('$number' in plain) return unspell(plain.$number);
  if ('$map' in plain) return new Map(pairsOf(fromPlain(plain.$map, readArray, depth + 1)));
  if ('$record' in plain) return Object.fromEntries(pairsOf(fromPlain(plain.$record, readArray, depth + 1)));
  if ('$array' in plain) return readArray(arrayType(plain.$array), plain);
  return Object.fromEntries(Object.entries(plain).map(([key, item]) => [key, fromPlain(item, readArray, depth + 1)]));
}
