// Folded trees against a plain walk of the source's own, on features of every sort.

import { expect, it } from 'vitest';
import { Random } from '../../src/core/random.js';
import { load } from '../../src/index.js';
import { expectError } from '../support/helpers.js';
import { scoresByEachWay } from './golden.js';
import { modelOf, oneHot, stump, treesOf } from './models.js';

const { NaN: NAN, POSITIVE_INFINITY: INFINITY, MAX_VALUE } = Number;
const PLANS = ['a', 'b', 'c', 'd'];
const ordinal = (unseen, missing) => ({
  column: 1,
  listed: new Map([2, 0, NAN].entries()),
  unlisted: 1,
  unseen,
  missing,
});
const FEATURES = [
  { column: 0, missing: NAN },
  { column: 0, ofNumber: Math.fround, missing: NAN },
  { column: 0, ofNumber: (x) => Math.fround((x - 1) / -3), missing: 0.1 },
  { column: 0, ofNumber: () => 0, missing: 1 },
  oneHot(1, 2),
  { ...oneHot(1, 0), unlisted: 1 },
  ordinal(NAN, NAN),
  ordinal(-1, 2),
];
const THRESHOLDS = [-INFINITY, -1, -0, 0, 0.1, Math.fround(0.1), 0.5, 1, 2, 1e300, INFINITY];
const NUMBERS = [null, -MAX_VALUE, MAX_VALUE, 0, -0, 5e-324, -5e-324, 1e-46, -1, 0.1, 0.5, 0.7, 1, 2, 4, -0.5].flatMap(
  (x) =>
    x && Math.abs(x) < 9
      ? [-(2 ** -23), -(2 ** -25), -(2 ** -52), 0, 2 ** -52, 2 ** -24, 2 ** -23].map((e) => x * (1 + e))
      : [x],
);

function randomTree(random, splits, features) {
  const pick = (list) => list[random.below(list.length)];
  const each = (make) => Array.from({ length: 2 * splits + 1 }, (_, node) => make(node));
  const feature = each(() => random.below(features.length));
  const inSets = each((node) => node).filter((node) => features[feature[node]].listed && random.below(2));
  return {
    output: 0,
    left: each((node) => (node < splits ? 2 * node + 1 : -1)),
    right: each((node) => 2 * node + 2),
    feature,
    threshold: each(() => pick(THRESHOLDS)),
    missingLeft: each(() => random.below(2)),
    sets: new Map(inSets.map((node) => [node, [-1, 0, 1, 2].filter(() => random.below(2))])),
    value: each(() => random.below(2 ** 20)),
  };
}

function walk({ trees, comparison, setsGo }, features, row) {
  const values = features.map(({ column, ofNumber = (x) => x, listed, unlisted, unseen, missing }) => {
    const cell = row[column];
    if (cell === null || Number.isNaN(cell)) return missing;
    if (!listed) return ofNumber(cell);
    return PLANS.includes(cell) ? (listed.get(PLANS.indexOf(cell)) ?? unlisted) : unseen;
  });
  const leafValue = (tree, node) => {
    if (tree.left[node] < 0) return tree.value[node];
    const [value, threshold, set] = [values[tree.feature[node]], tree.threshold[node], tree.sets.get(node)];
    const isBelow = comparison === '<' ? value < threshold : value <= threshold;
    const goesLeft = Number.isNaN(value)
      ? tree.missingLeft[node]
      : set
        ? set.includes(value) === (setsGo === 'left')
        : isBelow;
    return leafValue(tree, (goesLeft ? tree.left : tree.right)[node]);
  };
  return trees.reduce((sum, tree) => sum + leafValue(tree, 0), 0);
}

const STYLES = [
  { comparison: '<=', setsGo: 'left' },
  { comparison: '<', setsGo: 'right' },
];

it.each(STYLES)('sends every cell as the source does, under $comparison', (style) => {
  const random = new Random(1);
  const X = NUMBERS.flatMap((number) => [...PLANS, 'new', null].map((plan) => [number, plan]));
  // Two stumps often leave a column with splits that all send everything one way.
  for (const [count, splits] of [[20, 15], [3, 0], [2, 300], ...new Array(25).fill([2, 1])]) {
    const body = treesOf(
      Array.from({ length: count }, () => randomTree(random, splits, FEATURES)),
      style,
    );
    const foreign = { columns: [{}, { categories: PLANS }], features: FEATURES, body };
    const expected = X.map((row) => walk(body, FEATURES, row));
    const ways = scoresByEachWay((backend) => load(modelOf(foreign).save(), { backend }), X);
    for (const [way, scores] of Object.entries(ways)) expect(scores, way).toEqual(expected);
  }
});

it.each(STYLES)('holds a Float32Array to the same thresholds, under $comparison', (style) => {
  const [random, features] = [new Random(2), FEATURES.slice(0, 4)];
  const cells = Float32Array.from(NUMBERS, (x) => x ?? NAN).filter((x) => Math.abs(x) !== INFINITY);
  const body = treesOf(
    Array.from({ length: 30 }, () => randomTree(random, 7, features)),
    style,
  );
  const expected = Array.from(cells, (cell) => walk(body, features, [cell]));
  const ways = scoresByEachWay(
    (backend) => modelOf({ columns: [{}], features, body }, backend),
    Array.from(cells),
    (some) => ({ data: Float32Array.from(some), rows: some.length, cols: 1 }),
  );
  expect(Object.keys(ways)).toHaveLength(4);
  for (const [way, scores] of Object.entries(ways)) expect(scores, way).toEqual(expected);
});

it('takes a chain of 100,000 splits', () => {
  const each = (make) => Array.from({ length: 200_001 }, (_, node) => make(node));
  const chain = stump({
    left: each((node) => (node % 2 || node === 200_000 ? -1 : node + 1)),
    right: each((node) => node + 2),
    feature: each(() => 0),
    threshold: each((node) => node),
    missingLeft: each(() => 0),
    value: each((node) => node),
  });
  const model = modelOf({ columns: [{}], features: FEATURES.slice(1, 2), body: treesOf([chain]) });
  for (const backend of ['wasm', 'ts']) {
    expect([...load(model.save(), { backend }).predict([[0], [150_000], [null]])]).toEqual([1, 150_001, 200_000]);
  }
});

const categories = Array.from({ length: 100_000 }, (_, code) => code);
const codes = { column: 0, listed: new Map(categories.entries()), unlisted: -1, unseen: -1, missing: NAN };

it('keeps only the categories that a split sets apart', () => {
  const trees = categories
    .slice(0, 2000)
    .map((t) => stump({ sets: new Map([[0, [t, 99_999 - t]]]), value: [0, t, 0] }));
  const model = modelOf({ columns: [{ categories }], features: [codes], body: treesOf(trees) });
  expect(model.state.ensemble.forests[0].trees.every(({ entryKey }) => entryKey.length === 4)).toBe(true);
  const X = [[7], [99_990], [50_000], [-3], [null]];
  expect([...model.predict(X)]).toEqual([7, 9, 0, 0, 0]);
  expect([...model.predict(new Array(1000).fill(X).flat()).slice(-5)]).toEqual([7, 9, 0, 0, 0]);
});

it('refuses splits that would list too many categories', () => {
  const foreign = { columns: [{ categories }], features: [codes], body: treesOf(new Array(1e5).fill(stump())) };
  expectError(() => modelOf(foreign), 'LIMIT_EXCEEDED', /16,777,216 category entries/);
});
