import { describe, expect, it } from 'vitest';
import { Random } from '../../src/core/random.js';
import { KNeighborsClassifier, KNeighborsRegressor, load, NearestNeighbors } from '../../src/index.js';
import { expectClose, expectError } from '../support/helpers.js';
import { METRICS } from './agreement.js';
import { makeRows } from './hard-data.js';

const PATHS = [
  { backend: 'ts', algorithm: 'auto' },
  { backend: 'wasm', algorithm: 'brute' },
  { backend: 'wasm', algorithm: 'kd_tree' },
];

describe.each(PATHS)('neighbours on $backend with $algorithm', (path) => {
  const indexOf = (X, options) => new NearestNeighbors({ ...path, ...options }).fit(X);
  const ids = (found) => found.map(({ id }) => id);

  it('does not lose close rows to cancellation', () => {
    const index = indexOf({ data: Float32Array.of(30000, 30002), rows: 2, cols: 1 });
    expect(index.search([30001.5], 2)).toEqual([
      { id: 1, distance: 0.5 },
      { id: 0, distance: 1.5 },
    ]);
  });

  it.each(METRICS)('puts a stored row at exactly 0 from itself under %s', (metric) => {
    const X = makeRows({ shape: 'offset', cols: 37, single: true }, 300, new Random(1));
    const index = indexOf(X, { metric });
    expect(index.search(X[7], 1)).toEqual([{ id: 7, distance: 0 }]);
    expect(index.kneighbors(X.slice(0, 40), 1).distances).toEqual(new Float64Array(40));
  });

  it.each([3, 7, 40])('keeps opposite rows of %i columns within a cosine distance of 2', (cols) => {
    const X = Array.from({ length: 300 }, (_, i) => Array(cols).fill(-1 - i / 7));
    const index = indexOf(X, { metric: 'cosine' });
    const query = Array(cols).fill(1);
    const all = index.searchRadius(query, 2);
    expect(all.length).toBe(300);
    expect(all.at(-1).distance).toBe(2);
    expect(all[0].distance).toBeCloseTo(2, 14);
    expect(index.search(query, 5)).toEqual(all.slice(0, 5));
    expect(Array.from(index.kneighbors([query], 290).ids)).toEqual(ids(all).slice(0, 290));
  });

  it('breaks ties by lowest id', () => {
    expect(ids(indexOf([[4], [6], [4]]).search([5], 2))).toEqual([0, 1]);
    const same = Array.from({ length: 500 }, () => [1, 2]);
    expect(ids(indexOf(same).search([0, 0], 4))).toEqual([0, 1, 2, 3]);
  });

  it('gives exact matches all the weight', () => {
    const model = new KNeighborsRegressor({ ...path, nNeighbors: 3, weights: 'distance' });
    expect(model.fit([[2], [2], [5]], [10, 20, 90]).predictOne([2])).toBe(15);
  });

  it('keeps weights finite at distances whose inverse overflows', () => {
    const model = new KNeighborsRegressor({ ...path, nNeighbors: 2, weights: 'distance', metric: 'manhattan' });
    expect(model.fit([[5e-324], [1.5e-323]], [0, 4]).predictOne([0])).toBe(1);
  });

  it('never reuses an id, even after saving', () => {
    const index = new NearestNeighbors(path);
    expect(index.add([[0], [1], [2], [3]])).toEqual([0, 1, 2, 3]);
    index.remove([1]);
    expect(index.add([[1]])).toEqual([4]);
    index.remove(4);
    const again = load(index.save());
    expect(again.add([[1]])).toEqual([5]);
    expect(ids(again.search([1], 10))).toEqual([5, 0, 2, 3]);
  });

  it('removes nothing if one id is not there', () => {
    const index = indexOf([[0], [1], [2]]);
    for (const id of [7, -1, 0.5, '1', null])
      expectError(() => index.remove([0, id]), 'INVALID_DATA', /no row with id/);
    expect(ids(index.search([0], 5))).toEqual([0, 1, 2]);
  });

  it('puts a zero vector at cosine distance 1 from everything', () => {
    const X = [
      [0, 0],
      [-2, 0],
      [3, 0],
    ];
    const index = indexOf(X, { metric: 'cosine' });
    expect(Array.from(index.kneighbors([X[0], [1, 0]], 3).distances)).toEqual([1, 1, 1, 0, 1, 2]);
  });

  it('measures angles at any scale', () => {
    const index = indexOf([[3e-200, 4e-200]], { metric: 'cosine' });
    expectClose([index.search([1e140, 0], 1)[0].distance], [1 - 3 / 5]);
  });

  it.each(['tiny', 'huge', 'outliers', 'all equal'])('finds the neighbours among %s rows of any width', (shape) => {
    for (const cols of [1, 4097]) {
      const X = makeRows({ shape, cols, single: true }, 140, new Random(cols));
      const query = X[3].map((value) => value * 1.25);
      const expected = X.map((row, id) => ({ id, distance: Math.hypot(...Array.from(row, (v, j) => v - query[j])) }))
        .sort((a, b) => a.distance - b.distance)
        .slice(0, 5);
      const found = indexOf(X).search(query, 5);
      expect(ids(found)).toEqual(ids(expected));
      expect(found[4].distance / expected[4].distance).toBeCloseTo(1, 12);
    }
  });

  it('names the cell or the widths of a bad query', () => {
    const index = indexOf([[1, 2, 3]]);
    const queries = [
      [1, 2, 3],
      [1, 2, Number.NaN],
    ];
    expectError(() => index.kneighbors(queries), 'INVALID_DATA', /Row 1, column 2/, /SimpleImputer/);
    expectError(() => index.search([1, 2]), 'INVALID_DATA', /2 columns/, /fitted on 3/);
    expectError(() => index.search([1, 2, 1e200]), 'LIMIT_EXCEEDED', /column 2/, /1e\+150/);
    expectError(() => index.search([1, 2, 3], 0), 'INVALID_OPTION', /k must be/);
    expectError(() => index.searchRadius([1, 2, 3], Number.NaN), 'INVALID_OPTION', /radius must be/);
  });

  it('includes the radius, and gives all rows when k is larger than the index', () => {
    const index = indexOf([[0], [3], [4]]);
    expect(ids(index.searchRadius([0], 3))).toEqual([0, 1]);
    expect(index.searchRadius([-9], 3)).toEqual([]);
    expect(index.kneighbors([[5]], 99)).toEqual({
      ids: Int32Array.of(2, 1, 0),
      distances: Float64Array.of(1, 2, 5),
      k: 3,
    });
  });

  it('counts differing categories under Hamming distance, and one-hot encodes them otherwise', () => {
    const X = [
      { colour: 'red', size: 1, ripe: true },
      { colour: 'blue', size: 1, ripe: false },
    ];
    const query = { colour: 'green', size: 1, ripe: true };
    const distances = (metric) => Array.from(indexOf(X, { metric }).kneighbors([query], 2).distances);
    expect(distances('hamming')).toEqual([1 / 3, 2 / 3]);
    expect(distances('euclidean')).toEqual([1, Math.sqrt(3)]);
  });

  it('gives a tied vote to the first class', () => {
    const model = new KNeighborsClassifier({ ...path, nNeighbors: 2 }).fit([[0], [1], [9]], ['z', 'm', 'a']);
    expect(model.predictOne([0])).toBe('m');
    expect(model.predictProba([[0]]).toArray()).toEqual([[0, 0.5, 0.5]]);
  });
});

