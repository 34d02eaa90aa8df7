import { describe, expect, it } from 'vitest';
import { fromColumns, load } from '../../src/index.js';
import { importModel } from '../../src/interop/index.js';
import { readGolden, rowsOf } from './golden.js';

const { cases } = readGolden('scikit-learn-1.9.json.gz');

function open(name) {
  const golden = cases.find((one) => one.name === name);
  return { ...golden, model: importModel(golden.contents), X: rowsOf(golden) };
}

/** The sum of the features, of one column. */
const fileOf = (steps, features, changes) =>
  JSON.stringify({
    format: 'lanewise/scikit-learn',
    version: 1,
    columnCount: 1,
    columnNames: ['x'],
    optionalColumns: [],
    steps,
    features,
    kind: 'linear',
    link: 'identity',
    baseline: [0],
    coefficients: [features.map(() => 1)],
    ...changes,
  });
const encode = (categories, codes, unknown) => ({ op: 'encode', of: 0, categories, codes, unknown });
const valuesOf = (model, cells) => Array.from(model.predict(cells.map((x) => ({ x }))));

it('leaves out the named columns that a pipeline drops', () => {
  const { model, X } = open('frames between steps: linear');
  expect(model.source).toBe('scikit-learn');
  expect(model.featureNames).toEqual(['age', 'with gaps', 'plan']);
  expect(model.predictOne({ age: X[0].age, 'with gaps': X[0]['with gaps'], plan: X[0].plan })).toBe(
    model.predict(X)[0],
  );
});

it.each(['tree of strings', 'histogram gamma', 'extra trees regressor'])('%s may lack only a key with gaps', (name) => {
  const { model, names } = open(name);
  const absent = model.checkInput([{}]).map(({ column }) => column);
  expect(names.filter((column) => !absent.includes(column))).toEqual(['with gaps']);
});

it('takes booleans for numbers, and the reverse, as Python does', () => {
  const plain = importModel(fileOf([], [0]));
  expect(valuesOf(plain, [true, false])).toEqual([1, 0]);
  expect([...plain.predict(fromColumns({ x: [false, true] }))]).toEqual([0, 1]);
  expect(plain.checkInput([{ x: true }, { x: 'true' }])).toEqual([{ row: 1, column: 'x', problem: 'wrong type' }]);
  for (const categories of [
    [false, true],
    [0, 1],
  ]) {
    const model = load(importModel(fileOf([encode(categories, [10, 20], -1)], [1])).save());
    expect(valuesOf(model, [false, true, 0, 1, 0.5, 2])).toEqual([10, 20, 10, 20, -1, -1]);
    expect(() => valuesOf(model, ['1'])).toThrow('categories are not strings');
  }
});

it('clips without changing or narrowing the input', () => {
  const steps = [
    { op: 'multiply', of: 0, value: -3 },
    { op: 'clip', of: 1, min: -1, max: 2 },
  ];
  const model = importModel(fileOf(steps, [2], { columnNames: null }));
  const data = Float32Array.of(-5, 0.25, 5);
  expect([...model.predict({ data, rows: 3, cols: 1 })]).toEqual([2, -0.75, -1]);
  expect([...data]).toEqual([-5, 0.25, 5]);
});

it('refuses a category that one of two encoders refuses', () => {
  const model = importModel(fileOf([encode(['a', 'b'], [1, 2], 0), encode(['a'], [10], 'error')], [1, 2]));
  expect(valuesOf(model, ['a'])).toEqual([11]);
  expect(() => valuesOf(model, ['b'])).toThrow('Row 0, column "x" is "b"');
});

it('reads a one-hot column of 50,000 categories', () => {
  const codes = Array.from({ length: 50_000 }, (_, code) => code);
  const steps = [encode(codes.map(String), codes, -1), ...codes.map((value) => ({ op: 'equals', of: 1, value }))];
  const features = codes.map((code) => code + 2);
  const model = importModel(fileOf(steps, features, { coefficients: [codes] }));
  expect(valuesOf(model, ['49999', '7', 'new'])).toEqual([49_999, 7, 0]);
});

describe('refuses', () => {
  const add = { op: 'add', of: 0, value: 1 };
  const marker = (value, of = 0) => ({ op: 'replace', of, value, by: 5 });

  it.each([
    ['a later version', fileOf([], [0], { version: 2 }), 'version 2'],
    ['another kind', fileOf([], [0], { kind: 'svm' }), '"svm"'],
    ['another link', fileOf([], [0], { link: 'probit' }), '"probit"'],
    ['another step', fileOf([{ op: 'log', of: 0 }], [1]), '"log"'],
    ['a step that reads itself', fileOf([{ ...add, of: 1 }], [1]), 'steps[0].of'],
    ['a feature that no step makes', fileOf([], [1]), 'features'],
    ['a repeated category', fileOf([encode([1, true], [0, 1], 0)], [1]), 'repeats'],
    ['a file that is cut short', fileOf([], [0]).slice(0, -9), 'cut short'],
    ['encoding after scaling', fileOf([add, { ...encode([1], [0], 0), of: 1 }], [2]), 'after it is scaled'],
    ['a marker after scaling', fileOf([add, marker(0, 1)], [2]), 'scaled before'],
    ['two markers', fileOf([marker(0), marker(-1, 1)], [2]), 'different missing_values'],
    ['a marker beside NaN', fileOf([{ ...marker(null), by: 9 }, marker(0, 1)], [2]), 'differently'],
    ['a column both clipped and not', fileOf([{ op: 'clip', of: 0, min: 0, max: 1 }], [0, 1]), 'clipped'],
  ])('%s', (_, contents, words) => {
    expect(() => importModel(contents)).toThrow(
      expect.objectContaining({ code: 'INVALID_MODEL', message: expect.stringContaining(words) }),
    );
  });

  it('what is past a limit', () => {
    const chain = Array.from({ length: 65 }, (_, of) => ({ ...add, of }));
    expect(valuesOf(importModel(fileOf(chain.slice(0, 64), [64])), [1])).toEqual([65]);
    for (const contents of [fileOf(chain, [65]), fileOf([], [0], { columnCount: 2 ** 40 })]) {
      expect(() => importModel(contents)).toThrow(expect.objectContaining({ code: 'LIMIT_EXCEEDED' }));
    }
  });

  it('the option categories', () => {
    expect(() => importModel(fileOf([], [0]), { categories: { x: ['a'] } })).toThrow('takes no categories');
  });
});
