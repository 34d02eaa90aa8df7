// Generators of the kinds that scikit-learn has. Informative columns come first, and rows are in random order.

import { invalidOption } from '../core/errors.js';
import { resolveOptions, wholeNumber } from '../core/options.js';
import { Random } from '../core/random.js';
import { chance, type Dataset, type DatasetOptions, datasetRules, deviation, zeros } from './options.js';

/** Options of `makeBlobs`. */
export interface BlobsOptions extends DatasetOptions {
  /** Default 2. */
  nFeatures?: number;
  /** Default 3. */
  nClasses?: number;
}

/** Options of `makeClassification`. */
export interface ClassificationOptions extends DatasetOptions {
  /** Default 20. */
  nFeatures?: number;
  /** Default 2, or as many more as the classes need. */
  nInformative?: number;
  /** Default 2. */
  nClasses?: number;
}

/** Options of `makeRegression`. */
export interface RegressionOptions extends DatasetOptions {
  /** Default 100. */
  nFeatures?: number;
  /** Default 10, or `nFeatures` if that is less. */
  nInformative?: number;
}

const CLUSTERS_PER_CLASS = 2;

function fill(values: Float64Array, draw: () => number): Float64Array {
  for (let i = 0; i < values.length; i++) values[i] = draw();
  return values;
}

function checkAtMost(owner: string, name: string, value: number, limitName: string, limit: number): void {
  if (value > limit)
    throw invalidOption(`${owner}: ${name} is ${value}, but cannot be more than ${limitName}, ${limit}.`);
}

/** A round Gaussian for each class, centred at random in [−10, 10]. `noise` is its standard deviation; default 1. */
export function makeBlobs(options?: BlobsOptions): Dataset<number[]> {
  const { nSamples, nFeatures, nClasses, noise, randomState } = resolveOptions('makeBlobs', options, {
    ...datasetRules(1, deviation()),
    nFeatures: [2, wholeNumber(1)],
    nClasses: [3, wholeNumber(1)],
  });
  checkAtMost('makeBlobs', 'nClasses', nClasses, 'nSamples', nSamples);
  const random = new Random(randomState);
  const X = zeros(nSamples, nFeatures);
  const centres = fill(new Float64Array(nClasses * nFeatures), () => 20 * random.uniform() - 10);
  const y = Array.from(random.permutation(nSamples), (i) => i % nClasses);
  for (let i = 0; i < nSamples; i++) {
    for (let j = 0; j < nFeatures; j++)
      X.data[i * nFeatures + j] = centres[y[i] * nFeatures + j] + noise * random.normal();
  }
  return { X, y };
}

/**
 * Two Gaussian clusters for each class, each at its own corner of a hypercube of side 2 and with its own random
 * covariance; the other columns are standard normal. `noise` is the chance that a label becomes another; default 0.
 */
export function makeClassification(options?: ClassificationOptions): Dataset<number[]> {
  const owner = 'makeClassification';
  const resolved = resolveOptions(owner, options, {
    ...datasetRules(0, chance()),
    nFeatures: [20, wholeNumber(1)],
    nInformative: [0, wholeNumber(1)],
    nClasses: [2, wholeNumber(2)],
  });
  const { nSamples, nFeatures, nClasses, noise } = resolved;
  const clusters = CLUSTERS_PER_CLASS * nClasses;
  const cornerBits = Math.ceil(Math.log2(clusters));
  const informative = resolved.nInformative || cornerBits;
  checkAtMost(owner, 'nClasses', nClasses, 'nSamples', nSamples);
  checkAtMost(owner, 'nClasses', nClasses, '2^(nInformative − 1)', 2 ** (informative - 1));
  checkAtMost(owner, 'nInformative', informative, 'nFeatures', nFeatures);

  const random = new Random(resolved.randomState);
  const X = zeros(nSamples, nFeatures);
  const mixing = zeros(informative, informative).data;
  fill(X.data, () => random.normal());
  const order = random.permutation(nSamples);
  // The first columns spell a number that no other cluster has.
  const corners = random.permutation(2 ** cornerBits);
  const y = new Array<number>(nSamples).fill(0);
  for (let cluster = 0; cluster < clusters; cluster++) {
    const bit = (j: number): number => (j < cornerBits ? (corners[cluster] >> j) & 1 : random.below(2));
    const corner = Float64Array.from({ length: informative }, (_, j) => 2 * bit(j) - 1);
    fill(mixing, () => 2 * random.uniform() - 1);
    for (let i = cluster; i < nSamples; i += clusters) {
      const row = X.row(order[i]);
      const point = corner.slice();
      for (let k = 0; k < informative; k++) {
        for (let j = 0; j < informative; j++) point[j] += row[k] * mixing[k * informative + j];
      }
      row.set(point);
      const shift = 1 + random.below(nClasses - 1);
      y[order[i]] = (cluster + (random.uniform() < noise ? shift : 0)) % nClasses;
    }
  }
  return { X, y };
}

/**
 * Standard normal columns, and a target linear in the informative ones, with coefficients uniform in [0, 100).
 * `noise` is the standard deviation of the Gaussian noise added to it; default 0.
 */
export function makeRegression(options?: RegressionOptions): Dataset<Float64Array> {
  const { nSamples, nFeatures, nInformative, noise, randomState } = resolveOptions('makeRegression', options, {
    ...datasetRules(0, deviation()),
    nFeatures: [100, wholeNumber(1)],
    nInformative: [0, wholeNumber(1)],
  });
  checkAtMost('makeRegression', 'nInformative', nInformative, 'nFeatures', nFeatures);
  const random = new Random(randomState);
  const X = zeros(nSamples, nFeatures);
  const coefficients = fill(new Float64Array(nInformative || Math.min(10, nFeatures)), () => 100 * random.uniform());
  fill(X.data, () => random.normal());
  const y = new Float64Array(nSamples).map(
    (_, i) =>
      coefficients.reduce((sum, value, j) => sum + value * X.data[i * nFeatures + j], 0) + noise * random.normal(),
  );
  return { X, y };
}
