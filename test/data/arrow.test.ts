import * as flechette from '@uwdata/flechette';
import * as arrow from 'apache-arrow';
import { describe, expect, it } from 'vitest';
import { Random } from '../../src/core/random.js';
import {
  accuracyScore,
  crossValidate,
  DecisionTreeClassifier,
  entropy,
  fromColumns,
  GridSearchCV,
  gini,
  HistGradientBoostingRegressor,
  informationGain,
  KNeighborsClassifier,
  LogisticRegression,
  makePipeline,
  NearestNeighbors,
  permutationImportance,
  RandomForestClassifier,
  Ridge,
  SimpleImputer,
  trainTestSplit,
} from '../../src/index.js';
import { expectError } from '../support/helpers.js';

const random = new Random(17);
const pick = (list) => list[Math.floor(random.uniform() * list.length)];
const orNull = (cell) => (random.uniform() < 0.15 ? null : cell);
const records = Array.from({ length: 300 }, (_, i) => ({
  size: orNull(random.normal()),
  count: orNull(pick([-3, 0, 7, 300])),
  long: orNull(pick([-(2n ** 40n), 5n, 2n ** 52n + 1n])),
  // Each chunk meets the values in another order, and the last has one of its own.
  colour: orNull(pick(i < 200 ? ['red', 'green', 'blue'] : ['blue', 'teal', 'red'])),
  town: orNull(pick(['Århus', 'York', '', '東京'])),
  open: orNull(random.uniform() < 0.5),
  when: orNull(new Date(Date.UTC(1969, 11, 1) + Math.floor(random.uniform() * 1e12))),
}));
const amounts = records.map(({ size, colour }) => (size ?? 0) + (colour === 'red' ? 2 : 0) + random.normal());
const labels = amounts.map((amount) => (amount > 0.5 ? 'high' : 'low'));
const CUTS = [0, 101, 200, 300];
const cellsOf = (name, from = 0, to = 300) => records.slice(from, to).map((record) => record[name]);

function apacheTable() {
  const types = {
    size: () => new arrow.Float64(),
    count: () => new arrow.Int16(),
    long: () => new arrow.Int64(),
    colour: () => new arrow.Dictionary(new arrow.Utf8(), new arrow.Int8()),
    town: () => new arrow.Utf8(),
    open: () => new arrow.Bool(),
    when: () => new arrow.TimestampMillisecond(),
  };
  const vectorOf = (name) =>
    CUTS.slice(1)
      .map((to, k) => arrow.vectorFromArray(cellsOf(name, CUTS[k], to), types[name]()))
      .reduce((whole, part) => whole.concat(part));
  return new arrow.Table(Object.fromEntries(Object.keys(types).map((name) => [name, vectorOf(name)])));
}

function flechetteTable() {
  const types = {
    size: flechette.float64(),
    count: flechette.int16(),
    long: flechette.int64(),
    colour: flechette.dictionary(flechette.utf8(), flechette.int8()),
    town: flechette.largeUtf8(),
    open: flechette.bool(),
    when: flechette.timestamp(),
  };
  const columns = Object.fromEntries(Object.keys(types).map((name) => [name, cellsOf(name)]));
  return flechette.tableFromArrays(columns, { types, maxBatchRows: 77 });
}

const TABLES = {
  'apache-arrow': apacheTable,
  flechette: flechetteTable,
  "flechette's bytes in apache-arrow": () => arrow.tableFromIPC(flechette.tableToIPC(flechetteTable())),
  "flechette's bytes, read with its other options": () =>
    flechette.tableFromIPC(flechette.tableToIPC(flechetteTable()), { useBigInt: true, useDate: true }),
  'an object with only the public methods': () => ({
    numRows: 300,
    schema: { fields: Object.keys(records[0]).map((name) => ({ name })) },
    getChild: (name) => ({ length: 300, get: (row) => records[row][name] }),
  }),
  fromColumns: () => fromColumns(Object.fromEntries(Object.keys(records[0]).map((name) => [name, cellsOf(name)]))),
};

