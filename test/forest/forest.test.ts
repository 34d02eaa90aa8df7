import { afterEach, describe, expect, it } from 'vitest';
import { makeClassification, makeRegression } from '../../src/datasets/index.js';
import {
  configure,
  DecisionTreeClassifier,
  load,
  RandomForestClassifier,
  RandomForestRegressor,
} from '../../src/index.js';
import { makeSample } from '../conformance/sample.js';
import { BACKENDS, collectWarnings, expectClose, expectError } from '../support/helpers.js';
import { nodesOf } from '../support/trees.js';

afterEach(() => configure({ onWarning: null }));

describe.each(BACKENDS)('a forest on %s', (backend) => {
  const classifier = (options) => new RandomForestClassifier({ backend, nEstimators: 8, ...options });
  const regressor = (options) => new RandomForestRegressor({ backend, nEstimators: 8, ...options });
  const { records, y } = makeSample('classify');
  // Each row is its own class, so a full tree is right about exactly the rows that it drew.
  const ids = Array.from({ length: 60 }, (_, i) => i);
  const idRows = ids.map((i) => [i]);
  const drawnBy = (tree) => tree.predict(idRows).filter((label, i) => label === i);

  it.each(['uniform', 'holdout'])("is the mean of its trees' probabilities, with %s weights", (treeWeights) => {
    const forest = classifier({ treeWeights, maxDepth: 3 }).fit(records, y);
    const weights = forest.estimatorWeights;
    const each = forest.estimators.map((tree) => tree.predictProba(records).data);
    const total = weights.reduce((sum, weight) => sum + weight);
    const mean = each[0].map((_, i) => each.reduce((sum, values, t) => sum + weights[t] * values[i], 0) / total);
    expectClose(forest.predictProba(records), mean);
    expect(new Set(weights).size > 1).toBe(treeWeights === 'holdout');
    expect(forest.estimators[0]).toBeInstanceOf(DecisionTreeClassifier);
    expect(load(forest.estimators[7].save()).predictProba(records).data).toEqual(each[7]);
  });

  it('gives each tree a stream of its own, and reports each', () => {
    const progress = [];
    const few = classifier({ nEstimators: 3 }).fit(records, y, { onProgress: (step) => progress.push(step) });
    expect(progress).toEqual([1, 2, 3].map((done) => ({ done, total: 3 })));
    expect(classifier().fit(records, y).estimators.slice(0, 3).map(nodesOf)).toEqual(few.estimators.map(nodesOf));
    expect(few.clone({ randomState: 1 }).fit(records, y).estimators.map(nodesOf)).not.toEqual(
      few.estimators.map(nodesOf),
    );
  });

  it('draws the rows and columns asked for', () => {
    for (const tree of classifier({ maxSamples: 20 }).fit(idRows, ids).estimators) {
      expect(nodesOf(tree).weight[0]).toBe(20);
    }
    for (const tree of classifier({ maxSamples: 0.5, bootstrap: false }).fit(idRows, ids).estimators) {
      expect(drawnBy(tree)).toHaveLength(30);
    }
    const { estimators } = classifier({ nEstimators: 30, maxFeaturesPerTree: 1 }).fit(records, y);
    const used = estimators.map((tree) => new Set(nodesOf(tree).feature.filter((feature) => feature >= 0)));
    expect(used.map(({ size }) => size)).toEqual(Array(30).fill(1));
    expect(new Set(used.flatMap((columns) => [...columns])).size).toBe(4);
  });

  it('keeps the holdout from every tree, and weights each tree by its score there', () => {
    const warnings = collectWarnings();
    const options = { treeWeights: 'holdout', validationFraction: 0.3, nEstimators: 40 };
    const unscored = classifier(options).fit(idRows, ids);
    expect(warnings).toEqual([expect.stringMatching(/No tree scored above 0 on the 18/)]);
    const seen = new Set(unscored.estimators.flatMap(drawnBy));
    const held = ids.filter((i) => !seen.has(i));
    expect(held).toHaveLength(18);

    const labels = ids.map((i) => (i >> 3) % 2);
    const scoresOn = ({ estimators }) =>
      estimators.map((tree) =>
        tree.score(
          held.map((i) => [i]),
          held.map((i) => labels[i]),
        ),
      );
    const forest = classifier(options).fit(idRows, labels);
    expectClose(forest.estimatorWeights, scoresOn(forest));
    const regression = regressor({ ...options, maxSamples: 12 }).fit(idRows, labels);
    expectClose(
      regression.estimatorWeights,
      scoresOn(regression).map((r2) => Math.max(r2, 0)),
    );
    expectError(() => classifier(options).fit([[1]], [1]), 'INVALID_DATA', /at least 2 rows/);
  });

  it('scores each row by the trees that did not draw it', () => {
    const forest = regressor({ nEstimators: 30, oobScore: true }).fit(idRows, ids);
    const each = forest.estimators.map((tree) => tree.predict(idRows));
    const squares = ids.map((i) => {
      const outOfBag = each.map((values) => values[i]).filter((value) => value !== i);
      return (outOfBag.reduce((sum, value) => sum + value) / outOfBag.length - i) ** 2;
    });
    expectClose([forest.oobScore], [1 - squares.reduce((sum, value) => sum + value) / ((60 * (60 ** 2 - 1)) / 12)]);
    expect(load(forest.save()).oobScore).toBe(forest.oobScore);
    expect(classifier({ nEstimators: 30, oobScore: true }).fit(idRows, ids).oobScore).toBe(0);
    expect(classifier().fit(idRows, ids).oobScore).toBeUndefined();
    expectError(() => classifier({ oobScore: true, bootstrap: false }), 'INVALID_OPTION', /bootstrap/);
  });

  it('leaves out, with a warning, rows that every tree drew', () => {
    const outcomes = new Set();
    for (let randomState = 0; randomState < 40; randomState++) {
      const warnings = collectWarnings();
      const forest = classifier({ nEstimators: 3, oobScore: true, randomState }).fit([[0], [1]], ['a', 'b']);
      outcomes.add(`${forest.oobScore}, ${warnings[0]?.match(/leaves out \d/)}`);
    }
    expect([...outcomes].sort()).toEqual(['0, leaves out 1', '0, undefined', 'undefined, leaves out 2']);
  });

  it('never draws a row that has no weight', () => {
    const sampleWeight = ids.map((i) => Number(i === 5));
    expect(new Set(classifier().fit(idRows, ids, { sampleWeight }).predict(idRows))).toEqual(new Set([5]));
  });
});

it('predicts alike on both backends across many windows of rows and trees', () => {
  const { X, y } = makeClassification({ nSamples: 3000, nFeatures: 40, nClasses: 5 });
  const forest = new RandomForestClassifier({ nEstimators: 1100, maxSamples: 20 }).fit(X, y);
  X.data[2500 * 40] = Number.NaN;
  const reference = load(forest.save(), { backend: 'ts' });
  expect(forest.predictProba(X).data).toEqual(reference.predictProba(X).data);
  expect(forest.predictProba([X.row(2500)]).data).toEqual(reference.predictProba([X.row(2500)]).data);
});

it('has an out-of-bag score near its test score, and importances on the informative columns', () => {
  const { X, y } = makeRegression({ nSamples: 3000, nFeatures: 6, nInformative: 3, noise: 20 });
  const rows = X.toArray();
  const forest = new RandomForestRegressor({ oobScore: true }).fit(rows.slice(0, 1500), y.subarray(0, 1500));
  expect(Math.abs(forest.oobScore - forest.score(rows.slice(1500), y.subarray(1500)))).toBeLessThan(0.02);
  expect(forest.featureImportances.subarray(0, 3).reduce((sum, share) => sum + share)).toBeGreaterThan(0.93);
});
