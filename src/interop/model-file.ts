import { describe, invalidModel, typeNameOf } from '../core/errors.js';
import { isPlainRecord } from '../core/options.js';
import { bytesOf } from '../core/saved/format.js';
import { checkLimit } from './limits.js';

const HEAD_LENGTH = 4096;

/** A file's contents, whether they came as bytes or as text. */
export interface ModelFile {
  /** The start of `text()`. */
  readonly head: string;
  /** Nothing, if the file came as text. */
  readonly bytes: Uint8Array | undefined;
  /** As UTF-8, without a byte order mark. */
  text(): string;
}

export function openModelFile(given: unknown): ModelFile {
  if (typeof given === 'string') {
    checkLimit('bytes', given.length);
    const text = given.replace(/^\ufeff/, '');
    return { head: text.slice(0, HEAD_LENGTH), bytes: undefined, text: () => text };
  }
  if (!ArrayBuffer.isView(given) && typeNameOf(given) !== 'ArrayBuffer') {
    const hint = isPlainRecord(given) ? ' Pass JSON as text, not parsed.' : '';
    throw invalidModel(`importModel takes a file's bytes or text; got ${describe(given)}.${hint}`);
  }
  const { byteLength } = given as ArrayBuffer;
  checkLimit('bytes', byteLength);
  // A buffer that was transferred can have no view.
  if (byteLength === 0) return openModelFile('');
  const bytes = ArrayBuffer.isView(given) ? bytesOf(given) : new Uint8Array(given as ArrayBuffer);
  const decode = (part: Uint8Array): string => new TextDecoder().decode(part);
  return { head: decode(bytes.subarray(0, HEAD_LENGTH)), bytes, text: () => decode(bytes) };
}
