import { describe, expect, it } from 'vitest';
import { oneHot } from '../../src/data/one-hot.js';
import { learnTable, readTable } from '../../src/data/read.js';
import { Matrix } from '../../src/index.js';
import { expectError } from '../support/helpers.js';

const POLICY = { allowMissing: true, largestMagnitude: Number.MAX_VALUE };
const learn = (X, listed = []) => learnTable(X, listed, POLICY);
const read = (X, schema) => Array.from(readTable(X, schema, POLICY).data);
const column = (...values) => values.map((x) => ({ x }));

describe('records', () => {
  const { schema, table } = learn([
    { size: 1, colour: 'red' },
    { colour: 'blue', size: 2, age: 9 },
  ]);

  it('give the union of their keys, with absent ones missing', () => {
    expect(schema.names).toEqual(['size', 'colour', 'age']);
    expect(Array.from(table.data)).toEqual([1, 1, Number.NaN, 2, 0, 9]);
  });

  it('may lack a key at prediction only if training did', () => {
    expect(read([{ colour: 'red', size: null, extra: new Date() }], schema)).toEqual([Number.NaN, 1, Number.NaN]);
    expectError(
      () => read([{ color: 'red', size: 1 }], schema),
      'INVALID_DATA',
      /Row 0 has no key "colour"/,
      /"color"/,
    );
  });

  it('can be replaced by arrays at prediction, but not the other way round', () => {
    expect(read([[3, 'blue', 4]], schema)).toEqual([3, 0, 4]);
    expectError(() => read([{ a: 1 }], learn([[1]]).schema), 'INVALID_DATA', /without column names/);
  });

  it('may use the names that every object inherits', () => {
    const odd = learn([JSON.parse('{"__proto__": 1, "constructor": 2}'), {}]);
    expect(Array.from(odd.table.data)).toEqual([1, 2, Number.NaN, Number.NaN]);
  });

  it('may be instances of a class', () => {
    class Fruit {
      size = 5;
      get colour() {
        return 'red';
      }
    }
    expect(read([new Fruit()], schema)).toEqual([5, 1, Number.NaN]);
  });
});

describe('the kind of a column', () => {
  it('is categorical for strings, booleans and listed columns, with sorted levels', () => {
    const X = [
      ['b', true, 10, 1],
      ['a', false, 9, 2],
    ];
    const levels = Array.from(learn(X, [2]).schema.categories, ([j, { values }]) => [j, ...values]);
    expect(levels).toEqual([
      [0, 'a', 'b'],
      [1, false, true],
      [2, 9, 10],
    ]);
    expect(learn({ data: Uint8Array.of(7, 3), rows: 2, cols: 1 }, [0]).table.data).toEqual(Float64Array.of(1, 0));
  });

  it('is an error when mixed or unparsed, unless the column is listed', () => {
    for (const X of [column(1, '?'), column(true, 'yes'), column('1.5', ' -2e3'), column('130', '?', '', 'NA')]) {
      expectError(() => learn(X), 'INVALID_DATA', /column "x"/, /categoricalFeatures/);
      expect(learn(X, ['x']).schema.categories.get(0).size).toBe(X.length);
    }
    expect(learn(column('1', '2', '3+')).schema.categories.get(0).size).toBe(3);
  });

  it('holds at prediction', () => {
    expectError(() => read(column(1, '2'), learn(column(1)).schema), 'INVALID_DATA', /Row 1, column "x" is "2"/);
  });

  it('cannot be set for a column that does not exist', () => {
    expectError(() => learn([{ colour: 1 }], ['color']), 'INVALID_OPTION', /Did you mean "colour"/);
    expectError(() => learn([[1]], [1]), 'INVALID_OPTION', /0 to 0/);
  });
});

describe('bad input', () => {
  it.each([
    [undefined, /X must be/],
    [Float32Array.of(1), /a Float32Array/],
    [[1, 2], /Row 0 is 1/],
    [[[1], [1, 2]], /Row 1 has 2 columns, but row 0 has 1/],
    [[[1], null], /Row 1 is null/],
    [[{ a: 1 }, [1]], /Row 1 is an array/],
    [[new Map()], /a Map/],
    [[[]], /no columns/],
    [[{ when: new Date(Number.NaN) }], /Row 0, column "when" is an invalid Date/],
    [[[1, [2]]], /column 1 is an array/],
    [[[2n ** 60n + 1n]], /bigint/],
    [{ data: [1], rows: 1, cols: 1 }, /typed array/],
    [{ data: Int8Array.of(1), rows: 2, cols: 1 }, /1 values, but 2 rows/],
    [{ data: Int8Array.of(1), rows: 0.5, cols: 2 }, /whole numbers/],
    [{ data: BigInt64Array.of(2n ** 60n + 1n), rows: 1, cols: 1 }, /exactly/],
  ])('is named: %#', (X, message) => {
    expectError(() => learn(X), 'INVALID_DATA', message);
  });

  it('is found in any block of a large table', () => {
    const data = new Float32Array(30_000).fill(Number.POSITIVE_INFINITY, 29_999);
    expectError(() => learn({ data, rows: 10_000, cols: 3 }), 'INVALID_DATA', /Row 9999, column 2 is Infinity/);
  });

  it('is refused past a limit, before anything is allocated', () => {
    expectError(() => learn(Array(2 ** 25 + 1)), 'LIMIT_EXCEEDED', /33,554,432/);
    expectError(() => learn([new Uint8Array(2 ** 20 + 1)]), 'LIMIT_EXCEEDED', /1,048,576/);
    expectError(() => learn(Array(100_000).fill(new Float64Array(100_000))), 'LIMIT_EXCEEDED', /2 GiB/);
  });
});

it('one-hot encodes in place, with all zeros for an unseen category', () => {
  const { schema } = learn([
    [1, 'b', 2],
    [3, 'a', 4],
  ]);
  const encode = (row) => Array.from(oneHot(readTable([row], schema, POLICY), schema).data);
  expect(encode([5, 'b', 6])).toEqual([5, 0, 1, 6]);
  expect(encode([5, 'c', 6])).toEqual([5, 0, 0, 6]);
});

it('has a Matrix with checked access', () => {
  const matrix = Matrix.from([[1, null], Uint8Array.of(3, 4)]);
  expect(matrix.toArray().flat()).toEqual([1, Number.NaN, 3, 4]);
  expect([matrix.get(1, 0), matrix.row(1)]).toEqual([3, Float64Array.of(3, 4)]);
  expect(Matrix.from(matrix).data).not.toBe(matrix.data);
  expectError(() => matrix.get(0, 2), 'INVALID_DATA', /no column 2/);
  expectError(() => Matrix.from([['a']]), 'INVALID_DATA', /Row 0, column 0/);
});
