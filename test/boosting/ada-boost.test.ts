import { afterEach, describe, expect, it } from 'vitest';
import { makeClassification, makeEllipse } from '../../src/datasets/index.js';
import { AdaBoostClassifier, configure, DecisionTreeClassifier, load, verifyBackends } from '../../src/index.js';
import { BACKENDS, collectWarnings, expectClose, expectError } from '../support/helpers.js';

afterEach(() => configure({ onWarning: null }));

const FORMS = ['samme', 'real'].flatMap((algorithm) => [false, true].map((resample) => ({ algorithm, resample })));
const ofDepth = (maxDepth) => new DecisionTreeClassifier({ maxDepth });
const noisy = makeEllipse({ nSamples: 200, noise: 0.1 });

function expectFinite(model, X) {
  for (const values of [
    model.estimatorWeights,
    model.estimatorErrors,
    model.featureImportances,
    model.predictProba(X).data,
  ]) {
    expect(values.every(Number.isFinite)).toBe(true);
  }
  expect(load(model.save()).predict(X)).toEqual(model.predict(X));
}

describe.each(BACKENDS)('on %s', (backend) => {
  it.each(['samme', 'real'])(
    '%s has a training error of at most the product of the normalisers, at each round',
    (algorithm) => {
      const { X, y } = noisy;
      const model = new AdaBoostClassifier({ algorithm, estimator: ofDepth(2), nEstimators: 60, backend }).fit(X, y);
      const stages = Array.from(model.stagedPredict(X));
      let weights = y.map(() => 1 / y.length);
      let product = 1;
      // Freund and Schapire's update, from the trees alone.
      for (const [t, tree] of model.estimators.entries()) {
        const shares = tree.predictProba(X).toArray();
        const leaves = X.toArray().map((row) => JSON.stringify(tree.explain(row).steps.map(({ rule }) => rule)));
        const inLeaf = (i, label) =>
          weights.reduce(
            (sum, weight, j) => sum + (leaves[j] === leaves[i] && y[j] === label ? weight : 0),
            1 / y.length,
          );
        const vote = (i) =>
          algorithm === 'real'
            ? Math.log(inLeaf(i, 1) / inLeaf(i, 0)) / 2
            : (Math.sign(shares[i][1] - shares[i][0]) * model.estimatorWeights[t]) / 2;
        const updated = weights.map((weight, i) => weight * Math.exp(-(2 * y[i] - 1) * vote(i)));
        const normaliser = updated.reduce((sum, weight) => sum + weight);
        const error = model.estimatorErrors[t];
        if (algorithm === 'samme') expect(normaliser).toBeCloseTo(2 * Math.sqrt(error * (1 - error)), 10);
        weights = updated.map((weight) => weight / normaliser);
        product *= normaliser;
        expect(stages[t].filter((label, i) => label !== y[i]).length / y.length).toBeLessThanOrEqual(product);
      }
      expect(stages).toHaveLength(60);
      // The last weights are those of the whole model's margins.
      const decisions = model.decisionFunction(X).data;
      const scale = algorithm === 'real' ? 1 : model.estimatorWeights.reduce((sum, weight) => sum + weight) / 4;
      expectClose(
        y.map((label, i) => Math.exp(-(2 * label - 1) * decisions[i] * scale) / product / y.length),
        weights,
        1e-9,
      );
    },
  );

  it('gives a leaf half the smoothed log ratio of its classes', () => {
    const model = new AdaBoostClassifier({ algorithm: 'real', nEstimators: 1, backend });
    model.fit([[0], [0], [0], [1], [1], [1], [1]], ['a', 'a', 'a', 'a', 'b', 'b', 'b']);
    expectClose(model.decisionFunction([[0], [1]]), [Math.log(1 / 4) / 2, Math.log(4 / 2) / 2]);
    expectClose(model.predictProba([[0]]), [0.8, 0.2]);
    expectError(() => model.fit([[0], [1], [2]], [0, 1, 2]), 'INVALID_DATA', /two classes/);
  });

  describe.each(FORMS)('%o', (form) => {
    const make = (options) => new AdaBoostClassifier({ ...form, ...options, backend });

    it('stops at a perfect first learner', () => {
      const X = Array.from({ length: 40 }, (_, i) => [i % 2]);
      const model = make().fit(X, X.flat());
      expect([model.nIter, model.stopReason, model.score(X, X.flat())]).toEqual([1, 'perfect', 1]);
      expectFinite(model, X);
    });

    it('reports a useless one', () => {
      const warnings = collectWarnings();
      const model = make().fit([[1], [1], [1], [1]], [0, 1, 0, 1]);
      expect([model.nIter, model.stopReason, warnings]).toEqual([
        1,
        'chance',
        [expect.stringMatching(/no better than chance/)],
      ]);
      expectFinite(model, [[1]]);
    });

    it.each([
      ['a rate of 4', { learningRate: 4, nEstimators: 100 }],
      ['a rate of 1,000', { learningRate: 1000 }],
      ['depth 12 for 300 rounds', { estimator: ofDepth(12), nEstimators: 300 }],
    ])('stays finite with %s', (_, options) => {
      // Rows that repeat with the other label keep any tree from being perfect.
      const X = [...noisy.X.toArray().slice(0, 60), ...noisy.X.toArray().slice(0, 3)];
      const y = [...noisy.y.slice(0, 60), ...noisy.y.slice(0, 3).map((label) => 1 - label)];
      expectFinite(make(options).fit(X, y), X);
    });

    it('leaves out rows without weight', () => {
      const [X, y] = [noisy.X.toArray(), noisy.y];
      const sampleWeight = y.map((_, i) => Number(i < 150));
      expect(make().fit(X, y, { sampleWeight }).predictProba(X)).toEqual(
        make().fit(X.slice(0, 150), y.slice(0, 150)).predictProba(X),
      );
    });
  });

  it('draws a resampled round again when it is no better than chance', () => {
    // A draw from two rows has one class half of the time, and its tree is then at chance.
    const fits = Array.from({ length: 20 }, (_, randomState) =>
      new AdaBoostClassifier({ resample: true, randomState, backend }).fit([[0], [1]], [0, 1]),
    );
    expect(fits.map(({ stopReason }) => stopReason)).toEqual(Array(20).fill('perfect'));
  });

  it('draws rows in proportion to their weight', () => {
    const X = Array.from({ length: 4000 }, () => [0]);
    const y = X.map((_, i) => i % 2);
    const model = new AdaBoostClassifier({ resample: true, nEstimators: 1, backend }).fit(X, y, {
      sampleWeight: y.map((label) => 1 + 3 * label),
    });
    expect(model.estimators[0].predictProba([[0]]).get(0, 1)).toBeCloseTo(0.8, 1.5);
  });
});

it.each(FORMS)('has backends that agree: %o', (form) => {
  const { X, y } = makeClassification({
    nSamples: 300,
    nFeatures: 6,
    nClasses: form.algorithm === 'real' ? 2 : 4,
    noise: 0.05,
  });
  for (const estimator of [
    null,
    new DecisionTreeClassifier({ maxDepth: 4, maxFeatures: 2, criterion: 'entropy', ccpAlpha: 0.005 }),
  ]) {
    expect(verifyBackends(new AdaBoostClassifier({ ...form, estimator, nEstimators: 20 }), X, y)).toEqual({
      ok: true,
      maxDifference: 0,
    });
  }
});
