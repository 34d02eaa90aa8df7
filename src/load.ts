import { describe, invalidModel } from './core/errors.js';
import { type EstimatorClass, type LoadOptions, revive } from './core/estimator.js';
import { openSaved, type SavedModel } from './core/saved/format.js';
import { RandomForestClassifier } from './ensemble/random-forest-classifier.js';
import { RandomForestRegressor } from './ensemble/random-forest-regressor.js';
import { LinearRegression, Ridge } from './linear/linear-regression.js';
import { LogisticRegression } from './linear/logistic-regression.js';
import { SGDClassifier } from './linear/sgd-classifier.js';
import { SGDRegressor } from './linear/sgd-regressor.js';
import { KNeighborsClassifier } from './neighbors/k-neighbors-classifier.js';
import { KNeighborsRegressor } from './neighbors/k-neighbors-regressor.js';
import { NearestNeighbors } from './neighbors/nearest-neighbors.js';
import { DecisionTreeClassifier } from './tree/decision-tree-classifier.js';
import { DecisionTreeRegressor } from './tree/decision-tree-regressor.js';

const KINDS = {
  NearestNeighbors,
  KNeighborsClassifier,
  KNeighborsRegressor,
  DecisionTreeClassifier,
  DecisionTreeRegressor,
  RandomForestClassifier,
  RandomForestRegressor,
  LinearRegression,
  Ridge,
  LogisticRegression,
  SGDClassifier,
  SGDRegressor,
};

/** Any model that `load` can give. Narrow it by `kind`. */
export type Model = InstanceType<(typeof KINDS)[keyof typeof KINDS]>;

/** Loads what `save()` or `toJSON()` gave. Every size and index is checked, so the input need not be trusted. */
export function load(saved: SavedModel, options?: LoadOptions): Model {
  const fields = openSaved(saved);
  const { kind } = fields.values;
  if (typeof kind !== 'string' || !Object.hasOwn(KINDS, kind)) {
    throw invalidModel(`this release has no model called ${describe(kind)}.`);
  }
  return revive(KINDS[kind as keyof typeof KINDS] as EstimatorClass<Model>, fields, options);
}
