// Benchmark data, cached as raw arrays so that every contender, in every language, reads the same bytes.

import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { splitTable } from './real-tables.js';

export const CACHE = fileURLToPath(new URL('../build/bench', import.meta.url));

/** Makes the data set if need be. Another process does it, so that this one's peak memory stays meaningful. */
export function ensureDataset(name) {
  if (existsSync(`${CACHE}/${name}.json`)) return;
  execFileSync(process.execPath, [fileURLToPath(new URL('generate.js', import.meta.url)), name], { stdio: 'inherit' });
}

/** Gives `{ X, y, Q, … }`, each as `{ data, rows, cols }`. A real table's `X` and `Q` are records. */
export function loadDataset(name, split = 0) {
  ensureDataset(name);
  const shapes = JSON.parse(readFileSync(`${CACHE}/${name}.json`, 'utf8'));
  if (shapes.records) return splitTable(shapes, split);
  const parts = Object.entries(shapes).map(([part, { type, rows, cols }]) => {
    const { buffer, byteOffset } = readFileSync(`${CACHE}/${name}.${part}`);
    const data = new (type === 'float32' ? Float32Array : Float64Array)(buffer, byteOffset, rows * cols);
    return [part, { data, rows, cols }];
  });
  return Object.fromEntries(parts);
}
