// A design without an intercept may hold one all the same: a constant column, or columns that add up to one.

import type { LinearBackend } from '../backend/linear.js';
import type { Table } from '../data/table.js';
import { solveBasic } from '../linear/least-squares.js';
import type { Observations } from '../numeric/centring.js';
import { dot, sum } from '../numeric/dense.js';
import { preciseResiduals } from '../numeric/precise-residuals.js';

/** Columns make up a constant if they miss it by no more than this share of their own sizes. */
const ROUNDING = 1e-14;
/** However much the columns cancel, a larger miss is not rounding. */
const LARGEST_MISS = 1e-8;
/** A column's part in the constant is real from this share of the largest part. */
const LEAST_PART = 1e-4;

/** The first column that an intercept could replace without changing the fitted values, or -1 if there is none. */
export function constantColumn(backend: LinearBackend, { design, weights }: Observations<Table>): number {
  const ones = new Float64Array(design.rows).fill(1);
  const { rows, coef } = solveBasic(backend, { design, weights, targets: ones }, false);
  const squares = preciseResiduals(rows, coef, 0).residuals.map((value) => value * value);
  const miss = Math.sqrt(dot(weights, squares) / rows.totalWeight);
  const parts = coef.map((value, j) => Math.abs(value) * Math.sqrt(rows.spread[j]));
  if (!(miss <= Math.min(ROUNDING * sum(parts), LARGEST_MISS))) return -1;
  const largest = parts.reduce((most, part) => Math.max(most, part), 0);
  return parts.findIndex((part) => part >= LEAST_PART * largest);
}
