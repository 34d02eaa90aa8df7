import { describe, expect, it } from 'vitest';
import { Random } from '../../src/core/random.js';
import { makeBox } from '../../src/datasets/index.js';
import { DecisionTreeClassifier, RandomForestClassifier } from '../../src/index.js';
import { meanAccuracy, SHAPES } from '../support/shapes.js';

const tree = (options) => (X, y) => new DecisionTreeClassifier({ criterion: 'entropy', ...options }).fit(X, y);
const forest = (options) => (X, y, randomState) => new RandomForestClassifier({ randomState, ...options }).fit(X, y);

// scikit-learn's mean accuracy over 20 seeds.
it.each([
  ['box', 0, 99.9, 99.9],
  ['box', 0.04, 95.7, 99.6],
  ['ellipse', 0, 98.0, 98.4],
  ['ellipse', 0.04, 94.0, 98.1],
  ['lemniscate', 0, 97.7, 98.2],
  ['lemniscate', 0.04, 93.6, 97.8],
])('on the %s with noise %d, a tree is near %d and a forest near %d', (shape, noise, treeAccuracy, forestAccuracy) => {
  expect(meanAccuracy(shape, noise, tree())).toBeGreaterThanOrEqual(treeAccuracy - 0.7);
  expect(meanAccuracy(shape, noise, forest())).toBeGreaterThanOrEqual(forestAccuracy - 0.7);
});

function prunedOnHeldOutRows(X, y) {
  const rows = X.toArray();
  return tree()(rows.slice(0, 1400), y.slice(0, 1400)).prune(rows.slice(1400), y.slice(1400));
}

describe.each(Object.keys(SHAPES))('on the noisy %s, the full tree is beaten by', (shape) => {
  it.each([
    ['reduced-error pruning', prunedOnHeldOutRows],
    ["C4.5's pruning", tree({ pruningConfidence: 0.25 })],
    ['cost-complexity pruning', tree({ ccpAlpha: 0.004 })],
    [
      'the holdout-weighted forest',
      forest({ nEstimators: 25, treeWeights: 'holdout', maxSamples: 0.5, maxFeaturesPerTree: 2 }),
    ],
  ])('%s', (_, train) => {
    expect(meanAccuracy(shape, 0.04, train)).toBeGreaterThan(meanAccuracy(shape, 0.04, tree()) + 1);
  });
});

it('gives columns of noise next to no importance on the clean box', () => {
  const { X, y } = makeBox({ nSamples: 2000 });
  const random = new Random(1);
  const padded = X.toArray().map((row) => [random.uniform(), random.uniform(), random.uniform(), ...row]);
  expect(Math.max(...tree()(padded, y).featureImportances.subarray(0, 3))).toBeLessThan(0.005);
  expect(Math.max(...forest()(padded, y, 0).featureImportances.subarray(0, 3))).toBeLessThan(0.025);
});
