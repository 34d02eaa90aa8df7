import { tableFromArrays, timestamp } from '@uwdata/flechette';
import { afterEach, describe, expect, it, vi } from 'vitest';
import {
  configure,
  crossValidate,
  DateFeatures,
  DecisionTreeRegressor,
  fromColumns,
  GridSearchCV,
  KFold,
  load,
  Matrix,
  makePipeline,
  Ridge,
  StandardScaler,
} from '../../src/index.js';
import { createPool } from '../../src/parallel/index.js';
import { collectWarnings, expectError, runFresh } from '../support/helpers.js';

const HOUR = 3_600_000;
/** Sunday 25 April 2021, at 14:30 UTC. */
const TIME = 1_619_361_000_000;
const PARTS = [TIME, 2021, 4, 25, 6, 14];
const NAMES = ['time', 'year', 'month', 'day', 'weekday', 'hour'].map((part) => `when.${part}`);
const partsOf = (cell, options?) => new DateFeatures({ columns: [0], ...options }).fitTransform([[cell]]).toArray()[0];

afterEach(() => {
  configure({ onWarning: null });
  vi.unstubAllEnvs();
});

describe('the cells of a date column', () => {
  it('may be any spelling of an instant', () => {
    const strings = ['2021-04-25T14:30Z', '2021-04-25 14:30:00.0009', '2021-04-26t00:00+0930', '2021-04-25 09:30 -05'];
    for (const cell of [new Date(TIME), TIME, TIME + 0.5, BigInt(TIME), ...strings]) {
      expect(partsOf(cell), String(cell)).toEqual(PARTS);
    }
  });

  it('keep the wall clock as written if they have no offset, even one that was skipped', () => {
    const timeZone = 'America/New_York';
    expect(partsOf('2021-04-25', { timeZone })).toEqual([Date.UTC(2021, 3, 25, 4), 2021, 4, 25, 6, 0]);
    expect(partsOf('2021-03-14T02:30', { timeZone })).toEqual([Date.UTC(2021, 2, 14, 7, 30), 2021, 3, 14, 6, 2]);
    expect(partsOf('2021-11-07T01:30', { timeZone })).toEqual([Date.UTC(2021, 10, 7, 5, 30), 2021, 11, 7, 6, 1]);
  });

  it('stay missing', () => {
    const fitted = new DateFeatures({ parts: ['hour', 'year'] }).fit([{ when: '2021-04-25' }, { when: null }]);
    expect(fitted.transform([{ when: Number.NaN }, {}])).toEqual(
      Array(2).fill({ 'when.hour': null, 'when.year': null }),
    );
  });

  it('are refused by row and column if they are no date', () => {
    const fitted = new DateFeatures().fit([{ when: new Date(TIME) }]);
    for (const bad of [
      'soon',
      '',
      '25/04/2021',
      '2021-02-29',
      true,
      new Date(Number.NaN),
      1000 * TIME,
      -Infinity,
      {},
    ]) {
      for (const good of ['2021-04-25', TIME]) {
        expectError(() => fitted.transform([{ when: good }, { when: bad }]), 'INVALID_DATA', /Row 1, column "when"/);
      }
    }
    expectError(() => fitted.fit([{ at: '2021-04-25' }, { at: 'n/a' }]), 'INVALID_DATA', /Row 1, column "at"/);
    expect(fitted.featureNames).toEqual(['when']);
  });
});

describe('the columns', () => {
  it('are found, and replaced in place', () => {
    const X = [{ id: 'a-1', when: new Date(TIME), n: TIME, due: '2021-05-01', ok: true }];
    const fitted = new DateFeatures({ parts: ['month', 'day'] }).fit(X);
    const expected = { id: 'a-1', 'when.month': 4, 'when.day': 25, n: TIME, 'due.month': 5, 'due.day': 1, ok: true };
    expect(fitted.transform(X)).toEqual([expected]);
    expect(fitted.getFeatureNamesOut()).toEqual(Object.keys(expected));
    expect(fitted.transform([])).toEqual([]);
    expect(fitted.clone({ columns: ['due'] }).fitTransform(X)[0].when).toEqual(new Date(TIME));
  });

  it('come back in the form of X', () => {
    const arrow = tableFromArrays({ when: [new Date(TIME)] }, { types: { when: timestamp(3) } });
    for (const X of [arrow, fromColumns({ when: [new Date(TIME)] })]) {
      const table = new DateFeatures().fitTransform(X);
      expect([table.names, NAMES.flatMap((name) => table.column(name))]).toEqual([NAMES, PARTS]);
    }
    const named = { data: Float64Array.of(TIME), rows: 1, cols: 1, names: ['when'] };
    const matrix = new DateFeatures({ columns: ['when'] }).fitTransform(named);
    expect(matrix).toBeInstanceOf(Matrix);
    expect([matrix.names, matrix.toArray()]).toEqual([NAMES, [PARTS]]);
    const ofArrays = new DateFeatures({ parts: ['hour'] });
    expect(ofArrays.fitTransform([['a', new Date(TIME)]])).toEqual([['a', 14]]);
    expect([ofArrays.featureNames, ofArrays.getFeatureNamesOut()]).toEqual([undefined, ['x0', 'x1.hour']]);
  });

  it('draw a warning if none holds dates', () => {
    const warnings = collectWarnings();
    expect(new DateFeatures().fitTransform([{ when: '25/04/2021' }])).toEqual([{ when: '25/04/2021' }]);
    expect(warnings).toEqual([expect.stringMatching(/found no column/)]);
  });

  it('must exist, and not clash with the parts', () => {
    const X = [{ when: new Date(TIME), 'when.day': 1 }];
    expectError(() => new DateFeatures().fit(X), 'INVALID_DATA', /"when.day", which X already has/);
    expectError(() => new DateFeatures({ columns: ['whem'] }).fit(X), 'INVALID_OPTION', /columns lists "whem".*"when"/);
  });
});

