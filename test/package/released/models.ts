import {
  AdaBoostClassifier,
  BernoulliNB,
  CategoricalNB,
  CountVectorizer,
  DecisionTreeClassifier,
  DecisionTreeRegressor,
  GaussianNB,
  GridSearchCV,
  HistGradientBoostingClassifier,
  HistGradientBoostingRegressor,
  KNeighborsClassifier,
  KNeighborsRegressor,
  LinearRegression,
  type LoadOptions,
  LogisticRegression,
  load,
  MinMaxScaler,
  type Model,
  type ModelJson,
  MultinomialNB,
  NearestNeighbors,
  RandomForestClassifier,
  RandomForestRegressor,
  Ridge,
  type SavedModel,
  SGDClassifier,
  SGDRegressor,
  SimpleImputer,
  StandardScaler,
  TfidfVectorizer,
} from 'lanewise';
import { bernoulli, categorical, gaussian, multinomial } from './bayes.js';
import { adaBoost, boostedClassifier, boostedRegressor } from './boosting.js';
import { amounts, check, type Size, same, vector, X, y } from './fixtures.js';
import { linear, logistic, ridge, sgdClassifier, sgdRegressor } from './linear.js';
import { index, neighborClassifier, neighborRegressor } from './neighbors.js';
import { pipeline, search } from './selection.js';
import { counter, imputer, minMax, standard, tfidf } from './transformers.js';
import { forestClassifier, forestRegressor, treeClassifier, treeRegressor } from './trees.js';

const classifiers = [
  neighborClassifier,
  treeClassifier,
  forestClassifier,
  adaBoost,
  boostedClassifier,
  logistic,
  sgdClassifier,
  gaussian,
  multinomial,
  bernoulli,
  categorical,
  pipeline,
  search,
];
const regressors = [neighborRegressor, treeRegressor, forestRegressor, boostedRegressor, linear, ridge, sgdRegressor];
const tableModels = [...classifiers, ...regressors, index, standard, minMax, imputer];

// `map` passes an index and the array after each row, which `predictOne` must not take for options.
for (const model of classifiers) {
  same<readonly Size[]>(model.classes, ['large', 'small']);
  same<Size[]>(model.predict(X), y);
  same<Size[]>(X.map(model.predictOne, model), y);
  check(Math.abs(model.score(X, y)) <= 1);
}
for (const model of regressors) {
  vector(model.predict(X), 60);
  same<number[]>(X.map(model.predictOne, model), [...model.predict(X)]);
  check(model.score(X, amounts) > 0.9);
}
for (const model of tableModels) same<readonly string[] | undefined>(model.featureNames, undefined);

const loadOptions: LoadOptions = { backend: 'ts' };
for (const model of [...tableModels, counter, tfidf]) {
  const json: ModelJson = model.toJSON();
  same([json.format, json.kind, model.clone().kind], ['lanewise', model.kind, model.kind]);
  check(json.version >= 1, typeof json.options === 'object', typeof json.state === 'object');
  same(Object.keys(model.clone().options), Object.keys(model.options));
  const bytes: Uint8Array<ArrayBuffer> = model.save();
  const forms: SavedModel[] = [bytes, bytes.slice().buffer, json, JSON.stringify(model)];
  for (const saved of forms) same(load(saved, loadOptions).kind, model.kind);
}

