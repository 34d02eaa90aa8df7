// The two halves of a gradient pass, as in products.ts, on rows that are rounded to 21 bits. Such a value is the high
// half of its float64, which halves the traffic from memory, and one shuffle makes two of them whole again. Converting
// float32 instead competes with the arithmetic. Sums are float64.
//
// Rows lie in panels of PANEL_ROWS. Each step of a panel holds 4 values of the first row, 4 of the second, and so on, so
// that a pass reads memory in order. `stride` is a multiple of 4, and the outputs' scores are PANEL_ROWS values apart.
//
// So that memory is busy throughout, each half touches its share of what comes next, up to a panel and twice
// TOUCHED_BYTES ahead. What the kernels return only keeps those reads alive.

import { Lanes } from '../core/lanes';
import { At } from '../core/memory';
import { Ahead, TOUCHED_BYTES } from './ahead';

export const PANEL_ROWS: usize = 8;
/** 2³² + 1, with which Veltkamp's splitting leaves 21 bits. */
const SPLITTER: f64 = 4294967297;

class Four {
  @inline static low(cells: v128): v128 {
    return v128.shuffle<u32>(i32x4.splat(0), cells, 0, 4, 1, 5);
  }

  @inline static high(cells: v128): v128 {
    return v128.shuffle<u32>(i32x4.splat(0), cells, 2, 6, 3, 7);
  }

  @inline static addDot(sum: v128, cells: v128, low: v128, high: v128): v128 {
    return f64x2.add(sum, Lanes.addProduct(f64x2.mul(Four.low(cells), low), Four.high(cells), high));
  }

  /** Adds a, b, c and d times the 4 rows at `step` to the 4 values at `out`. */
  @inline static addRows(out: usize, step: usize, a: v128, b: v128, c: v128, d: v128): void {
    const p = v128.load(step);
    const q = v128.load(step, 16);
    const r = v128.load(step, 32);
    const s = v128.load(step, 48);
    const low = Lanes.addProduct(Lanes.addProduct(f64x2.mul(a, Four.low(p)), b, Four.low(q)), c, Four.low(r));
    const high = Lanes.addProduct(Lanes.addProduct(f64x2.mul(a, Four.high(p)), b, Four.high(q)), c, Four.high(r));
    At.addFour(out, Lanes.addProduct(low, d, Four.low(s)), Lanes.addProduct(high, d, Four.high(s)));
  }

  @inline static round(pair: v128): v128 {
    const lifted = f64x2.mul(pair, f64x2.splat(SPLITTER));
    return f64x2.sub(lifted, f64x2.sub(lifted, pair));
  }

  @inline static pack(at: usize): v128 {
    return v128.shuffle<u32>(Four.round(v128.load(at)), Four.round(v128.load(at, 16)), 1, 3, 5, 7);
  }
}

/** Puts the first 4 rows of a window in a panel. `step` is where the first of them starts. */
export function roundRows(window: usize, stride: usize, step: usize): void {
  const rowBytes = stride << 3;
  for (let x = window; x < window + rowBytes; x += 32, step += 16 * PANEL_ROWS) {
    v128.store(step, Four.pack(x));
    v128.store(step, Four.pack(x + rowBytes), 16);
    v128.store(step, Four.pack(x + 2 * rowBytes), 32);
    v128.store(step, Four.pack(x + 3 * rowBytes), 48);
  }
}

export function scorePanel(
  panel: usize,
  stride: usize,
  coef: usize,
  intercepts: usize,
  outputs: i32,
  scores: usize,
): i32 {
  const end = panel + 4 * PANEL_ROWS * stride;
  let seen = 0;
  for (let k = 0; k < outputs; k++, scores += 8 * PANEL_ROWS) {
    let a = f64x2.splat(0);
    let b = a;
    let c = a;
    let d = a;
    let e = a;
    let f = a;
    let g = a;
    let h = a;
    let ahead = end + TOUCHED_BYTES;
    let step = panel;
    do {
      seen ^= Ahead.touch(ahead);
      const low = v128.load(coef);
      const high = v128.load(coef, 16);
      a = Four.addDot(a, v128.load(step), low, high);
      b = Four.addDot(b, v128.load(step, 16), low, high);
      c = Four.addDot(c, v128.load(step, 32), low, high);
      d = Four.addDot(d, v128.load(step, 48), low, high);
      e = Four.addDot(e, v128.load(step, 64), low, high);
      f = Four.addDot(f, v128.load(step, 80), low, high);
      g = Four.addDot(g, v128.load(step, 96), low, high);
      h = Four.addDot(h, v128.load(step, 112), low, high);
      step += 16 * PANEL_ROWS;
      coef += 32;
      ahead += 64;
    } while (step < end);
    const intercept = f64x2.splat(At.double(intercepts, k));
    v128.store(scores, f64x2.add(Lanes.sumEach(a, b), intercept));
    v128.store(scores, f64x2.add(Lanes.sumEach(c, d), intercept), 16);
    v128.store(scores, f64x2.add(Lanes.sumEach(e, f), intercept), 32);
    v128.store(scores, f64x2.add(Lanes.sumEach(g, h), intercept), 48);
  }
  return seen;
}

/** Rows that make up the last panel must be zeros, with finite residuals. */
export function addPanelGradient(panel: usize, stride: usize, residuals: usize, outputs: i32, gradient: usize): i32 {
  const end = panel + 4 * PANEL_ROWS * stride;
  let seen = 0;
  for (let k = 0; k < outputs; k++, residuals += 8 * PANEL_ROWS) {
    const a = v128.load64_splat(residuals);
    const b = v128.load64_splat(residuals, 8);
    const c = v128.load64_splat(residuals, 16);
    const d = v128.load64_splat(residuals, 24);
    const e = v128.load64_splat(residuals, 32);
    const f = v128.load64_splat(residuals, 40);
    const g = v128.load64_splat(residuals, 48);
    const h = v128.load64_splat(residuals, 56);
    let ahead = end + TOUCHED_BYTES + 2 * PANEL_ROWS * stride;
    let step = panel;
    do {
      seen ^= Ahead.touch(ahead);
      Four.addRows(gradient, step, a, b, c, d);
      Four.addRows(gradient, step + 64, e, f, g, h);
      step += 16 * PANEL_ROWS;
      gradient += 32;
      ahead += 64;
    } while (step < end);
  }
  return seen;
}
