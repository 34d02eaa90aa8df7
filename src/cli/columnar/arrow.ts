// Arrow's file and stream formats. Feather is the first of them under another name.

import { CompressionType, type DataType, setCompressionCodec, Type, tableFromIPC } from '@uwdata/flechette';
import { decompressZstd } from 'hyparquet-compressors';
import { describe, invalidData } from '../../core/errors.js';
import { readArrowVector } from '../../data/columns/arrow.js';
import { decompressLz4Frame } from './lz4-frame.js';
import { checkDecompressedSize, type OpenFile } from './protocol.js';

type Decompress = (bytes: Uint8Array, size: number) => Uint8Array;

const PLAIN_TYPES: readonly number[] = [
  ...[Type.Null, Type.Bool, Type.Int, Type.Float, Type.Decimal, Type.Utf8, Type.LargeUtf8, Type.Utf8View],
  ...[Type.Date, Type.Time, Type.Timestamp, Type.Duration],
];

function isPlain(type: DataType): boolean {
  return type.typeId === Type.Dictionary ? isPlain(type.dictionary) : PLAIN_TYPES.includes(type.typeId);
}

function decode(bytes: Uint8Array, lz4: Decompress, zstd: Decompress): ReturnType<typeof tableFromIPC> {
  const encode = (): never => {
    throw new Error('nothing is written');
  };
  setCompressionCodec(CompressionType.LZ4_FRAME, { decode: lz4, encode });
  setCompressionCodec(CompressionType.ZSTD, { decode: zstd, encode });
  return tableFromIPC(bytes);
}

function decompressZstdFrame(frame: Uint8Array, size: number): Uint8Array {
  const bytes = decompressZstd(frame);
  if (bytes.length !== size) throw new Error('a buffer is not of its stated size');
  // It may come as a view, which typed arrays of wider values could not share.
  return bytes.byteOffset % 8 === 0 ? bytes : bytes.slice();
}

export function openArrow(bytes: Buffer): OpenFile {
  if (bytes.toString('latin1', 0, 4) === 'FEA1')
    throw invalidData('The file is in version 1 of Feather, which is older than Arrow files. Save it in version 2.');
  const isFile = bytes.toString('latin1', 0, 6) === 'ARROW1';
  if (isFile && bytes.toString('latin1', bytes.length - 6) !== 'ARROW1') throw new Error('it is cut short');

  // flechette decompresses every buffer at once. A first pass with blank ones finds the sizes, and costs almost nothing.
  let size = 0;
  const blank: Decompress = (_, length) => {
    size += length;
    checkDecompressedSize(size);
    return new Uint8Array(length);
  };
  const outline = decode(bytes, blank, blank);
  const { fields } = outline.schema;
  if (fields.length === 0) throw new Error('it has no schema');
  let table = size === 0 ? outline : undefined;
  return {
    names: fields.map(({ name }) => name),
    rows: outline.numRows,
    isPlain: (index) => isPlain(fields[index].type),
    sizeOf: () => size,
    read(index) {
      table ??= decode(bytes, decompressLz4Frame, decompressZstdFrame);
      const vector = table.getChildAt(index);
      if (vector.length !== outline.numRows) throw new Error('its columns differ in length');
      return readArrowVector(vector, `The column ${describe(fields[index].name)}`);
    },
  };
}
