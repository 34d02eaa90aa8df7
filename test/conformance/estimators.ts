import {
  DecisionTreeClassifier,
  DecisionTreeRegressor,
  KNeighborsClassifier,
  KNeighborsRegressor,
  LinearRegression,
  LogisticRegression,
  NearestNeighbors,
  RandomForestClassifier,
  RandomForestRegressor,
  Ridge,
  SGDClassifier,
  SGDRegressor,
} from '../../src/index.js';

/** The sample's columns are not scaled. */
const BRIEF_SGD = { learningRate: 1e-5, maxIter: 5, tol: null };

/** Every estimator. `task` says what y is; `options` keep a fit quick, and `other` is some valid change to them. */
export const ESTIMATORS = [
  { Type: NearestNeighbors, task: 'search', other: { nNeighbors: 2 } },
  { Type: KNeighborsClassifier, task: 'classify', options: { weights: 'distance' }, other: { nNeighbors: 2 } },
  { Type: KNeighborsRegressor, task: 'regress', options: { metric: 'manhattan' }, other: { nNeighbors: 2 } },
  { Type: DecisionTreeClassifier, task: 'classify', takesMissing: true, other: { criterion: 'entropy' } },
  { Type: DecisionTreeRegressor, task: 'regress', takesMissing: true, other: { maxDepth: 2 } },
  {
    Type: RandomForestClassifier,
    task: 'classify',
    takesMissing: true,
    options: { nEstimators: 5, treeWeights: 'holdout' },
    other: { maxDepth: 2 },
  },
  {
    Type: RandomForestRegressor,
    task: 'regress',
    takesMissing: true,
    options: { nEstimators: 3, maxDepth: 4 },
    other: { maxDepth: 2 },
  },
  { Type: LinearRegression, task: 'regress', other: { fitIntercept: false } },
  { Type: Ridge, task: 'regress', other: { alpha: 9 } },
  { Type: LogisticRegression, task: 'classify', other: { C: Number.POSITIVE_INFINITY } },
  { Type: SGDClassifier, task: 'classify', options: { ...BRIEF_SGD, loss: 'log_loss' }, other: { alpha: 1 } },
  { Type: SGDRegressor, task: 'regress', options: BRIEF_SGD, other: { batchSize: 4 } },
].map((entry) => ({ ...entry, kind: new entry.Type().kind }));

/** All that a model says about X, as plain arrays. */
export function outputsOf(model, X) {
  const outputs = {};
  if (model.predict) outputs.predict = Array.from(model.predict(X));
  if (model.predictProba) outputs.predictProba = model.predictProba(X).toArray();
  if (model.kneighbors) {
    const { ids, distances } = model.kneighbors(X);
    outputs.kneighbors = { ids: Array.from(ids), distances: Array.from(distances) };
  }
  return outputs;
}
