// Row sets large enough to be grouped into cells, searched on both backends.

import { referenceNeighbors } from '../../src/backend/reference/index.js';
import { wasmNeighbors } from '../../src/backend/wasm/index.js';
import { Random } from '../../src/core/random.js';
import { makeRows, NEEDS_FLOAT64, SHAPES } from './hard-data.js';

export const ROWS = 4200;
const SPARE_ROWS = 200;

export function flatten(rows) {
  const data = new rows[0].constructor(rows.length * rows[0].length);
  for (const [i, row] of rows.entries()) data.set(row, i * row.length);
  return { data, rows: rows.length, cols: rows[0].length };
}

/** The first `count` rows are in use, and the others wait to be added. */
export function rowSet(metric, rows, count = rows.length) {
  const alive = new Uint8Array(rows.length).fill(1, 0, count);
  return { ...flatten(rows), metric, algorithm: 'brute', count, alive, changes: [], generation: 0 };
}

function compare(step, set, queries, reach) {
  const [got, wanted] = [wasmNeighbors, referenceNeighbors].map((backend) => {
    const { slots, distances } = backend.nearest(set, flatten(queries), reach);
    return { distances, text: `${slots} at ${distances}` };
  });
  if (got.text !== wanted.text)
    throw new Error(`${step}: got ${got.text.slice(0, 300)}, not ${wanted.text.slice(0, 300)}`);
  return wanted.distances;
}

/** Throws on a disagreement, and otherwise gives the number of shapes tried. */
export function checkCellAgreement(metric) {
  const shapes = Object.keys(SHAPES).filter((shape) => metric !== 'dot' || !NEEDS_FLOAT64.includes(shape));
  for (const [i, shape] of shapes.entries()) {
    const random = new Random(i, metric.length);
    const pick = (...choices) => choices[random.below(choices.length)];
    const scenario = { shape, cols: pick(1, 3, 9, 34), single: metric === 'dot' || pick(true, false) };
    const rows = [...makeRows(scenario, ROWS, random), ...makeRows(scenario, SPARE_ROWS, random, pick(0, 50, 1e7))];
    const set = rowSet(metric, rows, ROWS);
    const near = [...makeRows(scenario, 5, random), rows[0], rows[7], rows[ROWS], rows[0].map(() => 0)];
    const queries = [...near, near[0].map((value) => -value)];
    const k = pick(1, 10, 60);
    // Asking for a recall groups any rows into cells, which exact searches then use too.
    if (wasmNeighbors.nearest(set, flatten(queries), { k, recall: 0.5 }).slots.length !== k * queries.length) {
      throw new Error(`${shape}: an approximate search gave too few rows`);
    }
    const compareSearches = (step) => {
      const distances = compare(`${shape}, ${step}, batch`, set, queries, { k });
      compare(`${shape}, ${step}, radius`, set, [queries[0]], { k: 4000, radius: distances[k - 1] });
      for (const every of [3, 40]) {
        const among = Int32Array.from(set.alive.keys()).filter((slot) => set.alive[slot] && slot % every === 1);
        compare(`${shape}, ${step}, among`, set, queries.slice(3, 6), { k, among: among.reverse() });
      }
    };
    compareSearches('at first');
    set.alive.fill(1);
    set.count += SPARE_ROWS;
    for (let change = 0; change < 100; change++) {
      const slot = random.below(set.count);
      if (change % 2) set.alive[slot] = 0;
      else set.data.set(queries[change % queries.length], slot * set.cols);
      set.changes.push(slot);
    }
    compareSearches('after changes');
  }
  return shapes.length;
}
