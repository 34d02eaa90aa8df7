// What chromium.js runs in the browser.

import * as lanewise from '../dist/index.js';
import { findRow } from './rows/index.js';

async function fetchDataset(name) {
  const data = {};
  for (const [part, { type, rows, cols }] of Object.entries(await (await fetch(`/${name}.json`)).json())) {
    const buffer = await (await fetch(`/${name}.${part}`)).arrayBuffer();
    data[part] = { data: new (type === 'float32' ? Float32Array : Float64Array)(buffer), rows, cols };
  }
  return data;
}

/** Runs the row once, and gives its answer. */
globalThis.prepare = async (name) => {
  const row = findRow(name);
  const run = row.lanewise(lanewise, row.shrink(await fetchDataset(row.dataset), row.size), 'wasm');
  globalThis.time = () => {
    const start = performance.now();
    run();
    return performance.now() - start;
  };
  const answer = run();
  return Array.from(typeof answer === 'function' ? answer() : answer);
};
