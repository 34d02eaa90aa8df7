import {
  type BackendAgreement,
  type CandidateResult,
  CountVectorizer,
  type CrossValidateOptions,
  type CrossValidation,
  type CrossValidator,
  type CrossValPredictOptions,
  crossValidate,
  crossValPredict,
  type Fold,
  GaussianNB,
  GridSearchCV,
  type GridSearchCVOptions,
  KFold,
  type KFoldOptions,
  KNeighborsClassifier,
  type KSelection,
  LeaveOneOut,
  LogisticRegression,
  Matrix,
  MultinomialNB,
  makePipeline,
  type ParamGrid,
  type PermutationImportance,
  type PermutationImportanceOptions,
  type Pipeline,
  type Predictor,
  permutationImportance,
  Ridge,
  type Scoring,
  type ScoringName,
  type SelectKOptions,
  StandardScaler,
  StratifiedKFold,
  selectK,
  type TrainTestSplit,
  type TrainTestSplitOptions,
  trainTestSplit,
  verifyBackends,
} from 'lanewise';
import { amounts, check, finite, records, type Size, same, shape, vector, weights, X, y } from './fixtures.js';

import { documents } from './transformers.js';

const splitOptions: TrainTestSplitOptions = {
  testSize: 10,
  trainSize: 0.5,
  shuffle: true,
  stratify: y,
  randomState: 1,
};
const split: TrainTestSplit<typeof records, Size[]> = trainTestSplit(records, y, splitOptions);
same([split.XTrain.length, split.yTrain.length, split.XTest.length, split.yTest.length], [30, 30, 10, 10]);
shape(trainTestSplit(Matrix.from(X), y, { stratify: true, testSize: 10 }).XTest, 10, 2);

const foldOptions: KFoldOptions = { nSplits: 3, shuffle: true, randomState: 1 };
const splitters = [new KFold(foldOptions), new StratifiedKFold(foldOptions), new LeaveOneOut()];
for (const splitter of splitters) {
  const fold: Fold = splitter.split(X, y)[0];
  same(fold.train.concat(fold.test).length, 60);
  same([splitter.clone().kind, splitter.clone().options], [splitter.kind, splitter.options]);
}

const validators: CrossValidator[] = [
  3,
  ...splitters,
  new KFold().split(X),
  [{ train: Int32Array.of(0, 1, 2, 3, 4, 5), test: [0, 1] }],
];
for (const cv of validators) {
  const options: CrossValidateOptions = { cv, scoring: null, sampleWeight: weights, onProgress() {} };
  const result: CrossValidation = crossValidate(new LogisticRegression(), X, y, options);
  same([result.scores[0], result.mean, result.std], [1, 1, 0]);
}
const forClasses: ScoringName[] = [
  'accuracy',
  'precision',
  'precision_macro',
  'precision_micro',
  'precision_weighted',
  'recall',
  'recall_macro',
  'recall_micro',
  'recall_weighted',
  'f1',
  'f1_macro',
  'f1_micro',
  'f1_weighted',
  'roc_auc',
  'neg_log_loss',
];
const forAmounts: Scoring<Ridge>[] = [
  'r2',
  'neg_mean_squared_error',
  'neg_root_mean_squared_error',
  'neg_mean_absolute_error',
  (model, rows, truth) => model.predict(rows).length - truth.length + model.intercept,
];
const codes = y.map((size) => Number(size === 'large'));
for (const scoring of forClasses) finite(crossValidate(new GaussianNB(), X, codes, { scoring }).mean);
for (const scoring of forAmounts) finite(crossValidate(new Ridge(), X, amounts, { scoring }).mean);

const predictOptions: CrossValPredictOptions = { cv: 3, method: 'predict', sampleWeight: weights, onProgress() {} };
same<Size[]>(crossValPredict(new GaussianNB(), X, y, predictOptions), y);
vector(crossValPredict(new Ridge(), X, amounts), 60);
shape(crossValPredict(new GaussianNB(), X, y, { method: 'predictProba' }), 60, 2);
shape(crossValPredict(new LogisticRegression(), X, y, { method: 'decisionFunction' }), 60, 1);

const kOptions: SelectKOptions = { ks: [1, 3], cv: 3, scoring: 'accuracy', onProgress() {} };
const selection: KSelection = selectK(new KNeighborsClassifier(), X, y, kOptions);
same(
  [selection.ks, selection.scores],
  [
    [1, 3],
    [1, 1],
  ],
);
check(selection.ks.includes(selection.best));

const predictor: Predictor = new Ridge();
predictor.fit(records, amounts);
same([predictor.kind, predictor.clone().kind, predictor.toJSON().kind], ['Ridge', 'Ridge', 'Ridge']);
check(predictor.predict(records).length === 60, predictor.score(records, amounts as never[]) > 0.9);
check(predictor.save().length > 0, predictor.options.backend === 'auto');
const importanceOptions: PermutationImportanceOptions = { nRepeats: 3, scoring: 'r2', randomState: 1, onProgress() {} };
const importance: PermutationImportance = permutationImportance(predictor, records, amounts, importanceOptions);
same<readonly string[] | undefined>(importance.featureNames, predictor.featureNames);
vector(importance.importancesMean, 2);
vector(importance.importancesStd, 2);
shape(importance.importances, 2, 3);

const agreement: BackendAgreement = verifyBackends(new Ridge(), X, amounts);
check(agreement.ok, agreement.maxDifference < 1e-6);

export const pipeline: Pipeline<readonly [StandardScaler, LogisticRegression], Size> = makePipeline(
  new StandardScaler(),
  new LogisticRegression(),
).fit(X, y, { sampleWeight: undefined });
vector(pipeline.steps[0].mean, 2);
same(pipeline.clone({ 'LogisticRegression.C': 3, backend: 'ts' }).steps[1].options.C, 3);
const scaling = makePipeline(new StandardScaler());
same(scaling.fitTransform(X), scaling.transform(X));
vector(makePipeline(new StandardScaler(), new Ridge()).fit(X, amounts).predict(X), 60);
const text = makePipeline(new CountVectorizer(), new MultinomialNB()).fit(documents, [true, false]);
same<boolean>(text.predictOne('a shop'), false);
shape(text.predictLogProba(documents), 2, 2);

const paramGrid: ParamGrid = { C: [1, 10] };
const searchOptions: GridSearchCVOptions<LogisticRegression> = {
  backend: 'auto',
  randomState: 1,
  categoricalFeatures: [],
  estimator: new LogisticRegression(),
  paramGrid,
  cv: 3,
  scoring: 'neg_log_loss',
};
export const search = new GridSearchCV(searchOptions).fit(X, y, { sampleWeight: weights });
const best: CandidateResult = search.cvResults[search.bestIndex];
same([best.params, search.bestParams], [{ C: 10 }, { C: 10 }]);
same([best.rank, best.mean, best.scores.length, search.bestEstimator.options.C], [1, search.bestScore, 3, 10]);
finite(best.std);
for (const model of [pipeline, search]) {
  shape(model.predictProba(X), 60, 2);
  shape(model.decisionFunction(X), 60, 1);
}
const bayesSearch = new GridSearchCV({ estimator: new MultinomialNB(), paramGrid: [{ alpha: [1] }, { alpha: [2] }] });
shape(bayesSearch.fit(X, y).predictLogProba(X), 60, 2);
