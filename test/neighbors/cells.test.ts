import { describe, expect, it } from 'vitest';
import { referenceNeighbors } from '../../src/backend/reference/index.js';
import { NEIGHBORS, wasmNeighbors } from '../../src/backend/wasm/index.js';
import { withMachine } from '../../src/backend/wasm/runtime.js';
import { Random } from '../../src/core/random.js';
import { NearestNeighbors } from '../../src/index.js';
import { checkCellAgreement, flatten, ROWS, rowSet } from './cells.js';
import { makeFlatRows, makeRows } from './hard-data.js';

const cellsOf = (set) => withMachine(NEIGHBORS, ({ residents }) => residents.get(set).codes?.centres.count ?? 0);

describe('cells', () => {
  it.each(['euclidean', 'cosine', 'dot'])("leave the reference's neighbours under %s", (metric) => {
    expect(checkCellAgreement(metric)).toBeGreaterThan(14);
  });

  it.each([
    ['far clusters', 48],
    ['gaussian', 1],
  ])('are made for exact search only where rows cluster: %s', (shape, cells) => {
    const X = makeRows({ shape, cols: 40 }, ROWS, new Random(1));
    const [model, reference] = ['wasm', 'ts'].map((backend) => new NearestNeighbors({ backend }).fit(X));
    model.search(X[0]);
    expect(cellsOf(model.store)).toBe(1);
    expect(model.kneighbors(X.slice(0, 20))).toEqual(reference.kneighbors(X.slice(0, 20)));
    expect(cellsOf(model.store)).toBe(cells);
  });

  const cellsAfter = (X, queries) => {
    const model = new NearestNeighbors({ algorithm: 'brute' }).fit(X);
    model.kneighbors(X.slice(0, queries));
    return cellsOf(model.store);
  };

  it('are not made for rows that only have few dimensions, or many copies', () => {
    const random = new Random(2);
    const narrow = makeRows({ shape: 'gaussian', cols: 8 }, ROWS, random);
    const wide = narrow.map((row) => Array.from({ length: 64 }, (_, j) => row[j % 8]));
    const flags = narrow.map(() => Array.from({ length: 20 }, () => Number(random.uniform() < 0.03)));
    expect([narrow, wide, flags].map((X) => cellsAfter(X, 300))).toEqual([1, 1, 1]);
  });

  it('wait for more queries where clusters are loose', () => {
    const noise = makeRows({ shape: 'gaussian', cols: 40 }, ROWS, new Random(3));
    const X = noise.map((row, i) => row.map((value, j) => value + 3 * noise[i % 20][j]));
    expect([100, 300].map((queries) => cellsAfter(X, queries))).toEqual([1, 48]);
  });

  it('keep a row whose inner product owes everything to what its codes lose', () => {
    // Rounding drops the second column of every row, and the query looks at nothing else.
    const rows = Array.from({ length: 500 }, (_, i) => Float32Array.of(i % 2 ? 1000 : -1000, ((i * 37) % 500) / 500));
    const set = rowSet('dot', rows);
    const queries = flatten([Float32Array.of(0, 1), Float32Array.of(0, -1)]);
    expect(Array.from(wasmNeighbors.nearest(set, queries, { k: 1 }).slots)).toEqual([27, 0]);
  });
});

