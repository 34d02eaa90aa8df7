import { afterEach, describe, expect, it } from 'vitest';
import { Random } from '../../src/core/random.js';
import {
  ColumnTransformer,
  configure,
  crossValidate,
  fromColumns,
  GridSearchCV,
  LogisticRegression,
  load,
  makePipeline,
  RandomForestClassifier,
  RandomForestRegressor,
  Ridge,
  SimpleImputer,
  StandardScaler,
  TargetEncoder,
} from '../../src/index.js';
import { createPool } from '../../src/parallel/index.js';
import { collectWarnings, expectError } from '../support/helpers.js';

afterEach(() => configure({ onWarning: null }));

const random = new Random(1);
const shops = Array.from({ length: 300 }, () => ({ town: `town ${random.below(12)}`, size: random.below(50) }));
const sales = shops.map(({ town, size }) => 10 * Number(town.slice(5)) + size + random.below(5));
const isBusy = sales.map((amount) => amount > 80);

describe('the columns that are encoded', () => {
  const X = [
    { town: 'a', zip: 1, size: 0.5 },
    { town: 'a', zip: 2, size: null },
    { town: null, zip: 2, size: 7 },
  ];
  const y = [1, 2, 4.5];

  it('are the categorical ones, and numbers pass on', () => {
    expect(new TargetEncoder({ smooth: 0 }).fit(X, y).transform(X)).toEqual([
      { town: 1.5, zip: 1, size: 0.5 },
      { town: 1.5, zip: 2, size: null },
      { town: 4.5, zip: 2, size: 7 },
    ]);
  });

  it('include those that are listed', () => {
    const encoder = new TargetEncoder({ smooth: 0, categoricalFeatures: ['zip'] }).fit(X, y);
    expect(encoder.transform([{ town: 'new', zip: 2, size: 3 }])).toEqual([{ town: 2.5, zip: 3.25, size: 3 }]);
  });

  it('are all of them in a table of numbers, which keeps its form', () => {
    const table = fromColumns({ zip: Int32Array.of(1, 2, 2) });
    expect(new TargetEncoder({ smooth: 0 }).fit(table, y).transform(table).column('zip')).toEqual([1, 3.25, 3.25]);
  });
});

describe('the type of target', () => {
  it("follows a pipeline's last step", () => {
    const warnings = collectWarnings();
    expect(makePipeline(new TargetEncoder(), new Ridge()).fit(shops, sales).steps[0].targetType).toBe('continuous');
    const halves = isBusy.map((busy) => (busy ? 0.5 : 1.5));
    const { steps } = makePipeline(new TargetEncoder(), new LogisticRegression()).fit(shops, halves);
    expect(steps[0].targetType).toBe('binary');
    expect(warnings).toEqual([]);
  });

  it('is classes for whole numbers alone, with a warning if they are many', () => {
    const warnings = collectWarnings();
    expect(new TargetEncoder().fit(shops, sales).targetType).toBe('multiclass');
    expect(warnings).toEqual([expect.stringMatching(/targetType: 'continuous'/)]);
  });

  it('must suit y', () => {
    expectError(() => new TargetEncoder().fit(shops), 'INVALID_DATA', /needs y/);
    expectError(() => makePipeline(new TargetEncoder()).fit(shops), 'INVALID_DATA', /needs y/);
    expectError(() => new TargetEncoder({ targetType: 'binary' }).fit(shops, sales), 'INVALID_DATA', /classes/);
    expectError(() => new TargetEncoder({ targetType: 'continuous' }).fit(shops, isBusy), 'INVALID_DATA', /row 0/);
    expectError(() => new TargetEncoder().fit(shops, isBusy.with(4, null)), 'INVALID_DATA', /missing in row 4/);
  });
});

