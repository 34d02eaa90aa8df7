import { describe, expect, it } from 'vitest';
import { Random } from '../../src/core/random.js';
import { RandomForestClassifier, RandomForestRegressor } from '../../src/index.js';
import { BACKENDS, expectClose } from '../support/helpers.js';
import { nodesOf } from '../support/trees.js';

const rootWeight = (tree) => nodesOf(tree).weight[0];

describe.each(BACKENDS)('a weighted forest on %s', (backend) => {
  const ids = Array.from({ length: 40 }, (_, i) => i);
  const same = ids.map(() => [0]);

  it('draws rows in proportion to their weights, and gives its trees the counts', () => {
    const sampleWeight = ids.map((i) => (i % 4) * 0.37);
    const forest = new RandomForestClassifier({ backend, nEstimators: 500 }).fit(same, ids, { sampleWeight });
    // Each tree is one leaf, whose shares are its counts over the 30 draws. 0.008 is five standard errors.
    expectClose(
      forest.predictProba([[0]]),
      ids.map((i) => (i % 4) / 60),
      0.008,
    );
    expect(new Set(forest.estimators.map(rootWeight))).toEqual(new Set([30]));
  });

  it('all but never draws a very light row, in regression too', () => {
    const sampleWeight = ids.map((i) => (i % 2 ? 1e-9 : 1));
    const X = ids.map((i) => [i]);
    const forest = new RandomForestRegressor({ backend, nEstimators: 20 });
    expect(
      forest
        .fit(
          X,
          ids.map((i) => i % 2),
          { sampleWeight },
        )
        .predict(X),
    ).toEqual(new Float64Array(40));
  });

  it('scores light rows out of bag like any other', () => {
    const sampleWeight = ids.map((i) => (i < 10 ? 1e-9 : 1));
    const forest = new RandomForestClassifier({ backend, oobScore: true });
    forest.fit(
      ids.map((i) => [i]),
      ids.map((i) => i < 10),
      { sampleWeight },
    );
    expect(forest.oobScore).toBe(30 / 40);
  });

  it.each([
    [0.25, 2, 20],
    [0.25, 1e-6, 10],
    [0.25, 1e100, 40],
    [7, 2, 7],
    ['all', 2, 40],
  ])('with maxSamples %s and weights of %d makes %i draws', (maxSamples, weight, draws) => {
    const forest = new RandomForestRegressor({ backend, nEstimators: 1, maxSamples });
    expect(rootWeight(forest.fit(same, ids, { sampleWeight: ids.map(() => weight) }).estimators[0])).toBe(draws);
  });

  it('hands the weights to its trees without a bootstrap', () => {
    const forest = new RandomForestRegressor({ backend, nEstimators: 1, bootstrap: false });
    expect(rootWeight(forest.fit(same, ids, { sampleWeight: ids }).estimators[0])).toBe(780);
  });

  it('finds more of a rare class when classes are balanced', () => {
    const random = new Random(3);
    const y = Array.from({ length: 4000 }, () => Number(random.uniform() < 0.07));
    const X = y.map((label) => Array.from({ length: 4 }, () => random.normal() + label));
    const [trainX, trainY] = [X.slice(0, 1000), y.slice(0, 1000)];
    const rare = X.filter((_, i) => i >= 1000 && y[i]);
    const recall = (classWeight, sampleWeight) => {
      const forest = new RandomForestClassifier({ backend, classWeight });
      return forest.fit(trainX, trainY, { sampleWeight }).score(
        rare,
        rare.map(() => 1),
      );
    };
    // Over five seeds, scikit-learn 1.9 has 0.27 to 0.30 on these rows, and 0.34 to 0.37 when balanced.
    expect(recall(null)).toBeCloseTo(0.28, 1);
    expect(recall('balanced')).toBeCloseTo(0.36, 1);
    expect(
      recall(
        null,
        trainY.map((label) => (label ? 13 : 1)),
      ),
    ).toBeCloseTo(0.36, 1);
  });
});