describe('arguments', () => {
  it('may give NearestNeighbors its fit options with or without a y', () => {
    const reports = [];
    const onProgress = (progress) => reports.push(progress);
    new NearestNeighbors().fit([[1]], { onProgress }).fit([[1], [2]], null, { onProgress });
    expect(reports.map(({ total }) => total)).toEqual([1, 2]);
  });

  it('may not be an async filter, which would pass every row', () => {
    const index = new NearestNeighbors().fit([[1]]);
    expectError(() => index.search([1], 1, { filter: async () => false }), 'INVALID_OPTION', /async/);
  });

  it('may be very small targets, but not very large ones', () => {
    const model = new KNeighborsRegressor({ nNeighbors: 1 }).fit([[0], [1]], [1e-170, 2e-170]);
    expectClose([model.score([[0], [1]], [2e-170, 1e-170])], [-3]);
    expectError(() => model.fit([[0]], [1e141]), 'LIMIT_EXCEEDED', /row 0/);
  });
});

describe('rows too wide for the filter', () => {
  it.each([65_536, 65_540])('are still searched exactly at %i columns', (cols) => {
    const random = new Random(2);
    const data = new Float32Array(130 * cols).map((_, i) => (Math.floor(i / cols) % 2 ? 1 : -1) + random.below(2) / 64);
    const [wasm, reference] = ['wasm', 'ts'].map((backend) =>
      new NearestNeighbors({ backend }).fit({ data, rows: 130, cols }).search(data.subarray(129 * cols), 3),
    );
    expect(wasm).toEqual(reference);
  });
});
