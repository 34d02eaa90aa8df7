import { describe, expect, it } from 'vitest';
import { KNeighborsClassifier, KNeighborsRegressor } from '../../src/index.js';
import { expectClose } from '../support/helpers.js';
import golden from './neighbors.json';

describe.each(golden.cases)("scikit-learn's k-NN, $metric, $weights", ({ metric, weights, table, Q, ...expected }) => {
  it.each([
    ['ts', 'auto'],
    ['wasm', 'brute'],
    ['wasm', 'kd_tree'],
  ])('is matched on %s with %s', (backend, algorithm) => {
    const options = { metric, weights, backend, algorithm };
    const classifier = new KNeighborsClassifier(options).fit(golden.tables[table], golden.labels);
    const { ids, distances } = classifier.kneighbors(Q);
    expect(Q).toHaveLength(12);
    expect(Array.from(ids)).toEqual(expected.ids.flat());
    expectClose(distances, expected.distances);
    expect(classifier.predict(Q)).toEqual(expected.labels);
    expectClose(classifier.predictProba(Q), expected.probabilities);
    expect(classifier.score(Q, golden.labels.slice(0, 12))).toBe(expected.accuracy);

    const regressor = new KNeighborsRegressor(options).fit(golden.tables[table], golden.targets);
    expectClose(regressor.predict(Q), expected.values);
    expectClose([regressor.score(Q, golden.targets.slice(0, 12))], [expected.r2]);
  });
});
