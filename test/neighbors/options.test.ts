import { afterEach, describe, expect, it } from 'vitest';
import { Random } from '../../src/core/random.js';
import { configure, KNeighborsClassifier, KNeighborsRegressor, NearestNeighbors } from '../../src/index.js';
import { BACKENDS, collectWarnings, expectError } from '../support/helpers.js';

afterEach(() => configure({ onWarning: null }));

const random = new Random(1);
const makeRows = (rows) => Array.from({ length: rows }, () => [random.below(9), random.below(9), random.below(9)]);
const X = makeRows(300);

describe.each([
  { backend: 'ts', algorithm: 'auto' },
  { backend: 'wasm', algorithm: 'brute' },
  { backend: 'wasm', algorithm: 'kd_tree' },
])('restricted searches on $backend with $algorithm', (path) => {
  const index = new NearestNeighbors({ ...path, metric: 'manhattan' }).fit(X);
  index.remove([7, 14]);
  const sorted = (query, allows) =>
    X.map((row, id) => ({ id, distance: row.reduce((sum, value, j) => sum + Math.abs(value - query[j]), 0) }))
      .filter(({ id }) => id !== 7 && id !== 14 && allows(id))
      .sort((a, b) => a.distance - b.distance);
  const sevenths = (id) => id % 7 === 0;

  it.each([
    ['a filter', { filter: sevenths }, sevenths],
    ['a set', { among: new Set(X.map((_, id) => 7 * id)) }, sevenths],
    ['fewer ids than k', { among: [200, 3, 3, 7, -1, 999] }, (id) => id === 3 || id === 200],
    ['both', { among: Int32Array.of(20, 21, 22, 28), filter: sevenths }, (id) => id === 21 || id === 28],
    ['no ids', { among: [] }, () => false],
    ['a filter that passes none', { filter: () => false }, () => false],
  ])('honour %s', (_, options, allows) => {
    for (const Q of [makeRows(3), makeRows(40)]) {
      const wanted = Q.map((query) => sorted(query, allows).slice(0, 4));
      expect(index.kneighbors(Q, 4, options)).toEqual({
        ids: Int32Array.from(wanted.flat(), ({ id }) => id),
        distances: Float64Array.from(wanted.flat(), ({ distance }) => distance),
        k: wanted[0].length,
      });
      expect(index.search(Q[0], 4, options)).toEqual(wanted[0]);
      expect(index.searchRadius(Q[0], 9, options)).toEqual(
        sorted(Q[0], allows).filter(({ distance }) => distance <= 9),
      );
    }
  });
});

describe.each([NearestNeighbors, KNeighborsClassifier, KNeighborsRegressor])('the options of k-NN methods', (Type) => {
  const make = () => new Type().fit([[0], [1]], [0, 1]);

  it('are refused when unknown, misplaced or malformed', () => {
    const model = make();
    const filter = () => true;
    for (const [call, pattern] of [
      [() => model.kneighbors([[0]], 1, { filtre: filter }), /"filtre".*filter/],
      [() => model.kneighbors([[0]], { filter }), /k must be/],
      [() => model.kneighbors([[0]], 1, filter), /options must be an object/],
      [() => model.kneighbors([[0]], 1, { among: 1 }), /among must be/],
      [() => model.kneighbors([[0]], 1, { among: ['1'] }), /among has "1"/],
      [() => model.kneighbors([[0]], 1, { filter: async () => false }), /async/],
      [() => model.search([0], { filter }), /k must be/],
      [() => model.searchRadius([0], { filter }), /radius must be/],
      [() => model.add([[2]], { ids: [9] }), /no option "ids"/],
      [() => new Type().add([[2]], { ids: [9] }), /no option "ids"/],
      [() => model.update(0, [2], { label: 1 }), /no option "label"/],
      [() => model.fit([[2]], {}, { ids: [9] }), /no option "ids"/],
      [() => make().kneighbors([[0]], 1, { filter: () => true, where: {} }), /no option "where"/],
    ]) {
      expectError(call, 'INVALID_OPTION', pattern);
    }
    expect(model.save()).toEqual(make().save());
  });
});

it('lets k-NN methods be callbacks', () => {
  const index = new NearestNeighbors();
  expect([[[0]], [[1]]].map(index.add, index)).toEqual([[0], [1]]);
  expect([1, 2].map(index.kneighbors.bind(index, [[0]])).map(({ k }) => k)).toEqual([1, 2]);
});

describe.each(BACKENDS)('a float32 index on %s', (backend) => {
  it.each([
    ['add', (index, row) => index.add([row]), /301 rows as float64.*7\.2 kB in place of 3\.6 kB.*Float32Array/],
    ['update', (index, row) => index.update(0, row), /300 rows as float64/],
  ])('warns once, with the cost, when %s widens it', (_, change, pattern) => {
    const index = new NearestNeighbors({ backend }).fit(X.map((row) => Float32Array.from(row)));
    const warnings = collectWarnings();
    index.update(1, [0.5, 1, 2]);
    index.search([0.1, 0, 0]);
    expect(warnings).toEqual([]);
    change(index, [0.1, 0, 0]);
    change(index, [0.2, 0, 0]);
    expect(warnings).toEqual([expect.stringMatching(pattern)]);
  });
});
