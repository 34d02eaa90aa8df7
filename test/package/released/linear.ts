import {
  LinearRegression,
  type LinearRegressionOptions,
  LogisticRegression,
  type LogisticRegressionOptions,
  type PartialFitOptions,
  Ridge,
  type RidgeOptions,
  SGDClassifier,
  type SGDClassifierOptions,
  SGDRegressor,
  type SGDRegressorOptions,
} from 'lanewise';
import { amounts, check, finite, type Size, same, shape, vary, vector, weights, X, y } from './fixtures.js';

const linearOptions: LinearRegressionOptions = {
  backend: 'auto',
  randomState: 1,
  categoricalFeatures: [],
  fitIntercept: true,
  maxIter: 200,
  tol: 1e-6,
  learningRate: null,
  solver: 'exact',
};
const ridgeOptions: RidgeOptions = {
  backend: 'auto',
  randomState: 1,
  categoricalFeatures: [],
  fitIntercept: true,
  maxIter: 200,
  tol: 1e-6,
  learningRate: null,
  solver: 'exact',
  alpha: 0.5,
};
const logisticOptions: LogisticRegressionOptions = {
  backend: 'auto',
  randomState: 1,
  categoricalFeatures: [],
  fitIntercept: true,
  maxIter: 200,
  tol: 1e-6,
  learningRate: null,
  solver: 'auto',
  C: 2,
  classWeight: null,
};
const classifierOptions: SGDClassifierOptions = {
  backend: 'auto',
  randomState: 1,
  categoricalFeatures: [],
  fitIntercept: true,
  maxIter: 200,
  alpha: 1e-4,
  batchSize: 1,
  schedule: 'constant',
  learningRate: 0.001,
  powerT: 0.5,
  shuffle: true,
  tol: 1e-3,
  nIterNoChange: 5,
  loss: 'log_loss',
  classWeight: null,
};
const regressorOptions: SGDRegressorOptions = {
  backend: 'auto',
  randomState: 1,
  categoricalFeatures: [],
  fitIntercept: true,
  maxIter: 200,
  alpha: 1e-4,
  batchSize: 1,
  schedule: 'constant',
  learningRate: 0.001,
  powerT: 0.5,
  shuffle: true,
  tol: 1e-3,
  nIterNoChange: 5,
  loss: 'squared_error',
};
export const linear = new LinearRegression(linearOptions).fit(X, amounts, { sampleWeight: weights });
export const ridge = new Ridge(ridgeOptions).fit(X, amounts, { sampleWeight: weights });
export const logistic = new LogisticRegression(logisticOptions).fit(X, y, { sampleWeight: weights });
export const sgdClassifier = new SGDClassifier(classifierOptions).fit(X, y, { sampleWeight: weights });
export const sgdRegressor = new SGDRegressor(regressorOptions).fit(X, amounts, { sampleWeight: weights });
vary(ridge, { solver: ['gd'], fitIntercept: [false] });
vary(logistic, { solver: ['lbfgs', 'newton', 'gd'], classWeight: ['balanced'] });
vary(sgdClassifier, { loss: ['hinge', 'squared_error'], schedule: ['invscaling', 'adaptive'], tol: [null] });
vary(new SGDClassifier(), { schedule: ['optimal'], learningRate: [null] });

for (const model of [linear, ridge, logistic, sgdClassifier, sgdRegressor]) {
  same<string[]>(model.coefNames, ['x0', 'x1']);
  finite(model.nIter, ...(model.lossCurve satisfies Float64Array));
  check(typeof (model.converged satisfies boolean) === 'boolean');
}
for (const model of [linear, ridge, sgdRegressor]) {
  vector(model.coef, 2);
  finite(model.intercept);
}
for (const model of [logistic, sgdClassifier]) {
  shape(model.coef, 1, 2);
  vector(model.intercept, 1);
  shape(model.decisionFunction(X), 60, 1);
  shape(model.predictProba(X), 60, 2);
}

export const firstBatch: PartialFitOptions<Size> = {
  classes: ['large', 'small'],
  sampleWeight: weights,
  onProgress() {},
};
same(sgdClassifier.clone().partialFit(X, y, firstBatch).partialFit(X, y).classes, ['large', 'small']);
vector(sgdRegressor.clone().partialFit(X, amounts, { sampleWeight: weights }).coef, 2);
