// Arrow wraps LZ4's blocks in LZ4's own frame. The decompressor at hand takes the same blocks in Hadoop's.

import { decompressLz4 } from 'hyparquet-compressors';

const MAGIC = 0x184d2204;
const HAS_BLOCK_CHECKSUMS = 0x10;
const HAS_CONTENT_SIZE = 0x08;
const IS_STORED = 2 ** 31;

/** What makes a block of the `length` bytes that follow it: the token and the length of one run of literals. */
function literalRun(length: number): Uint8Array {
  if (length < 15) return Uint8Array.of(length << 4);
  const bytes = new Uint8Array(2 + Math.floor((length - 15) / 255)).fill(255);
  bytes[0] = 0xf0;
  bytes[bytes.length - 1] = (length - 15) % 255;
  return bytes;
}

/** Every block but the last is full, because Arrow's writers compress a buffer in one call. */
export function decompressLz4Frame(frame: Uint8Array, size: number): Uint8Array {
  const view = new DataView(frame.buffer, frame.byteOffset, frame.length);
  if (view.getUint32(0, true) !== MAGIC) throw new Error('an LZ4 frame lacks its mark');
  const flags = view.getUint8(4);
  const blockSize = 2 ** (8 + 2 * ((view.getUint8(5) >> 4) & 7));
  const parts: Uint8Array[] = [];
  let at = flags & HAS_CONTENT_SIZE ? 15 : 7;
  for (let left = size; left > 0; left -= blockSize) {
    const word = view.getUint32(at, true);
    const block = frame.subarray(at + 4, at + 4 + (word % IS_STORED));
    const start = word >= IS_STORED ? literalRun(block.length) : new Uint8Array(0);
    const sizes = Buffer.alloc(8);
    sizes.writeUInt32BE(Math.min(left, blockSize), 0);
    sizes.writeUInt32BE(start.length + block.length, 4);
    parts.push(sizes, start, block);
    at += 4 + block.length + (flags & HAS_BLOCK_CHECKSUMS ? 4 : 0);
  }
  if (view.getUint32(at, true) !== 0) throw new Error('an LZ4 frame is longer than its buffer');
  return decompressLz4(Buffer.concat(parts), size);
}