describe('rows that stay in JavaScript', () => {
  const draw = (rows, seed) =>
    makeFlatRows({ shape: 'gaussian', cols: 301, single: true, noise: 0.1 }, rows, new Random(seed));
  const rows = draw(3600, 1);
  const queries = flatten(draw(4, 2));

  function expectAgreement(set) {
    const among = Int32Array.from({ length: 100 }, (_, i) => 32 * i);
    const first = { ...queries, rows: 1 };
    // The first query is a direct scan, and the later ones use codes and then sketches.
    for (const [some, reach] of [
      [first, { k: 5 }],
      ...Array(8).fill([queries, { k: 30 }]),
      [queries, { k: 5, among }],
    ]) {
      expect(wasmNeighbors.nearest(set, some, reach)).toEqual(referenceNeighbors.nearest(set, some, reach));
      const slot = wasmNeighbors.nearest(set, some, { ...reach, among }).slots[0];
      set.data.copyWithin(slot * set.cols, (slot + 1) * set.cols, (slot + 2) * set.cols);
      set.changes.push(slot);
    }
    expect(withMachine(NEIGHBORS, ({ residents }) => residents.get(set).rows.held.length)).toBeLessThan(100);
  }

  it.each(['euclidean', 'cosine', 'dot', 'manhattan', 'hamming'])('are scored as they are now, under %s', (metric) => {
    expectAgreement(rowSet(metric, rows));
  });

  it.each(['euclidean', 'cosine', 'dot'])('may be 8-bit codes, under %s', (metric) => {
    const codes = rows.map((row) => Int8Array.from(row, (value) => 60 * value));
    expectAgreement({ ...rowSet(metric, codes), steps: Float32Array.from(rows, (_, i) => (3 + (i % 5)) / 256) });
  });
});

describe('recall', () => {
  const draw = (rows, seed, shift) =>
    makeRows({ shape: 'gaussian', cols: 16, single: true }, rows, new Random(seed), shift);

  function recallOf(set, queries, reach) {
    const [found, truth] = [reach, { ...reach, recall: 1 }].map(
      (one) => wasmNeighbors.nearest(set, queries, one).slots,
    );
    const isTrue = (slot, i) => truth.subarray(i - (i % reach.k), i - (i % reach.k) + reach.k).includes(slot);
    return found.filter(isTrue).length / truth.length;
  }

  it.each(['euclidean', 'cosine', 'dot'])('is about what was asked, or more, under %s', (metric) => {
    const set = rowSet(metric, draw(12_000, 1));
    const queries = flatten(draw(400, 2));
    const among = Int32Array.from(set.alive.keys()).filter((slot) => set.data[slot * set.cols] > 1);
    for (const recall of [0.8, 0.95, 0.99]) {
      for (const reach of [{ k: 1 }, { k: 10 }, { k: 50 }, { k: 10, among }]) {
        expect(recallOf(set, queries, { ...reach, recall })).toBeGreaterThan(recall - 0.02);
      }
    }
    expect(recallOf(set, queries, { k: 10, recall: 0.8 })).toBeLessThan(0.97);
  });

  it('holds for rows that were added far from every cell', () => {
    const set = rowSet('euclidean', [...draw(10_000, 1), ...draw(2400, 2, 3)], 10_000);
    recallOf(set, flatten(draw(2, 3)), { k: 10, recall: 0.95 });
    set.alive.fill(1);
    set.count += 2400;
    for (const shift of [0, 3])
      expect(recallOf(set, flatten(draw(300, 4, shift)), { k: 10, recall: 0.95 })).toBeGreaterThan(0.93);
  });

  it('is not flattered by rows that have copies', () => {
    const set = rowSet(
      'euclidean',
      draw(1000, 1).flatMap((row) => Array(12).fill(row)),
    );
    expect(recallOf(set, flatten(draw(300, 2)), { k: 10, recall: 0.95 })).toBeGreaterThan(0.93);
  });

  it.each([
    ['euclidean', 0.01],
    ['cosine', 0.01],
    ['cosine', 0],
  ])('nor, under %s, by copies with noise of %f', (metric, noise) => {
    const random = new Random(3);
    const copy = (row) => row.map((value) => value + noise * random.uniform());
    const rows = draw(1000, 1).flatMap((row) => Array(12).fill(row).map(copy));
    const set = rowSet(metric, rows);
    const queries = flatten(draw(400, 2));
    for (const k of [1, 10]) expect(recallOf(set, queries, { k, recall: 0.99 })).toBeGreaterThan(0.97);
  });

  it('nor by zero vectors under cosine', () => {
    const rows = draw(12_000, 1).map((row, i) => (i % 3 ? row.fill(0) : row));
    expect(recallOf(rowSet('cosine', rows), flatten(draw(400, 2)), { k: 3, recall: 0.95 })).toBeGreaterThan(0.93);
  });
});
