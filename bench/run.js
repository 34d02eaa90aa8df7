// npm run bench -- [--python PATH] [--filter PATTERN] [--chromium] [--no-write] [--quick | --alone] [--dist FOLDER]

import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { GENERAL_BUDGETS, rowBudgets } from './budgets.js';
import { CSV_ROWS, runCsvRow } from './csv.js';
import { ensureDataset } from './datasets.js';
import {
  budgetCells,
  budgetHolds,
  comparisonCells,
  comparisonHolds,
  duration,
  mergeTable,
  poolCells,
  poolHolds,
  recallCells,
  recallHolds,
  rewriteSection,
  shapeCells,
  shapeHolds,
  tableLine,
} from './report.js';
import { findRow, ROWS } from './rows/index.js';
import { inFreshProcess } from './timing.js';

const { values } = parseArgs({
  options: {
    python: { type: 'string', default: process.env.LANEWISE_PYTHON ?? '' },
    filter: { type: 'string', default: '' },
    chromium: { type: 'boolean', default: false },
    quick: { type: 'boolean', default: false },
    alone: { type: 'boolean', default: false },
    dist: { type: 'string' },
    'no-write': { type: 'boolean', default: false },
  },
});
const { python, chromium, quick, alone } = values;
if (values.dist) process.env.LANEWISE_DIST = values.dist;
const isPartial = quick || alone || Boolean(process.env.LANEWISE_DIST);
const writes = !values['no-write'] && !isPartial;
const OTHERS = chromium || isPartial ? [] : [...Object.keys(GENERAL_BUDGETS), 'recall', 'pool', 'shapes'];
const rowNames = [...ROWS.map(({ name }) => name), ...(alone ? [] : Object.keys(CSV_ROWS))];
const names = [...rowNames.filter((name) => !chromium || /^(knn|vectors-|forest)/.test(name)), ...OTHERS];
const chosen = names.filter((name) => new RegExp(values.filter).test(name));
function refuse(message) {
  console.error(message);
  process.exit(2);
}

if (chosen.length === 0) refuse(`No row matches "${values.filter}". The rows are: ${names.join(', ')}.`);
if ((chromium || quick) && !python) refuse('--chromium and --quick need --python.');
if (chromium && (alone || process.env.LANEWISE_DIST)) refuse('--chromium takes neither --alone nor --dist.');
if (!python && !alone) console.log('Native peers are left out: pass --python (see bench/environment.yml).');

/** For each table of the page: how a result is shown and judged, and how many cells tell its line from others. */
const TABLES = {
  peers: { cellsOf: comparisonCells, holds: comparisonHolds, keyCells: 2 },
  budgets: { cellsOf: budgetCells, holds: budgetHolds, keyCells: 1 },
  recall: { cellsOf: recallCells, holds: recallHolds, keyCells: 1 },
  pool: { cellsOf: poolCells, holds: poolHolds, keyCells: 1 },
  shapes: { cellsOf: shapeCells, holds: shapeHolds, keyCells: 1 },
};
const section = chromium ? 'Chromium' : `Node ${Number.parseInt(process.versions.node, 10)}`;
let missed = 0;

function record(table, results) {
  const { cellsOf, holds, keyCells } = TABLES[table];
  for (const result of results) console.log(tableLine(cellsOf(result)));
  missed += results.filter((result) => !holds(result)).length;
  if (writes) mergeTable(`${section} ${table}`, keyCells, results.map(cellsOf));
}

function runRow(row) {
  if (!python && !row.referenceSize) return console.log(`${row.name} is left out: it has only native peers.`);
  ensureDataset(row.dataset);
  const outcome = inFreshProcess(chromium ? 'chromium.js' : 'compare.js', row.name, python, quick ? 'quick' : 'full');
  const { results, versions, runtime = `Node ${process.versions.node}` } = outcome;
  record('peers', results);
  if (!chromium && !quick) record('budgets', rowBudgets(row));
  const setting = `${runtime} on ${cpus()[0].model.trim()}, against ${versions}.`;
  if (versions && writes) rewriteSection(`${section} setting`, () => [setting]);
}

function runAlone(row) {
  const { median, least, runs } = inFreshProcess('alone.js', row.name);
  console.log(`${row.name}: median ${duration(median)}, least ${duration(least)}, over ${runs} runs`);
}

function runPool() {
  const { rows, stall } = inFreshProcess('parallel.js', python);
  record('pool', rows);
  record('budgets', [
    { what: 'Longest stall of the event loop in a pooled forest fit', value: stall, most: 50, unit: ' ms' },
  ]);
}

function runRecall() {
  for (const [dataset, metric] of [
    ['glove', 'cosine'],
    ['glove', 'dot'],
    ['mnist', 'euclidean'],
    ['embeddings', 'cosine'],
  ]) {
    const cases = Object.entries(inFreshProcess('vectors.js', 'recall', dataset, metric));
    record(
      'recall',
      cases.map(([name, found]) => ({ what: `${dataset}, ${metric}: ${name}`, found })),
    );
  }
}

function runCsv(name) {
  if (!python) return console.log(`${name} is left out: it has only native peers.`);
  const { result, budgets } = runCsvRow(name, python, quick ? 3 : 7);
  record('peers', [result]);
  if (budgets.length > 0) record('budgets', budgets);
}

for (const name of chosen) {
  if (alone) runAlone(findRow(name));
  else if (findRow(name)) runRow(findRow(name));
  else if (name in CSV_ROWS) runCsv(name);
  else if (name === 'recall') runRecall();
  else if (name === 'pool') runPool();
  else if (name !== 'shapes') record('budgets', GENERAL_BUDGETS[name]());
  else if (python) record('shapes', inFreshProcess('shapes.js', python));
}
if (!alone) console.log(missed === 0 ? 'Every target is met.' : `Targets missed: ${missed}.`);
process.exitCode = missed === 0 ? 0 : 1;
