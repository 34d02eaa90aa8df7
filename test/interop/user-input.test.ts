import { afterAll, describe, expect, it } from 'vitest';
import { SparseMatrix } from '../../src/index.js';
import { importModel } from '../../src/interop/index.js';
import { createPool } from '../../src/parallel/index.js';
import { expectError } from '../support/helpers.js';
import { readGolden } from './golden.js';

const pool = createPool({ workers: 1 });
afterAll(() => pool.close());

/** `a` is split as numbers and `b` as categories, each with codes 0 to 2. It predicts 1 if a's is 0, plus 10 if b's is 1. */
function fileWith(list) {
  const stump = (t, split, value) =>
    `Tree=${t}\nnum_leaves=2\n${split}\nleft_child=-1\nright_child=-2\nleaf_value=${value} 0\n`;
  return [
    'tree\nversion=v4\nnum_class=1\nnum_tree_per_iteration=1\nmax_feature_idx=1\nobjective=regression',
    'feature_names=a b\nfeature_infos=[0:2] -1:0:1:2\n',
    stump(0, 'num_cat=0\nsplit_feature=0\nthreshold=0.5\ndecision_type=2', 1),
    stump(1, 'num_cat=1\nsplit_feature=1\nthreshold=0\ndecision_type=1\ncat_boundaries=0 1\ncat_threshold=2', 10),
    `end of trees\n\npandas_categorical:${JSON.stringify([list])}\n`,
  ].join('\n');
}

describe("a list of pandas categories that could be an ordered column's", () => {
  it('is refused if it has numbers, until categories gives its column', () => {
    const list = [1, 2, 3];
    const file = fileWith(list);
    expectError(() => importModel(file), 'INVALID_MODEL', /\[1,2,3\].*"b" or of column "a"/, /categories/);
    expect(importModel(file, { categories: { a: list } }).predictOne({ a: 1, b: 1 })).toBe(11);
    expect(importModel(file, { categories: { b: list } }).predictOne({ a: 1, b: 1 })).toBe(0);
  });

  it('needs no column if its numbers are the codes', () => {
    expect(importModel(fileWith([0, 1, 2])).predictOne({ a: 0, b: 1 })).toBe(11);
  });

  it('goes to the categorical feature if it has strings, and the other column says what to do', () => {
    const list = ['low', 'mid', 'high'];
    const file = fileWith(list);
    expect(importModel(file).predictOne({ a: 0, b: 'mid' })).toBe(11);
    expectError(() => importModel(file).predictOne({ a: 'low', b: 1 }), 'INVALID_DATA', /"a"/, /as categories/);
    expect(importModel(file, { categories: { a: list } }).predictOne({ a: 'low', b: 1 })).toBe(11);
  });
});

it('lets a constant column have any list that could be its own', () => {
  const file = fileWith([])
    .replace('max_feature_idx=1', 'max_feature_idx=4')
    .replace('names=a b', '$& c d e')
    .replace('-1:0:1:2', '$& none none none')
    .replace('[[]]', '[["x"],[5]]');
  expect(importModel(file).predictOne({ a: 0, b: 1, c: 0, d: 'x', e: 5 })).toBe(11);
});

it('says what to do about an absent key', () => {
  expectError(() => importModel(fileWith([0, 1, 2])).predictOne({ b: 1 }), 'INVALID_DATA', /no key "a".*Use null/);
});

describe('a category of the wrong type', () => {
  it.each([
    [['7', '8', 'x'], 8, /the string "8"/],
    [['False', 'True', 'x'], true, /the string "True"/],
    [[7, 8, 9], '8', /not strings/],
    [[0, 1, 2], true, /the number 1/],
  ])('is refused among %j', async (list, b, words) => {
    const model = importModel(fileWith(list), { categories: { b: list } });
    expectError(() => model.predictOne({ a: 0, b }), 'INVALID_DATA', /"b"/, words);
    await expect(pool.predict(model, [{ a: 0, b }])).rejects.toThrow(words);
    expect(model.predictOne({ a: 0, b: 99 })).toBe(1);
  });

  it('is not reported where the model takes booleans for codes', () => {
    const model = importModel(fileWith([]).replace('[[]]', '[]'));
    expect(model.predictOne({ a: false, b: true })).toBe(11);
    expect(model.checkInput([{ a: false, b: true }])).toEqual([]);
    expect(model.checkInput([{ a: 0, b: 'x' }])).toEqual([{ row: 0, column: 'b', problem: 'wrong type' }]);
  });
});

it('takes what a sparse matrix does not store as missing for XGBoost, and as 0 for LightGBM', async () => {
  const { json } = readGolden('xgboost-2.1.json.gz').cases.find(({ name }) => name === 'reg:squarederror');
  const model = importModel(json);
  const cols = model.featureNames.length;
  const places = Array.from({ length: cols }, (_, j) => j);
  const indptr = [...places, cols];
  const sparse = new SparseMatrix({ data: places.map((j) => j % 2), indices: places, indptr, rows: cols, cols });
  const filled = (absent) => model.predict(places.map((i) => places.map((j) => (i === j ? j % 2 : absent))));
  expect(filled(null)).not.toEqual(filled(0));
  expect(model.predict(sparse)).toEqual(filled(null));
  expect(await pool.predict(model, sparse)).toEqual(filled(null));

  const other = importModel(fileWith([0, 1, 2]).replace('decision_type=2', 'decision_type=8'));
  expect(other.predictOne([null, 1])).toBe(10);
  expect(other.predict(new SparseMatrix({ data: [1], indices: [1], indptr: [0, 1], rows: 1, cols: 2 }))[0]).toBe(11);
});
