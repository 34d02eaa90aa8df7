import { isIterable, isList, isRecord } from '../../core/options.js';

/** Down to the items of `options.where[key].in`. Anything deeper is refused by the worker, and may be a cycle. */
const DEPTH = 4;

/**
 * An argument in a form that `postMessage` copies, and copies no more of than it must. By itself that would refuse an
 * iterator or a framework's proxy, take the whole buffer behind a view, and leave shared memory shared.
 */
export function portable(value: unknown, depth = DEPTH): unknown {
  if (typeof value !== 'object' || depth === 0) return value;
  if (ArrayBuffer.isView(value)) {
    const isWhole = value.buffer instanceof ArrayBuffer && value.byteLength === value.buffer.byteLength;
    return isWhole || !isList(value) ? value : (value as Uint8Array).slice();
  }
  const inner = (item: unknown): unknown => portable(item, depth - 1);
  if (Array.isArray(value)) return value.map(inner);
  if (isIterable(value)) return Array.from(value, inner);
  return isRecord(value) ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, inner(item)])) : value;
}
