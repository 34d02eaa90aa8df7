import { runInNewContext } from 'node:vm';
import { describe, expect, it } from 'vitest';
import {
  CountVectorizer,
  DecisionTreeClassifier,
  fromColumns,
  LinearRegression,
  MultinomialNB,
  makePipeline,
  NearestNeighbors,
  StandardScaler,
  trainTestSplit,
} from '../../src/index.js';
import { expectClose, expectError } from '../support/helpers.js';

describe('fromColumns', () => {
  it('takes typed arrays and arrays, and matches later tables by name', () => {
    const table = fromColumns({ a: Int8Array.of(1, 2, 3, 4), b: [0, 1, 1, 0], c: BigInt64Array.of(1n, 0n, 0n, 0n) });
    const model = new LinearRegression().fit(table, [7, 7, 9, 8]);
    expectClose(model.coef, [2, 3, 5], 1e-10);
    expectClose(model.predict(fromColumns({ c: [1], extra: [{}], b: [1], a: [1] })), [10], 1e-10);
  });

  it('names the column that is not a list of the right length', () => {
    expectError(() => fromColumns({ a: [1, 2], b: [1] }), 'INVALID_DATA', /"b" has 1 values, but "a" has 2/);
    expectError(() => fromColumns({ a: 'xy' }), 'INVALID_DATA', /"a" must be an array/);
    expectError(() => fromColumns({}), 'INVALID_DATA', /one or more columns/);
    expectError(() => new LinearRegression().fit({ a: [1, 2] }, [1, 2]), 'INVALID_DATA', /use fromColumns/);
  });

  it('names the row and column of a bad cell', () => {
    const fit = (a) => () => new LinearRegression().fit(fromColumns({ a }), [1, 2, 3]);
    expectError(fit([1, 2, 'x']), 'INVALID_DATA', /"a" mixes numbers \(1 in row 0\) and strings \("x" in row 2\)/);
    expectError(fit([1, 1 / 0, 2]), 'INVALID_DATA', /Row 1, column "a" is Infinity/);
    expectError(fit(Float32Array.of(1, 2, Number.NaN)), 'INVALID_DATA', /Row 2, column "a" is missing/);
  });

  it('keeps a column categorical in a part whose cells all read as numbers', () => {
    const table = fromColumns({ c: ['1', '2', '1', '2', 'x'] });
    const { XTrain, yTrain, XTest } = trainTestSplit(table, [0, 1, 0, 1, 1], { shuffle: false, testSize: 1 });
    expect(new DecisionTreeClassifier().fit(XTrain, yTrain).predict(XTest)).toHaveLength(1);
  });

  it('comes back from a transformer as columns', () => {
    const scaled = new StandardScaler().fitTransform(fromColumns({ a: [1, 3, null], c: ['x', null, 'y'] }));
    expect([scaled.names, scaled.column('a'), scaled.column('c')]).toEqual([
      ['a', 'c'],
      [-1, 1, null],
      ['x', null, 'y'],
    ]);
  });
});

describe('dates and bigints', () => {
  const times = [0, 1000, 5000];

  it('are milliseconds and integers, in every form and in y', () => {
    const expected = new LinearRegression().fit(
      times.map((t) => [t]),
      [1, 2, 6],
    ).coef;
    const foreign = (t) => runInNewContext(`new Date(${t})`);
    for (const cell of [(t) => new Date(t), foreign, BigInt]) {
      const cells = times.map(cell);
      for (const X of [cells.map((t) => [t]), cells.map((t) => ({ t })), fromColumns({ t: cells })]) {
        const model = new LinearRegression().fit(X, [1n, 2n, 6n]);
        expect(model.coef).toEqual(expected);
        expectClose(model.predict(X), [1, 2, 6], 1e-10);
      }
    }
  });

  it('are refused if no number equals them', () => {
    const model = new LinearRegression().fit([{ t: 1 }, { t: 2 }], [1, 2]);
    for (const [t, message] of [
      [new Date('soon'), /Row 1, column "t" is an invalid Date/],
      [2n ** 53n + 1n, /Row 1, column "t".*cannot hold exactly/],
      [10n ** 400n, /Row 1, column "t".*cannot hold exactly/],
    ]) {
      expectError(() => model.clone().fit([{ t: 1 }, { t }], [1, 2]), 'INVALID_DATA', message);
      expectError(() => model.predict([{ t: 1 }, { t }]), 'INVALID_DATA', message);
    }
  });
});

describe('checkInput', () => {
  const X = [
    { age: 30, plan: 'basic', score: null },
    { age: 40, plan: 'plus', score: 2 },
  ];
  const tree = new DecisionTreeClassifier().fit(X, [0, 1]);

  it('lists every problem of some records, and passes what training allowed', () => {
    const rows = [
      { age: new Date(5), plan: null },
      { agee: 3, plan: 'Basic', score: '2' },
      { age: 1 / 0, plan: 7 },
    ];
    const expected = [
      { row: 1, column: 'age', problem: 'absent key' },
      { row: 1, column: 'plan', problem: 'unseen category' },
      { row: 1, column: 'score', problem: 'wrong type' },
      { row: 1, column: 'agee', problem: 'unknown key' },
      { row: 2, column: 'age', problem: 'wrong type' },
      { row: 2, column: 'plan', problem: 'wrong type' },
    ];
    for (const model of [tree, makePipeline(new StandardScaler(), tree).fit(X, [0, 1])]) {
      expect(model.checkInput(rows)).toEqual(expected);
      expect(model.checkInput(X)).toEqual([]);
    }
  });

  it("reports a table's odd columns once, and its cells by row", () => {
    expect(tree.checkInput(fromColumns({ plan: ['plus', 'gold'], score: [1, 2], id: [1, 2] }))).toEqual([
      { row: 0, column: 'age', problem: 'absent key' },
      { row: 0, column: 'id', problem: 'unknown key' },
      { row: 1, column: 'plan', problem: 'unseen category' },
    ]);
  });

  it('numbers the columns that have no names', () => {
    const index = new NearestNeighbors().fit([[1, 2]]);
    expect(index.checkInput([[1, 'x']])).toEqual([{ row: 0, column: 1, problem: 'wrong type' }]);
    expectError(() => index.checkInput([[1]]), 'INVALID_DATA', /Row 0 has 1 column/);
    const text = makePipeline(new CountVectorizer(), new MultinomialNB()).fit(['good day', 'bad day'], [1, 0]);
    expect(text.checkInput(['fine', 3])).toEqual([{ row: 1, column: 0, problem: 'wrong type' }]);
  });

  it('needs a fitted model', () => {
    expectError(() => new DecisionTreeClassifier().checkInput(X), 'NOT_FITTED');
  });
});
