// A pipeline of dates, text and numbers, in each function that takes a model.

import { afterAll, describe, expect, it } from 'vitest';
import * as lanewise from '../../src/index.js';
import { createPool } from '../../src/parallel/index.js';
import { expectClose, expectError, runFresh } from '../support/helpers.js';
import { makeTickets, ticketColumns } from './tickets.js';

const { ColumnTransformer, CountVectorizer, DateFeatures, GridSearchCV, KNeighborsRegressor, OneHotEncoder } = lanewise;
const { RandomForestRegressor, Ridge, SimpleImputer, StandardScaler, crossValidate, makePipeline } = lanewise;

const { X, hours } = makeTickets();
const fresh = makeTickets(90, 1);
const textAlone = new ColumnTransformer({
  transformers: [
    { columns: 'note', transformer: new CountVectorizer() },
    { columns: 'id', transformer: 'drop' },
  ],
});
const dates = new DateFeatures({ parts: ['weekday', 'hour'] });
const MODELS = {
  'one step': makePipeline(ticketColumns(), new Ridge()),
  'many steps': makePipeline(dates, textAlone, new OneHotEncoder(), new SimpleImputer(), new Ridge()),
  'a forest': makePipeline(dates, textAlone, new RandomForestRegressor({ nEstimators: 8 })),
  'a search': new GridSearchCV({
    estimator: makePipeline(ticketColumns(), new Ridge()),
    paramGrid: { 'Ridge.alpha': [0.1, 1] },
    cv: 2,
  }),
  'a search inside': makePipeline(
    dates,
    new GridSearchCV({
      estimator: makePipeline(textAlone, new RandomForestRegressor({ nEstimators: 4 })),
      paramGrid: {},
      cv: 2,
    }),
  ),
};

const pool = createPool({ workers: 2 });
afterAll(() => pool.close());

describe.each(Object.entries(MODELS))('with %s', (_, unfitted) => {
  const model = unfitted.clone().fit(X, hours);
  const queries = fresh.X.map(({ id: _, ...rest }) => rest);
  const expected = model.predict(queries);

  it('predicts well, alike for one row and once loaded', () => {
    expect(model.score(queries, fresh.hours)).toBeGreaterThan(0.9);
    expectClose(
      queries.map((row) => model.predictOne(row)),
      expected,
    );
    expect(lanewise.load(JSON.stringify(model)).predict(queries)).toEqual(expected);
    expect(lanewise.verifyBackends(unfitted, X, hours).ok).toBe(true);
  });

  it('gives the same in the pool', async () => {
    expect(await pool.predict(model, queries)).toEqual(expected);
    expect((await pool.fit(unfitted, X, hours)).save()).toEqual(model.save());
    expect(await pool.crossValidate(unfitted, X, hours, { cv: 3 })).toEqual(
      crossValidate(unfitted, X, hours, { cv: 3 }),
    );
    const bad = queries.with(77, { ...queries[77], note: 4 });
    await expect(pool.predict(model, bad)).rejects.toThrow(/Row 77, column "note"/);
  });

  it('judges each column by the step that reads it', () => {
    const [good] = queries;
    const { plan: _, ...lacking } = good;
    const rows = [
      good,
      { ...good, id: [], note: 'unheard of', opened: new Date(0), age: null },
      { opened: '2024-02-30', note: 5, age: '40', plan: 'Gold', size: 1 },
      lacking,
    ];
    const ofRow2 = [
      ['opened', 'wrong type'],
      ['note', 'wrong type'],
      ['age', 'wrong type'],
      ['plan', 'unseen category'],
    ];
    expect(model.checkInput(rows).map(({ row, column, problem }) => [row, column, problem])).toEqual([
      ...ofRow2.map((found) => [2, ...found]),
      [2, 'size', 'unknown key'],
      [3, 'plan', 'absent key'],
    ]);
    const table = lanewise.fromColumns({ opened: ['2024-02-30'], note: [5], age: ['40'], plan: ['Gold'] });
    expect(model.checkInput(table).map(({ column, problem }) => [column, problem])).toEqual(ofRow2);
  });

  it("has importances for the user's columns", () => {
    const { featureNames, importancesMean } = lanewise.permutationImportance(model, queries, fresh.hours, {
      nRepeats: 2,
    });
    const [id, opened, note, age, plan] = importancesMean;
    expect(featureNames).toEqual(['id', 'opened', 'note', 'age', 'plan']);
    expect(id).toBe(0);
    expect([note > 1, plan > 0.05, opened > age]).toEqual([true, true, true]);
  });
});

