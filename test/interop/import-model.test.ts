import { gzipSync } from 'node:zlib';
import { tableFromJSON } from 'apache-arrow';
import { afterAll, describe, expect, it } from 'vitest';
import * as lanewise from '../../src/index.js';
import { ImportedModel, importModel } from '../../src/interop/index.js';
import { createPool } from '../../src/parallel/index.js';
import { expectError } from '../support/helpers.js';
import { expectClose, readGolden, rowsOf } from './golden.js';
import { savedExamples } from './models.js';

const golden = readGolden('lightgbm-4.json.gz');
const caseOf = (name) => golden.cases.find((one) => one.name === name);
const binary = caseOf('binary');
const [text, X] = [binary.contents, rowsOf(binary)];
const model = importModel(text);
const expected = model.predictProba(X).data;
const respelt = (row) => Object.fromEntries(Object.entries(row).map(([key, cell]) => [key.replace(' ', '_'), cell]));

describe('a LightGBM model', () => {
  it('tells its source, classes and columns', () => {
    expect([model.source, model.classes]).toEqual(['lightgbm', [0, 1]]);
    expect(model.featureNames).toEqual(['my_col', 'with_gaps', 'zeros', 'plan', 'zip', 'is_new']);
    expect(importModel(caseOf('numbers').contents).featureNames).toBeUndefined();
    expect(ImportedModel.load(model.save()).source).toBe('lightgbm');
  });

  it.each([
    ['bytes', Buffer.from(text)],
    ['lines that end in spaces', text.replaceAll('\n', '  \n')],
    ['an ArrayBuffer', new TextEncoder().encode(text).buffer],
    ['CRLF and a BOM', `\ufeff${text.replaceAll('\n', '\r\n')}`],
    ['bytes with CRLF and a BOM', Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`)],
  ])('is read from %s', (_, contents) => expect(importModel(contents).save()).toEqual(model.save()));

  it('takes a name with a space or an underscore', () => {
    const mixed = X.map((row, i) => (i % 3 ? respelt(row) : row));
    for (const rows of [X.map(respelt), mixed, mixed.toReversed().toReversed(), binary.rows]) {
      expect(model.predictProba(rows).data).toEqual(expected);
    }
    expect(mixed.map((row) => model.predictOne(row))).toEqual(model.predict(X));
    expect(model.predict(tableFromJSON(X.slice(0, 12)))).toEqual(model.predict(X.slice(0, 12)));
    for (const row of [X[0], respelt(X[0])]) expect(model.checkInput([row])).toEqual([]);
  });

  it('finds a spaced key that the first record lacks', () => {
    const rows = X.map(({ with_gaps, ...row }) => (with_gaps === null ? row : { ...row, 'with gaps': with_gaps }));
    const first = X.findIndex((row) => row.with_gaps === null);
    expect(model.predictProba(rows.slice(first)).data).toEqual(expected.slice(2 * first));
  });

  it('reports bad input', () => {
    const { 'my col': _, ...lacking } = X[0];
    expectError(() => model.predictOne(lacking), 'INVALID_DATA', /no key "my_col"/);
    expect(model.checkInput([{ ...X[0], plan: 'gold' }])).toEqual([
      { row: 0, column: 'plan', problem: 'unseen category' },
    ]);
  });

  it('takes names for its classes and its integer categories', () => {
    const named = importModel(text, { classes: ['stay', 'leave'] });
    expect(
      named.score(
        X,
        model.predict(X).map((k) => ['stay', 'leave'][k]),
      ),
    ).toBe(1);
    const { contents, rows, outputs } = caseOf('integer categories');
    const plans = ['a', 'b', 'c', 'd', 'e'];
    const words = rows.slice(0, 12).map((row) => row.with(3, plans[row[3]] ?? null));
    expectClose(
      importModel(contents, { categories: { 3: plans } }).predict(words),
      outputs.slice(0, 12).flat(),
      1e-12,
      'values',
    );
    expectError(() => importModel(contents).predict(words), 'INVALID_DATA', /column 3/, /categories/);
    expectError(() => importModel(contents, { categories: { 3: ['a'] } }), 'INVALID_OPTION', /codes reach 4/);
    expectError(() => importModel(text, { categories: { plna: plans } }), 'INVALID_OPTION', /Did you mean "plan"/);
    expectError(() => importModel(text, { classes: ['a'] }), 'INVALID_OPTION', /has 2 classes/);
    expectError(() => importModel(text, { classes: ['a', 'a'] }), 'INVALID_OPTION', /distinct/);
    expectError(() => importModel(contents, { classes: ['a'] }), 'INVALID_OPTION', /predicts numbers/);
    expectError(() => importModel(contents).predictProba(rows), 'INVALID_OPTION', /regressor/);
  });

  it('leaves the zeros in a matrix, where they count as missing', () => {
    const { contents, rows, outputs } = caseOf('numbers with zero as missing');
    const data = Float64Array.from(rows.flat(), (cell) => cell ?? Number.NaN);
    const matrix = { data: data.slice(), rows: rows.length, cols: 6 };
    expectClose(importModel(contents).predict(matrix), outputs.flat(), 1e-12, 'values');
    expect(matrix.data).toEqual(data);
  });

  it('cannot be fitted, but can be inspected', () => {
    const y = model.predict(X);
    const attempts = [
      () => model.fit(X, y),
      () => model.clone(),
      () => lanewise.crossValidate(model, X, y),
      () => new lanewise.GridSearchCV({ estimator: model, paramGrid: { randomState: [1] } }).fit(X, y),
      () => lanewise.makePipeline(new lanewise.SimpleImputer(), model).fit(X, y),
    ];
    for (const attempt of attempts) expectError(attempt, 'INVALID_OPTION', /imported model cannot be fitted/);
    expect(model.predictProba(X).data).toEqual(expected);
    expect(Math.max(...lanewise.permutationImportance(model, X, y).importancesMean)).toBeGreaterThan(0.02);
  });
});

it("names the row of a refused cell, past the first block's", () => {
  const [{ model: strict, X: rows }] = savedExamples();
  const many = new Array(200_000).fill(rows[0]);
  expectError(
    () => strict.predict(many.with(199_999, { ...rows[0], plan: null })),
    'INVALID_DATA',
    /^Row 199999, column "plan"/,
  );
  expectError(
    () => strict.predict(many.with(199_999, { ...rows[0], code: 4 })),
    'INVALID_DATA',
    /^Row 199999, column "code" is 4/,
  );
});

describe('in the pool', () => {
  const pool = createPool({ workers: 2 });
  afterAll(() => pool.close());

  it.each(['binary', 'multiclassova', 'integer categories', 'numbers with zero as missing'])(
    '%s agrees',
    async (name) => {
      const [own, rows] = [importModel(caseOf(name).contents), rowsOf(caseOf(name))];
      expect(await pool.predict(own, rows)).toEqual(own.predict(rows));
      if (own.classes.length > 0)
        expect((await pool.predictProba(own, rows)).data).toEqual(own.predictProba(rows).data);
    },
  );

  it('refuses a fit, and names the row of a refused cell', async () => {
    await expect(pool.fit(model, X, model.predict(X))).rejects.toThrow('imported model cannot be fitted');
    const [{ model: strict, X: rows }] = savedExamples();
    for (const bad of [{ code: 4 }, { plan: null }]) {
      const many = new Array(500).fill(rows[0]).with(499, { ...rows[0], ...bad });
      await expect(pool.predict(strict, many)).rejects.toThrow(/^Row 499,/);
    }
  });
});

describe('importModel names', () => {
  const bytes = (start) => Buffer.from(start, 'latin1');
  it.each([
    ['linear leaves', golden.linearLeaves, /linear_tree/],
    ["LightGBM's dump", golden.dump, /dump_model/],
    ['version 2', text.replace('version=v4', 'version=v2'), /"v2"/],
    ['a new objective', text.replace('objective=binary', 'objective=novel'), /"novel"/],
    ['a file cut in its trees', text.slice(0, 1500), /cut short/],
    ['a file cut in its parameters', text.slice(0, -1500), /cut short/],
    ['a file cut in its categories', text.slice(0, -20), /pandas_categorical/],
    ['categories that fit two columns', caseOf('integer and pandas categories').contents, /"plan" or of column "zip"/],
    ['a pickle', bytes('\x80\x04\x95\x10\0\0'), /pickle/],
    ['a pickle read as text', bytes('\x80\x04\x95\x10\0\0').toString(), /pickle/],
    ['compressed joblib', bytes('x^\xed\x9d'), /joblib/],
    ['gzip', gzipSync(text), /gzip/],
    ['CatBoost', bytes('CBM1\0\0'), /CatBoost/],
    ['ONNX', bytes('\x08\x08\x12\x08skl2onnx'), /ONNX/],
    ["XGBoost's old format", bytes('binf\0\0\0?'), /old binary/],
    ['a saved model', model.save(), /load\(\)/],
    ['a saved model in JSON', JSON.stringify(model), /load\(\)/],
    ['a path', 'models/churn.txt', /readFileSync/],
    ['parsed JSON', {}, /not parsed/],
    ['nothing', new Uint8Array(0), /empty/],
    ['a table', 'a,b\n1,2\n', /unknown/],
  ])('%s', (_, contents, words) => expectError(() => importModel(contents), 'INVALID_MODEL', words));

  it.each([
    ['bytes', () => new Uint8Array(2 ** 28 + 1)],
    ['nodes', () => text.replace('num_leaves=7', 'num_leaves=2000000000')],
    ['columns', () => text.replace('max_feature_idx=5', 'max_feature_idx=2000000000')],
    ['classes', () => text.replace('num_tree_per_iteration=1', 'num_tree_per_iteration=10001')],
    ['trees', () => text.replace('\nTree=0', '\nTree=0'.repeat(300_000))],
  ])('too many %s', (what, make) => expectError(() => importModel(make()), 'LIMIT_EXCEEDED', `${what}, which`));
});
