// Full trees whose small nodes are counted in batches or grown in blocks, and the limits of blocks and of counts.

import { expect, it } from 'vitest';
import { Random } from '../../src/core/random.js';
import * as lanewise from '../../src/index.js';

it.each([
  ['DecisionTreeRegressor', {}],
  ['DecisionTreeRegressor', { minSamplesLeaf: 2, categoricalSplit: 'multiway' }],
  ['RandomForestRegressor', { nEstimators: 2 }],
  ['RandomForestClassifier', { nEstimators: 2 }],
  ['DecisionTreeClassifier', { criterion: 'gain_ratio' }],
])('grows the same %s on both backends with %j', (kind, options) => {
  const random = new Random(9);
  const X = Array.from({ length: 400 }, () => [
    ...[2, 5, 17, 70, 200].map((values) => (random.below(20) ? random.below(values) : null)),
    ...[3, 30].map((values) => `c${random.below(values)}`),
    random.normal(),
    random.normal(),
  ]);
  const y = X.map((row) => Math.round(3 * (row[7] + random.normal()))).map((value) =>
    kind.endsWith('Regressor') ? value : Number(value > 0),
  );
  const [wasm, reference] = ['wasm', 'ts'].map((backend) => new lanewise[kind]({ ...options, backend }).fit(X, y));
  expect(Buffer.from(wasm.save()).equals(reference.save())).toBe(true);
  expect(wasm.predict(X)).toEqual(reference.predict(X));
});

function expectSameTrees(kind, options, X, y, sampleWeight) {
  const [wasm, reference] = ['wasm', 'ts'].map((backend) =>
    new lanewise[kind]({ ...options, backend }).fit(X, y, { sampleWeight }),
  );
  expect(Buffer.from(wasm.save()).equals(reference.save())).toBe(true);
}

it.each([63, 64, 65, 70, 100, 129])(
  'grows the same tree on %i weighted rows of columns that are all kept sorted',
  (used) => {
    const random = new Random(used);
    const X = Array.from({ length: 600 }, () => [random.normal(), random.below(9) ? random.normal() : null]);
    const weights = X.map((_, row) => (row < used ? 1 + random.below(3) : 0));
    for (const sign of [1, -1]) {
      const y = X.map(([first]) => random.normal() + 10 * Number(sign * first > 0.7));
      expectSameTrees('DecisionTreeRegressor', {}, X, y, weights);
    }
  },
);

it.each([64, 65])('grows the same tree when only the last of %i columns varies', (columns) => {
  const random = new Random(columns);
  const X = Array.from({ length: 90 }, () => [...Array(columns - 1).fill(0), random.below(40)]);
  const y = X.map(() => random.normal());
  expectSameTrees('DecisionTreeRegressor', { maxFeatures: 3 }, X, y);
});

it('grows the same tree when each split parts one category from all the rest', () => {
  const X = Array.from({ length: 128 }, (_, row) => [row >> 6, `c${row % 64}`]);
  const y = X.map((_, row) => (row >> 6 ? -1 : 1) * 4 ** (row % 64));
  expectSameTrees('DecisionTreeRegressor', {}, X, y);
});

it.each([
  ['the largest that a byte holds', 100, 127],
  ['too large for a byte', 100, 128],
  ['too many to sum as integers', 400, 127],
])('grows the same tree of two classes with counts %s', (_, rows, count) => {
  const random = new Random(rows);
  const X = Array.from({ length: rows }, () => [random.below(9), random.normal(), `c${random.below(6)}`]);
  const y = X.map((row) => Number(row[1] + random.normal() > 0));
  const weights = X.map(() => count - random.below(3));
  expectSameTrees('RandomForestClassifier', { nEstimators: 2, bootstrap: false }, X, y, weights);
});

it.each([1e4, 1e5, 1e6, 1e7])(
  'takes the first of equal splits when a row is %d times as heavy as the first',
  (ratio) => {
    const random = new Random(ratio);
    const X = [
      ['b', 0],
      ['a', 1],
    ];
    for (let round = 0; round < 200; round++) {
      const y = [random.normal(), random.normal()];
      for (const backend of ['wasm', 'ts']) {
        const tree = new lanewise.DecisionTreeRegressor({ backend }).fit(X, y, { sampleWeight: [1 / ratio, 1] });
        expect(Array.from(tree.featureImportances)).toEqual([1, 0]);
      }
    }
  },
);
