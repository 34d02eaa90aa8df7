import {
  BernoulliNB,
  type BernoulliNBOptions,
  CategoricalNB,
  type DiscreteNBOptions,
  GaussianNB,
  type GaussianNBOptions,
  type Label,
  MultinomialNB,
} from 'lanewise';
import { check, same, shape, vary, vector, X, y } from './fixtures.js';

import { firstBatch } from './linear.js';

const gaussianOptions: GaussianNBOptions = {
  backend: 'auto',
  randomState: 1,
  categoricalFeatures: [],
  priors: [0.5, 0.5],
  varSmoothing: 1e-9,
};
const discreteOptions: DiscreteNBOptions = {
  backend: 'auto',
  randomState: 1,
  categoricalFeatures: [],
  alpha: 0.5,
  fitPrior: true,
  classPrior: null,
};
const bernoulliOptions: BernoulliNBOptions = {
  backend: 'auto',
  randomState: 1,
  categoricalFeatures: [],
  alpha: 0.5,
  fitPrior: false,
  classPrior: [0.5, 0.5],
  binarize: 5,
};
export const gaussian = new GaussianNB(gaussianOptions).fit(X, y);
export const multinomial = new MultinomialNB(discreteOptions).fit(X, y);
export const bernoulli = new BernoulliNB(bernoulliOptions).fit(X, y);
export const categorical = new CategoricalNB(discreteOptions).fit(X, y);
vary(gaussian, { priors: [null] });
same(new BernoulliNB({ binarize: null }).fit([[0], [1]], [0, 1]).predict([[1]]), [1]);

for (const model of [gaussian, multinomial, bernoulli, categorical]) {
  same([...(model.classCount satisfies Float64Array)], [30, 30]);
  shape(model.predictProba(X), 60, 2);
  shape(model.predictLogProba(X), 60, 2);
  same(
    [...model.clone().partialFit(X, y, firstBatch).partialFit(X, y).classCount],
    [...model.clone().partialFit(X, y, firstBatch).classCount].map((count) => count + 30),
  );
}
for (const model of [multinomial, bernoulli, categorical]) vector(model.classLogPrior, 2);
for (const model of [multinomial, bernoulli]) {
  shape(model.featureCount, 2, 2);
  shape(model.featureLogProb, 2, 2);
}
vector(gaussian.classPrior, 2);
shape(gaussian.theta, 2, 2);
shape(gaussian.var, 2, 2);
check(gaussian.epsilon > 0);
const categories: Label[][] = categorical.categories;
shape(categorical.categoryCount[0], 2, categories[0].length);
shape(categorical.featureLogProb[1], 2, categories[1].length);
