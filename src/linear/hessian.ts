// The log loss's Hessian, from all the rows or from a sample, as a preconditioner.

import type { LinearBackend, WeightedRows } from '../backend/linear.js';
import { type Design, isSparse, type SparseRows } from '../data/sparse-matrix.js';
import { type Table, takeRows } from '../data/table.js';
import { solveFactored, sum } from '../numeric/dense.js';
import { logistic, softmaxRows } from '../numeric/links.js';
import type { Preconditioner } from '../numeric/minimize.js';
import type { Objective } from './objective.js';

/** As the backend's `gram`, in time that follows the stored values. */
function sparseGram(
  { data, indices, indptr, rows, cols }: SparseRows,
  { weights, origin }: Omit<WeightedRows, 'design'>,
): Float64Array {
  const size = cols + 2;
  const gram = new Float64Array(size * size);
  for (let row = 0; row < rows; row++) {
    gram[cols * size + cols] += weights[row];
    for (let a = indptr[row]; a < indptr[row + 1]; a++) {
      const weighted = weights[row] * data[a];
      gram[indices[a] * size + cols] += weighted;
      gram[cols * size + indices[a]] += weighted;
      for (let b = indptr[row]; b < indptr[row + 1]; b++) gram[indices[a] * size + indices[b]] += weighted * data[b];
    }
  }
  // Subtracts origin × the column of ones from each column, and then the same for the rows.
  for (let i = 0; i <= cols; i++)
    for (let j = 0; j < cols; j++) gram[i * size + j] -= origin[j] * gram[i * size + cols];
  for (let i = 0; i < cols; i++)
    for (let j = 0; j <= cols; j++) gram[i * size + j] -= origin[i] * gram[cols * size + j];
  return gram;
}

function gramOf(backend: LinearBackend, { design, ...rest }: WeightedRows): Float64Array {
  return isSparse(design) ? sparseGram(design, rest) : backend.gram({ design, ...rest });
}

export interface Sample {
  readonly design: Design;
  readonly weights: Float64Array;
}

/** About `count` of the rows that have weight, spread by the golden ratio so that no period in their order is hit. */
export function sampleRows(design: Table, weights: Float64Array, count: number): Sample {
  const weighted = weights.reduce((rows, weight) => rows + Number(weight > 0), 0);
  const chosen: number[] = [];
  for (let row = 0, phase = 0; row < design.rows; row++) {
    if (weights[row] === 0) continue;
    if (phase < count / weighted) chosen.push(row);
    phase = (phase + 0.6180339887498949) % 1;
  }
  return {
    design: takeRows(design, Int32Array.from(chosen)),
    weights: Float64Array.from(chosen, (row) => weights[row]),
  };
}

/** Block (k, l) is Σ w·pₖ·(δₖₗ − pₗ)·x·xᵀ / Σ w, in the objective's units. */
function hessianAt(objective: Objective, point: Float64Array, { design, weights }: Sample): Float64Array {
  const { backend, problem, width, units, origin } = objective;
  const { outputs, rows, penalty } = problem;
  const size = outputs * width;
  const planes = objective.planes(point);
  const scores = backend.linearScores(design, planes);
  backend.release(planes);
  const p = outputs > 1 ? softmaxRows(scores, outputs) : scores.map(logistic);
  const total = sum(weights);
  const hessian = new Float64Array(size * size);
  for (let k = 0; k < outputs; k++) {
    for (let l = k; l < outputs; l++) {
      const other = (row: number): number =>
        l > k ? p[row * outputs + l] : outputs > 1 ? 1 - p[row * outputs + k] : logistic(-scores[row]);
      const curvatures = weights.map((weight, row) => (weight / total) * p[row * outputs + k] * other(row));
      const gram = gramOf(backend, { design, origin, weights: curvatures, targets: curvatures });
      const sign = l > k ? -1 : 1;
      // Only the upper triangle is factorised. Without an intercept its row stays empty.
      const used = rows.fitIntercept ? width : width - 1;
      for (let i = 0; i < used; i++) {
        for (let j = 0; j < used; j++) {
          hessian[(k * width + i) * size + l * width + j] = (sign * gram[i * (width + 1) + j]) / (units[i] * units[j]);
        }
      }
    }
    for (let j = 0; j < width - 1; j++)
      hessian[(k * width + j) * (size + 1)] += penalty / rows.totalWeight / units[j] ** 2;
  }
  return hessian;
}

const LEAST_DAMPING = 1e-13;

/**
 * Damping keeps the step short where the Hessian is singular: along aliased columns, a shift of every class's score, or a
 * column that the sample missed. It is a share of the mean diagonal, raised until the factorisation succeeds.
 */
export function newtonPreconditioner(
  objective: Objective,
  point: Float64Array,
  sample: Sample,
  damping = LEAST_DAMPING,
): Preconditioner | undefined {
  const hessian = hessianAt(objective, point, sample);
  const size = point.length;
  const diagonal = point.map((_, i) => hessian[i * (size + 1)]);
  const typical = sum(diagonal) / size;
  for (let share = damping; share <= 1; share *= 100) {
    for (let i = 0; i < size; i++) hessian[i * (size + 1)] = diagonal[i] + share * typical;
    const R = objective.backend.cholesky(hessian, size, 0);
    if (R) return (vector) => solveFactored(R, vector);
  }
  return undefined;
}
