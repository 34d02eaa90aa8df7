import { expect, it } from 'vitest';
import { CountVectorizer, Matrix, MinMaxScaler, SimpleImputer, StandardScaler } from '../../src/index.js';
import { expectClose, expectError } from '../support/helpers.js';

const RECORDS = [
  { size: 1, colour: 'red', rank: 3 },
  { size: 3, colour: 'blue', rank: 1 },
  { size: null, rank: 3 },
];

it('gives records for records, with categories and missing cells as they were', () => {
  const scaler = new StandardScaler({ categoricalFeatures: ['rank'] }).fit(RECORDS);
  const later = [{ rank: 9, colour: 'mauve', size: 4, note: 'ignored' }, RECORDS[2]];
  const scaled = scaler.transform(later);
  expect(scaled).toEqual([
    { size: 2, colour: 'mauve', rank: 9 },
    { size: null, colour: null, rank: 3 },
  ]);
  expect(scaler.inverseTransform(scaled)[0]).toEqual({ size: 4, colour: 'mauve', rank: 9 });
  expect([scaler.mean, scaler.var, scaler.scale].map((values) => Array.from(values))).toEqual([
    [2, 0, 0],
    [1, 0, 0],
    [1, 1, 1],
  ]);
});

it('gives a Matrix for numbers, and arrays for arrays that hold words', () => {
  const given = { data: Float64Array.of(2, 10, 4, 30), rows: 2, cols: 2 };
  expect(new MinMaxScaler({ categoricalFeatures: [1] }).fitTransform(given)).toEqual(
    Matrix.from([
      [0, 10],
      [1, 30],
    ]),
  );
  expect(given.data[0]).toBe(2);
  expect(
    new MinMaxScaler().fitTransform([
      [2, 'a'],
      [4, 'b'],
    ]),
  ).toEqual([
    [0, 'a'],
    [1, 'b'],
  ]);
});

it('fills a categorical column with its most frequent value, and an empty column with 0', () => {
  const X = [
    ['b', true, null],
    ['a', null, null],
    ['b', false, null],
    [null, false, null],
  ];
  expect(new SimpleImputer({ strategy: 'median' }).fit(X).statistics).toEqual(['b', false, 0]);
  expect(new SimpleImputer({ strategy: 'constant', fillValue: 'none' }).fitTransform(X)[3]).toEqual(['none', false, 0]);
});

it.each([1e-200, 1e250])('scales values near %d', (unit) => {
  expectClose(new StandardScaler().fitTransform([[unit], [3 * unit]]), [-1, 1]);
});

it('does not magnify rounding, and refuses to overflow', () => {
  expectClose(new StandardScaler().fitTransform([[0.1 + 0.2], [0.3]]), [0, 0]);
  expectError(
    () => new MinMaxScaler().fit([[0], [1e-200]]).transform([[0], [1e200]]),
    'LIMIT_EXCEEDED',
    /Row 1, column 0/,
  );
});

it('names why a vocabulary is empty, and a lone string', () => {
  expectError(() => new CountVectorizer().fit(['a b', '']), 'INVALID_DATA', /no terms/);
  expectError(() => new CountVectorizer({ minDf: 3 }).fit(['one two', 'one']), 'INVALID_DATA', /Lower minDf/);
  expectError(() => new CountVectorizer().fit('one document'), 'INVALID_DATA', /array of strings/);
});
