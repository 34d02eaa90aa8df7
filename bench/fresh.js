// One row, fitted and used in a process that has done nothing else: node bench/fresh.js ROW [SHARE OF THE ROWS]

import { loadDataset } from './datasets.js';
import { importLanewise } from './library.js';
import { findRow } from './rows/index.js';
import { head } from './tables.js';
import { median, millisecondsOf } from './timing.js';

const lanewise = await importLanewise();
const [name, share = 1] = process.argv.slice(2);
const row = findRow(name);
const data = row.shrink(loadDataset(row.dataset), row.size);
for (const part of ['X', 'y', 'value']) data[part] &&= head(data[part], Math.round(share * data[part].rows));
const fitAndUse = () => row.lanewise(lanewise, data, 'wasm')();

const before = process.memoryUsage.rss();
const cold = millisecondsOf(fitAndUse);
const peakBytes = 1024 * process.resourceUsage().maxRSS - before;
const warm = median(Array.from({ length: cold > 3000 ? 1 : 3 }, () => millisecondsOf(fitAndUse)));
console.log(JSON.stringify({ cold, warm, peakBytes, dataBytes: data.X.data.byteLength }));
