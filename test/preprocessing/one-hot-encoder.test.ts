import { afterEach, describe, expect, it } from 'vitest';
import { Random } from '../../src/core/random.js';
import {
  ColumnTransformer,
  CountVectorizer,
  configure,
  crossValidate,
  DecisionTreeRegressor,
  fromColumns,
  GaussianNB,
  HistGradientBoostingRegressor,
  KNeighborsRegressor,
  LogisticRegression,
  load,
  makePipeline,
  OneHotEncoder,
  RandomForestRegressor,
  Ridge,
  SimpleImputer,
  StandardScaler,
} from '../../src/index.js';
import { createPool } from '../../src/parallel/index.js';
import { collectWarnings, expectClose, expectError } from '../support/helpers.js';

afterEach(() => configure({ onWarning: null }));

const random = new Random(2);
const shops = Array.from({ length: 120 }, () => ({
  size: random.below(50),
  town: 'abcd'[random.below(4)],
  zip: random.below(3),
}));
const sales = shops.map(({ town, size, zip }) => 10 * 'cadb'.indexOf(town) + size + 9 * (zip % 2) + random.normal());
const byHand = shops.map(({ size, town, zip }) => [size, ...Array.from('abcd', (one) => Number(one === town)), zip]);

describe('the columns that are encoded', () => {
  const X = [
    { size: 0.5, town: 'b', zip: 7, open: true },
    { size: null, town: null, zip: 10, open: false },
  ];

  it('are the categorical ones, and numbers pass on in their places', () => {
    const table = new OneHotEncoder().fitTransform(X);
    expect(table.names).toEqual(['size', 'town_b', 'town_null', 'zip', 'open_false', 'open_true']);
    expect(table.toArray()).toEqual([
      [0.5, 1, 0, 7, 0, 1],
      [null, 0, 1, 10, 1, 0],
    ]);
  });

  it('include those that are listed', () => {
    const encoder = new OneHotEncoder({ categoricalFeatures: ['zip'] }).fit(X);
    expect(encoder.categories).toEqual([
      ['b', null],
      [7, 10],
      [false, true],
    ]);
  });

  it('are all of them in a table of whole numbers, and none in other tables of numbers', () => {
    const warnings = collectWarnings();
    expect(
      new OneHotEncoder().fitTransform([
        [1, 5],
        [2, null],
      ]).names,
    ).toEqual(['x0_1', 'x0_2', 'x1_5', 'x1_null']);
    expect(warnings).toEqual([]);
    const idle = new OneHotEncoder().fit([[1, 0.5]]);
    expect(
      load(idle.save())
        .transform([[2, 3]])
        .toArray(),
    ).toEqual([[2, 3]]);
    expect(warnings).toEqual([expect.stringMatching(/no categorical column/)]);
  });

  it('leave dates as they are', () => {
    const day = new Date(0);
    expect(new OneHotEncoder().fitTransform([{ day, town: 'a' }]).toArray()).toEqual([[day, 1]]);
  });
});

it('gives distinct names where categories spell the same one', () => {
  const X = [
    { a: 'b_c', a_b: 'c', a_null_2: 0.5 },
    { a: 'null', a_b: 'c', a_null_2: 0.5 },
    { a: null, a_b: 'c', a_null_2: 0.5 },
  ];
  expect(new OneHotEncoder().fitTransform(X).names).toEqual(['a_b_c', 'a_null', 'a_null_3', 'a_b_c_2', 'a_null_2']);
});

it('can warn of unseen categories, or refuse them', () => {
  const Q = [shops[0], { ...shops[1], town: 'z' }, { ...shops[1], town: 'y' }];
  const warnings = collectWarnings();
  new OneHotEncoder({ handleUnknown: 'warn' }).fit(shops).transform(Q);
  expect(warnings).toEqual([expect.stringMatching(/Row 1, column "town" is "z"/)]);
  const strict = new OneHotEncoder({ handleUnknown: 'error' }).fit(shops);
  expectError(() => strict.transform(Q), 'INVALID_DATA', /Row 1, column "town" is "z"/);
  expectError(() => strict.transform([{ ...shops[0], town: null }]), 'INVALID_DATA', /Row 0, column "town" is null/);
});

it('refuses categories and drops that do not fit the columns', () => {
  const fit = (options) => () => new OneHotEncoder(options).fit(shops);
  expectError(fit({ drop: ['a', 'b'] }), 'INVALID_OPTION', /drop has 2 entries.*town/);
  expectError(fit({ drop: ['z'] }), 'INVALID_OPTION', /"z", which is not a category of column "town"/);
  expectError(fit({ drop: ['a'], minFrequency: 100 }), 'INVALID_OPTION', /infrequent/);
  expectError(fit({ categories: [] }), 'INVALID_OPTION', /categories has 0 entries/);
  expectError(fit({ categories: [['a', 'a']] }), 'INVALID_OPTION', /distinct/);
  expectError(fit({ categories: [['a']], handleUnknown: 'error' }), 'INVALID_DATA', /not among its categories/);
  expectError(() => new OneHotEncoder({ drop: 'first' }).fit([['a']]), 'INVALID_DATA', /no column/);
});