same<'NearestNeighbors'>(NearestNeighbors.load(index.save(), loadOptions).kind, 'NearestNeighbors');
same<'KNeighborsClassifier'>(
  KNeighborsClassifier.load(neighborClassifier.save(), loadOptions).kind,
  'KNeighborsClassifier',
);
same<'KNeighborsRegressor'>(
  KNeighborsRegressor.load(neighborRegressor.save(), loadOptions).kind,
  'KNeighborsRegressor',
);
same<'DecisionTreeClassifier'>(
  DecisionTreeClassifier.load(treeClassifier.save(), loadOptions).kind,
  'DecisionTreeClassifier',
);
same<'DecisionTreeRegressor'>(
  DecisionTreeRegressor.load(treeRegressor.save(), loadOptions).kind,
  'DecisionTreeRegressor',
);
same<'RandomForestClassifier'>(
  RandomForestClassifier.load(forestClassifier.save(), loadOptions).kind,
  'RandomForestClassifier',
);
same<'RandomForestRegressor'>(
  RandomForestRegressor.load(forestRegressor.save(), loadOptions).kind,
  'RandomForestRegressor',
);
same<'AdaBoostClassifier'>(AdaBoostClassifier.load(adaBoost.save(), loadOptions).kind, 'AdaBoostClassifier');
same<'HistGradientBoostingClassifier'>(
  HistGradientBoostingClassifier.load(boostedClassifier.save(), loadOptions).kind,
  'HistGradientBoostingClassifier',
);
same<'HistGradientBoostingRegressor'>(
  HistGradientBoostingRegressor.load(boostedRegressor.save(), loadOptions).kind,
  'HistGradientBoostingRegressor',
);
same<'LinearRegression'>(LinearRegression.load(linear.save(), loadOptions).kind, 'LinearRegression');
same<'Ridge'>(Ridge.load(ridge.save(), loadOptions).kind, 'Ridge');
same<'LogisticRegression'>(LogisticRegression.load(logistic.save(), loadOptions).kind, 'LogisticRegression');
same<'SGDClassifier'>(SGDClassifier.load(sgdClassifier.save(), loadOptions).kind, 'SGDClassifier');
same<'SGDRegressor'>(SGDRegressor.load(sgdRegressor.save(), loadOptions).kind, 'SGDRegressor');
same<'GaussianNB'>(GaussianNB.load(gaussian.save(), loadOptions).kind, 'GaussianNB');
same<'MultinomialNB'>(MultinomialNB.load(multinomial.save(), loadOptions).kind, 'MultinomialNB');
same<'BernoulliNB'>(BernoulliNB.load(bernoulli.save(), loadOptions).kind, 'BernoulliNB');
same<'CategoricalNB'>(CategoricalNB.load(categorical.save(), loadOptions).kind, 'CategoricalNB');
same<'StandardScaler'>(StandardScaler.load(standard.save(), loadOptions).kind, 'StandardScaler');
same<'MinMaxScaler'>(MinMaxScaler.load(minMax.save(), loadOptions).kind, 'MinMaxScaler');
same<'SimpleImputer'>(SimpleImputer.load(imputer.save(), loadOptions).kind, 'SimpleImputer');
same<'CountVectorizer'>(CountVectorizer.load(counter.save(), loadOptions).kind, 'CountVectorizer');
same<'TfidfVectorizer'>(TfidfVectorizer.load(tfidf.save(), loadOptions).kind, 'TfidfVectorizer');
same<'GridSearchCV'>(GridSearchCV.load(search.save(), loadOptions).kind, 'GridSearchCV');

/** Reads something that only a model of that kind has. Later versions may add kinds. */
function sizeOf(model: Model): number {
  switch (model.kind) {
    case 'NearestNeighbors':
      return model.size;
    case 'KNeighborsClassifier':
      return model.classes.length;
    case 'KNeighborsRegressor':
      return model.size;
    case 'DecisionTreeClassifier':
      return model.nLeaves;
    case 'DecisionTreeRegressor':
      return model.depth;
    case 'RandomForestClassifier':
      return model.estimators.length;
    case 'RandomForestRegressor':
      return model.estimators.length;
    case 'AdaBoostClassifier':
      return model.estimatorErrors.length;
    case 'HistGradientBoostingClassifier':
      return model.classes.length;
    case 'HistGradientBoostingRegressor':
      return model.lossCurve.length;
    case 'LinearRegression':
      return model.coef.length;
    case 'Ridge':
      return model.options.alpha;
    case 'LogisticRegression':
      return model.options.C;
    case 'SGDClassifier':
      return model.coef.cols;
    case 'SGDRegressor':
      return model.coef.length;
    case 'GaussianNB':
      return model.theta.rows;
    case 'MultinomialNB':
      return model.featureCount.rows;
    case 'BernoulliNB':
      return model.featureCount.rows;
    case 'CategoricalNB':
      return model.categories.length;
    case 'StandardScaler':
      return model.mean.length;
    case 'MinMaxScaler':
      return model.dataMax.length;
    case 'SimpleImputer':
      return model.statistics.length;
    case 'CountVectorizer':
      return model.vocabulary.size;
    case 'TfidfVectorizer':
      return model.idf.length;
    case 'GridSearchCV':
      return model.cvResults.length;
    case 'Pipeline':
      return model.steps.length;
    default:
      return 0;
  }
}
for (const model of [...tableModels, counter, tfidf]) check(sizeOf(load(model.save())) > 0);
