// Times Lanewise alone on one row, and prints the milliseconds as JSON: node bench/alone.js ROW

import { loadDataset } from './datasets.js';
import { importLanewise } from './library.js';
import { withPeerModel } from './peer-model.js';
import { findRow } from './rows/index.js';
import { median, millisecondsOf } from './timing.js';

const row = findRow(process.argv[2]);
const data = row.shrink(loadDataset(row.dataset), row.size);
const run = row.lanewise(await importLanewise(), data, 'wasm', await withPeerModel(row));
run();
const times = [];
const until = performance.now() + 1000;
while (times.length < 3 || performance.now() < until) times.push(millisecondsOf(run) / (row.perCall ? row.size : 1));
console.log(
  JSON.stringify({ median: median(times), least: times.reduce((a, b) => Math.min(a, b)), runs: times.length }),
);
