// Dense rows reach the linear kernels through a window: float64, centred, and padded with zeros to a multiple of 4
// columns (`stride`) and of 4 rows.

import { Lanes } from '../core/lanes';
import { At } from '../core/memory';

function centre<T>(raw: usize, rows: i32, cols: usize, origin: usize, window: usize, stride: usize): void {
  for (let i = 0; i < rows; i++, raw += cols * sizeof<T>(), window += stride << 3) {
    let j: usize = 0;
    for (; j + 2 <= cols; j += 2) {
      v128.store(window + (j << 3), f64x2.sub(Lanes.loadPair<T>(raw, j), v128.load(origin + (j << 3))));
    }
    for (; j < stride; j++) {
      store<f64>(window + (j << 3), j < cols ? <f64>load<T>(raw + j * sizeof<T>()) - load<f64>(origin + (j << 3)) : 0);
    }
  }
  At.clear(window, (<usize>(-rows & 3) * stride) << 3);
}

/** Fills the window with `raw` (row-major, unpadded) less `origin`. */
export function fillWindow(
  raw: usize,
  doubles: bool,
  rows: i32,
  cols: usize,
  origin: usize,
  window: usize,
  stride: usize,
): void {
  if (doubles) centre<f64>(raw, rows, cols, origin, window, stride);
  else centre<f32>(raw, rows, cols, origin, window, stride);
}

/** Puts 1 in column `cols` and the row's target after it, then multiplies each row by the root of its weight. */
export function extendRows(window: usize, rows: i32, cols: usize, stride: usize, targets: usize, weights: usize): void {
  for (let i = 0; i < rows; i++, window += stride << 3) {
    store<f64>(window + (cols << 3), 1);
    store<f64>(window + (cols << 3), At.double(targets, i), 8);
    if (At.double(weights, i) === 1) continue;
    const root = f64x2.splat(sqrt(At.double(weights, i)));
    for (let at = window; at < window + (stride << 3); at += 16) v128.store(at, f64x2.mul(v128.load(at), root));
  }
}

/** Adds Σ w·x to `sums` and Σ w·x² to `squares`, column by column. */
export function addMoments(window: usize, rows: i32, stride: usize, weights: usize, sums: usize, squares: usize): void {
  for (let at: usize = 0; at < stride << 3; at += 32) {
    let sumA = f64x2.splat(0);
    let sumB = sumA;
    let squareA = sumA;
    let squareB = sumA;
    for (let i = 0, cell = window + at; i < rows; i++, cell += stride << 3) {
      const weight = v128.load64_splat(weights + ((<usize>i) << 3));
      const a = f64x2.mul(weight, v128.load(cell));
      const b = f64x2.mul(weight, v128.load(cell, 16));
      sumA = f64x2.add(sumA, a);
      sumB = f64x2.add(sumB, b);
      squareA = Lanes.addProduct(squareA, a, v128.load(cell));
      squareB = Lanes.addProduct(squareB, b, v128.load(cell, 16));
    }
    At.addFour(sums + at, sumA, sumB);
    At.addFour(squares + at, squareA, squareB);
  }
}
