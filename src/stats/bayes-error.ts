// The Bayes error rate: the integral of (1 − the largest posterior) over the density of the features.

import type { Gaussians } from '../backend/bayes.js';
import { bayesBackend } from '../backend/select.js';
import { GaussianNB } from '../bayes/gaussian-nb.js';
import { priorsCheck } from '../bayes/options.js';
import { describe, invalidData, invalidOption } from '../core/errors.js';
import { Estimator } from '../core/estimator.js';
import { checkValue, estimatorRules, listOf, refuseOptions, resolveOptions, wholeNumber } from '../core/options.js';
import { Random } from '../core/random.js';
import type { Label } from '../core/types.js';
import { warn } from '../core/warnings.js';
import { argmax } from '../numeric/dense.js';
import { softmaxRows } from '../numeric/links.js';
import { type Effort, integrator } from './quadrature.js';

/** Classes whose densities are known. */
export interface ClassDensities {
  /** Each class's probability. */
  priors: readonly number[];
  /** Each class's density at a point, which has a coordinate for each of `bounds`. */
  densities: readonly ((point: readonly number[]) => number)[];
  /** `[low, high]` in each of one to three dimensions. They may be infinite. */
  bounds: readonly (readonly [number, number])[];
}

/** Options of `bayesErrorRate` for a fitted model. */
export interface MonteCarloOptions {
  /** Default 100,000. */
  nSamples?: number;
  /** Default 0. */
  randomState?: number;
}

/** The least error rate that any classifier can have. */
export interface BayesError {
  rate: number;
  /** The estimated error of the quadrature, with any mass outside the bounds; or the standard error of the sample. */
  error: number;
}

/** By the number of dimensions. The work is the product over them. */
const EFFORTS: readonly Effort[] = [
  { firstPanels: 128, mostPanels: 2048, tolerance: 1e-11 },
  { firstPanels: 12, mostPanels: 64, tolerance: 1e-7 },
  { firstPanels: 2, mostPanels: 10, tolerance: 1e-4 },
];
/** A density whose integral is further than this from 1 is not one, or is not within the bounds. */
const MASS_TOLERANCE = 0.01;
const VALUES_PER_BLOCK = 2 ** 16;

function readDensities(given: ClassDensities): ClassDensities {
  const isInterval = (pair: unknown): boolean =>
    Array.isArray(pair) && pair.length === 2 && pair.every((end) => typeof end === 'number') && pair[0] < pair[1];
  const checks = {
    priors: priorsCheck(),
    densities: listOf('an array of functions', (density) => typeof density === 'function'),
    bounds: listOf('an array with [low, high] for each dimension, such as [[-8, 8]]', isInterval),
  };
  const problem = resolveOptions<ClassDensities>('bayesErrorRate', given, {
    priors: [[], checks.priors],
    densities: [[], checks.densities],
    bounds: [[], checks.bounds],
  });
  const { priors, densities, bounds } = problem;
  checkValue('bayesErrorRate', 'priors', priors, checks.priors);
  if (densities.length < 2 || densities.length !== priors.length) {
    throw invalidOption(
      `bayesErrorRate needs a prior and a density for each of two or more classes; got ${priors.length} and ${densities.length}.`,
    );
  }
  if (bounds.length < 1 || bounds.length > EFFORTS.length) {
    throw invalidOption(`bayesErrorRate integrates in one to three dimensions, but bounds has ${bounds.length}.`);
  }
  return problem;
}

function byQuadrature({ priors, densities, bounds }: ClassDensities): BayesError {
  const classCount = priors.length;
  const point = bounds.map(() => 0);
  // Each class's density, then the joint density of all but the likeliest class, then the error so far.
  const values = new Float64Array(classCount + 2);
  const atPoint = (): Float64Array => {
    let [largest, others] = [0, 0];
    for (let c = 0; c < classCount; c++) {
      const density = densities[c](point.slice());
      if (!(density >= 0 && Number.isFinite(density))) {
        throw invalidData(
          `Density ${c} gives ${describe(density)} at [${point.join(', ')}]; it must be a finite number of at least 0.`,
        );
      }
      values[c] = density;
      others += Math.min(largest, priors[c] * density);
      largest = Math.max(largest, priors[c] * density);
    }
    values[classCount] = others;
    return values;
  };
  const integral = bounds.reduceRight((inner, interval, axis) => {
    const integrate = integrator(interval, EFFORTS[bounds.length - 1]);
    return () =>
      integrate((x) => {
        point[axis] = x;
        return inner();
      });
  }, atPoint)();

  let error = integral[classCount + 1];
  for (const [c, prior] of priors.entries()) {
    error += prior * Math.abs(1 - integral[c]);
    if (Math.abs(1 - integral[c]) <= MASS_TOLERANCE) continue;
    warn(
      `bayesErrorRate: density ${c} integrates to ${integral[c].toPrecision(3)}, not 1. Check it, and fit the bounds closely around it.`,
    );
  }
  return { rate: integral[classCount], error };
}

function draw(random: Random, { means, factors }: Gaussians, priors: Float64Array, into: Float64Array): void {
  let c = 0;
  for (let rest = random.uniform() - priors[0]; rest >= 0 && c < priors.length - 1; rest -= priors[c]) c++;
  for (let j = 0, at = c * into.length; j < into.length; j++, at++)
    into[j] = means[at] + random.normal() / Math.sqrt(2 * factors[at]);
}

function bySampling(model: GaussianNB<Label>, options: MonteCarloOptions | undefined): BayesError {
  const { nSamples, randomState } = resolveOptions('bayesErrorRate', options, {
    nSamples: [100_000, wholeNumber(2)],
    randomState: estimatorRules().randomState,
  });
  const { parameters, classPrior } = model;
  const classCount = classPrior.length;
  const cols = parameters.means.length / classCount;
  const blockRows = Math.ceil(VALUES_PER_BLOCK / Math.max(cols, classCount));
  const random = new Random(randomState);
  let [rate, squares] = [0, 0];
  for (let done = 0; done < nSamples; ) {
    const rows = Math.min(blockRows, nSamples - done);
    const data = new Float64Array(rows * cols);
    for (let row = 0; row < rows; row++)
      draw(random, parameters, classPrior, data.subarray(row * cols, (row + 1) * cols));
    const scores = bayesBackend(model.options.backend).gaussianScores({ data, rows, cols }, parameters);
    const posteriors = softmaxRows(scores, classCount);
    for (let at = 0; at < posteriors.length; at += classCount) {
      const miss = 1 - posteriors[at + argmax(posteriors, at, classCount)];
      const gap = miss - rate;
      rate += gap / ++done;
      squares += gap * (miss - rate);
    }
  }
  return { rate, error: Math.sqrt(squares / (nSamples - 1) / nSamples) };
}

/** The Bayes error rate of classes with known densities, by adaptive quadrature. */
export function bayesErrorRate(classes: ClassDensities): BayesError;
/** The Bayes error rate if a fitted model were the truth, from a seeded sample of its own distribution. */
export function bayesErrorRate(model: GaussianNB<Label>, options?: MonteCarloOptions): BayesError;
export function bayesErrorRate(given: ClassDensities | GaussianNB<Label>, options?: MonteCarloOptions): BayesError {
  if (given instanceof GaussianNB) return bySampling(given, options);
  if (given instanceof Estimator) throw invalidOption(`bayesErrorRate takes a GaussianNB, not a ${given.kind}.`);
  refuseOptions('bayesErrorRate of densities', arguments, 1);
  if (options !== undefined) throw invalidOption('bayesErrorRate takes options only with a GaussianNB.');
  return byQuadrature(readDensities(given));
}
