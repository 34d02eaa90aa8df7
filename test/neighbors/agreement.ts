// The property that WebAssembly finds exactly the reference's neighbours. Node and the browser both run it.

import fc from 'fast-check';
import { Random } from '../../src/core/random.js';
import { makeFlatRows, makeRows, SHAPES } from './hard-data.js';

export const METRICS = ['euclidean', 'manhattan', 'hamming', 'cosine'];
export const ALGORITHMS = ['brute', 'kd_tree', 'auto'];

const RUNS_PER_SHAPE = 6;

function plain(result) {
  return JSON.stringify(result, (_, value) => (ArrayBuffer.isView(value) ? Array.from(value) : value));
}

function compare(pair, step, ask) {
  const [wasm, reference] = pair.map((index) => plain(ask(index)));
  if (wasm !== reference) throw new Error(`${step}: got ${wasm.slice(0, 400)}, not ${reference.slice(0, 400)}`);
}

function runScenario(NearestNeighbors, options, scenario, draw = makeRows) {
  const { rows, k, shift, seed } = scenario;
  const random = new Random(seed);
  const X = draw(scenario, rows, random);
  const far = draw(scenario, 40, random, shift);
  const Q = [...draw({ ...scenario, single: false }, 9, random), X[0], X[rows >> 1], far[0], X[0].map(() => 0)];
  const pair = ['wasm', 'ts'].map((backend) => new NearestNeighbors({ ...options, backend }).fit(X));
  const compareSearches = (step) => {
    compare(pair, `${step}, batch`, (index) => index.kneighbors(Q, k));
    const radius = pair[1].search(Q[1], k).at(-1)?.distance ?? 1;
    compare(pair, `${step}, radius`, (index) => index.searchRadius(Q[1], radius));
    compare(pair, `${step}, filter`, (index) => index.search(Q[2], k, { filter: (id) => id % 11 === 3 }));
  };
  compareSearches('fitted');
  for (const index of pair) index.add(far);
  compareSearches('after adding');
  const removed = Array.from(random.permutation(rows).subarray(0, Math.min(rows, 25)));
  for (const index of pair) {
    index.remove(removed);
    index.update(rows + 1, Q[3]);
    index.update(rows + 2, X[0]);
  }
  compareSearches('after removing and updating');
  // Rows from all over the index move to where the queries are.
  for (const index of pair) {
    for (const [i, query] of Q.entries()) {
      const id = (37 * i) % rows;
      if (!removed.includes(id)) index.update(id, query);
    }
  }
  compare(pair, 'after moving rows', (index) => index.kneighbors(Q, k));
}

/** Throws on a disagreement, and otherwise gives the number of scenarios tried. */
export function checkAgreement(NearestNeighbors, options) {
  let tried = 0;
  for (const [i, shape] of Object.keys(SHAPES).entries()) {
    const scenario = fc.record({
      shape: fc.constant(shape),
      cols: fc.constantFrom(1, 2, 3, 4, 5, 9, 32, 67, 130),
      rows: fc.constantFrom(1, 33, 130, 257, 400, 700),
      k: fc.constantFrom(1, 3, 10, 60),
      single: fc.boolean(),
      shift: fc.constantFrom(0, 50, 1e7, 1e20),
      seed: fc.nat(),
    });
    const property = fc.property(scenario, (drawn) => {
      runScenario(NearestNeighbors, options, drawn);
      tried++;
    });
    const seed = 100 * i + 10 * METRICS.indexOf(options.metric) + ALGORITHMS.indexOf(options.algorithm);
    fc.assert(property, { seed, numRuns: RUNS_PER_SHAPE, unbiased: true, includeErrorInReport: true });
  }
  return tried;
}

/** The same for rows that have sketches. A scenario's searches start with few rows sketched, and end with all. */
export function checkSketchAgreement(NearestNeighbors, metric) {
  const shapes = Object.keys(SHAPES);
  for (const [i, shape] of shapes.entries()) {
    const random = new Random(i, METRICS.indexOf(metric));
    const pick = (...choices) => choices[random.below(choices.length)];
    const scenario = { shape, rows: 2100, cols: pick(33, 48), k: pick(1, 10, 60), single: pick(true, false), seed: i };
    const drawn = { ...scenario, noise: pick(0, 1e-7, 1), shift: shape === 'near the limit' ? 0 : pick(0, 50, 1e20) };
    runScenario(NearestNeighbors, { metric }, drawn, makeFlatRows);
  }
  return shapes.length;
}
