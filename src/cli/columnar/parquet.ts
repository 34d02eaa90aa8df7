// Parquet files, a column of a row group at a time, so that hyparquet's arrays of cells stay short.

import { gunzipSync } from 'node:zlib';
import {
  type AsyncBuffer,
  type ColumnChunk,
  type DecodedArray,
  type FileMetaData,
  parquetMetadata,
  parquetRead,
  parquetSchema,
  type RowGroup,
  type SchemaElement,
} from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { type Column, codedColumn, numberColumn } from '../../data/columns/column.js';
import type { OpenFile } from './protocol.js';

type Kind = 'numbers' | 'dates' | 'codes';

/** Calls `take` with each page's cells, and the row of the first. */
type Pages = (take: (cells: DecodedArray, first: number) => void) => Promise<void>;

/** Milliseconds, with no `Date` made for each cell. */
const PARSERS = {
  timestampFromMilliseconds: (count: bigint) => Number(count),
  timestampFromMicroseconds: (count: bigint) => Number(count) / 1000,
  timestampFromNanoseconds: (count: bigint) => Number(count / 1_000_000n) + Number(count % 1_000_000n) / 1e6,
  dateFromDays: (days: number) => days * 86_400_000,
};

/** Node's gzip checks the checksum. */
const COMPRESSORS = {
  ...compressors,
  GZIP: (bytes: Uint8Array, size: number) => gunzipSync(bytes, { maxOutputLength: Math.max(size, 1) }),
};

function kindOf({ type, repetition_type, converted_type, logical_type }: SchemaElement): Kind | undefined {
  const meaning = logical_type?.type ?? converted_type ?? '';
  if (!type || repetition_type === 'REPEATED') return undefined;
  if (type === 'INT96' || /^(DATE|TIMESTAMP)/.test(meaning)) return 'dates';
  if (type === 'BOOLEAN' || /^(STRING|UTF8|ENUM|UUID)$/.test(meaning)) return 'codes';
  if (meaning === 'DECIMAL') return converted_type === 'DECIMAL' ? 'numbers' : undefined;
  return meaning === 'FLOAT16' || !type.endsWith('BYTE_ARRAY') ? 'numbers' : undefined;
}

/** hyparquet gives `undefined` for an index past the end of a dictionary. */
function strayCell(): Error {
  return new Error("a cell is not of its column's type");
}

async function readCodes(pages: Pages, rows: number): Promise<Column> {
  const codes = new Int32Array(rows).fill(-1);
  const known = new Map<unknown, number>();
  await pages((cells, first) => {
    for (let i = 0; i < cells.length; i++) {
      const cell = cells[i];
      if (cell === null) continue;
      let code = known.get(cell);
      if (code === undefined) {
        if (cell === undefined || typeof cell === 'object') throw strayCell();
        code = known.size;
        known.set(cell, code);
      }
      codes[first + i] = code;
    }
  });
  return codedColumn(codes, Array.from(known.keys()));
}

/** Integers that a number would round are probably ids, and become codes so that they stay distinct. */
async function readNumbers(pages: Pages, rows: number, isDate: boolean): Promise<Column> {
  const values = new Float64Array(rows);
  let mayRound = false;
  await pages((cells, first) => {
    for (let i = 0; i < cells.length; i++) {
      const cell = cells[i] === null ? Number.NaN : cells[i];
      if (typeof cell !== 'number' && typeof cell !== 'bigint') throw strayCell();
      values[first + i] = Number(cell);
      mayRound ||= typeof cell === 'bigint' && !Number.isSafeInteger(values[first + i]);
    }
  });
  return mayRound ? readCodes(pages, rows) : numberColumn(values, isDate);
}

/** The metadata of a file with only this chunk. hyparquet goes through all that it is given, at every call. */
function narrowed(metadata: FileMetaData, element: SchemaElement, group: RowGroup, chunk: ColumnChunk): FileMetaData {
  const schema = [{ ...metadata.schema[0], num_children: 1 }, element];
  return { ...metadata, schema, num_rows: group.num_rows, row_groups: [{ ...group, columns: [chunk] }] };
}

export function openParquet(bytes: Buffer): OpenFile {
  if (bytes.toString('latin1', bytes.length - 4) === 'PARE') throw new Error('it is encrypted');
  const metadata = parquetMetadata(bytes, { geoparquet: false });
  const file: AsyncBuffer = {
    byteLength: bytes.length,
    slice: (start, end) => new Uint8Array(bytes.subarray(start, end)).buffer,
  };
  const elements = parquetSchema(metadata).children.map(({ element }) => element);
  const groups = metadata.row_groups.filter(({ num_rows }) => num_rows !== 0n);
  const rows = groups.reduce((sum, { num_rows }) => sum + Number(num_rows), 0);
  if (rows !== Number(metadata.num_rows) || groups.some(({ num_rows }) => num_rows < 0))
    throw new Error('its row groups do not add up to its rows');
  const chunks = groups.map(({ columns }) => new Map(columns.map((own) => [own.meta_data?.path_in_schema[0], own])));

  function pagesOf(element: SchemaElement, onProgress: () => void): Pages {
    return async (take) => {
      let row = 0;
      for (const [g, group] of groups.entries()) {
        const chunk = chunks[g].get(element.name);
        if (!chunk) throw new Error('a row group lacks a column');
        const pages: DecodedArray[] = [];
        await parquetRead({
          file,
          metadata: narrowed(metadata, element, group, chunk),
          compressors: COMPRESSORS,
          parsers: PARSERS,
          onChunk: ({ columnData }) => pages.push(columnData),
        });
        if (pages.reduce((sum, { length }) => sum + length, 0) !== Number(group.num_rows))
          throw new Error('its columns differ in length');
        for (const cells of pages) {
          take(cells, row);
          row += cells.length;
        }
        onProgress();
      }
    };
  }

  const sizeAt = (index: number): number =>
    chunks.reduce((sum, own) => sum + Number(own.get(elements[index].name)?.meta_data?.total_uncompressed_size), 0);
  return {
    names: elements.map(({ name }) => name),
    rows,
    isPlain: (index) => kindOf(elements[index]) !== undefined,
    sizeOf: (indices) => indices.reduce((sum, index) => sum + sizeAt(index), 0),
    read(index, onProgress) {
      const [kind, pages] = [kindOf(elements[index]), pagesOf(elements[index], onProgress)];
      return kind === 'codes' ? readCodes(pages, rows) : readNumbers(pages, rows, kind === 'dates');
    },
  };
}
