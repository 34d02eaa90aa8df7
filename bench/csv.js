// readCsv and readCsvTable against pandas, each turn in a fresh process.

import { execFileSync } from 'node:child_process';
import { closeSync, existsSync, mkdirSync, openSync, readFileSync, renameSync, statSync, writeSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { CACHE } from './datasets.js';
import { inFreshProcess, median } from './timing.js';

const BYTES = 1e8;

function realFile(file) {
  if (!process.env.LANEWISE_DATA) throw new Error(`Set LANEWISE_DATA to the folder that holds ${file}.`);
  return `${process.env.LANEWISE_DATA}/${file}`;
}

function random(spell) {
  let state = 1;
  const next = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state / 2 ** 32 - 0.5) * 199.9;
  };
  const names = Array.from({ length: 12 }, (_, j) => `x${j}`);
  return { header: names.join(), line: () => names.map(() => spell(next())).join() };
}

function repeated(file, change = (line) => line) {
  const [header, ...lines] = readFileSync(realFile(file), 'utf8').trim().split(/\r?\n/);
  return { header, line: (row) => change(lines[row % lines.length], row) };
}

const timestamp = (seconds) => new Date(1.55e12 + 1000 * seconds).toISOString().slice(0, 19).replace('T', ' ');
const withNewTimes = (line, row) => line.replace(/^[^,]*,[^,]*/, `${timestamp(7 * row)},${timestamp(7 * row + 500)}`);

/** What makes each row's file of 100 MB, or nothing for the one that is read as it is. */
export const CSV_ROWS = {
  'csv-adult': undefined,
  'csv-table-numbers': () => random((value) => value.toFixed(4)),
  'csv-table-doubles': () => random(String),
  'csv-table-adult': () => repeated('adult.csv'),
  'csv-table-mushroom': () => repeated('mushroom.csv'),
  'csv-table-spam': () => repeated('spam.csv'),
  'csv-table-taxis': () => repeated('taxis.csv', withNewTimes),
};

function ensureFile(name) {
  const path = `${CACHE}/${name}.csv`;
  if (existsSync(path)) return path;
  const { header, line } = CSV_ROWS[name]();
  mkdirSync(CACHE, { recursive: true });
  const file = openSync(`${path}.part`, 'w');
  let written = writeSync(file, `${header}\n`);
  for (let row = 0; written < BYTES; row += 100)
    written += writeSync(file, Array.from({ length: 100 }, (_, k) => `${line(row + k)}\n`).join(''));
  closeSync(file);
  renameSync(`${path}.part`, path);
  return path;
}

function runPandas(python, ...args) {
  const script = fileURLToPath(new URL('native/read_csv.py', import.meta.url));
  return JSON.parse(execFileSync(python, ['-B', script, ...args], { stdio: ['ignore', 'pipe', 'inherit'] }));
}

/** Each side gives `[name, missing cells, weighted sum, weighted sum of sizes]` for each column. */
function compare(ours, theirs) {
  const agrees = ([name, missing, sum, size], j) =>
    name === ours[j]?.[0] && missing === ours[j][1] && Math.abs(sum - ours[j][2]) <= 1e-9 * size;
  const same = theirs.filter(agrees).length;
  return { ok: same === theirs.length && same === ours.length, text: `${same} of ${theirs.length} columns the same` };
}

export function runCsvRow(name, python, turns) {
  const isTable = CSV_ROWS[name] !== undefined;
  const path = isTable ? ensureFile(name) : realFile('adult.csv');
  const reads = isTable ? '1' : '9';
  const [ours, theirs] = [[], []];
  for (let turn = 0; turn < turns; turn++) {
    const wanted = turn === 0 ? 'answer' : 'time';
    ours.push(inFreshProcess('csv-read.js', path, reads, wanted, isTable ? 'table' : 'records'));
    theirs.push(runPandas(python, path, reads, wanted));
  }
  const middle = (runs, key) => median(runs.map((run) => run[key]));
  const answers = compare(ours[0].answer, theirs[0].answer);
  const result = {
    row: name,
    peer: 'pandas',
    ours: middle(ours, 'ms'),
    theirs: middle(theirs, 'ms'),
    must: 0.5,
    answers,
  };
  const memory = (what, key, most) => ({
    what: `${name}: ${what}`,
    value: middle(ours, key) / statSync(path).size,
    most,
    unit: '×',
  });
  if (!isTable) return { result, budgets: [] };
  const budgets = [
    memory('peak memory, over the size of the file', 'peakBytes', 3),
    memory('the same, with every column unpacked', 'unpackedBytes'),
  ];
  return { result, budgets };
}
