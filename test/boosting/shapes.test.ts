import { describe, expect, it } from 'vitest';
import { AdaBoostClassifier, DecisionTreeClassifier } from '../../src/index.js';
import { meanAccuracy, SHAPES } from '../support/shapes.js';

const estimator = new DecisionTreeClassifier({ maxDepth: 3 });
const boosted = (options) => (X, y, randomState) =>
  new AdaBoostClassifier({ estimator, nEstimators: 100, randomState, ...options }).fit(X, y);

// scikit-learn's mean accuracy over 20 seeds.
it.each([
  ['box', 0, 99.9],
  ['box', 0.04, 99.6],
  ['ellipse', 0, 98.3],
  ['ellipse', 0.04, 96.3],
  ['lemniscate', 0, 98.2],
  ['lemniscate', 0.04, 96.4],
])('on the %s with noise %d, AdaBoost is near %d', (shape, noise, accuracy) => {
  expect(meanAccuracy(shape, noise, boosted())).toBeGreaterThanOrEqual(accuracy - 0.7);
});

describe.each(Object.keys(SHAPES))('on the noisy %s, one full tree is beaten by', (shape) => {
  const tree = (X, y) => new DecisionTreeClassifier({ criterion: 'entropy' }).fit(X, y);
  it.each([{ resample: true }, { algorithm: 'real' }, { algorithm: 'real', resample: true }])('%o', (options) => {
    expect(meanAccuracy(shape, 0.04, boosted(options))).toBeGreaterThan(meanAccuracy(shape, 0.04, tree));
  });
});
