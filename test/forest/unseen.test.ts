import { describe, expect, it } from 'vitest';
import { DecisionTreeRegressor, load, RandomForestRegressor } from '../../src/index.js';
import { BACKENDS } from '../support/helpers.js';

describe.each(BACKENDS)("a category that a forest's split did not meet, on %s", (backend) => {
  // The root parts the sizes. Among the small rows, the one missing zone is set apart, and zone c does not occur.
  const X = [
    [1, 'a'],
    [1, 'a'],
    [1, 'b'],
    [1, null],
    [2, 'a'],
    [2, 'b'],
    [2, 'c'],
    [2, null],
  ];
  const y = [10, 10, 10, 90, 1000, 1000, 1000, 1000];
  const queries = [
    [1, 'c'],
    [1, 'new'],
    [1, null],
  ];
  const forest = (options) =>
    new RandomForestRegressor({ backend, nEstimators: 2, bootstrap: false, ...options }).fit(X, y);
  const tree = () => forest().estimators[0];

  it.each([
    ['the forest', () => forest()],
    ['one of its trees', tree],
    ['that tree, pruned', () => tree().prune(X, y)],
  ])('goes with the most weight in %s, and not with the missing cells', (_, fit) => {
    const model = fit();
    for (const copy of [model, load(model.save(), { backend }), load(model.toJSON(), { backend })]) {
      expect(Array.from(copy.predict(queries))).toEqual([10, 10, 90]);
      expect(queries.map((row) => copy.predictOne(row))).toEqual([10, 10, 90]);
    }
  });

  it('goes with the missing cells under categoryPenalty: 0', () => {
    expect(Array.from(forest({ categoryPenalty: 0 }).predict(queries))).toEqual([90, 90, 90]);
  });

  it('is explained so', () => {
    expect(tree().explain(queries[0]).steps[1].rule).toBe('x1 = c, unseen here and sent with the most weight');
  });
});

it.each(BACKENDS)('sends a rare category of many with the most weight in a single tree, on %s', (backend) => {
  const zones = (count, size) => Array.from({ length: count }, (_, i) => [size, `zone ${i}`]);
  const predict = (count) => {
    const X = [...zones(3, 1), [1, null], ...zones(count, 2)];
    const y = [10, 10, 10, 90, ...Array(count).fill(1000)];
    return new DecisionTreeRegressor({ backend }).fit(X, y).predictOne([1, 'zone 9']);
  };
  expect([predict(32), predict(33)]).toEqual([90, 10]);
});