describe('cross-fitting', () => {
  const noise = Array.from({ length: 600 }, () => random.normal());
  const X = noise.map((_, row) => ({ id: `row ${row}` }));
  const forest = new RandomForestRegressor({ nEstimators: 10 });

  it('gives a forest no advantage from unique ids on its training rows', () => {
    const encoder = new TargetEncoder().fit(X, noise);
    const leaked = encoder.transform(X);
    expect(forest.clone().fit(leaked, noise).score(leaked, noise)).toBeGreaterThan(0.95);
    const crossFitted = encoder.fitTransform(X, noise);
    expect(forest.clone().fit(crossFitted, noise).score(crossFitted, noise)).toBeLessThan(0.05);
    expect(makePipeline(encoder, forest).fit(X, noise).score(X, noise)).toBeLessThan(0.05);
  });

  it('leaves a forest to rely on the column that has the signal', () => {
    const rows = shops.map(({ size }, row) => ({ id: `shop ${row}`, size }));
    const y = shops.map(({ size }) => size + 5 * random.normal() > 25);
    const model = makePipeline(new TargetEncoder(), new RandomForestClassifier({ nEstimators: 20 }));
    expect(Math.min(...crossValidate(model, rows, y, { cv: 3 }).scores)).toBeGreaterThan(0.8);
  });

  it("never lets a row's own target reach its value", () => {
    const y = sales.map((amount) => amount + 0.5);
    const [before, after] = [y, y.with(7, 1e6)].map((targets) => new TargetEncoder().fitTransform(shops, targets));
    expect(after[7]).toEqual(before[7]);
    expect(after).not.toEqual(before);
  });

  it("is what a pipeline's fitTransform gives, and follows the seed", () => {
    const expected = new TargetEncoder().fitTransform(shops, isBusy);
    expect(makePipeline(new TargetEncoder(), new LogisticRegression()).fitTransform(shops, isBusy)).toEqual(expected);
    expect(makePipeline(new SimpleImputer(), new TargetEncoder()).fitTransform(shops, isBusy)).toEqual(expected);
    expect(new TargetEncoder({ randomState: 1 }).fitTransform(shops, isBusy)).not.toEqual(expected);
  });

  it('needs a row for each fold, and keeps the earlier model without them', () => {
    const encoder = new TargetEncoder().fit(shops, isBusy);
    const before = encoder.save();
    expectError(() => encoder.fitTransform(shops.slice(0, 3), isBusy.slice(0, 3)), 'INVALID_DATA', /Lower cv/);
    expect(encoder.save()).toEqual(before);
  });
});

it('takes ids and numerals as categories without complaint, also after other steps', () => {
  const warnings = collectWarnings();
  const X = shops.map(({ size }, row) => ({ id: `shop ${row}`, zip: `0${row % 7}`, size }));
  for (const before of [[], [new SimpleImputer()], [new StandardScaler(), new SimpleImputer()]]) {
    const model = makePipeline(...before, new TargetEncoder(), new Ridge());
    expect(
      model
        .fit(X, sales)
        .steps.at(-2)
        .categories.map(({ length }) => length),
    ).toEqual([300, 7]);
    crossValidate(model, X, sales, { cv: 2 });
  }
  expect(warnings).toEqual([]);
});

it('takes 100,000 categories', () => {
  const ids = Array.from({ length: 100_000 }, (_, row) => `id ${row}`);
  const y = Float64Array.from(ids, (_, row) => row + 0.5);
  const encoder = new TargetEncoder({ smooth: 1 });
  expect(encoder.fitTransform(fromColumns({ id: ids }), y).rows).toBe(100_000);
  expect(encoder.transform([{ id: 'id 7' }])[0].id).toBeCloseTo((7.5 + 50_000) / 2, 6);
});

it('works in a search, in the pool and after loading', async () => {
  const estimator = makePipeline(new TargetEncoder(), new RandomForestRegressor({ nEstimators: 4 }));
  const search = new GridSearchCV({
    estimator,
    paramGrid: { 'TargetEncoder.smooth': [1e9, 1], 'TargetEncoder.cv': [3] },
  });
  const expected = estimator.fit(shops, sales).predict(shops);
  expect(search.fit(shops, sales).bestParams['TargetEncoder.smooth']).toBe(1);
  expect(load(estimator.save()).predict(shops)).toEqual(expected);
  expect(estimator.checkInput([{ town: 'new', size: 1 }])).toEqual([
    { row: 0, column: 'town', problem: 'unseen category' },
  ]);
  const pool = createPool({ workers: 1 });
  try {
    expect(await pool.predict(await pool.fit(estimator.clone(), shops, sales), shops)).toEqual(expected);
    const alone = makePipeline(new TargetEncoder({ targetType: 'continuous' }));
    expect((await pool.fit(alone.clone(), shops, sales)).save()).toEqual(alone.fit(shops, sales).save());
  } finally {
    await pool.close();
  }
});

it('counts rows outside the given categories only in the overall mean', () => {
  const encoder = new TargetEncoder({ categories: [['a']], smooth: 0 }).fit([['a'], ['b'], ['b']], [0.5, 2, 3.5]);
  expect(encoder.transform([['a'], ['b']]).toArray()).toEqual([[0.5], [2]]);
});

it('refuses to encode a column that a later step would then take for categories', () => {
  const encode = new ColumnTransformer({ transformers: [{ columns: 'town', transformer: new TargetEncoder() }] });
  const model = makePipeline(encode, new Ridge({ categoricalFeatures: ['town'] }));
  expectError(() => model.fit(shops, sales), 'INVALID_OPTION', /"town".*only on the encoder/);
});