it.each([
  new Ridge(),
  new DecisionTreeRegressor(),
  new RandomForestRegressor({ nEstimators: 3 }),
  new HistGradientBoostingRegressor({ maxIter: 3 }),
  new KNeighborsRegressor(),
  new GaussianNB(),
])('gives $kind what columns written out by hand do', (model) => {
  const y = model.kind === 'GaussianNB' ? sales.map((amount) => Number(amount > 45)) : sales;
  const expected = model.clone().fit(byHand, y).predict(byHand);
  const pipeline = makePipeline(new OneHotEncoder(), model).fit(shops, y);
  expectClose(pipeline.predict(shops), expected, 1e-7);
  expectClose([pipeline.predictOne(shops[3])], [expected[3]], 1e-7);
  const table = new OneHotEncoder().fitTransform(shops);
  expectClose(model.clone().fit(table, y).predict(table), expected, 1e-7);
});

it('encodes a listed column that earlier steps then leave alone', () => {
  const encoder = new OneHotEncoder({ categoricalFeatures: ['zip'] });
  const model = makePipeline(new SimpleImputer(), new StandardScaler(), encoder, new Ridge()).fit(shops, sales);
  expect(model.steps[2].categories[1]).toEqual([0, 1, 2]);
  expect(model.score(shops, sales)).toBeGreaterThan(0.99);
  expect(
    model
      .transform([{ size: 1, town: 'z', zip: 9 }])
      .toArray()[0]
      .slice(1),
  ).toEqual([0, 0, 0, 0, 0, 0, 0]);
});

it("keeps each fold from learning the others' categories", () => {
  const X = shops.with(0, { ...shops[0], town: 'only here' });
  const model = makePipeline(new OneHotEncoder({ handleUnknown: 'error' }), new Ridge());
  expectError(() => crossValidate(model, X, sales), 'INVALID_DATA', /Row 0, column "town" is "only here"/);
});

it('takes 100,000 categories, whose zeros would fill 80 GB', () => {
  const warnings = collectWarnings();
  const id = Array.from({ length: 100_000 }, (_, row) => `id ${row}`);
  const y = id.map((_, row) => row % 3 === 0);
  const X = fromColumns({ id });
  const model = makePipeline(new OneHotEncoder(), new LogisticRegression({ C: 100 })).fit(X, y);
  expect(model.steps[0].getFeatureNamesOut()).toHaveLength(100_000);
  expect(model.score(X, y)).toBe(1);
  expect(load(model.save()).predict([{ id: 'id 3' }, { id: 'id 4' }])).toEqual([true, false]);
  expect(new OneHotEncoder({ maxCategories: 9 }).fitTransform(X).names).toHaveLength(9);
  expect(warnings).toEqual([]);
});

it('runs in the pool, and reports unseen categories', async () => {
  const model = makePipeline(new OneHotEncoder(), new RandomForestRegressor({ nEstimators: 4 })).fit(shops, sales);
  expect(model.checkInput([{ size: 'big', town: 'z', zip: 9 }])).toEqual([
    { row: 0, column: 'size', problem: 'wrong type' },
    { row: 0, column: 'town', problem: 'unseen category' },
  ]);
  const pool = createPool({ workers: 1 });
  try {
    expect(await pool.predict(await pool.fit(model.clone(), shops, sales), shops)).toEqual(model.predict(shops));
  } finally {
    await pool.close();
  }
});

it("passes on an earlier step's terms, and encodes the categories beside them", () => {
  const X = [
    { note: 'red red', town: 'b', size: 2 },
    { note: 'blue red', town: 'a', size: 0 },
    { note: '', town: null, size: 5 },
  ];
  const transformers = [
    { columns: 'size', transformer: 'passthrough' },
    { columns: 'note', transformer: new CountVectorizer() },
  ];
  const steps = makePipeline(new ColumnTransformer({ transformers }), new OneHotEncoder());
  const expected = [
    [2, 0, 2, 0, 1, 0],
    [0, 1, 1, 1, 0, 0],
    [5, 0, 0, 0, 0, 1],
  ];
  expect(steps.fitTransform(X).toArray()).toEqual(expected);
  expect(load(steps.save()).transform(X).toArray()).toEqual(expected);
});

it.each([
  ['alone', new OneHotEncoder()],
  ['after an imputer', makePipeline(new SimpleImputer(), new OneHotEncoder())],
])('encodes every column that a ColumnTransformer names for it, %s', (_, transformer) => {
  const warnings = collectWarnings();
  const X = shops.map((shop, row) => ({ ...shop, zip: shop.zip / 2, id: `shop ${row}` }));
  const columns = new ColumnTransformer({ transformers: [{ columns: ['zip', 'town', 'id'], transformer }] });
  const model = load(makePipeline(columns, new Ridge()).fit(X, sales).save());
  const table = model.transform([{ size: 7, town: 'b', zip: 0.5, id: 'new' }]);
  expect(table.names.slice(0, 4)).toEqual(['zip_0', 'zip_0.5', 'zip_1', 'town_a']);
  expect(table.toArray()).toEqual([[0, 1, 0, 0, 1, 0, 0, ...new Array(120).fill(0), 7]]);
  expect(Math.min(...crossValidate(model, X, sales, { cv: 3 }).scores)).toBeGreaterThan(0.9);
  expect(warnings).toEqual([]);
});
