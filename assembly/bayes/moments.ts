// Weighted sums of rows, class by class. `sums`, `squares`, `origins` and `stored` have a row of `cols` for each class.
// With origins, a row x of class c and weight w adds w·(x − origin) and w·(x − origin)². Without (0), it adds only w·x.

import { Lanes } from '../core/lanes';
import { At } from '../core/memory';

function addRows<T>(
  row: usize,
  rows: i32,
  cols: usize,
  codes: usize,
  weights: usize,
  sums: usize,
  squares: usize,
  origins: usize,
): void {
  for (let i = 0; i < rows; i++, row += cols * sizeof<T>()) {
    const weight = f64x2.splat(At.double(weights, i));
    let at = (<usize>At.int(codes, i) * cols) << 3;
    let j: usize = 0;
    for (; j + 2 <= cols; j += 2, at += 16) {
      let x = Lanes.loadPair<T>(row, j);
      if (origins) {
        x = f64x2.sub(x, v128.load(origins + at));
        v128.store(squares + at, Lanes.addProduct(v128.load(squares + at), f64x2.mul(weight, x), x));
      }
      v128.store(sums + at, Lanes.addProduct(v128.load(sums + at), weight, x));
    }
    if (j < cols) addCell(<f64>load<T>(row + j * sizeof<T>()), At.double(weights, i), at, sums, squares, origins);
  }
}

function addCell(value: f64, weight: f64, at: usize, sums: usize, squares: usize, origins: usize): void {
  if (origins) {
    value -= load<f64>(origins + at);
    At.addDouble(squares + at, 0, weight * value * value);
  }
  At.addDouble(sums + at, 0, weight * value);
}

export function addClassRows(
  values: usize,
  doubles: bool,
  rows: i32,
  cols: usize,
  codes: usize,
  weights: usize,
  sums: usize,
  squares: usize,
  origins: usize,
): void {
  if (doubles) addRows<f64>(values, rows, cols, codes, weights, sums, squares, origins);
  else addRows<f32>(values, rows, cols, codes, weights, sums, squares, origins);
}

/** Only the stored cells of CSR rows. With origins, their weights go to `stored`, so the caller can add the zeros. */
export function addClassEntries(
  values: usize,
  indices: usize,
  starts: usize,
  rows: i32,
  cols: usize,
  codes: usize,
  weights: usize,
  sums: usize,
  squares: usize,
  origins: usize,
  stored: usize,
): void {
  const base = At.int(starts, 0);
  for (let i = 0, entry = 0; i < rows; i++) {
    const weight = At.double(weights, i);
    const first = <usize>At.int(codes, i) * cols;
    for (const end = At.int(starts, i + 1) - base; entry < end; entry++) {
      const at = (first + <usize>At.int(indices, entry)) << 3;
      addCell(At.double(values, entry), weight, at, sums, squares, origins);
      if (origins) At.addDouble(stored + at, 0, weight);
    }
  }
}
