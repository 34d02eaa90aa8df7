import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import * as lanewise from '../../src/index.js';
import { BACKENDS, expectClose } from '../support/helpers.js';

const { ColumnTransformer, CountVectorizer, MinMaxScaler, OneHotEncoder, SimpleImputer, StandardScaler } = lanewise;
const { GridSearchCV, makePipeline, Ridge, TfidfVectorizer } = lanewise;
const golden = JSON.parse(readFileSync(new URL('columns.json', import.meta.url), 'utf8'));
const { X, Q, y, labels } = golden;

const columns = (scaler) =>
  new ColumnTransformer({
    transformers: [
      { columns: 'body', transformer: new TfidfVectorizer() },
      { columns: ['size', 'age'], transformer: makePipeline(new SimpleImputer({ strategy: 'median' }), scaler) },
      { columns: ['id'], transformer: 'drop' },
      { columns: ['town', 'floor'], transformer: new OneHotEncoder() },
      { columns: 'title', transformer: new CountVectorizer({ minDf: 3 }) },
    ],
  });

it("gives scikit-learn's columns, in its order", () => {
  const table = columns(new StandardScaler()).fit(X).transform(Q);
  expect(table.names).toEqual(golden.names.map((name) => name.replace(/^(body|title)__/, '$1:').replace(/^\w+__/, '')));
  expectClose(table.toArray().flat(), golden.transformed.flat());
});

describe.each(BACKENDS)('a model after it, on %s', (backend) => {
  const after = (kind, options) =>
    makePipeline(columns(new MinMaxScaler({ clip: true })), new lanewise[kind]({ backend, ...options }));

  it.each(Object.entries(golden.predictions))('%s', (kind, expected) => {
    expectClose(after(kind).fit(X, y).predict(Q), expected, 1e-8);
  });

  it.each(Object.entries(golden.probabilities))('%s', (kind, expected) => {
    const model = after(kind, kind === 'LogisticRegression' ? { tol: 1e-10 } : {}).fit(X, labels);
    expectClose(model.predictProba(Q).data, expected.flat(), 1e-7);
  });
});

it('scores a grid of the options inside as scikit-learn does', () => {
  const estimator = makePipeline(columns(new StandardScaler()), new Ridge());
  const search = new GridSearchCV({
    estimator,
    paramGrid: { 'ColumnTransformer.TfidfVectorizer.minDf': [1, 5, 7] },
    cv: 3,
  });
  expectClose(
    search.fit(X, y).cvResults.map(({ mean }) => mean),
    golden.searchMeans,
    1e-8,
  );
});
