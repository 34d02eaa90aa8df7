import {
  AdaBoostClassifier,
  type AdaBoostClassifierOptions,
  DecisionTreeClassifier,
  HistGradientBoostingClassifier,
  type HistGradientBoostingClassifierOptions,
  HistGradientBoostingRegressor,
  type HistGradientBoostingRegressorOptions,
} from 'lanewise';
import { amounts, check, finite, type Size, same, shape, vary, vector, X, y } from './fixtures.js';

const adaOptions: AdaBoostClassifierOptions = {
  backend: 'auto',
  randomState: 1,
  categoricalFeatures: [],
  estimator: new DecisionTreeClassifier({ maxDepth: 2 }),
  nEstimators: 5,
  learningRate: 1,
  algorithm: 'samme',
  resample: false,
};
const classifierOptions: HistGradientBoostingClassifierOptions = {
  backend: 'auto',
  randomState: 1,
  categoricalFeatures: [],
  learningRate: 0.5,
  maxIter: 8,
  maxLeafNodes: 7,
  maxDepth: 3,
  minSamplesLeaf: 2,
  l2Regularization: 0.1,
  maxBins: 63,
  earlyStopping: true,
  validationFraction: 0.2,
  nIterNoChange: 10,
  tol: 1e-7,
  loss: 'log_loss',
  classWeight: null,
};
const regressorOptions: HistGradientBoostingRegressorOptions = {
  backend: 'auto',
  randomState: 1,
  categoricalFeatures: [],
  learningRate: 0.5,
  maxIter: 8,
  maxLeafNodes: 7,
  maxDepth: 3,
  minSamplesLeaf: 2,
  l2Regularization: 0.1,
  maxBins: 63,
  earlyStopping: true,
  validationFraction: 0.2,
  nIterNoChange: 10,
  tol: 1e-7,
  loss: 'squared_error',
};
export const adaBoost = new AdaBoostClassifier(adaOptions).fit(X, y);
export const boostedClassifier = new HistGradientBoostingClassifier(classifierOptions).fit(X, y);
export const boostedRegressor = new HistGradientBoostingRegressor(regressorOptions).fit(X, amounts);
vary(adaBoost, { estimator: [null], algorithm: ['real'], resample: [true] });
vary(boostedClassifier, {
  maxLeafNodes: [null],
  maxDepth: [null],
  earlyStopping: ['auto', false],
  validationFraction: [null],
  classWeight: ['balanced'],
});

for (const model of [adaBoost, boostedClassifier, boostedRegressor]) {
  vector(model.featureImportances, 2);
  same([...model.stagedPredict(X)].length, model.nIter);
}
for (const model of [adaBoost, boostedClassifier]) {
  shape(model.decisionFunction(X), 60, 1);
  shape(model.predictProba(X), 60, 2);
  for (const stage of model.stagedPredictProba(X)) shape(stage, 60, 2);
  same<Size[] | undefined>([...model.stagedPredict(X)].at(-1), y);
}
for (const model of [boostedClassifier, boostedRegressor]) {
  finite(model.lossCurve[0], model.validationLossCurve[0]);
  same<boolean>(model.converged, false);
}
for (const stage of boostedRegressor.stagedPredict(X)) vector(stage, 60);
same<'perfect' | 'chance' | null>(adaBoost.stopReason, 'perfect');
vector(adaBoost.estimatorWeights, adaBoost.estimators.length);
check(adaBoost.estimatorErrors[0] === 0, adaBoost.estimators[0].predictOne(X[0]) === 'small');
