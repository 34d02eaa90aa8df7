// The container of a saved index: sections of bytes under one checksum. docs/saved-models.md specifies it.

import { describe, invalidModel, limitExceeded, typeNameOf } from '../core/errors.js';
import { bytesOf, INDEX_MAGIC, MAGIC } from '../core/saved/format.js';

const VERSION = 1;
const VERSION_AT = 8;
const LENGTHS_AT = 12;
const SECTIONS = 6;
const PREFIX_BYTES = 48;
/** A word for each lane of the checksum. Sections are padded to this, and the checksum is this long. */
const GROUP_BYTES = 16;
/** A block that has just been copied is still in the processor's cache when it is summed. */
const BLOCK_BYTES = 2 ** 16;
const MAX_FILE_BYTES = 2 ** 32 - GROUP_BYTES;

function padded(length: number): number {
  return Math.ceil(length / GROUP_BYTES) * GROUP_BYTES;
}

function newLanes(): Int32Array {
  return new Int32Array(4).fill(0x811c9dc5);
}

/**
 * Adds words to the checksum, whose four lanes need not wait for each other. Tells whether all are finite as float32:
 * only an exponent of all ones carries into the sign.
 */
function absorb(lanes: Int32Array, words: Int32Array): boolean {
  let a = lanes[0];
  let b = lanes[1];
  let c = lanes[2];
  let d = lanes[3];
  let carries = 0;
  for (let at = 3; at < words.length; at += 4) {
    const w = words[at - 3];
    const x = words[at - 2];
    const y = words[at - 1];
    const z = words[at];
    carries |=
      ((w & 0x7f800000) + 0x800000) |
      ((x & 0x7f800000) + 0x800000) |
      ((y & 0x7f800000) + 0x800000) |
      ((z & 0x7f800000) + 0x800000);
    a = Math.imul(a ^ w, 0x9e3779b1);
    b = Math.imul(b ^ x, 0x9e3779b1);
    c = Math.imul(c ^ y, 0x9e3779b1);
    d = Math.imul(d ^ z, 0x9e3779b1);
    a = (a << 13) | (a >>> 19);
    b = (b << 13) | (b >>> 19);
    c = (c << 13) | (c >>> 19);
    d = (d << 13) | (d >>> 19);
  }
  lanes[0] = a;
  lanes[1] = b;
  lanes[2] = c;
  lanes[3] = d;
  return carries >= 0;
}

/** Each section comes as the pieces that make it up. */
export function writeSections(sections: readonly (readonly ArrayBufferView[])[]): Uint8Array<ArrayBuffer> {
  const lengths = sections.map((pieces) => pieces.reduce((total, piece) => total + piece.byteLength, 0));
  const end = lengths.reduce((total, length) => total + padded(length), PREFIX_BYTES);
  if (end + GROUP_BYTES > MAX_FILE_BYTES) throw limitExceeded('A saved index takes at most 4 GiB, with its metadata.');
  const bytes = new Uint8Array(end + GROUP_BYTES);
  bytes.set(new TextEncoder().encode(INDEX_MAGIC));
  new Uint32Array(bytes.buffer, VERSION_AT).set([VERSION, ...lengths]);
  let at = PREFIX_BYTES;
  for (const pieces of sections) {
    for (const piece of pieces) {
      bytes.set(bytesOf(piece), at);
      at += piece.byteLength;
    }
    at = padded(at);
  }
  const lanes = newLanes();
  for (at = 0; at < end; at += BLOCK_BYTES) {
    absorb(lanes, new Int32Array(bytes.buffer, at, Math.min(BLOCK_BYTES, end - at) / 4));
  }
  bytes.set(bytesOf(lanes), end);
  return bytes;
}

export interface Section {
  /** A copy, at the start of a buffer of its own. */
  readonly bytes: Uint8Array;
  /** Whether it holds no NaN and no infinity, if it is read as float32. */
  readonly isFinite: boolean;
}

function openBytes(saved: unknown): Uint8Array {
  const isBuffer = typeNameOf(saved) === 'ArrayBuffer';
  const useLoad = 'For a model, use load() in place of VectorIndex.load().';
  if (!isBuffer && !ArrayBuffer.isView(saved)) {
    throw invalidModel(`expected the bytes of a VectorIndex's save(); got ${describe(saved)}. ${useLoad}`);
  }
  if ((saved as ArrayBuffer).byteLength === 0) {
    throw invalidModel('it has no bytes. A buffer that was transferred is left empty.');
  }
  const bytes = isBuffer ? new Uint8Array(saved as ArrayBuffer) : bytesOf(saved as ArrayBufferView);
  const magic = String.fromCharCode(...bytes.subarray(0, VERSION_AT));
  if (magic === MAGIC) throw invalidModel(`it is a model, not a VectorIndex. ${useLoad}`);
  if (magic !== INDEX_MAGIC) throw invalidModel("these bytes did not come from a VectorIndex's save().");
  if (bytes.length < PREFIX_BYTES) throw invalidModel('it is cut short.');
  return bytes;
}

export function readSections(saved: unknown): Section[] {
  const file = openBytes(saved);
  const view = new DataView(file.buffer, file.byteOffset, file.length);
  const version = view.getUint32(VERSION_AT, true);
  if (version !== VERSION)
    throw invalidModel(`its format version is ${version}, and this release reads up to ${VERSION}.`);
  const lengths = Array.from({ length: SECTIONS }, (_, i) => view.getUint32(LENGTHS_AT + 4 * i, true));
  const end = lengths.reduce((total, length) => total + padded(length), PREFIX_BYTES);
  if (end + GROUP_BYTES !== file.length) throw invalidModel('its length is wrong, so it was cut short or altered.');

  const lanes = newLanes();
  let start = 0;
  const [, ...sections] = [PREFIX_BYTES, ...lengths].map((length) => {
    const copy = new Uint8Array(padded(length));
    let allFinite = true;
    for (let at = 0; at < copy.length; at += BLOCK_BYTES) {
      const size = Math.min(BLOCK_BYTES, copy.length - at);
      copy.set(file.subarray(start + at, start + at + size), at);
      allFinite = absorb(lanes, new Int32Array(copy.buffer, at, size / 4)) && allFinite;
    }
    start += copy.length;
    return { bytes: copy.subarray(0, length), isFinite: allFinite };
  });
  if (lanes.some((lane, i) => lane !== view.getInt32(end + 4 * i, true))) {
    throw invalidModel('its checksum does not match, so it was altered.');
  }
  return sections;
}
