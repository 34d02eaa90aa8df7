// Walks over plain data: records, arrays, Maps of simple values, and typed arrays of 1, 4 or 8 bytes.

import { isPlainRecord } from '../core/options.js';
import type { StoredArray } from '../core/saved/json.js';

function isTyped(value: unknown): value is StoredArray {
  return ArrayBuffer.isView(value);
}

/** A deep copy, with each typed array replaced. */
function mapArrays(value: unknown, replace: (array: StoredArray) => StoredArray): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (isTyped(value)) return replace(value);
  if (Array.isArray(value)) return value.map((item) => mapArrays(item, replace));
  if (value instanceof Map) return new Map(value);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapArrays(item, replace)]));
}

function arraysIn(value: unknown, found: StoredArray[] = []): StoredArray[] {
  if (isTyped(value)) found.push(value);
  else if (typeof value === 'object' && value !== null) {
    for (const item of Array.isArray(value) ? value : Object.values(value))
      if (typeof item === 'object') arraysIn(item, found);
  }
  return found;
}

/** The buffers that can be moved to another thread with `value`. */
export function buffersIn(value: unknown): ArrayBuffer[] {
  return Array.from(new Set(arraysIn(value).map(({ buffer }) => buffer))).filter(
    (buffer) => buffer instanceof ArrayBuffer,
  );
}

function padded({ byteLength }: StoredArray): number {
  return Math.ceil(byteLength / 8) * 8;
}

/** A deep copy whose arrays lie in one buffer, which is shared if threads can share. */
export function sharedCopy<Value>(value: Value): { copy: Value; bytes: number } {
  const bytes = arraysIn(value).reduce((total, array) => total + padded(array), 0);
  const canShare = typeof SharedArrayBuffer === 'function' && globalThis.crossOriginIsolated !== false;
  const buffer = canShare ? new SharedArrayBuffer(bytes) : new ArrayBuffer(bytes);
  let offset = 0;
  const copy = mapArrays(value, (array) => {
    const view = new (array.constructor as new (...given: unknown[]) => StoredArray)(buffer, offset, array.length);
    view.set(array);
    offset += padded(array);
    return view;
  });
  return { copy: copy as Value, bytes };
}

/** As words, so that NaN equals itself and 0 differs from -0. */
function wordsOf({ buffer, byteOffset, byteLength, BYTES_PER_ELEMENT }: StoredArray): ArrayLike<number> {
  return BYTES_PER_ELEMENT < 4
    ? new Uint8Array(buffer, byteOffset, byteLength)
    : new Int32Array(buffer, byteOffset, byteLength / 4);
}

export function isSame(a: unknown, b: unknown): boolean {
  if (isTyped(a) && isTyped(b)) {
    const [first, second] = [wordsOf(a), wordsOf(b)];
    if (a.constructor !== b.constructor || first.length !== second.length) return false;
    for (let i = 0; i < first.length; i++) if (first[i] !== second[i]) return false;
    return true;
  }
  if (Array.isArray(a) && Array.isArray(b)) return a.length === b.length && a.every((item, i) => isSame(item, b[i]));
  return isPlainRecord(a) && isPlainRecord(b) ? isSame(Object.entries(a), Object.entries(b)) : Object.is(a, b);
}
