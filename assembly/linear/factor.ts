// Gram matrices and factorisations. Matrices are row-major, with rows `stride` values apart.

import { Lanes } from '../core/lanes';
import { At } from '../core/memory';

class Tile {
  /** Adds ± Σ xᵀ·y to the 4 × 4 block at `out`, over the sets of 4 values at `x` and at `y` that are `step` bytes apart. */
  @inline static add(subtract: bool, x: usize, y: usize, step: usize, end: usize, out: usize, rowBytes: usize): void {
    let a0 = f64x2.splat(0);
    let a1 = a0;
    let b0 = a0;
    let b1 = a0;
    let c0 = a0;
    let c1 = a0;
    let d0 = a0;
    let d1 = a0;
    for (; x < end; x += step, y += step) {
      const low = v128.load(y);
      const high = v128.load(y, 16);
      const a = v128.load64_splat(x);
      a0 = Tile.step(subtract, a0, a, low);
      a1 = Tile.step(subtract, a1, a, high);
      const b = v128.load64_splat(x, 8);
      b0 = Tile.step(subtract, b0, b, low);
      b1 = Tile.step(subtract, b1, b, high);
      const c = v128.load64_splat(x, 16);
      c0 = Tile.step(subtract, c0, c, low);
      c1 = Tile.step(subtract, c1, c, high);
      const d = v128.load64_splat(x, 24);
      d0 = Tile.step(subtract, d0, d, low);
      d1 = Tile.step(subtract, d1, d, high);
    }
    At.addFour(out, a0, a1);
    At.addFour(out + rowBytes, b0, b1);
    At.addFour(out + 2 * rowBytes, c0, c1);
    At.addFour(out + 3 * rowBytes, d0, d1);
  }

  @inline static step(subtract: bool, sum: v128, a: v128, b: v128): v128 {
    return subtract ? f64x2.sub(sum, f64x2.mul(a, b)) : Lanes.addProduct(sum, a, b);
  }
}

/** Adds WᵀW of the window to the 4 × 4 blocks of `gram` that are on or above the diagonal. */
export function addGram(window: usize, rows: i32, stride: usize, gram: usize): void {
  const rowBytes = stride << 3;
  const end = window + <usize>rows * rowBytes;
  for (let top: usize = 0; top < rowBytes; top += 32) {
    for (let left = top; left < rowBytes; left += 32) {
      Tile.add(false, window + top, window + left, rowBytes, end, gram + top * stride + left, rowBytes);
    }
  }
}

/**
 * As addGram, for CSR rows with 1 in column `cols` and the target after it, each times the root of its weight. A row's
 * columns come in any order, so a product is added on one side of the diagonal or the other.
 */
export function addSparseGram(
  values: usize,
  indices: usize,
  starts: usize,
  rows: i32,
  cols: i32,
  targets: usize,
  weights: usize,
  gram: usize,
): void {
  const rowBytes = (<usize>cols + 2) << 3;
  const ones = gram + <usize>cols * rowBytes;
  const base = At.int(starts, 0);
  for (let i = 0, a = 0; i < rows; i++) {
    const weight = At.double(weights, i);
    const target = At.double(targets, i);
    for (const end = At.int(starts, i + 1) - base; a < end; a++) {
      const weighted = weight * At.double(values, a);
      const out = gram + <usize>At.int(indices, a) * rowBytes;
      for (let b = a; b < end; b++) At.addDouble(out, At.int(indices, b), weighted * At.double(values, b));
      At.addDouble(out, cols, weighted);
      At.addDouble(out, cols + 1, weighted * target);
    }
    At.addDouble(ones, cols, weight);
    At.addDouble(ones, cols + 1, weight * target);
    At.addDouble(ones + rowBytes, cols + 1, weight * target * target);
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

// Cholesky's factor R is written over the upper triangle, whose side is a multiple of 4. Finished rows are copied to
// `band`, CHOLESKY_BAND at a time, where each set of 4 columns lies together; later rows then lose their products by tiles.

export const CHOLESKY_BAND: usize = 64;

/** Finishes a row that has lost the products of all but its own set of 4 rows. Gives the pivot's square. */
export function choleskyRow(matrix: usize, size: usize, row: usize, band: usize): f64 {
  const cells = matrix + ((row * size) << 3);
  const diagonal = cells + (row << 3);
  for (let above = diagonal - (((row & 3) * size) << 3); above < diagonal; above += size << 3) {
    addScaled(diagonal, above, size - row, -load<f64>(above));
  }
  const square = load<f64>(diagonal);
  const inverse = f64x2.splat(1 / sqrt(square));
  for (let left = (row & ~3) << 3; left < size << 3; left += 32) {
    const low = f64x2.mul(v128.load(cells + left), inverse);
    const high = f64x2.mul(v128.load(cells + left, 16), inverse);
    const copy = band + left * CHOLESKY_BAND + ((row % CHOLESKY_BAND) << 5);
    v128.store(cells + left, low);
    v128.store(cells + left, high, 16);
    v128.store(copy, low);
    v128.store(copy, high, 16);
  }
  return square;
}

/** Takes the products of the band's first `depth` rows from the 4 rows that start at `row`. */
export function subtractBand(matrix: usize, size: usize, row: usize, band: usize, depth: usize): void {
  const x = band + (row << 3) * CHOLESKY_BAND;
  for (let left = row << 3; left < size << 3; left += 32) {
    Tile.add(
      true,
      x,
      band + left * CHOLESKY_BAND,
      32,
      x + (depth << 5),
      matrix + ((row * size) << 3) + left,
      size << 3,
    );
  }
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
