import { describe, expect, it } from 'vitest';
import { Random } from '../../src/core/random.js';
import { Fields } from '../../src/core/saved/fields.js';
import { NumberReader, NumberWriter } from '../../src/core/saved/packed-numbers.js';
import { Levels } from '../../src/data/levels.js';
import { Schema } from '../../src/data/schema.js';
import { DecisionTreeRegressor, HistGradientBoostingRegressor, load } from '../../src/index.js';
import { loadTrees, saveTrees } from '../../src/tree/saved-trees.js';
import { randomTree } from '../ensemble/random-trees.js';
import { expectError } from '../support/helpers.js';

const levels = [0, 0, 1, 3, 9, 300];
const codes = (count) => new Levels(Array(count).keys());
const categories = new Map(levels.flatMap((count, column) => (count ? [[column, codes(count)]] : [])));
const schema = new Schema(levels.length, undefined, categories, new Set());
const reloaded = (trees, classCount) =>
  loadTrees(new Fields({ trees: saveTrees(trees) }), schema, classCount, trees.length);

it('packs any number without loss, and each double once', () => {
  const odd = [0, -0, -1, 127, 128, 2 ** 30 - 1, 2 ** 30, 2 ** 32, 0.1, 5e-324, Number.MAX_VALUE, 1 / 0];
  const many = Array.from({ length: 500 }, (_, i) => i + 0.5);
  const values = [...odd, ...many, ...many, ...odd];
  const writer = new NumberWriter();
  for (const value of values) writer.real(value);
  const packed = writer.finish();
  const reader = new NumberReader(new Fields(packed));
  expect(values.map(() => reader.real())).toEqual(values);
  expect(packed.doubles).toHaveLength(508);
});

describe.each([0, 1, 5, 200])('packed trees of %i classes', (classCount) => {
  it.each([1, 2, 100])('come back as they were, with one category in %i listed', (sparseness) => {
    const random = new Random(sparseness);
    const trees = [1, 2, 7, 40, 40].map((leaves) =>
      randomTree(random, { leaves, levels, classCount, sparseness, branches: 4 }),
    );
    expect(reloaded(trees, classCount)).toEqual(trees);
  });

  it('keep figures that do not follow from the leaves', () => {
    const tree = randomTree(new Random(1), { leaves: 30, levels, classCount });
    tree.samples[0] += 5;
    tree.weight[0] += 0.1;
    tree.threshold.fill(-0, 10);
    tree.variance.fill(0.25, 3);
    expect(reloaded([tree], classCount)).toEqual([tree]);
  });
});

describe('a stump written by hand from the specification', () => {
  const withTrees = (bytes, doubles = [0.5, -1.25]) => {
    const json = new DecisionTreeRegressor().fit([[0], [1]], [0, 1]).toJSON();
    json.state.trees = { bytes: { $array: 'uint8', values: bytes }, doubles: { $array: 'float64', values: doubles } };
    return json;
  };
  // Three nodes and two entries. Column 0 is cut at 0.5, missing cells go right, and the leaves are -1.25 and 7.
  const stump = [6, 2, 1 + 16, 1, 32, 1, 64, 14];

  it('loads', () => {
    expect([...load(withTrees(stump)).predict([[0.5], [0.6], [null]])]).toEqual([-1.25, 7, 7]);
  });

  it.each([
    ['a billion nodes', [254, 255, 255, 255, 7, ...stump.slice(1)]],
    ['two billion entries', [6, 255, 255, 255, 255, 7, ...stump.slice(2)]],
    ['two billion branches', [6, 2, 2, 255, 255, 255, 255, 7, 0, 0]],
    ['two billion categories', [6, 2, 2, 2, 0, 255, 255, 255, 255, 7]],
    ['the categories of no earlier split', [6, 2, 2 + 8, 2, 0, 0, 0, 0]],
    ['a number that never ends', new Array(40).fill(255)],
    ['a double that has not come yet', stump.with(3, 5)],
    ['a column that is not there', stump.with(2, 1 + 32)],
    ['a third branch for missing cells', stump.with(2, 1 + 24)],
    ['a leaf of no rows', stump.with(4, 0)],
    ['a byte too few', stump.slice(0, -1)],
    ['a byte too many', [...stump, 0]],
  ])('is refused with %s', (_, bytes) => {
    expectError(() => load(withTrees(bytes)), 'INVALID_MODEL', /trees/);
  });
});

it('saves a boosted split of 200 categories in under 100 bytes', () => {
  const X = Array.from({ length: 4000 }, (_, i) => [`zone ${i % 200}`]);
  const y = X.map((_, i) => Math.sin(i % 200));
  const [few, many] = [2, 22].map((maxIter) =>
    new HistGradientBoostingRegressor({ maxIter, maxLeafNodes: 6 }).fit(X, y),
  );
  expect((many.save().length - few.save().length) / (20 * 5)).toBeLessThan(100);
});
