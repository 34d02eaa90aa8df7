// Steps that come after terms or one-hot categories, and steps on columns without names.

import { describe, expect, it } from 'vitest';
import {
  ColumnTransformer,
  CountVectorizer,
  DateFeatures,
  load,
  makePipeline,
  OneHotEncoder,
  Ridge,
  StandardScaler,
} from '../../src/index.js';
import { collectWarnings, expectError } from '../support/helpers.js';

const by = (...entries) =>
  new ColumnTransformer({ transformers: entries.map(([columns, transformer]) => ({ columns, transformer })) });
const hourOf = () => new DateFeatures({ parts: ['hour'] });
const rowsOf = (length) => Array.from({ length }, (_, i) => ({ id: `k${i}`, at: new Date(i * 3_600_000), n: i % 2 }));

describe('after a sparse block', () => {
  const LATER = {
    DateFeatures: () => [hourOf()],
    ColumnTransformer: () => [by(['n', new StandardScaler()], ['at', hourOf()])],
    'a nested ColumnTransformer': () => [by([['at', 'n'], by(['at', hourOf()])]), by(['n', 'drop'])],
  };

  it.each(Object.keys(LATER))('%s keeps it sparse', (name) => {
    // With its zeros, the table would be past the limit.
    const X = rowsOf(17_000);
    const steps = makePipeline(by(['id', new CountVectorizer()]), ...LATER[name]());
    for (const table of [steps.fitTransform(X), load(steps.save()).transform(X)]) {
      expect(table.column('id:k5').indexOf(1)).toBe(5);
      expect(table.column('at.hour').slice(22, 26)).toEqual([22, 23, 0, 1]);
    }
  });

  it.each(Object.keys(LATER))('%s gives what it gives for the same cells as records', (name) => {
    const table = new OneHotEncoder().fitTransform(rowsOf(4));
    const records = table.toArray().map((cells) => Object.fromEntries(table.names.map((key, j) => [key, cells[j]])));
    const [ofTable, ofRecords] = [table, records].map((X) => makePipeline(...LATER[name]()).fit(X));
    const expected = ofRecords.transform(records);
    expect(ofTable.transform(records)).toEqual(expected);
    for (const fitted of [ofTable, ofRecords]) {
      expect(fitted.transform(table).toArray()).toEqual(expected.map(Object.values));
    }
  });

  it('an entry may take part of it, or all of it in another order', () => {
    const table = new OneHotEncoder().fitTransform(['a', 'b', 'c'].map((c) => ({ c })));
    expect(by(['c_b', 'drop']).fitTransform(table).toArray()).toEqual([
      [1, 0],
      [0, 0],
      [0, 1],
    ]);
    const turned = by([['c_a', 'c_c', 'c_b'], 'passthrough']).fitTransform(table);
    expect(turned.toArray()).toEqual([
      [1, 0, 0],
      [0, 0, 1],
      [0, 1, 0],
    ]);
    collectWarnings();
    const dated = new DateFeatures({ columns: ['c_b'], parts: ['year'] }).fitTransform(table);
    expect(dated.toArray()).toEqual([
      [1, 1970, 0],
      [0, 1970, 0],
      [0, 1970, 1],
    ]);
  });
});

describe('columns without names', () => {
  const X = [
    ['2024-01-01T03:00', 'red', 1.5],
    ['2024-01-02T04:00', 'blue', 2.5],
  ];

  it('have their own numbers in an error from an entry', () => {
    const columns = by([2, new StandardScaler()], [1, new CountVectorizer()]).fit(X);
    expectError(() => columns.transform([[null, 'red', 'z']]), 'INVALID_DATA', /^Row 0, column 2 is "z"/);
    expectError(() => columns.transform([[null, 7, 1]]), 'INVALID_DATA', /^Row 0, column 1 is 7/);
    const named = by(['x2', new StandardScaler()]).fit([{ x2: 1 }]);
    expectError(() => named.transform([{ x2: 'z' }]), 'INVALID_DATA', /column "x2"/);
  });

  it('reach the next step under the names that DateFeatures gives them', () => {
    const dates = new DateFeatures({ parts: ['day', 'hour'] });
    const model = makePipeline(dates, new Ridge({ categoricalFeatures: ['x0.hour'] })).fit(X, [1, 2]);
    expect(model.steps[1].coefNames).toEqual(['x0.day', 'x0.hour=3', 'x0.hour=4', 'x1=blue', 'x1=red', 'x2']);
    expect(model.checkInput([[X[0][0], 'green', 1]])).toEqual([{ row: 0, column: 1, problem: 'unseen category' }]);
  });
});

it('warns of times that were scaled or are in seconds, and of no others', () => {
  const warnings = collectWarnings();
  const dates = new DateFeatures({ columns: ['at'] });
  const X = [{ at: 1.7e12 }, { at: 5 }, { at: null }];
  for (const rows of [X, [{ at: new Date(5) }], [{ at: null }]]) dates.fit(rows);
  expect(warnings).toEqual([]);
  dates.fit([{ at: 1.7e9 }]);
  makePipeline(new StandardScaler(), dates).fit(X);
  expect(warnings).toEqual(new Array(2).fill(expect.stringMatching(/column "at" stays near 1 January 1970/)));
});

it('keeps its model when fitTransform finds no transformer', () => {
  const model = makePipeline(new Ridge()).fit([[1], [2]], [5, 5]);
  expectError(() => model.fitTransform([[1], [2]], [9, 9]), 'INVALID_OPTION', /no transformer/);
  expect(model.predictOne([1])).toBeCloseTo(5);
});
