// The property that cells leave the reference's neighbours, through the public API, for the browser's relaxed kernel.

import { Random } from '../../src/core/random.js';
import { makeRows, NEEDS_FLOAT64, SHAPES } from './hard-data.js';

/** Throws on a disagreement, and otherwise gives the number of shapes tried. */
export function checkIndexAgreement(VectorIndex, metric) {
  const shapes = Object.keys(SHAPES).filter((shape) => !NEEDS_FLOAT64.includes(shape));
  for (const [i, shape] of shapes.entries()) {
    const scenario = { shape, cols: [3, 34, 70][i % 3], single: true };
    const rows = makeRows(scenario, 4200, new Random(i));
    const queries = [...makeRows(scenario, 6, new Random(i, 1)), rows[7], rows[0].map(() => 0)];
    const [got, wanted] = ['wasm', 'ts'].map((backend) => {
      const index = new VectorIndex({ dimensions: scenario.cols, metric, backend });
      index.upsert(rows.keys(), rows);
      // Asking for a recall groups any rows into cells, which exact searches then use too.
      index.search(rows[0], 1, { recall: 0.5 });
      return JSON.stringify(index.searchMany(queries, 10));
    });
    if (got !== wanted) throw new Error(`${shape}: got ${got.slice(0, 400)}, not ${wanted.slice(0, 400)}`);
  }
  return shapes.length;
}
