// Gram matrices and factorisations. Matrices are row-major, with rows `stride` values apart.

import { Lanes } from '../core/lanes';
import { At } from '../core/memory';

/** Adds WᵀW of the window to the 4 × 4 blocks of `gram` that are on or above the diagonal. */
export function addGram(window: usize, rows: i32, stride: usize, gram: usize): void {
  const rowBytes = stride << 3;
  const end = window + <usize>rows * rowBytes;
  for (let top: usize = 0; top < rowBytes; top += 32) {
    for (let left = top; left < rowBytes; left += 32) {
      let a0 = f64x2.splat(0);
      let a1 = a0;
      let b0 = a0;
      let b1 = a0;
      let c0 = a0;
      let c1 = a0;
      let d0 = a0;
      let d1 = a0;
      for (let x = window + top, y = window + left; x < end; x += rowBytes, y += rowBytes) {
        const low = v128.load(y);
        const high = v128.load(y, 16);
        const a = v128.load64_splat(x);
        a0 = Lanes.addProduct(a0, a, low);
        a1 = Lanes.addProduct(a1, a, high);
        const b = v128.load64_splat(x, 8);
        b0 = Lanes.addProduct(b0, b, low);
        b1 = Lanes.addProduct(b1, b, high);
        const c = v128.load64_splat(x, 16);
        c0 = Lanes.addProduct(c0, c, low);
        c1 = Lanes.addProduct(c1, c, high);
        const d = v128.load64_splat(x, 24);
        d0 = Lanes.addProduct(d0, d, low);
        d1 = Lanes.addProduct(d1, d, high);
      }
      const out = gram + top * stride + left;
      At.addFour(out, a0, a1);
      At.addFour(out + rowBytes, b0, b1);
      At.addFour(out + 2 * rowBytes, c0, c1);
      At.addFour(out + 3 * rowBytes, d0, d1);
    }
  }
}

/** to += factor · from, for `count` values. */
export function addScaled(to: usize, from: usize, count: usize, factor: f64): void {
  const factors = f64x2.splat(factor);
  let at: usize = 0;
  for (; at + 16 <= count << 3; at += 16) {
    v128.store(to + at, Lanes.addProduct(v128.load(to + at), factors, v128.load(from + at)));
  }
  if (count & 1) store<f64>(to + at, load<f64>(to + at) + factor * load<f64>(from + at));
}

/** Row `row` of the Cholesky factor R, written over the upper triangle. Gives the pivot's square. */
export function choleskyRow(matrix: usize, size: usize, row: usize): f64 {
  const diagonal = matrix + ((row * size + row) << 3);
  for (let above = matrix + (row << 3); above < diagonal; above += size << 3) {
    addScaled(diagonal, above, size - row, -load<f64>(above));
  }
  const square = load<f64>(diagonal);
  const inverse = 1 / sqrt(square);
  for (let at = diagonal; at < diagonal + ((size - row) << 3); at += 8) store<f64>(at, load<f64>(at) * inverse);
  return square;
}

/** Applies the reflection I − τ·u·uᵀ, with u = (1, v), to four columns of R's row and of the window. */
function reflectFour(top: usize, cell: usize, rows: i32, rowBytes: usize, v: usize, tau: f64): void {
  let a = v128.load(top);
  let b = v128.load(top, 16);
  let c = f64x2.splat(0);
  let d = c;
  for (let i = 0, x = cell; i < rows; i += 2, x += 2 * rowBytes) {
    const first = v128.load64_splat(v + ((<usize>i) << 3));
    const second = v128.load64_splat(v + ((<usize>i) << 3), 8);
    a = Lanes.addProduct(a, first, v128.load(x));
    b = Lanes.addProduct(b, first, v128.load(x, 16));
    c = Lanes.addProduct(c, second, v128.load(x + rowBytes));
    d = Lanes.addProduct(d, second, v128.load(x + rowBytes, 16));
  }
  a = f64x2.mul(f64x2.add(a, c), f64x2.splat(-tau));
  b = f64x2.mul(f64x2.add(b, d), f64x2.splat(-tau));
  At.addFour(top, a, b);
  for (let i = 0, x = cell; i < rows; i++, x += rowBytes) {
    const factor = v128.load64_splat(v + ((<usize>i) << 3));
    At.addFour(x, f64x2.mul(factor, a), f64x2.mul(factor, b));
  }
}

/**
 * Householder's QR of the triangle R stacked on the window, which it destroys: afterwards RᵀR has grown by WᵀW.
 * What it leaves below R's diagonal means nothing. `v` has room for a column of the window.
 */
export function absorbWindow(window: usize, rows: i32, stride: usize, triangle: usize, v: usize): void {
  const rowBytes = stride << 3;
  rows = (rows + 1) & ~1;
  for (let column: usize = 0; column < rowBytes; column += 8) {
    let squares: f64 = 0;
    for (let i = 0, x = window + column; i < rows; i++, x += rowBytes) {
      At.setDouble(v, i, load<f64>(x));
      squares += load<f64>(x) * load<f64>(x);
    }
    if (squares === 0) continue;
    const row = triangle + column * stride;
    const pivot = load<f64>(row + column);
    const length = -copysign(sqrt(pivot * pivot + squares), pivot);
    for (let i = 0; i < rows; i++) At.setDouble(v, i, At.double(v, i) / (pivot - length));
    for (let at = (column + 8) & ~31; at < rowBytes; at += 32) {
      reflectFour(row + at, window + at, rows, rowBytes, v, (length - pivot) / length);
    }
    store<f64>(row + column, length);
  }
}
