import fc from 'fast-check';
import { afterEach, expect, it } from 'vitest';
import {
  configure,
  DecisionTreeClassifier,
  KFold,
  LeaveOneOut,
  Matrix,
  SparseMatrix,
  StandardScaler,
  StratifiedKFold,
  trainTestSplit,
} from '../../src/index.js';
import { collectWarnings, expectError } from '../support/helpers.js';
import { toDense, toSparse } from '../support/sparse.js';

afterEach(() => configure({ onWarning: null }));

const range = (length) => Array.from({ length }, (_, i) => i);
const countOf = (labels, label) => labels.filter((other) => other === label).length;

it('tests each row once in shuffled folds, with every class spread evenly', () => {
  collectWarnings();
  const labels = fc.array(fc.constantFrom('a', 'a', 'b', 'c'), { minLength: 20, maxLength: 60 });
  const property = fc.property(labels, fc.integer({ min: 2, max: 6 }), fc.nat(), (y, nSplits, randomState) => {
    for (const Type of [KFold, StratifiedKFold]) {
      const folds = new Type({ nSplits, shuffle: true, randomState }).split(y, y);
      expect(folds.flatMap(({ test }) => test).sort((a, b) => a - b)).toEqual(range(y.length));
      for (const { train, test } of folds) {
        expect(train).toEqual(range(y.length).filter((row) => !test.includes(row)));
        expect(Math.abs(test.length - y.length / nSplits)).toBeLessThan(1);
        const held = countOf(
          test.map((row) => y[row]),
          'b',
        );
        if (Type === StratifiedKFold) expect(Math.abs(held - countOf(y, 'b') / nSplits)).toBeLessThan(1);
      }
    }
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

it('shuffles by its seed', () => {
  const folds = (randomState) => new KFold({ shuffle: true, randomState }).split(range(30));
  expect(folds(1)).toEqual(folds(1));
  expect(folds(1)).not.toEqual(folds(2));
});

it('names what cannot be split', () => {
  const warnings = collectWarnings();
  expectError(() => new KFold().split(range(4)), 'INVALID_DATA', /5 or more rows/);
  expectError(() => new StratifiedKFold().split(range(9), range(9)), 'INVALID_DATA', /No class/);
  expectError(() => new LeaveOneOut().split(range(10_000)), 'LIMIT_EXCEEDED', /as cv/);
  expectError(() => trainTestSplit([[1]], [1]), 'INVALID_DATA', /0 training and 1 test/);
  new StratifiedKFold({ nSplits: 2 }).split(range(3), ['a', 'a', 'b']);
  expect(warnings).toEqual([expect.stringMatching(/"b" has only 1/)]);
});

it('gives the parts of trainTestSplit in the form given, with rows and labels together', () => {
  const rows = range(10).map((i) => [i, 2 * i]);
  const y = Uint8Array.from(range(10));
  const forms = [
    [rows, Array, (X) => X],
    [Matrix.from(rows), Matrix, (X) => X.toArray()],
    [toSparse(rows), SparseMatrix, toDense],
    [{ data: Int16Array.from(rows.flat()), rows: 10, cols: 2 }, Object, (X) => Matrix.from(X).toArray()],
  ];
  for (const [X, Type, asLists] of forms) {
    const { XTrain, XTest, yTrain, yTest } = trainTestSplit(X, y);
    expect([XTrain.constructor, XTest.data?.constructor, yTest.constructor]).toEqual([
      Type,
      X.data?.constructor,
      Uint8Array,
    ]);
    expect([yTrain.length, [...yTrain, ...yTest].sort()]).toEqual([7, range(10)]);
    expect([...asLists(XTrain), ...asLists(XTest)]).toEqual([...yTrain, ...yTest].map((i) => rows[i]));
  }
});

it('sizes and stratifies the parts', () => {
  const y = range(100).map((i) => (i < 10 ? 'rare' : 'common'));
  expect(trainTestSplit(y, range(100), { trainSize: 2, testSize: 0.07, shuffle: false })).toMatchObject({
    yTrain: [0, 1],
    yTest: [2, 3, 4, 5, 6, 7, 8],
  });
  for (const randomState of range(10)) {
    const { yTrain, yTest } = trainTestSplit(y, y, {
      testSize: 0.2,
      stratify: randomState % 2 ? y : true,
      randomState,
    });
    expect([countOf(yTrain, 'rare'), countOf(yTest, 'rare'), yTest.length]).toEqual([8, 2, 20]);
  }
});

it('settles columns on the whole, so that neither part trips a model', () => {
  const X = [
    { size: 1, code: '10' },
    { size: 2, code: '20' },
    { code: 'A7', cabin: 'C85' },
  ];
  const { XTrain, XTest, yTrain } = trainTestSplit(X, [0, 1, 1], { testSize: 1, shuffle: false });
  expect(new DecisionTreeClassifier().fit(XTrain, yTrain).predict(XTest)).toHaveLength(1);
  expect(new DecisionTreeClassifier().fit(new StandardScaler().fitTransform(XTrain), yTrain).nLeaves).toBe(2);
  expect(X[2]).toEqual({ code: 'A7', cabin: 'C85' });
});

it('splits 2,000,000 labels', () => {
  const y = new Uint8Array(2e6).map((_, i) => i % 2);
  const X = { data: y, rows: y.length, cols: 1 };
  expect(trainTestSplit(X, y, { stratify: true }).yTest.reduce((sum, label) => sum + label)).toBe(250_000);
  expect(new StratifiedKFold({ nSplits: 2 }).split(X, y)[1].test).toHaveLength(1e6);
});
