// The rows of a wide table, as the matrix A that has each less their mean, and rough products with it.

import type { LinearBackend, WeightedRows } from '../backend/linear.js';
import type { Table } from '../data/table.js';
import { type CentredRows, centreByMoments, centreRows, fewRows, type Observations } from '../numeric/centring.js';
import { addScaled, dot, sum } from '../numeric/dense.js';

/** One row in this many goes into the origin that the rows are rounded about. */
const SAMPLE_STEP = 32;

/** One pass rounds the rows and finds their mean, so they are rounded about a sample's. Products then centre them. */
export class WideRows {
  readonly centred: CentredRows<Table>;
  /** About the sample's mean, as are the squares of their lengths. */
  private readonly rounded: WeightedRows<Table>;
  private readonly rowSquares: Float64Array;
  private readonly backend: LinearBackend;
  /** Each row's part in the mean: 0 without an intercept. */
  private readonly shares: Float64Array;

  constructor(backend: LinearBackend, given: Observations<Table>, fitIntercept: boolean) {
    const { origin } = centreRows(backend, fewRows(given, Math.ceil(given.design.rows / SAMPLE_STEP)), fitIntercept);
    this.backend = backend;
    this.rounded = { ...given, origin };
    const { rowSquares, ...moments } = backend.measureRows(this.rounded);
    this.rowSquares = rowSquares;
    this.centred = centreByMoments(this.rounded, moments, fitIntercept);
    this.shares = given.weights.map((weight) => (fitIntercept ? weight / this.centred.totalWeight : 0));
  }

  release(): void {
    this.backend.release(this.rounded);
  }

  /** The factors that combine the rounded rows as these combine the centred ones. */
  private balanced(factors: Float64Array): Float64Array {
    return addScaled(factors.slice(), -sum(factors), this.shares);
  }

  /** As the backend's `roughCombination`. */
  roughCombination(factors: Float64Array): Float64Array {
    return this.backend.roughCombination(this.rounded, this.balanced(factors));
  }

  /** As the backend's `roughScores`. */
  roughScores(factors: Float64Array, coef?: Float64Array): Float64Array {
    const scores = this.backend.roughScores(this.rounded, this.balanced(factors), coef);
    const mean = dot(scores, this.shares);
    for (let i = 0; i < scores.length; i++) scores[i] -= mean;
    return scores;
  }

  /** The diagonal of A·Aᵀ, as roughly. */
  roughDiagonal(): Float64Array {
    const shift = addScaled(this.centred.origin.slice(), -1, this.rounded.origin);
    const scores = this.roughScores(new Float64Array(this.shares.length), shift);
    const square = dot(shift, shift);
    return this.rowSquares.map((whole, i) => whole - 2 * scores[i] - square);
  }

  /** As the backend's `roughRowGram`. */
  roughGram(): Float64Array {
    const { shares } = this;
    const n = shares.length;
    const gram = this.backend.roughRowGram(this.rounded);
    const means = new Float64Array(n);
    for (let i = 0; i < n; i++) {
      const beyond = gram.subarray(i * (n + 1) + 1, (i + 1) * n);
      means[i] += shares[i] * gram[i * (n + 1)] + dot(beyond, shares.subarray(i + 1));
      addScaled(means.subarray(i + 1), shares[i], beyond);
    }
    const overall = dot(means, shares);
    for (let i = 0; i < n; i++) for (let k = i; k < n; k++) gram[i * n + k] += overall - means[i] - means[k];
    return gram;
  }
}
