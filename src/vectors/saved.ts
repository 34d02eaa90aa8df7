// What the sections of a saved index hold. docs/saved-models.md specifies them.

import { liveSlots } from '../backend/neighbors.js';
import { fromSavedOptions } from '../core/configured.js';
import { isPlainRecord } from '../core/options.js';
import { Fields } from '../core/saved/fields.js';
import { IdTable } from './ids.js';
import { areValidSteps } from './int8.js';
import { type Attributes, checkAttributes } from './metadata.js';
import { type IndexSettings, resolveIndexOptions } from './options.js';
import { readSections, writeSections } from './sections.js';
import { type Contents, mostRows, type VectorStore, widthOf } from './store.js';

/** With each row's metadata at its limit, and every character escaped, a line still fits in a string. */
const ROWS_PER_LINE = 64;
const NEWLINE = 10;

/** JSON escapes lone surrogates, which UTF-8 could not hold. */
function jsonLine(value: unknown): Uint8Array {
  return new TextEncoder().encode(`${JSON.stringify(value)}\n`);
}

function parseLine(bytes: Uint8Array, decoder: TextDecoder): unknown {
  return JSON.parse(decoder.decode(bytes));
}

export function saveStore(store: VectorStore): Uint8Array<ArrayBuffer> {
  const { dimensions, metric, storage } = store.settings;
  const slots = liveSlots(store);
  const { steps, metadata } = store.sideValues(slots);
  const [idBytes, idOffsets] = store.ids.pack(slots);
  const lines: Uint8Array[] = [];
  if (metadata.some(Boolean)) {
    for (let at = 0; at < metadata.length; at += ROWS_PER_LINE)
      lines.push(jsonLine(metadata.slice(at, at + ROWS_PER_LINE)));
  }
  const header = jsonLine({ options: { dimensions, metric, storage }, size: store.size });
  return writeSections([[header], store.liveRuns(), steps ? [steps] : [], [idOffsets], [idBytes], lines]);
}

function loadMetadata(bytes: Uint8Array, decoder: TextDecoder, header: Fields, size: number): Attributes[] {
  const metadata: Attributes[] = [];
  const name = (): string => `row ${metadata.length}`;
  for (let at = 0; at < bytes.length; ) {
    const end = bytes.indexOf(NEWLINE, at) + 1 || bytes.length;
    const rows = parseLine(bytes.subarray(at, end), decoder) as unknown[];
    header.check('metadata', Array.isArray(rows), 'lines of lists');
    for (const row of rows) {
      header.check('metadata', row === null || isPlainRecord(row), 'a list of objects');
      metadata.push(row ? checkAttributes(row as Record<string, unknown>, name) : undefined);
    }
    at = end;
  }
  header.check('metadata', metadata.length === 0 || metadata.length === size, 'as long as the index');
  return metadata;
}

/** Nothing in a saved index is trusted. */
export function loadContents(saved: unknown): { settings: IndexSettings; contents: Contents } {
  const [head, vectors, stepBytes, idOffsets, idBytes, lines] = readSections(saved);
  return fromSavedOptions(() => {
    const decoder = new TextDecoder('utf-8', { fatal: true });
    const header = new Fields(parseLine(head.bytes, decoder), 'index');
    const settings = resolveIndexOptions(header.object('options').values as unknown as IndexSettings);
    const size = header.integer('size', 0, mostRows(settings));
    const { storage } = settings;
    const cols = widthOf(settings);
    const Values = storage === 'float32' ? Float32Array : storage === 'int8' ? Int8Array : Uint8Array;
    const fits =
      vectors.bytes.length === size * cols * Values.BYTES_PER_ELEMENT &&
      stepBytes.bytes.length === (storage === 'int8' ? 4 * size : 0) &&
      idOffsets.bytes.length === 4 * (size + 1);
    header.check('size', fits, 'the number of rows in the file');
    const data = new Values(vectors.bytes.buffer as ArrayBuffer, 0, size * cols);
    const steps = storage === 'int8' ? new Float32Array(stepBytes.bytes.buffer, 0, size) : undefined;
    header.check('vectors', storage !== 'float32' || vectors.isFinite, 'finite');
    header.check('steps', !steps || areValidSteps(steps, data as Int8Array, cols), 'valid');
    const ids = IdTable.load(idBytes.bytes, new Int32Array(idOffsets.bytes.buffer, 0, size + 1));
    return { settings, contents: { data, steps, ids, metadata: loadMetadata(lines.bytes, decoder, header, size) } };
  });
}
