import { describe, it } from 'vitest';
import { Random } from '../../src/core/random.js';
import {
  AdaBoostClassifier,
  DecisionTreeClassifier,
  HistGradientBoostingClassifier,
  LogisticRegression,
  RandomForestClassifier,
  SGDClassifier,
} from '../../src/index.js';
import { BACKENDS, expectClose } from '../support/helpers.js';

const random = new Random(2);
const y = Array.from({ length: 60 }, (_, i) => Number(i < 20));
const X = y.map((label) => [random.normal() + label, random.normal()]);
// The 20 rows of class 1 weigh 120 in all and the 40 of class 0 weigh 40, so each class is brought to 80.
const sampleWeight = y.map((label, i) => (label ? 4 + 4 * (i % 2) : 1));
const BY_WEIGHT = { 0: 2, 1: 2 / 3 };

describe.each(BACKENDS)("'balanced' on %s", (backend) => {
  it.each([
    ['a tree', (options) => new DecisionTreeClassifier({ ...options, maxDepth: 2 })],
    [
      'a forest',
      (options) => new RandomForestClassifier({ ...options, nEstimators: 3, maxDepth: 2, bootstrap: false }),
    ],
    [
      'AdaBoost',
      (options) =>
        new AdaBoostClassifier({
          backend,
          nEstimators: 3,
          estimator: new DecisionTreeClassifier({ ...options, maxDepth: 1 }),
        }),
    ],
    ['gradient boosting', (options) => new HistGradientBoostingClassifier({ ...options, maxIter: 3 })],
    ['logistic regression', (options) => new LogisticRegression(options)],
    ['SGD', (options) => new SGDClassifier({ ...options, loss: 'log_loss', alpha: 0.1, maxIter: 3, tol: null })],
  ])('counts sampleWeight in for %s', (_, make) => {
    const fitted = (classWeight) => make({ backend, classWeight }).fit(X, y, { sampleWeight }).predictProba(X);
    expectClose(fitted('balanced'), fitted(BY_WEIGHT), 1e-9);
  });
});
