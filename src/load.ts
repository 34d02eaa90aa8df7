import { BernoulliNB } from './bayes/bernoulli-nb.js';
import { CategoricalNB } from './bayes/categorical-nb.js';
import { GaussianNB } from './bayes/gaussian-nb.js';
import { MultinomialNB } from './bayes/multinomial-nb.js';
import { AdaBoostClassifier } from './boosting/ada-boost-classifier.js';
import { HistGradientBoostingClassifier } from './boosting/hist-gradient-boosting-classifier.js';
import { HistGradientBoostingRegressor } from './boosting/hist-gradient-boosting-regressor.js';
import { GridSearchCV } from './compose/grid-search.js';
import { Pipeline } from './compose/pipeline.js';
import { describe, invalidModel } from './core/errors.js';
import { type Learner, type LoadOptions, type Rebuilder, revive } from './core/learner.js';
import type { Fields } from './core/saved/fields.js';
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
import { MinMaxScaler } from './preprocessing/min-max-scaler.js';
import { SimpleImputer } from './preprocessing/simple-imputer.js';
import { StandardScaler } from './preprocessing/standard-scaler.js';
import { CountVectorizer } from './text/count-vectorizer.js';
import { TfidfVectorizer } from './text/tfidf-vectorizer.js';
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
  AdaBoostClassifier,
  HistGradientBoostingClassifier,
  HistGradientBoostingRegressor,
  LinearRegression,
  Ridge,
  LogisticRegression,
  SGDClassifier,
  SGDRegressor,
  GaussianNB,
  MultinomialNB,
  BernoulliNB,
  CategoricalNB,
  StandardScaler,
  MinMaxScaler,
  SimpleImputer,
  CountVectorizer,
  TfidfVectorizer,
};

/** Any model that `load` can give. Narrow it by `kind`. */
export type Model = InstanceType<(typeof KINDS)[keyof typeof KINDS]> | Pipeline | GridSearchCV;

/** @internal */
export function classNamed(kind: unknown): Rebuilder | undefined {
  // These two hold models of any kind, and so import this file: they may not exist yet when the table is made.
  const kinds: Record<string, Rebuilder> = { ...KINDS, Pipeline, GridSearchCV };
  return typeof kind === 'string' && Object.hasOwn(kinds, kind) ? kinds[kind] : undefined;
}

function classOf({ values: { kind } }: Fields): Rebuilder {
  const type = classNamed(kind);
  if (type) return type;
  throw invalidModel(`this release has no model called ${describe(kind)}.`);
}

/** @internal An unfitted model from its blueprint. */
export function rebuildAny(saved: Fields, backend?: LoadOptions['backend']): Learner {
  return classOf(saved).rebuild(saved, backend) as Learner;
}

/** Loads what `save()` or `toJSON()` gave. Every size and index is checked, so the input need not be trusted. */
export function load(saved: SavedModel, options?: LoadOptions): Model {
  const fields = openSaved(saved);
  return revive(classOf(fields), fields, options) as Model;
}
