import { expect, it } from 'vitest';
import * as lanewise from '../../src/index.js';
import { expectClose } from '../support/helpers.js';
import golden from './selection.json';

const { metrics, splitters, validation } = golden;
const { crossValidate, crossValPredict, GridSearchCV, makePipeline, SimpleImputer, StandardScaler } = lanewise;

it.each(metrics.cases)('$name of $truth and $other $options', ({ name, truth, other, options, results }) => {
  for (const [i, sampleWeight] of [undefined, metrics.weights].entries()) {
    const result = lanewise[name](metrics.data[truth], metrics.data[other], { ...options, sampleWeight });
    if (result.fpr) expect(result.thresholds.shift()).toBe(Number.POSITIVE_INFINITY);
    const values = result.fpr ? [result.fpr, result.tpr, result.thresholds] : (result.counts ?? [result]);
    expectClose(values, [results[i]].flat());
  }
});

it.each(splitters.cases)('$kind $options', ({ kind, options, folds }) => {
  expect(new lanewise[kind](options).split(splitters.y, splitters.y)).toEqual(folds);
});

const { X, targets } = validation;
const pipeline = (kind) => makePipeline(new SimpleImputer(), new StandardScaler(), new lanewise[kind]());

it.each(validation.cases)('crossValidate of a pipeline of $kind, by $scoring', ({ kind, y, scoring, scores }) => {
  expectClose(crossValidate(pipeline(kind), X, targets[y], { scoring }).scores, scores, 1e-10);
});

it('crossValPredict', () => {
  expectClose(crossValPredict(pipeline('Ridge'), X, targets.value), validation.heldOutValues, 1e-10);
  expectClose(
    crossValPredict(pipeline('GaussianNB'), X, targets.three, { method: 'predictProba' }),
    validation.heldOutShares,
  );
});

it('GridSearchCV', () => {
  const paramGrid = {
    'KNeighborsClassifier.weights': ['uniform', 'distance'],
    'KNeighborsClassifier.nNeighbors': [1, 4, 9, 20],
  };
  const search = new GridSearchCV({ estimator: pipeline('KNeighborsClassifier'), paramGrid, cv: 4 }).fit(
    X,
    targets.three,
  );
  const expected = validation.search;
  for (const name of ['mean', 'std', 'rank'])
    expectClose(
      search.cvResults.map((result) => result[name]),
      expected[name],
    );
  expect(search.bestIndex).toBe(expected.bestIndex);
  expect(search.bestScore).toBeCloseTo(expected.bestScore, 12);
  expect(search.predict(X)).toEqual(expected.predict);
});