describe.each(Object.keys(TABLES))('a table from %s', (source) => {
  const table = TABLES[source]();

  it('gives the models that its records give', () => {
    for (const [make, y] of [
      [() => new RandomForestClassifier({ nEstimators: 5 }), labels],
      [() => new HistGradientBoostingRegressor({ maxIter: 5 }), amounts],
      [() => makePipeline(new SimpleImputer(), new KNeighborsClassifier()), labels],
    ]) {
      const [model, expected] = [table, records].map((X) => make().fit(X, y));
      expect(model.save()).toEqual(expected.save());
      expect(expected.predict(table)).toEqual(expected.predict(records));
    }
  });

  it('splits, cross-validates and is shuffled as its records are', () => {
    const tree = new DecisionTreeClassifier({ maxDepth: 3 });
    expect(crossValidate(tree, table, labels).scores).toEqual(crossValidate(tree, records, labels).scores);
    const [parts, expected] = [table, records].map((X) => trainTestSplit(X, labels));
    expect(parts.XTest.column('when')).toEqual(expected.XTest.map(({ when }) => when));
    expect(parts.XTrain.column('town')).toEqual(expected.XTrain.map(({ town }) => town));
    tree.fit(parts.XTrain, parts.yTrain);
    expect(permutationImportance(tree, table, labels)).toEqual(permutationImportance(tree, records, labels));
  });
});

describe('Arrow vectors', () => {
  const read = (vector) => fromColumns({ a: vector }).column('a');

  it('keep their nulls when sliced inside a byte', () => {
    const slice = apacheTable().slice(13, 211);
    for (const name of ['size', 'count', 'colour', 'town', 'open', 'when']) {
      expect(read(slice.getChild(name))).toEqual(cellsOf(name, 13, 211));
    }
  });

  it('give every string, however many and however long', () => {
    const words = Array.from({ length: 40_000 }, (_, i) => `${i.toString(36)}é`.repeat(i % 500 ? 1 + (i % 3) : 90));
    const cells = Array.from({ length: 90_000 }, () => pick(words));
    expect(read(flechette.columnFromArray(cells, flechette.utf8(), { maxBatchRows: 7000 })).join()).toBe(cells.join());
  });

  it('give the same instant in every unit', () => {
    const dates = [new Date('2021-04-25T10:11:12Z'), null, new Date('1955-11-05T06:00:00Z')];
    for (const unit of Object.values(flechette.TimeUnit)) {
      expect(read(flechette.columnFromArray(dates, flechette.timestamp(unit)))).toEqual(dates);
    }
    const days = [new Date('2021-04-25'), new Date('1955-11-05')];
    for (const type of [new arrow.DateDay(), new arrow.DateMillisecond()]) {
      expect(read(arrow.vectorFromArray(days, type))).toEqual(days);
    }
  });

  it('keep whole milliseconds exact in nanoseconds', () => {
    const times = Array.from({ length: 500 }, () => Math.floor((random.uniform() - 0.3) * 4e12));
    const data = BigInt64Array.from(times, (time) => BigInt(time) * 1_000_000n);
    const vector = arrow.makeVector(arrow.makeData({ type: new arrow.TimestampNanosecond(), data }));
    const model = new NearestNeighbors().fit(times.map((time) => ({ a: time })));
    expect(Math.max(...model.kneighbors(fromColumns({ a: vector }), 1).distances)).toBe(0);
  });

  it('give decimals, half floats and numbers in a dictionary as numbers', () => {
    for (const bits of [32, 64, 128, 256]) {
      const column = flechette.columnFromArray([123456n, null, -10n], flechette.decimal(9, 2, bits), {
        useDecimalInt: true,
      });
      expect(read(column)).toEqual([1234.56, null, -0.1]);
    }
    const huge = flechette.columnFromArray([-(10n ** 30n) - 5n], flechette.decimal(38, 10));
    expect(read(huge)).toEqual([-1e20]);
    expect(read(arrow.vectorFromArray([1.5, null], new arrow.Float16()))).toEqual([1.5, null]);
    expect(read(flechette.columnFromArray([4, null, 2, 4], flechette.dictionary(flechette.int32())))).toEqual([
      4,
      null,
      2,
      4,
    ]);
  });

  it('keep 64-bit ids distinct as categories, and refuse them as numbers', () => {
    const table = arrow.tableFromArrays({ id: BigUint64Array.of(2n ** 63n + 1n, 2n ** 63n + 2n, 7n) });
    expectError(() => new Ridge().fit(table, [1, 2, 3]), 'INVALID_DATA', /Row 0, column "id".*categoricalFeatures/);
    const tree = new DecisionTreeClassifier({ categoricalFeatures: ['id'] }).fit(table, ['a', 'b', 'c']);
    expect(tree.predict([{ id: 2n ** 63n + 2n }, { id: 7 }, { id: 2n ** 63n + 1n }])).toEqual(['b', 'c', 'a']);
  });

  it('serve as y', () => {
    const X = amounts.map((amount, i) => [amount + (i % 7) / 7]);
    const counts = amounts.map(Math.round).map((count) => count + 0);
    for (const [y, vector, make] of [
      [labels, arrow.vectorFromArray(labels), () => new LogisticRegression()],
      [labels, flechette.columnFromArray(labels), () => new KNeighborsClassifier()],
      [counts, arrow.vectorFromArray(counts.map(BigInt), new arrow.Int64()), () => new DecisionTreeClassifier()],
      [amounts, arrow.vectorFromArray(amounts), () => new Ridge()],
    ]) {
      const model = make().fit(X, y);
      expect(make().fit(X, vector).save()).toEqual(model.save());
      expect(model.score(X, vector)).toBe(model.score(X, y));
      expect(crossValidate(model, X, vector, { cv: 2 }).scores).toEqual(crossValidate(model, X, y, { cv: 2 }).scores);
      expect(Array.from(trainTestSplit(X, vector).yTest)).toEqual(trainTestSplit(X, y).yTest);
    }
    expect(accuracyScore(arrow.vectorFromArray(['a', 'b']), ['a', 'a'])).toBe(0.5);
    expectError(
      () => new Ridge().fit([[1], [2]], arrow.vectorFromArray([1, null])),
      'INVALID_DATA',
      /y is missing in row 1/,
    );
  });
});

