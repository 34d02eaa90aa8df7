// Residuals r = y − intercept − X·coef, and Xᵀ·W·r, in double-double arithmetic (Dekker's product and Knuth's sum).
// Refinement needs both: with precise residuals alone it stalls at 7 digits on a badly fitting polynomial.

import type { Table } from '../data/table.js';
import type { CentredRows } from './centring.js';

const SPLITTER = 2 ** 27 + 1;

/** What the rounding of `product` = a·b lost. */
function productError(a: number, b: number, product: number): number {
  const aHigh = SPLITTER * a - (SPLITTER * a - a);
  const bHigh = SPLITTER * b - (SPLITTER * b - b);
  return (a - aHigh) * (b - bHigh) - (product - aHigh * bHigh - (a - aHigh) * bHigh - aHigh * (b - bHigh));
}

/** What the rounding of `total` = a + b lost. */
function sumError(a: number, b: number, total: number): number {
  const part = total - a;
  return a - (total - part) + (b - part);
}

/** Adds (high + low) · factor to the double-double at `at` and `at + 1`. */
function addProduct(sums: Float64Array, at: number, high: number, low: number, factor: number): void {
  const product = high * factor;
  const total = sums[at] + product;
  sums[at + 1] += sumError(sums[at], product, total) + productError(high, factor, product) + low * factor;
  sums[at] = total;
}

/** Σ terms − a·b, rounded once. */
export function preciseRemainder(terms: readonly number[], a: Float64Array, b: Float64Array): number {
  const total = new Float64Array(2);
  for (const term of terms) addProduct(total, 0, term, 0, 1);
  for (let j = 0; j < a.length; j++) addProduct(total, 0, a[j], 0, -b[j]);
  return total[0] + total[1];
}

export interface Residuals {
  readonly residuals: Float64Array;
  /** Σ w·r·(x − origin) for each column. */
  readonly moments: Float64Array;
  /** Σ w·r */
  readonly total: number;
}

export function preciseResiduals(rows: CentredRows<Table>, coef: Float64Array, intercept: number): Residuals {
  const { design, origin, weights, targets } = rows;
  const { data, cols } = design;
  const residuals = new Float64Array(design.rows);
  const sums = new Float64Array(2 * cols + 2);
  // The row's residual, and then its weighted residual.
  const row = new Float64Array(4);
  for (let i = 0; i < design.rows; i++) {
    row.fill(0)[0] = targets[i];
    addProduct(row, 0, intercept, 0, -1);
    for (let j = 0; j < cols; j++) addProduct(row, 0, data[i * cols + j], 0, -coef[j]);
    residuals[i] = row[0] + row[1];
    addProduct(row, 2, residuals[i], sumError(row[0], row[1], residuals[i]), weights[i]);
    for (let j = 0; j < cols; j++) addProduct(sums, 2 * j, row[2], row[3], data[i * cols + j]);
    addProduct(sums, 2 * cols, row[2], row[3], 1);
  }
  const moments = origin.map((centre, j) => {
    addProduct(sums, 2 * j, sums[2 * cols], sums[2 * cols + 1], -centre);
    return sums[2 * j] + sums[2 * j + 1];
  });
  return { residuals, moments, total: sums[2 * cols] + sums[2 * cols + 1] };
}
