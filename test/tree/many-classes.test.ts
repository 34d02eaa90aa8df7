import { afterEach, describe, expect, it, vi } from 'vitest';
import { treeBackend } from '../../src/backend/select.js';
import { Random } from '../../src/core/random.js';
import { DecisionTreeClassifier, RandomForestClassifier } from '../../src/index.js';
import { BACKENDS } from '../support/helpers.js';

afterEach(() => vi.restoreAllMocks());

function makeRows(rows, classes) {
  const random = new Random(1);
  const draw = (size) => random.uint32() % size;
  const X = Array.from({ length: rows }, () => [draw(500), draw(10) ? draw(50) : Number.NaN]);
  return { X, y: X.map(([x]) => (x + draw(3)) % classes) };
}

describe.each(BACKENDS)('predicting among many classes on %s', (backend) => {
  it.each([
    ['a tree', new DecisionTreeClassifier({ backend })],
    ['a shallow tree', new DecisionTreeClassifier({ backend, maxDepth: 2 })],
    ['a forest', new RandomForestClassifier({ backend, nEstimators: 4 })],
    ['a shallow forest', new RandomForestClassifier({ backend, nEstimators: 5, maxDepth: 3 })],
    ['a weighted forest', new RandomForestClassifier({ backend, nEstimators: 5, treeWeights: 'holdout' })],
    ['a forest on categories', new RandomForestClassifier({ backend, nEstimators: 3, categoricalFeatures: [1] })],
  ])('%s picks the first likeliest class without a sum for every class', (_, model) => {
    const { X, y } = makeRows(2500, 200);
    model.fit(X.slice(0, 800), y.slice(0, 800));
    const { data, cols } = model.predictProba(X);
    const likeliest = X.map((_, row) => {
      const shares = data.subarray(row * cols, (row + 1) * cols);
      return model.classes[shares.indexOf(Math.max(...shares))];
    });

    const sumLeaves = vi.spyOn(treeBackend(backend), 'sumLeaves');
    expect(model.predict(X)).toEqual(likeliest);
    expect(sumLeaves.mock.results.reduce((sums, { value }) => sums + value.length, 0)).toBeLessThanOrEqual(X.length);
    expect(model.predictOne(X[7])).toBe(likeliest[7]);
    expect(model.predict([])).toEqual([]);
  });
});