it('judges columns without names through steps that move them', () => {
  const rows = X.map(({ opened, plan }, i) => [opened, plan, i]);
  const model = makePipeline(dates, new StandardScaler(), new Ridge()).fit(rows, hours);
  expect(model.checkInput([rows[0], ['soon', 'Gold', 'x']])).toEqual([
    { row: 1, column: 0, problem: 'wrong type' },
    { row: 1, column: 1, problem: 'unseen category' },
    { row: 1, column: 2, problem: 'wrong type' },
  ]);
});

it('knows the categories that only a later step has seen', () => {
  const model = makePipeline(new StandardScaler(), new KNeighborsRegressor()).fit([{ a: 1, plan: 'free' }], [1]);
  model.steps[1].add([{ a: 0, plan: 'gold' }], [2]);
  expect(model.checkInput(['gold', 'tin'].map((plan) => ({ a: 1, plan })))).toEqual([
    { row: 1, column: 'plan', problem: 'unseen category' },
  ]);
});

it('selects k as a grid search does', () => {
  const estimator = makePipeline(ticketColumns(), new KNeighborsRegressor());
  const ks = [1, 4, 9];
  const search = new GridSearchCV({ estimator, paramGrid: { 'KNeighborsRegressor.nNeighbors': ks } }).fit(X, hours);
  expect(lanewise.selectK(estimator, X, hours, { ks }).scores).toEqual(
    search.cvResults.map(({ mean }) => expect.closeTo(mean, 12)),
  );
});

it('is refused by the pool if a step inside has code of its own', async () => {
  class Own extends StandardScaler {
    clone() {
      return new Own();
    }
  }
  await expect(pool.fit(makePipeline(ticketColumns(new Own()), new Ridge()), X, hours)).rejects.toThrow(
    /overrides clone/,
  );
});

it('loads by its class only the kinds that the program has used', () => {
  const json = ticketColumns().fit(X).toJSON();
  expect(ColumnTransformer.load(json).getFeatureNamesOut()).toContain('note:outage');
  json.options.transformers[0].transformer.kind = 'MinMaxScaler';
  expectError(() => ColumnTransformer.load(json), 'INVALID_MODEL', /Use the function load/);
});

it('gives the same scores, model and predictions in two time zones', () => {
  const runIn = (zone) =>
    runFresh(`
      process.env.TZ = '${zone}';
      const { ColumnTransformer, crossValidate, DateFeatures, load, makePipeline, Ridge, StandardScaler, TfidfVectorizer } = await import('lanewise');
      const { createPool } = await import('lanewise/parallel');
      const [X, y] = ${JSON.stringify([X.slice(0, 120), hours.slice(0, 120)])};
      for (const row of X) row.closed = new Date(row.opened + 'Z');
      const transformers = [
        { columns: ['opened', 'closed'], transformer: makePipeline(new DateFeatures(), new StandardScaler()) },
        { columns: 'note', transformer: new TfidfVectorizer() },
        { columns: ['id', 'age'], transformer: 'drop' },
      ];
      const model = makePipeline(new ColumnTransformer({ transformers }), new Ridge());
      const pool = createPool({ workers: 1 });
      const saved = (await pool.fit(model, X, y)).save();
      const results = [crossValidate(model, X, y).scores, Array.from(saved), Array.from(await pool.predict(load(saved), X))];
      await pool.close();
      console.log(JSON.stringify({ offset: new Date(0).getTimezoneOffset(), results }));`);
  const [west, east] = ['America/Los_Angeles', 'Asia/Kolkata'].map(runIn);
  expect([west.offset, east.offset]).toEqual([480, -330]);
  expect(west.results).toEqual(east.results);
  expect(Math.min(...west.results[0])).toBeGreaterThan(0.9);
});
