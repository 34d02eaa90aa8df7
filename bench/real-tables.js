// Public tables as records, with their splits. They are cached as JSON, which native/real.py reads too.

import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import Papa from 'papaparse';
import { REAL_TABLES, SPLITS } from './rows/real.js';
import { median } from './timing.js';

function readRecords({ file, isVega }) {
  const folder = isVega ? new URL('../node_modules/vega-datasets/data/', import.meta.url) : process.env.LANEWISE_DATA;
  if (!folder) throw new Error(`Set LANEWISE_DATA to the folder that holds ${file}.`);
  const text = readFileSync(isVega ? new URL(file, folder) : `${folder}/${file}`, 'utf8');
  if (file.endsWith('.json')) return JSON.parse(text);
  const transform = (cell) => (cell === '?' ? '' : cell);
  return Papa.parse(text, { header: true, dynamicTyping: true, skipEmptyLines: true, transform }).data;
}

/** A missing category becomes one of its own, and a missing number the median. */
function fillMissing(X) {
  for (const name of Object.keys(X[0])) {
    const known = X.map((record) => record[name]).filter((cell) => cell !== null);
    const fill = typeof known[0] === 'string' ? 'missing' : median(known);
    for (const record of X) record[name] ??= fill;
  }
}

/** Split 0 tests on every fourth row. The others test on a quarter chosen by a hash. */
function testMask(rows, split) {
  const hashed = createHash('shake256', { outputLength: rows }).update(`split ${split}`).digest();
  return Array.from(hashed, (byte, row) => Number((split === 0 ? row : byte) % 4 === 0));
}

/** Writes `real-NAME`, or `filled-NAME` for the models that take no missing cells. */
export function writeRealTable(dataset, path) {
  const table = REAL_TABLES[dataset.replace(/^\w+-/, '')];
  const { target, isPositive, drop = [] } = table;
  const records = readRecords(table);
  const names = Object.keys(records[0]).filter((name) => name !== target && !drop.includes(name));
  // LightGBM refuses some punctuation in a column's name.
  const X = records.map((record) => Object.fromEntries(names.map((name) => [name.replace(/\W/g, '_'), record[name]])));
  const y = records.map((record) => (isPositive ? Number(isPositive(record[target])) : record[target]));
  if (dataset.startsWith('filled-')) fillMissing(X);
  const masks = Array.from({ length: SPLITS }, (_, split) => testMask(X.length, split));
  writeFileSync(path, JSON.stringify({ records: X, y, masks, classifies: Boolean(isPositive) }));
}

/** Training records `X` with `y`, and test records `Q` with `truth`. */
export function splitTable({ records, y, masks }, split = 0) {
  const part = (list, isTest) => list.filter((_, row) => masks[split][row] === isTest);
  const column = (values) => ({ data: Float64Array.from(values), rows: values.length, cols: 1 });
  return { X: part(records, 0), y: column(part(y, 0)), Q: part(records, 1), truth: column(part(y, 1)) };
}
