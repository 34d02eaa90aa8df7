import { describe, expect, it } from 'vitest';
import { Random } from '../../src/core/random.js';
import * as lanewise from '../../src/index.js';
import { expectError } from '../support/helpers.js';
import { toDense, toSparse } from '../support/sparse.js';

const { CountVectorizer, DecisionTreeClassifier, RandomForestClassifier, SparseMatrix, crossValPredict, makePipeline } =
  lanewise;

const random = new Random(3);
const dense = Array.from({ length: 120 }, () =>
  Array.from({ length: 9 }, () => (random.below(3) ? 0 : random.below(7) - 2)),
);
const sparse = toSparse(dense);
const y = dense.map((row) => Number(row[0] + row[3] > row[5]));

/** Row i has a 1 in column i mod 2, and one further on. */
function wideRows(rows, cols) {
  const indices = Int32Array.from({ length: 2 * rows }, (_, at) => (at % 2 ? 2 + (at % (cols - 2)) : (at / 2) % 2));
  const indptr = Int32Array.from({ length: rows + 1 }, (_, i) => 2 * i);
  return new SparseMatrix({ data: new Float64Array(2 * rows).fill(1), indices, indptr, rows, cols });
}

describe('a model that needs dense rows', () => {
  const kinds = Object.keys(lanewise).filter((name) =>
    /^(DecisionTree|RandomForest|.*Boost|KNeighbors).*(Classifier|Regressor)$/.test(name),
  );

  it.each(kinds)('is the same %s from sparse rows', (kind) => {
    const [fromSparse, fromDense] = [sparse, dense].map((X) => new lanewise[kind]().fit(X, y));
    expect(fromSparse.save()).toEqual(fromDense.save());
    expect(fromSparse.predict(sparse)).toEqual(fromDense.predict(dense));
  });

  it('reads the zeros of a listed column as a category', () => {
    const [fromSparse, fromDense] = [sparse, dense].map((X) =>
      new DecisionTreeClassifier({ categoricalFeatures: [3] }).fit(X, y),
    );
    expect(fromSparse.save()).toEqual(fromDense.save());
    expect(fromSparse.predictProba(sparse)).toEqual(fromDense.predictProba(dense));
  });

  it('scales sparse rows as dense ones', () => {
    const [fromSparse, fromDense] = [sparse, dense].map((X) => new lanewise.StandardScaler().fitTransform(X));
    expect(fromSparse).toEqual(fromDense);
  });

  it('follows a vectoriser, and cross-validates', () => {
    const texts = dense.map((row) => row.flatMap((value, j) => (value > 0 ? [`word${j}`] : [])).join(' '));
    const forest = () => new RandomForestClassifier({ nEstimators: 5 });
    const counts = toDense(new CountVectorizer().fitTransform(texts));
    const expected = forest().fit(counts, y).predictProba(counts);
    expect(makePipeline(new CountVectorizer(), forest()).fit(texts, y).predictProba(texts)).toEqual(expected);
    expect(crossValPredict(forest(), sparse, y)).toEqual(crossValPredict(forest(), dense, y));
  });

  it('refuses to fit past the table limit, but a tree predicts there', () => {
    const [few, many] = [wideRows(10, 20_000), wideRows(14_001, 20_000)];
    const labels = Array.from({ length: many.rows }, (_, i) => i % 2);
    expectError(() => new DecisionTreeClassifier().fit(many, labels), 'LIMIT_EXCEEDED', /14,001 × 20,000.*maxFeatures/);
    expect(new DecisionTreeClassifier().fit(few, labels.slice(0, 10)).predict(many)).toEqual(labels);
  });

  it('checks the width and the values, and takes no rows', () => {
    const model = new DecisionTreeClassifier().fit(sparse, y);
    expectError(() => model.predict(wideRows(2, 5)), 'INVALID_DATA', /5 columns.*fitted on 9/);
    const changed = toSparse(dense);
    changed.data[0] = Number.NaN;
    expectError(() => model.predict(changed), 'INVALID_DATA', /Row 0, column \d is NaN/);
    expect(model.predict(wideRows(0, 9))).toEqual([]);
  });
});

it('gives a SparseMatrix as arrays, within the table limit', () => {
  expect(sparse.toArray()).toEqual(dense);
  expect(SparseMatrix.toArray({ ...sparse })).toEqual(dense);
  expectError(() => wideRows(14_001, 20_000).toArray(), 'LIMIT_EXCEEDED', /14,001 × 20,000/);
});
