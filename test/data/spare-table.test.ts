import { expect, test } from 'vitest';
import { DecisionTreeClassifier, GaussianNB, Matrix, RandomForestClassifier } from '../../src/index.js';

const recordsOf = (rows, shift) =>
  Array.from({ length: rows }, (_, i) => ({ a: ((i * 37) % 101) + shift, b: ((i * 53) % 89) / 4 - shift }));
const labelsOf = (rows) => Array.from({ length: rows }, (_, i) => Number((i * 37) % 101 > (i * 53) % 89));
const [X, other, y] = [recordsOf(600, 0), recordsOf(600, 1000), labelsOf(600)];

function otherJobs() {
  for (const model of [new DecisionTreeClassifier(), new GaussianNB()]) model.fit(other, y).predict(other);
}

test('jobs that run during a fit leave its table alone', () => {
  const fit = (onProgress) =>
    new RandomForestClassifier({ nEstimators: 4, randomState: 1, oobScore: true }).fit(X, y, { onProgress }).save();
  expect(fit(otherJobs)).toEqual(fit(undefined));
});

test('a table that the user receives has memory of its own', () => {
  otherJobs();
  const { data } = Matrix.from(X.slice(0, 300).map(Object.values));
  const before = data.slice();
  otherJobs();
  expect(data).toEqual(before);
  expect(data.buffer.byteLength).toBe(data.byteLength);
});

test('NaN far down records of numbers marks its column as one that a record may leave out', () => {
  const tree = new DecisionTreeClassifier().fit(X.with(500, { a: 1, b: Number.NaN }), y);
  expect(tree.predict([{ a: 1 }])).toEqual(tree.predict([{ a: 1, b: null }]));
  expect(() => tree.predict([{ b: 1 }])).toThrow(/no key/);
});
