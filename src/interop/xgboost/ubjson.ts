// Universal Binary JSON (draft 12), as far as XGBoost uses it.
// Every value takes at least one byte of the file, so no length can make the work outgrow the file.

import { invalidModel } from '../../core/errors.js';
import { checkLimit } from '../limits.js';

/** XGBoost's own files nest eight deep. */
const MAX_DEPTH = 32;

type Getter = Extract<keyof DataView, `get${string}`>;

/** For each marker of a number: its bytes, and how to read them. */
const NUMBERS = new Map<string, readonly [number, Getter]>([
  ['i', [1, 'getInt8']],
  ['U', [1, 'getUint8']],
  ['I', [2, 'getInt16']],
  ['l', [4, 'getInt32']],
  ['L', [8, 'getBigInt64']],
  ['d', [4, 'getFloat32']],
  ['D', [8, 'getFloat64']],
]);

/** Gives what `JSON.parse` would, but for a list of one type, which is an array of floats. */
export function parseUbjson(bytes: Uint8Array): unknown {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
  let at = 0;
  let values = 0;

  function fail(problem: string): never {
    throw invalidModel(`its UBJSON ${problem} at byte ${at}.`);
  }

  /** Gives the place of the next `size` bytes, and passes them. */
  function take(size: number): number {
    if (size > bytes.length - at) fail('is cut short');
    at += size;
    return at - size;
  }

  const marker = (): string => String.fromCharCode(bytes[take(1)]);
  const skips = (expected: string): boolean => bytes[at] === expected.charCodeAt(0) && ++at > 0;

  function number(type: string): number {
    const [size, getter] = NUMBERS.get(type) ?? fail('has an unknown type');
    return Number(view[getter](take(size)));
  }

  function length(): number {
    const count = number(marker());
    return Number.isInteger(count) && count >= 0 ? count : fail('has a bad length');
  }

  function text(size = length()): string {
    return decoder.decode(bytes.subarray(take(size), at));
  }

  function numbers(type: string): Float32Array | Float64Array {
    const [size] = NUMBERS.get(type) ?? fail('has an unknown type');
    const count = skips('#') ? length() : fail('has a list of one type with no length');
    if (count * size > bytes.length - at) fail('is cut short');
    const list = new (size < 4 || type === 'd' ? Float32Array : Float64Array)(count);
    for (let i = 0; i < count; i++) list[i] = number(type);
    return list;
  }

  /** A container has a count, or else a closing mark. */
  function items<Item>(close: string, next: () => Item): Item[] {
    const list: Item[] = [];
    if (skips('#')) for (let left = length(); left > 0; left--) list.push(next());
    else while (!skips(close)) list.push(next());
    return list;
  }

  function value(depth: number): unknown {
    if (depth > MAX_DEPTH) fail('is nested too deeply');
    checkLimit('fields', ++values);
    const type = marker();
    if (type === '[') return skips('$') ? numbers(marker()) : items(']', () => value(depth + 1));
    if (type === '{') return Object.fromEntries(items('}', () => [text(), value(depth + 1)]));
    if (type === 'S' || type === 'C') return type === 'S' ? text() : text(1);
    if (type === 'T' || type === 'F') return type === 'T';
    return type === 'Z' ? null : number(type);
  }

  const document = value(0);
  return at === bytes.length ? document : fail('goes on past its end');
}
