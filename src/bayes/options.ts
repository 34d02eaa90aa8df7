import { type Check, either, flag, listOf, notNegative, type OwnRules, oneOf } from '../core/options.js';
import type { EstimatorOptions } from '../core/types.js';

/** Options of `GaussianNB`. */
export interface GaussianNBOptions extends EstimatorOptions {
  /** Each class's probability, in the order of `classes`. Default `null`: its share of the training weight. */
  priors?: readonly number[] | null;
  /** The share of the largest column variance that is added to every variance. Default 1e-9. */
  varSmoothing?: number;
}

/** Options of `MultinomialNB` and `CategoricalNB`. */
export interface DiscreteNBOptions extends EstimatorOptions {
  /** Added to every count. Default 1: Laplace smoothing. */
  alpha?: number;
  /** `false` makes the classes equally likely. Default `true`. */
  fitPrior?: boolean;
  /** Each class's probability, in the order of `classes`. Default `null`: as `fitPrior` says. */
  classPrior?: readonly number[] | null;
}

/** Options of `BernoulliNB`. */
export interface BernoulliNBOptions extends DiscreteNBOptions {
  /** Values above this count as 1, and the rest as 0. `null` takes only 0 and 1. Default 0. */
  binarize?: number | null;
}

/** Lets thirds be written to six places. */
const PRIOR_TOLERANCE = 1e-5;

export function priorsCheck(): Check {
  const { expected, accepts } = listOf('an array of probabilities that add up to 1', notNegative().accepts);
  const total = (value: unknown): number => (value as number[]).reduce((sum, prior) => sum + prior, 0);
  return { expected, accepts: (value) => accepts(value) && Math.abs(total(value) - 1) <= PRIOR_TOLERANCE };
}

export function gaussianRules(): OwnRules<GaussianNBOptions> {
  return { priors: [null, either(priorsCheck(), oneOf(null))], varSmoothing: [1e-9, notNegative()] };
}

export function discreteRules(): OwnRules<DiscreteNBOptions> {
  return {
    alpha: [1, notNegative()],
    fitPrior: [true, flag()],
    classPrior: [null, either(priorsCheck(), oneOf(null))],
  };
}

export function bernoulliRules(): OwnRules<BernoulliNBOptions> {
  return { ...discreteRules(), binarize: [0, either(notNegative(), oneOf(null))] };
}
