// The two halves of a gradient pass, as in products.ts, on rows that are kept as float32 to halve the traffic from memory.
// Sums are float64. Rows lie in panels of 4: each step of a panel holds 2 values of the first row, 2 of the second, and so
// on, so that a pass reads memory in order. `stride` is a multiple of 4, and scores are 4 values apart.

import { Lanes } from '../core/lanes';
import { At } from '../core/memory';
import { Ahead, TOUCHED_BYTES } from './ahead';

class Panel {
  @inline static times(factor: v128, pair: v128): v128 {
    return f64x2.mul(factor, f64x2.promote_low_f32x4(pair));
  }

  /** p·x + q·y, for two pairs of float32 values. */
  @inline static combine(p: v128, x: v128, q: v128, y: v128): v128 {
    return f64x2.add(Panel.times(p, x), Panel.times(q, y));
  }

  @inline static rounded(first: usize, second: usize): v128 {
    const low = f32x4.demote_f64x2_zero(v128.load(first));
    return v128.shuffle<u64>(low, f32x4.demote_f64x2_zero(v128.load(second)), 0, 2);
  }
}

/** Makes a panel of the first 4 rows of a window. */
export function roundRows(window: usize, stride: usize, panel: usize): void {
  const rowBytes = stride << 3;
  for (let x = window; x < window + rowBytes; x += 16, panel += 32) {
    v128.store(panel, Panel.rounded(x, x + rowBytes));
    v128.store(panel, Panel.rounded(x + 2 * rowBytes, x + 3 * rowBytes), 16);
  }
}

export function scorePanel(
  panel: usize,
  stride: usize,
  coef: usize,
  intercepts: usize,
  outputs: i32,
  scores: usize,
): void {
  const end = panel + (stride << 4);
  for (let k = 0; k < outputs; k++, scores += 32) {
    let a = f64x2.splat(0);
    let b = a;
    let c = a;
    let d = a;
    let step = panel;
    do {
      const low = v128.load(coef);
      const high = v128.load(coef, 16);
      a = f64x2.add(a, Panel.combine(low, v128.load64_zero(step), high, v128.load64_zero(step, 32)));
      b = f64x2.add(b, Panel.combine(low, v128.load64_zero(step, 8), high, v128.load64_zero(step, 40)));
      c = f64x2.add(c, Panel.combine(low, v128.load64_zero(step, 16), high, v128.load64_zero(step, 48)));
      d = f64x2.add(d, Panel.combine(low, v128.load64_zero(step, 24), high, v128.load64_zero(step, 56)));
      step += 64;
      coef += 32;
    } while (step < end);
    const intercept = f64x2.splat(At.double(intercepts, k));
    v128.store(scores, f64x2.add(Lanes.sumEach(a, b), intercept));
    v128.store(scores, f64x2.add(Lanes.sumEach(c, d), intercept), 16);
  }
}

/** The residuals of the padding rows must be 0. It reads ahead, by up to a panel and twice TOUCHED_BYTES. */
export function addPanelGradient(panel: usize, stride: usize, residuals: usize, outputs: i32, gradient: usize): i32 {
  const end = panel + (stride << 4);
  let seen = 0;
  for (let k = 0; k < outputs; k++, residuals += 32) {
    const a = v128.load64_splat(residuals);
    const b = v128.load64_splat(residuals, 8);
    const c = v128.load64_splat(residuals, 16);
    const d = v128.load64_splat(residuals, 24);
    let ahead = end + TOUCHED_BYTES;
    let step = panel;
    do {
      seen ^= Ahead.touch(ahead);
      const low = f64x2.add(
        Panel.combine(a, v128.load64_zero(step), b, v128.load64_zero(step, 8)),
        Panel.combine(c, v128.load64_zero(step, 16), d, v128.load64_zero(step, 24)),
      );
      const high = f64x2.add(
        Panel.combine(a, v128.load64_zero(step, 32), b, v128.load64_zero(step, 40)),
        Panel.combine(c, v128.load64_zero(step, 48), d, v128.load64_zero(step, 56)),
      );
      At.addFour(gradient, low, high);
      step += 64;
      gradient += 32;
      ahead += 64;
    } while (step < end);
  }
  return seen;
}
