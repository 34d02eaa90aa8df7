// Reads one file in a process that has done nothing else: node bench/csv-read.js PATH READS answer|time table|records

import { createReadStream, readFileSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { importLanewise } from './library.js';
import { median } from './timing.js';

const { readCsv, readCsvTable } = await importLanewise('csv');
const [path, reads, wanted, form] = process.argv.slice(2);
const peak = () => 1024 * process.resourceUsage().maxRSS;

async function readTable() {
  const { X, columns } = await readCsvTable(createReadStream(path));
  const peakBytes = peak();
  // What a model does first. The public X.column would also copy each into a plain array.
  for (const j of columns.keys()) X.columnAt(j);
  return { columns, cellsOf: (name) => X.column(name), peakBytes, unpackedBytes: peak() };
}

function readRecords() {
  const { X, columns } = readCsv(readFileSync(path));
  return { columns, cellsOf: (name) => X.map((record) => record[name]) };
}

function digest(name, cells) {
  const checksums = new Map();
  let [missing, sum] = [0, 0];
  for (const [row, cell] of cells.entries()) {
    if (typeof cell === 'string' && !checksums.has(cell)) checksums.set(cell, crc32(cell));
    if (cell === null) missing++;
    else sum += (checksums.get(cell) ?? cell) * (1 + (row % 97));
  }
  return [name, missing, sum];
}

const times = [];
let last;
while (times.length < Number(reads)) {
  const start = performance.now();
  last = form === 'table' ? await readTable() : readRecords();
  times.push(performance.now() - start);
}
const { columns, cellsOf, ...memory } = last;
const answer = wanted === 'answer' ? columns.map((name) => digest(name, cellsOf(name))) : undefined;
console.log(JSON.stringify({ ms: median(times), ...memory, answer }));