it('refuses bad zones and parts', () => {
  for (const timeZone of ['Mars/Olympus', '', '+02:00', null]) {
    expectError(() => new DateFeatures({ timeZone }), 'INVALID_OPTION', /timeZone must be/);
  }
  for (const parts of [[], ['hour', 'hour'], ['era']]) {
    expectError(() => new DateFeatures({ parts }), 'INVALID_OPTION', /parts must be/);
  }
});

describe('a pipeline with dates', () => {
  // Kolkata is always 5½ hours ahead, and y says whether it is afternoon there.
  const times = Array.from({ length: 240 }, (_, i) => TIME + 7 * i * HOUR);
  const y = times.map((time) => Number((time / HOUR + 5.5) % 24 >= 12));
  const X = times.map((time, i) => ({ when: new Date(time), shop: 'abc'[i % 3] }));
  const json = JSON.parse(JSON.stringify(X));
  const create = () => makePipeline(new DateFeatures({ timeZone: 'Asia/Kolkata' }), new DecisionTreeRegressor());

  it('is the same model from Dates and from strings, and predicts from either', () => {
    const saved = create().fit(X, y).save();
    expect(create().fit(json, y).save()).toEqual(saved);
    for (const rows of [X, json]) expect(Array.from(load(saved).predict(rows))).toEqual(y);
  });

  it('finds a column in a fold that has none of its dates', () => {
    const warnings = collectWarnings();
    for (const rows of [X, json]) {
      const rare = rows.map((row, i) => ({ ...row, when: i < 10 ? row.when : null }));
      expect(crossValidate(create(), rare, y, { cv: new KFold({ nSplits: 3 }) }).scores).toHaveLength(3);
    }
    expect(warnings).toEqual([]);
  });

  it('names the row of X when a fold meets a bad cell', () => {
    const rows = json.with(200, { when: '2021-06-31', shop: 'a' });
    expectError(() => crossValidate(create(), rows, y), 'INVALID_DATA', /Row 200, column "when"/);
  });

  it('searches over zones, and feeds a scaler', () => {
    const estimator = makePipeline(new DateFeatures({ parts: ['hour'] }), new StandardScaler(), new Ridge());
    const paramGrid = { 'DateFeatures.timeZone': ['UTC', 'Asia/Kolkata'] };
    expect(new GridSearchCV({ estimator, paramGrid }).fit(json, y).bestParams).toEqual({
      'DateFeatures.timeZone': 'Asia/Kolkata',
    });
  });

  it('fits, predicts and cross-validates in the pool', async () => {
    const pool = createPool({ workers: 2 });
    try {
      for (const rows of [X, json]) {
        const fitted = await pool.fit(create(), rows, y);
        expect(fitted.save()).toEqual(create().fit(X, y).save());
        expect(Array.from(await pool.predict(fitted, rows))).toEqual(y);
        expect(Array.from((await pool.crossValidate(create(), rows, y)).scores)).toEqual([1, 1, 1, 1, 1]);
      }
    } finally {
      await pool.close();
    }
  });
});

it.each([
  ['America/New_York', 300],
  ['Asia/Tokyo', -540],
])('gives the same parts on a machine in %s', (zone, offset) => {
  vi.stubEnv('TZ', zone);
  const result = runFresh(`
    import { DateFeatures } from 'lanewise';
    const X = [[new Date(${TIME})], ['2021-03-14T02:30'], ['2021-04-25']];
    const parts = [{}, { timeZone: 'Europe/Paris' }].map((options) => new DateFeatures(options).fitTransform(X).toArray());
    console.log(JSON.stringify([new Date(0).getTimezoneOffset(), ...parts]));
  `);
  const [early, midnight] = [Date.UTC(2021, 2, 14, 2, 30), Date.UTC(2021, 3, 25)];
  expect(result).toEqual([
    offset,
    [PARTS, [early, 2021, 3, 14, 6, 2], [midnight, 2021, 4, 25, 6, 0]],
    [PARTS.with(5, 16), [early - HOUR, 2021, 3, 14, 6, 2], [midnight - 2 * HOUR, 2021, 4, 25, 6, 0]],
  ]);
});
