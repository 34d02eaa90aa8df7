// Tables larger than those of the agreement property, for the ways of searching a column that only they reach.

import { expect, it } from 'vitest';
import { Random } from '../../src/core/random.js';
import * as lanewise from '../../src/index.js';

const ROWS = 6000;

/** Each makes one cell from (random, the row's signal). */
const COLUMNS = {
  'over a thousand values': (random, signal) => Math.round(200 * (signal + random.normal())),
  'a thousand values among zeros': (random, signal) => (random.below(5) ? 0 : signal + random.normal()),
  'more categories than bins': (random, signal) => `c${Math.round(signal)} ${random.below(2500)}`,
  'two thousand categories': (random, signal) => `c${Math.round(signal)} ${random.below(400)}`,
};

const MODELS = [
  ['DecisionTreeRegressor', 0, { maxDepth: 9 }],
  ['DecisionTreeClassifier', 2, { criterion: 'entropy', minSamplesLeaf: 3, maxLeafNodes: 60 }],
  [
    'RandomForestRegressor',
    0,
    { nEstimators: 1, bootstrap: false, categoryPenalty: 0.5, minSamplesLeaf: 2, maxDepth: 7 },
  ],
  ['RandomForestClassifier', 3, { nEstimators: 1, maxDepth: 7 }],
];

it.each(Object.keys(COLUMNS))('grows the same trees on both backends from %s', (name) => {
  const random = new Random(5);
  const signals = Array.from({ length: ROWS }, () => random.normal());
  const X = signals.map((signal) => [random.below(50) ? COLUMNS[name](random, signal) : null, random.below(3)]);
  for (const [kind, classes, options] of MODELS) {
    const y = signals.map((signal) => (classes ? Math.floor(signal + 9) % classes : signal));
    const [wasm, reference] = ['wasm', 'ts'].map((backend) =>
      new lanewise[kind]({ ...options, backend }).fit(X, y).save(),
    );
    expect(Buffer.from(wasm).equals(reference), kind).toBe(true);
  }
});

it('skips a constant column without skipping the one 64 places on', () => {
  const X = Array.from({ length: 16 }, (_, i) => [...new Array(64).fill(0), i]);
  const y = X.map((_, i) => i);
  expect(Array.from(new lanewise.DecisionTreeRegressor({ backend: 'wasm' }).fit(X, y).predict(X))).toEqual(y);
});
