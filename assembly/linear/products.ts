// The two halves of a gradient pass, X·w and Xᵀ·r. Scores and residuals are stored output by output, `span` values
// apart, so that the losses can take two rows at a time. Coefficients and gradients are `stride` values apart.
//
// Dense rows are `pitch` values apart. If that is less than `stride`, a row runs on into the next, or into zeros after
// the last. Those values meet coefficients of 0, and land in the gradient's padding.

import { Lanes } from '../core/lanes';
import { At } from '../core/memory';

/** Four rows share each load of the coefficients. A row's sum is the same wherever it stands among them. */
export function scoreWindow(
  window: usize,
  rows: i32,
  pitch: usize,
  stride: usize,
  coef: usize,
  intercepts: usize,
  outputs: i32,
  scores: usize,
  span: usize,
): void {
  const rowBytes = pitch << 3;
  for (let i = 0; i < rows; i += 4, window += 4 * rowBytes, scores += 32) {
    for (let k = 0, w = coef; k < outputs; k++) {
      let a = f64x2.splat(0);
      let b = a;
      let c = a;
      let d = a;
      for (let x = window, end = window + (stride << 3); x < end; x += 16, w += 16) {
        const factor = v128.load(w);
        a = Lanes.addProduct(a, factor, v128.load(x));
        b = Lanes.addProduct(b, factor, v128.load(x + rowBytes));
        c = Lanes.addProduct(c, factor, v128.load(x + 2 * rowBytes));
        d = Lanes.addProduct(d, factor, v128.load(x + 3 * rowBytes));
      }
      const intercept = f64x2.splat(At.double(intercepts, k));
      const out = scores + ((<usize>k * span) << 3);
      v128.store(out, f64x2.add(Lanes.sumEach(a, b), intercept));
      v128.store(out, f64x2.add(Lanes.sumEach(c, d), intercept), 16);
    }
  }
}

/** The residuals of the padding rows must be 0. */
export function addWindowGradient(
  window: usize,
  rows: i32,
  pitch: usize,
  stride: usize,
  residuals: usize,
  span: usize,
  outputs: i32,
  gradient: usize,
): void {
  const rowBytes = pitch << 3;
  for (let i = 0; i < rows; i += 4, window += 4 * rowBytes, residuals += 32) {
    for (let k = 0, g = gradient; k < outputs; k++) {
      const r = residuals + ((<usize>k * span) << 3);
      const a = v128.load64_splat(r);
      const b = v128.load64_splat(r, 8);
      const c = v128.load64_splat(r, 16);
      const d = v128.load64_splat(r, 24);
      for (let x = window, end = window + (stride << 3); x < end; x += 16, g += 16) {
        const first = Lanes.addProduct(f64x2.mul(a, v128.load(x)), b, v128.load(x + rowBytes));
        const second = Lanes.addProduct(f64x2.mul(c, v128.load(x + 2 * rowBytes)), d, v128.load(x + 3 * rowBytes));
        v128.store(g, f64x2.add(v128.load(g), f64x2.add(first, second)));
      }
    }
  }
}

/** Σ value · w[index] over entries `from` to `to` of a CSR matrix. */
export function sparseDot(values: usize, indices: usize, from: i32, to: i32, w: usize): f64 {
  let sum: f64 = 0;
  for (let at = from; at < to; at++) sum += At.double(values, at) * At.double(w, At.int(indices, at));
  return sum;
}

export function addSparseRow(values: usize, indices: usize, from: i32, to: i32, factor: f64, w: usize): void {
  for (let at = from; at < to; at++) At.addDouble(w, At.int(indices, at), factor * At.double(values, at));
}

/** As scoreWindow, for CSR rows. `starts` has an entry for each row and one more, counted from its first. */
export function scoreSparse(
  values: usize,
  indices: usize,
  starts: usize,
  rows: i32,
  stride: usize,
  coef: usize,
  intercepts: usize,
  outputs: i32,
  scores: usize,
  span: usize,
): void {
  const base = At.int(starts, 0);
  for (let k = 0; k < outputs; k++, coef += stride << 3, scores += span << 3) {
    for (let i = 0; i < rows; i++) {
      const sum = sparseDot(values, indices, At.int(starts, i) - base, At.int(starts, i + 1) - base, coef);
      At.setDouble(scores, i, sum + At.double(intercepts, k));
    }
    if (rows & 1) At.setDouble(scores, rows, 0);
  }
}

export function addSparseGradient(
  values: usize,
  indices: usize,
  starts: usize,
  rows: i32,
  stride: usize,
  residuals: usize,
  span: usize,
  outputs: i32,
  gradient: usize,
): void {
  const base = At.int(starts, 0);
  for (let k = 0; k < outputs; k++, gradient += stride << 3, residuals += span << 3) {
    for (let i = 0; i < rows; i++) {
      addSparseRow(
        values,
        indices,
        At.int(starts, i) - base,
        At.int(starts, i + 1) - base,
        At.double(residuals, i),
        gradient,
      );
    }
  }
}
