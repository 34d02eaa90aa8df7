// Jobs at the stated limits, whose own data takes pointers past 2 GiB. They need about 10 GB: npm run test:large

import { expect, it } from 'vitest';
import { Random } from '../../src/core/random.js';
import { DecisionTreeClassifier, NearestNeighbors, RandomForestClassifier, SGDRegressor } from '../../src/index.js';
import { expectError } from '../support/helpers.js';

const COLS = 1024;
/** With the columns, exactly 2 GiB of float32. */
const ROWS = 2 ** 19;

/** Each row is a mix of two fixed ones, in amounts that its first two cells show. */
function makeTable() {
  const random = new Random(0);
  const [first, second] = [0, 1].map(() => Float32Array.from({ length: COLS }, () => random.normal()));
  const data = new Float32Array(ROWS * COLS);
  for (let at = 0; at < data.length; at += COLS) {
    const [a, b] = [random.normal(), random.normal()];
    for (let j = 2; j < COLS; j++) data[at + j] = a * first[j] + b * second[j];
    data.set([a, b], at);
  }
  return { data, rows: ROWS, cols: COLS };
}

const X = makeTable();
const last = { data: X.data.subarray((ROWS - 100) * COLS), rows: 100, cols: COLS };
const firstCells = Float64Array.from({ length: ROWS }, (_, row) => X.data[row * COLS]);

it("finds the reference's neighbours in a table of 2 GiB", () => {
  const found = new NearestNeighbors().fit(X).kneighbors(last, 3);
  expect(Array.from(found.ids.filter((_, i) => i % 3 === 0))).toEqual(
    Array.from({ length: 100 }, (_, i) => ROWS - 100 + i),
  );
  const reference = new NearestNeighbors({ backend: 'ts' }).fit(X).kneighbors([last.data.subarray(0, COLS)], 3);
  expect([found.ids.slice(0, 3), found.distances.slice(0, 3)]).toEqual([reference.ids, reference.distances]);
});

it('grows a forest on it', () => {
  const y = Array.from(firstCells, (value) => value > 0);
  const forest = new RandomForestClassifier({ nEstimators: 2, maxDepth: 8 }).fit(X, y);
  expect(forest.score(last, y.slice(-100))).toBeGreaterThan(0.97);
});

it('runs SGD on it', () => {
  const model = new SGDRegressor({ maxIter: 1, tol: null, learningRate: 1e-4 }).fit(X, firstCells);
  expect(model.score(last, firstCells.subarray(-100))).toBeGreaterThan(0.999);
});

it('refuses a tree that would pass 4 GiB, and works afterwards', () => {
  const tall = { data: X.data, rows: 2 ** 25, cols: 16 };
  const y = new Uint8Array(tall.rows).fill(1, 0, 1000);
  expectError(() => new DecisionTreeClassifier().fit(tall, y), 'LIMIT_EXCEEDED', /4 GiB/);
  expect(new DecisionTreeClassifier().fit([[0], [1]], ['a', 'b']).predict([[1]])).toEqual(['b']);
});
