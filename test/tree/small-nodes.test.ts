// Full trees on many columns, whose small nodes are counted in batches and end their search at the best possible gain.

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
