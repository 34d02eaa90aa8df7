import { describe, expect, it, vi } from 'vitest';
import { KdIndex } from '../../src/backend/wasm/neighbors/kd-index.js';
import { ScanIndex } from '../../src/backend/wasm/neighbors/scan-index.js';
import { Random } from '../../src/core/random.js';
import { configure, KNeighborsClassifier, KNeighborsRegressor, load, NearestNeighbors } from '../../src/index.js';
import { BACKENDS, collectWarnings, expectError } from '../support/helpers.js';

describe.each([
  { backend: 'ts', algorithm: 'auto' },
  { backend: 'wasm', algorithm: 'auto' },
  { backend: 'wasm', algorithm: 'brute' },
  { backend: 'wasm', algorithm: 'kd_tree' },
])('a live index on $backend with $algorithm', (path) => {
  it('follows a plain map through growth, churn and shrinking', () => {
    const random = new Random(3);
    const point = () => [random.below(40), random.below(40)];
    const rows = new Map();
    let index = new NearestNeighbors({ ...path, metric: 'manhattan' });
    for (let step = 0; step < 6000; step++) {
      const id = Array.from(rows.keys())[random.below(rows.size)];
      const row = point();
      if (rows.size < 2 || random.uniform() < (step < 2500 ? 0.7 : 0.2)) {
        rows.set(index.add([row])[0], row);
      } else if (random.below(3) === 0) {
        index.update(id, row);
        rows.set(id, row);
      } else {
        index.remove(id);
        rows.delete(id);
      }
      if (step % 1700 === 1699) index = load(index.save(), { backend: path.backend });
      if (random.below(3) > 0) continue;
      const query = point();
      const expected = Array.from(rows, ([id, [a, b]]) => ({
        id,
        distance: Math.abs(a - query[0]) + Math.abs(b - query[1]),
      }));
      expected.sort((a, b) => a.distance - b.distance || a.id - b.id);
      expect(index.size).toBe(rows.size);
      expect(index.search(query, 4)).toEqual(expected.slice(0, 4));
    }
  });

  it('filters by id, however few rows pass', () => {
    const index = new NearestNeighbors(path).fit(Array.from({ length: 1000 }, (_, i) => [i]));
    index.remove(900);
    const passing = (filter) => index.search([0], 3, { filter }).map(({ id }) => id);
    expect(passing((id) => id % 2 === 1)).toEqual([1, 3, 5]);
    expect(passing((id) => id >= 899)).toEqual([899, 901, 902]);
    expect(passing((id) => id === 500)).toEqual([500]);
    expect(passing(() => false)).toEqual([]);
    expect(passing((id) => index.search([id], 1)[0].id > 996)).toEqual([997, 998, 999]);
    expect(index.searchRadius([0], 4, { filter: (id) => id > 2 }).map(({ id }) => id)).toEqual([3, 4]);
    expectError(() => passing((id) => index.remove(id)), 'INVALID_OPTION', /must not change/);
  });
});

describe.each(BACKENDS)('changes to a k-NN model on %s', (backend) => {
  it('never rounds float64 rows added to a float32 index', () => {
    const index = new NearestNeighbors({ backend }).fit([Float32Array.of(5)]);
    const warnings = collectWarnings();
    index.add([[0.1]]);
    configure({ onWarning: null });
    expect(warnings).toHaveLength(1);
    expect(index.search([0.1], 1)).toEqual([{ id: 1, distance: 0 }]);
  });

  it('takes in new labels, and keeps the classes sorted', () => {
    const model = new KNeighborsClassifier({ backend, nNeighbors: 1 }).fit([[0], [1]], ['m', 'z']);
    expect(model.classes).toEqual(['m', 'z']);
    model.add([[2]], ['a']);
    model.update(1, [1], 'q');
    model.update(0, [-1]);
    expect(model.classes).toEqual(['a', 'm', 'q', 'z']);
    expect(model.predict([[-1], [1], [2]])).toEqual(['m', 'q', 'a']);
    expect(model.predictProba([[2]]).toArray()).toEqual([[1, 0, 0, 0]]);
  });

  it.each(['euclidean', 'hamming'])('takes in new categories under %s as a fresh fit would', (metric) => {
    const X = ['red', 'blue', 'amber', 'red', 'teal'].map((colour, i) => ({ colour, size: i, shape: 'ab'[i >> 2] }));
    const grown = new NearestNeighbors({ backend, metric }).fit(X.slice(0, 2));
    grown.search(X[0]);
    grown.add(X.slice(2));
    const fresh = new NearestNeighbors({ backend, metric }).fit(X);
    expect(grown.kneighbors(X)).toEqual(fresh.kneighbors(X));
    expect(load(grown.save()).kneighbors(X)).toEqual(fresh.kneighbors(X));
  });

  it('stays whole when a change is refused', () => {
    const model = new KNeighborsClassifier({ backend }).fit([{ colour: 'red', size: 1 }], ['a']);
    const before = model.save();
    const fine = { colour: 'new', size: 2 };
    expectError(() => model.add([fine, { colour: 'red', size: null }], ['b', 'c']), 'INVALID_DATA', /Row 1/);
    expectError(() => model.add([fine, fine], ['b', 7]), 'INVALID_DATA', /row 1/, /string/);
    expectError(() => model.add([{ colour: 3, size: 1 }], ['a']), 'INVALID_DATA', /"colour"/, /holds strings/);
    expectError(() => model.update(0, fine, null), 'INVALID_DATA', /missing/);
    expectError(() => model.update(1, fine, 'b'), 'INVALID_DATA', /id 1/);
    const many = Array.from({ length: 1000 }, (_, i) => ({ colour: `c${i}`, size: 0 }));
    expectError(() => model.add(many, Array(1000).fill('b')), 'LIMIT_EXCEEDED', /"colour"/, /1001/);
    expect(model.save()).toEqual(before);
  });

  it('can be emptied, saved and filled again', () => {
    const emptied = new KNeighborsRegressor({ backend });
    expect(emptied.add([], [])).toEqual([]);
    expectError(() => emptied.search([1]), 'NOT_FITTED');
    emptied.remove(emptied.add([[1], [2]], [1, 2]));
    const model = load(emptied.save(), { backend });
    expect(model.search([1])).toEqual([]);
    expect(model.kneighbors([[1]]).k).toBe(0);
    expectError(() => model.predictOne([1]), 'NOT_FITTED', /removed/);
    expect(model.add([[3]], [30])).toEqual([2]);
    model.update(2, [3], 31);
    expect(model.predictOne([1])).toBe(31);
  });
});

describe('the work of keeping WebAssembly up to date', () => {
  it.each([
    ['brute', ScanIndex],
    ['kd_tree', KdIndex],
  ])('is a bounded number of row uploads for each change with %s', (algorithm, Index) => {
    const random = new Random(4);
    const point = () => [random.normal(), random.normal()];
    const index = new NearestNeighbors({ algorithm }).fit(Array.from({ length: 4000 }, point));
    const settle = vi.spyOn(Index, 'settle');
    const steps = 8000;
    for (let id = 0; id < steps; id++) {
      index.add([point()]);
      index.search(point(), 1);
      index.remove(id);
    }
    expect((settle.mock.calls.length * index.size) / steps).toBeLessThan(8);
    settle.mockRestore();
  });
});
