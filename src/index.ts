export { type BackendInfo, backendInfo, type Configuration, configure } from './backend/select.js';
export { type ErrorCode, LanewiseError } from './core/errors.js';
export type { Estimator, LoadOptions } from './core/estimator.js';
export type { ModelJson, SavedModel } from './core/saved/format.js';
export type {
  Cell,
  ClassWeight,
  EstimatorOptions,
  Features,
  FitOptions,
  Label,
  MatrixLike,
  NumericArray,
  Progress,
  Row,
} from './core/types.js';
export { Matrix } from './data/matrix.js';
export { SparseMatrix, type SparseMatrixParts } from './data/sparse-matrix.js';
export type { RandomForestClassifierOptions, RandomForestRegressorOptions } from './ensemble/options.js';
export { RandomForestClassifier } from './ensemble/random-forest-classifier.js';
export { RandomForestRegressor } from './ensemble/random-forest-regressor.js';
export { LinearRegression, Ridge } from './linear/linear-regression.js';
export { LogisticRegression } from './linear/logistic-regression.js';
export type {
  LinearRegressionOptions,
  LogisticRegressionOptions,
  RidgeOptions,
  SGDClassifierOptions,
  SGDRegressorOptions,
} from './linear/options.js';
export { type PartialFitOptions, SGDClassifier } from './linear/sgd-classifier.js';
export { SGDRegressor } from './linear/sgd-regressor.js';
export { load, type Model } from './load.js';
export { KNeighborsClassifier } from './neighbors/k-neighbors-classifier.js';
export { KNeighborsRegressor } from './neighbors/k-neighbors-regressor.js';
export { NearestNeighbors } from './neighbors/nearest-neighbors.js';
export type { KNeighborsOptions, NearestNeighborsOptions } from './neighbors/options.js';
export type { Neighbor, NeighborTable, SearchOptions } from './neighbors/search.js';
export { type BackendAgreement, verifyBackends } from './selection/verify-backends.js';
export type { PruningPath } from './tree/cost-complexity.js';
export type { Explanation, PrintOptions } from './tree/decision-tree-base.js';
export { DecisionTreeClassifier } from './tree/decision-tree-classifier.js';
export { DecisionTreeRegressor } from './tree/decision-tree-regressor.js';
export type { DecisionTreeClassifierOptions, DecisionTreeRegressorOptions } from './tree/options.js';
export type { ExplanationStep } from './tree/rules.js';
