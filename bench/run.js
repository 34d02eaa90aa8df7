// npm run bench -- [--python PATH] [--filter TEXT] [--no-write]

import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { GENERAL_BUDGETS, rowBudgets } from './budgets.js';
import { ensureDataset } from './datasets.js';
import {
  budgetCells,
  budgetHolds,
  comparisonCells,
  comparisonHolds,
  mergeTable,
  poolCells,
  poolHolds,
  rewriteSection,
  tableLine,
} from './report.js';
import { ROWS } from './rows/index.js';
import { inFreshProcess } from './timing.js';

const { values } = parseArgs({
  options: {
    python: { type: 'string', default: process.env.LANEWISE_PYTHON ?? '' },
    filter: { type: 'string', default: '' },
    'no-write': { type: 'boolean', default: false },
  },
});
const rows = ROWS.filter(({ name }) => name.includes(values.filter));
const general = Object.keys(GENERAL_BUDGETS).filter((name) => name.includes(values.filter));
const timesPool = 'pool'.includes(values.filter);
if (rows.length + general.length === 0 && !timesPool) {
  const names = [...ROWS.map(({ name }) => name), ...Object.keys(GENERAL_BUDGETS), 'pool'];
  console.error(`No row matches "${values.filter}". The rows are: ${names.join(', ')}.`);
  process.exit(2);
}
if (!values.python) console.log('Native peers are left out: pass --python (see bench/environment.yml).');

const comparisons = [];
const budgets = [];
const pooled = [];
let peerVersions;

function record(list, results, cellsOf) {
  list.push(...results);
  for (const result of results) console.log(tableLine(cellsOf(result)));
}

for (const row of rows) {
  ensureDataset(row.dataset);
  const { results, versions } = inFreshProcess('compare.js', row.name, values.python);
  peerVersions = versions;
  record(comparisons, results, comparisonCells);
  record(budgets, rowBudgets(row), budgetCells);
}
for (const name of general) record(budgets, GENERAL_BUDGETS[name](), budgetCells);
if (timesPool) {
  const { rows: results, stall } = inFreshProcess('parallel.js', values.python);
  record(pooled, results, poolCells);
  record(
    budgets,
    [{ what: 'Longest stall of the event loop in a pooled forest fit', value: stall, most: 50, unit: ' ms' }],
    budgetCells,
  );
}

const node = `Node ${Number.parseInt(process.versions.node, 10)}`;
if (!values['no-write'] && mergeTable(`${node} peers`, 2, comparisons.map(comparisonCells))) {
  mergeTable(`${node} budgets`, 1, budgets.map(budgetCells));
  mergeTable(`${node} pool`, 1, pooled.map(poolCells));
  const setting = `Node ${process.versions.node} on ${cpus()[0].model.trim()}, against ${peerVersions}.`;
  if (peerVersions) rewriteSection(`${node} setting`, () => [setting]);
  console.log(`Updated the ${node} tables of docs/performance.md.`);
}
const missed = comparisons
  .filter((result) => !comparisonHolds(result))
  .concat(
    budgets.filter((b) => !budgetHolds(b)),
    pooled.filter((result) => !poolHolds(result)),
  );
console.log(missed.length === 0 ? 'Every target is met.' : `Targets missed: ${missed.length}.`);
process.exitCode = missed.length === 0 ? 0 : 1;