describe('an Arrow table', () => {
  it('may have a column of lists, unless the model needs it', () => {
    const table = flechette.tableFromArrays({ x: [1.5, 2.5], tags: [['a'], ['b']] });
    expectError(() => new Ridge().fit(table, [1, 2]), 'INVALID_DATA', /Row 0, column "tags" is an array/);
    const model = new Ridge().fit([{ x: 1.5 }, { x: 2.5 }], [1, 2]);
    expect(model.predict(table)).toEqual(model.predict([{ x: 1.5 }, { x: 2.5 }]));
  });

  it('is refused by name if it lacks a column', () => {
    const model = new Ridge().fit([{ height: 1 }, { height: 2 }], [1, 2]);
    expectError(
      () => model.predict(arrow.tableFromArrays({ heigth: [1] })),
      'INVALID_DATA',
      /no column "height".*"heigth"/,
    );
  });

  it('is refused if its buffers are damaged', () => {
    for (const [name, damage] of [
      ['colour', (chunk) => chunk.values.fill(99)],
      ['town', (chunk) => chunk.valueOffsets.fill(1e6, 5)],
      ['long', (chunk) => Object.assign(chunk, { values: chunk.values.subarray(0, 3) })],
    ]) {
      const table = apacheTable();
      damage(table.getChild(name).data[1]);
      expectError(
        () => new DecisionTreeClassifier().fit(table, labels),
        'INVALID_DATA',
        new RegExp(`"${name}" is damaged`),
      );
    }
  });

  it("reaches a user's scoring function as records", () => {
    const seen = [];
    const scoring = (_, X) => seen.push(X[0].when);
    new GridSearchCV({ estimator: new DecisionTreeClassifier(), paramGrid: { maxDepth: [1] }, scoring, cv: 2 }).fit(
      apacheTable(),
      labels,
    );
    expect(seen[0]).toEqual(records[0].when);
  });
});

it.each([
  ['apache-arrow', arrow.vectorFromArray],
  ['flechette', flechette.columnFromArray],
])('measures how mixed a vector of %s is', (_, vectorOf) => {
  const mixed = vectorOf(['a', 'a', 'b', 'c']);
  expect(entropy(mixed)).toBe(1.5);
  expect(gini(mixed)).toBe(0.625);
  expect(informationGain(mixed, vectorOf([1n, 1n, 2n, 2n]))).toBe(1);
});

it('groups equal dates together in an information gain', () => {
  const days = [0, 0, 1, 1].map((day) => new Date(day * 86_400_000));
  expect(informationGain(['a', 'b', 'a', 'b'], days)).toBe(0);
});

it.each([{}, { useBigInt: true, useDecimalInt: true }])('reads run-end encoding, opened with %j', (options) => {
  const runs = (cells) => [0, 0, 0, 1, 2, 2, 0].map((run) => cells[run]);
  const columns = {
    when: [runs([new Date(-5000), null, new Date(9000)]), flechette.timestamp()],
    price: [runs([1.25, -3.5, null]), flechette.decimal(10, 2)],
    town: [runs(['York', null, 'Hull']), flechette.utf8()],
  };
  for (const [name, [cells, type]] of Object.entries(columns)) {
    const encoded = flechette.runEndEncoded(flechette.int32(), type);
    const bytes = flechette.tableToIPC(
      flechette.tableFromArrays({ [name]: cells }, { types: { [name]: encoded }, maxBatchRows: 5 }),
    );
    const vector = flechette.tableFromIPC(bytes, options).getChild(name);
    expect(fromColumns({ vector }).column('vector')).toEqual(cells);
  }
});
