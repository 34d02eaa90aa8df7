// The models that the command knows by name.

import type { Learner } from '../core/learner.js';
import {
  AdaBoostClassifier,
  CategoricalNB,
  DecisionTreeClassifier,
  DecisionTreeRegressor,
  GaussianNB,
  HistGradientBoostingClassifier,
  HistGradientBoostingRegressor,
  KNeighborsClassifier,
  KNeighborsRegressor,
  LinearRegression,
  LogisticRegression,
  makePipeline,
  RandomForestClassifier,
  RandomForestRegressor,
  Ridge,
  SGDClassifier,
  SGDRegressor,
  SimpleImputer,
  StandardScaler,
} from '../index.js';
import type { Predictor } from '../selection/predictor.js';
import type { Problem } from './problem.js';

interface Recipe {
  readonly classification?: new (options?: object) => Predictor;
  readonly regression?: new (options?: object) => Predictor;
  /** What it needs done to its columns. */
  readonly needs?: 'filling' | 'scaling';
  /** Whether it is worth comparing on these columns. */
  readonly suits?: (problem: Problem) => boolean;
}

function hasNumbers({ features }: Problem): boolean {
  return features.some(({ kind }) => kind === 'number');
}

const RECIPES: Readonly<Record<string, Recipe>> = {
  linear: { regression: LinearRegression, needs: 'filling' },
  ridge: { regression: Ridge, needs: 'scaling' },
  logistic: { classification: LogisticRegression, needs: 'scaling' },
  sgd: { classification: SGDClassifier, regression: SGDRegressor, needs: 'scaling' },
  knn: { classification: KNeighborsClassifier, regression: KNeighborsRegressor, needs: 'scaling' },
  'gaussian-nb': { classification: GaussianNB, needs: 'scaling', suits: hasNumbers },
  'categorical-nb': { classification: CategoricalNB, suits: (problem) => !hasNumbers(problem) },
  tree: { classification: DecisionTreeClassifier, regression: DecisionTreeRegressor },
  forest: { classification: RandomForestClassifier, regression: RandomForestRegressor },
  adaboost: { classification: AdaBoostClassifier },
  boosting: { classification: HistGradientBoostingClassifier, regression: HistGradientBoostingRegressor },
};

export function modelNames({ outline }: Problem): string[] {
  return Object.keys(RECIPES).filter((name) => RECIPES[name][outline.task]);
}

export function suitableNames(problem: Problem): string[] {
  return modelNames(problem).filter((name) => RECIPES[name].suits?.(problem) ?? true);
}

/** There is an imputer even if no cell is missing now, because one may be at prediction. */
export function makeModel(name: string, { outline }: Problem, randomState: number, options: object = {}): Predictor {
  const { needs, [outline.task]: type } = RECIPES[name] as Required<Recipe>;
  const model = new type({ randomState }).clone(options);
  const steps: Learner[] = needs === 'scaling' ? [new SimpleImputer(), new StandardScaler()] : [new SimpleImputer()];
  return needs ? makePipeline(...steps, model) : model;
}
