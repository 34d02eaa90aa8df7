import {
  type ClassWeight,
  DecisionTreeClassifier,
  type DecisionTreeClassifierOptions,
  DecisionTreeRegressor,
  type DecisionTreeRegressorOptions,
  type Explanation,
  type ExplanationStep,
  type PrintOptions,
  type PruningPath,
  RandomForestClassifier,
  type RandomForestClassifierOptions,
  RandomForestRegressor,
  type RandomForestRegressorOptions,
} from 'lanewise';
import { amounts, check, records, type Size, same, shape, vary, vector, weights, X, y } from './fixtures.js';

const treeClassifierOptions: DecisionTreeClassifierOptions = {
  backend: 'auto',
  randomState: 1,
  categoricalFeatures: [],
  maxDepth: 4,
  minSamplesSplit: 2,
  minSamplesLeaf: 1,
  minImpurityDecrease: 0,
  maxLeafNodes: 16,
  maxFeatures: 'all',
  categoricalSplit: 'binary',
  ccpAlpha: 0,
  criterion: 'gini',
  classWeight: null,
  pruningConfidence: null,
};
const treeRegressorOptions: DecisionTreeRegressorOptions = {
  backend: 'auto',
  randomState: 1,
  categoricalFeatures: [],
  maxDepth: 4,
  minSamplesSplit: 2,
  minSamplesLeaf: 1,
  minImpurityDecrease: 0,
  maxLeafNodes: 16,
  maxFeatures: 'all',
  categoricalSplit: 'binary',
  ccpAlpha: 0,
  criterion: 'squared_error',
};
const forestClassifierOptions: RandomForestClassifierOptions = {
  backend: 'auto',
  randomState: 1,
  categoricalFeatures: [],
  maxDepth: 4,
  minSamplesSplit: 2,
  minSamplesLeaf: 1,
  minImpurityDecrease: 0,
  maxLeafNodes: 16,
  maxFeatures: 'all',
  categoricalSplit: 'binary',
  ccpAlpha: 0,
  criterion: 'gini',
  classWeight: null,
  pruningConfidence: null,
  nEstimators: 8,
  bootstrap: true,
  maxSamples: 'all',
  maxFeaturesPerTree: 'all',
  oobScore: true,
  treeWeights: 'uniform',
  validationFraction: 0.2,
};
const forestRegressorOptions: RandomForestRegressorOptions = {
  backend: 'auto',
  randomState: 1,
  categoricalFeatures: [],
  maxDepth: 4,
  minSamplesSplit: 2,
  minSamplesLeaf: 1,
  minImpurityDecrease: 0,
  maxLeafNodes: 16,
  maxFeatures: 'all',
  categoricalSplit: 'binary',
  ccpAlpha: 0,
  criterion: 'squared_error',
  nEstimators: 8,
  bootstrap: true,
  maxSamples: 'all',
  maxFeaturesPerTree: 'all',
  oobScore: true,
  treeWeights: 'uniform',
  validationFraction: 0.2,
};
export const treeClassifier = new DecisionTreeClassifier(treeClassifierOptions).fit(X, y, { sampleWeight: weights });
export const treeRegressor = new DecisionTreeRegressor(treeRegressorOptions).fit(X, amounts, { sampleWeight: weights });
export const forestClassifier = new RandomForestClassifier(forestClassifierOptions).fit(X, y, {
  sampleWeight: weights,
});
export const forestRegressor = new RandomForestRegressor(forestRegressorOptions).fit(X, amounts, {
  sampleWeight: weights,
});

const classWeights: ClassWeight[] = ['balanced', new Map([[1, 2]]), { 1: 2 }];
vary(treeClassifier, {
  criterion: ['entropy', 'gain_ratio'],
  classWeight: classWeights,
  pruningConfidence: [0.25],
  maxDepth: [null],
  maxLeafNodes: [null],
  maxFeatures: [1, 0.5, 'sqrt', 'log2'],
  categoricalSplit: ['multiway'],
  categoricalFeatures: [[0]],
});
vary(new RandomForestRegressor({ nEstimators: 3 }), {
  bootstrap: [false],
  maxSamples: [30, 0.5],
  maxFeaturesPerTree: [1, 'sqrt', 'log2'],
  treeWeights: ['holdout'],
});

for (const model of [treeClassifier, treeRegressor, forestClassifier, forestRegressor])
  vector(model.featureImportances, 2);
for (const model of [treeClassifier, forestClassifier]) shape(model.predictProba(X), 60, 2);
const shallow: PrintOptions = { maxDepth: 1 };
for (const tree of [treeClassifier, treeRegressor]) {
  check(tree.depth >= 1, tree.nLeaves >= 2, tree.toText(shallow).length > 0, tree.toDot(shallow).includes('digraph'));
}
for (const forest of [forestClassifier, forestRegressor]) {
  vector(forest.estimatorWeights, 8);
  check(forest.estimators.length === 8, (forest.oobScore ?? 0) > 0.5);
}
same<Size>(forestClassifier.estimators[0].predictOne(X[1]), 'large');
vector(forestRegressor.estimators[0].predict(X), 60);

const named = new DecisionTreeClassifier().fit(records, y);
const explanation: Explanation<Size> = named.prune(records, y).explain(records[1]);
const step: ExplanationStep = explanation.steps[0];
same([explanation.prediction, explanation.samples], ['large', 30]);
check(step.rule.includes(step.feature), step.value === 11 || step.value === 0.2);
same<number>(treeRegressor.prune(X, amounts).explain(X[0]).prediction, treeRegressor.predictOne(X[0]));
const paths: PruningPath[] = [
  treeClassifier.costComplexityPruningPath(X, y),
  treeRegressor.costComplexityPruningPath(X, amounts, { sampleWeight: weights }),
];
for (const path of paths) vector(path.ccpAlphas, path.impurities.length);
