// For each row and class, constant − Σ factor·(x − mean)². `means` and `factors` have a row of `cols` for each class,
// and `scores` a row of `classes` for each row.

import { Lanes } from '../core/lanes';
import { At } from '../core/memory';

class Gaussian {
  @inline static term(x: f64, means: usize, factors: usize, j: i32): f64 {
    const gap = x - At.double(means, j);
    return gap * gap * At.double(factors, j);
  }

  @inline static addTerms<T>(sum: v128, row: usize, means: usize, factors: usize, j: usize): v128 {
    const gap = f64x2.sub(Lanes.loadPair<T>(row, j), v128.load(means + (j << 3)));
    return Lanes.addProduct(sum, f64x2.mul(gap, gap), v128.load(factors + (j << 3)));
  }

  /** What rounding lost when a + b gave `sum` (Knuth's two-sum). */
  @inline static lost(a: f64, b: f64, sum: f64): f64 {
    const part = sum - a;
    return a - (sum - part) + (b - part);
  }
}

function scoreRows<T>(
  row: usize,
  rows: i32,
  cols: usize,
  classes: i32,
  allMeans: usize,
  allFactors: usize,
  constants: usize,
  scores: usize,
): void {
  for (let i = 0; i < rows; i++, row += cols * sizeof<T>()) {
    for (
      let c = 0, means = allMeans, factors = allFactors;
      c < classes;
      c++, means += cols << 3, factors += cols << 3
    ) {
      let even = f64x2.splat(0);
      let odd = even;
      let j: usize = 0;
      for (; j + 4 <= cols; j += 4) {
        even = Gaussian.addTerms<T>(even, row, means, factors, j);
        odd = Gaussian.addTerms<T>(odd, row, means, factors, j + 2);
      }
      let sum = Lanes.sumF64(f64x2.add(even, odd));
      for (; j < cols; j++) sum += Gaussian.term(<f64>load<T>(row + j * sizeof<T>()), means, factors, <i32>j);
      At.setDouble(scores, i * classes + c, At.double(constants, c) - sum);
    }
  }
}

export function scoreGaussianRows(
  values: usize,
  doubles: bool,
  rows: i32,
  cols: usize,
  classes: i32,
  means: usize,
  factors: usize,
  constants: usize,
  scores: usize,
): void {
  if (doubles) scoreRows<f64>(values, rows, cols, classes, means, factors, constants, scores);
  else scoreRows<f32>(values, rows, cols, classes, means, factors, constants, scores);
}

/** Writes each class's sum for a row of zeros, as two float64 values: the sum, and what its rounding lost. */
export function sumAtZero(cols: i32, classes: i32, means: usize, factors: usize, atZero: usize): void {
  for (let c = 0; c < classes; c++) {
    let sum: f64 = 0;
    let lost: f64 = 0;
    for (let j = c * cols; j < (c + 1) * cols; j++) {
      const term = Gaussian.term(0, means, factors, j);
      lost += Gaussian.lost(sum, term, sum + term);
      sum += term;
    }
    At.setDouble(atZero, 2 * c, sum);
    At.setDouble(atZero, 2 * c + 1, lost);
  }
}

/**
 * A CSR row's sum is that of a row of zeros, with each stored cell's term exchanged. The term of a zero is huge in a
 * column that is far from 0, so it is taken out in twice the precision.
 */
export function scoreGaussianEntries(
  values: usize,
  indices: usize,
  starts: usize,
  rows: i32,
  cols: i32,
  classes: i32,
  means: usize,
  factors: usize,
  constants: usize,
  scores: usize,
  atZero: usize,
): void {
  const base = At.int(starts, 0);
  for (let i = 0; i < rows; i++) {
    for (let c = 0; c < classes; c++) {
      let zeros = At.double(atZero, 2 * c);
      let lost = At.double(atZero, 2 * c + 1);
      let stored: f64 = 0;
      for (let entry = At.int(starts, i) - base; entry < At.int(starts, i + 1) - base; entry++) {
        const j = c * cols + At.int(indices, entry);
        const term = -Gaussian.term(0, means, factors, j);
        lost += Gaussian.lost(zeros, term, zeros + term);
        zeros += term;
        stored += Gaussian.term(At.double(values, entry), means, factors, j);
      }
      At.setDouble(scores, i * classes + c, At.double(constants, c) - (zeros + lost + stored));
    }
  }
}
