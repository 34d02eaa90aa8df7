// combined += Aᵀ·vector, and then, unless `out` is 0, out += A·combined. The rows of A are lines in panels, as rough.ts
// lays them out. The panels are read twice, the second time from the cache.
// Both vectors are rounded to 16 bits as well.
//
// Both readings also touch what comes next, at `ahead`, each at half its own pace. That keeps memory
// busy throughout. What the kernels return only keeps those reads alive.
//
// Rows go 16 at a time, and those that make up the number have units of 0.

import { Lanes } from '../core/lanes';
import { At } from '../core/memory';
import { Ahead } from './ahead';
import { LINE_LENGTH, LINE_PANEL_BYTES, LINE_VALUES, Rough } from './rough';

/** Four partial float32 sums for each step, and then room for a line. */
export const PRODUCT_WORK_BYTES: usize = 2560;

class Step {
  /** Two partial sums, over a panel's 4 rows, for the step's first column and two for its second. */
  @inline static acrossRows(cells: v128, factors: v128): v128 {
    const byColumn = i8x16.swizzle(cells, i8x16(0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15));
    return i32x4.dot_i16x8_s(byColumn, factors);
  }

  @inline static addRows(sum: v128, cells: v128, factors: v128): v128 {
    return i32x4.add(sum, Step.acrossRows(cells, factors));
  }

  /** Values 4·panel to 4·panel + 3 of unit·vector·scale as 16-bit integers, twice over. */
  @inline static factors(units: usize, vector: usize, panel: usize, scale: v128): v128 {
    const low = f64x2.mul(v128.load(units + (panel << 5)), scale);
    const rounded = Rough.round(vector + (panel << 5), low, f64x2.mul(v128.load(units + (panel << 5), 16), scale));
    return i16x8.narrow_i32x4_s(rounded, rounded);
  }
}

function sumOfSizes(units: usize, vector: usize, rows: i32): f64 {
  let sum = f64x2.splat(0);
  for (let at: usize = 0; at < (<usize>rows) << 3; at += 16) {
    sum = Lanes.addProduct(sum, v128.load(units + at), f64x2.abs(v128.load(vector + at)));
  }
  return Lanes.sumF64(sum);
}

/**
 * Adds 16 rows' part of Aᵀ·vector / whole to `sums`. Their factors' sizes add up to 32,000, so no sum passes 31 bits.
 */
export function addRoughRows(
  panels: usize,
  bytes: usize,
  units: usize,
  vector: usize,
  whole: f64,
  sums: usize,
  ahead: usize,
): i32 {
  const size = sumOfSizes(units, vector, 16);
  if (size === 0) return 0;
  const scale = f64x2.splat(LINE_LENGTH / size);
  const a = Step.factors(units, vector, 0, scale);
  const b = Step.factors(units, vector, 1, scale);
  const c = Step.factors(units, vector, 2, scale);
  const d = Step.factors(units, vector, 3, scale);
  const share = f32x4.splat(<f32>(size / whole / LINE_LENGTH));
  const block = Ahead.block(ahead);
  let turn = Ahead.firstTurn(ahead);
  // V8 moves all of the above into a loop that might not run, so this one tests at its end.
  let step = panels;
  let seen = 0;
  do {
    seen ^= load<i32>(block + turn);
    let first = Step.acrossRows(v128.load(step), a);
    first = Step.addRows(first, v128.load(step, LINE_PANEL_BYTES), b);
    first = Step.addRows(first, v128.load(step, 2 * LINE_PANEL_BYTES), c);
    first = Step.addRows(first, v128.load(step, 3 * LINE_PANEL_BYTES), d);
    v128.store(sums, f32x4.add(v128.load(sums), f32x4.mul(f32x4.convert_i32x4_s(first), share)));
    let second = Step.acrossRows(v128.load(step, 16), a);
    second = Step.addRows(second, v128.load(step, LINE_PANEL_BYTES + 16), b);
    second = Step.addRows(second, v128.load(step, 2 * LINE_PANEL_BYTES + 16), c);
    second = Step.addRows(second, v128.load(step, 3 * LINE_PANEL_BYTES + 16), d);
    v128.store(sums, f32x4.add(v128.load(sums, 16), f32x4.mul(f32x4.convert_i32x4_s(second), share)), 16);
    turn = Ahead.nextTurn(turn);
    step += 32;
    sums += 32;
  } while (step < panels + bytes);
  return seen;
}

/** Adds the products of 16 rows with a line, whose values are in order and have this unit, to `out`. */
export function addRoughScores(
  panels: usize,
  bytes: usize,
  units: usize,
  line: usize,
  unit: f64,
  out: usize,
  ahead: usize,
): i32 {
  let a = i32x4.splat(0);
  let b = a;
  let c = a;
  let d = a;
  const block = Ahead.block(ahead);
  let turn = Ahead.firstTurn(ahead);
  let seen = 0;
  let step = panels;
  do {
    seen ^= load<i32>(block + turn);
    const first = v128.load32_splat(line);
    a = Rough.addDot(a, first, v128.load(step));
    b = Rough.addDot(b, first, v128.load(step, LINE_PANEL_BYTES));
    c = Rough.addDot(c, first, v128.load(step, 2 * LINE_PANEL_BYTES));
    d = Rough.addDot(d, first, v128.load(step, 3 * LINE_PANEL_BYTES));
    const second = v128.load32_splat(line, 4);
    a = Rough.addDot(a, second, v128.load(step, 16));
    b = Rough.addDot(b, second, v128.load(step, LINE_PANEL_BYTES + 16));
    c = Rough.addDot(c, second, v128.load(step, 2 * LINE_PANEL_BYTES + 16));
    d = Rough.addDot(d, second, v128.load(step, 3 * LINE_PANEL_BYTES + 16));
    turn = Ahead.nextTurn(turn);
    step += 32;
    line += 8;
  } while (step < panels + bytes);
  const own = f64x2.splat(unit);
  Rough.flush(out, a, own, units);
  Rough.flush(out + 32, b, own, units + 32);
  Rough.flush(out + 64, c, own, units + 64);
  Rough.flush(out + 96, d, own, units + 96);
  return seen;
}

function roundLine(values: usize, bytes: usize, scale: v128, line: usize): void {
  let at: usize = 0;
  do {
    const rounded = Rough.round(values + at, scale, scale);
    v128.store64_lane(line + (at >> 2), i16x8.narrow_i32x4_s(rounded, rounded), 0);
    at += 32;
  } while (at < bytes);
}

/** `rows` is a multiple of 16, `values` one of 4, and `rows` / 8 + 4 more panels and TOUCHED_BYTES can be read after the last. */
export function addRoughProduct(
  panels: usize,
  rows: i32,
  values: i32,
  units: usize,
  vector: usize,
  combined: usize,
  work: usize,
  out: usize,
): void {
  const bytes = (<usize>values) << 3;
  const whole = sumOfSizes(units, vector, rows);
  let ahead = panels + <usize>(rows / 8 + 4) * LINE_PANEL_BYTES;
  At.clear(work, bytes);
  for (let at: usize = 0, panel = panels; at < (<usize>rows) << 3; at += 128, panel += 4 * LINE_PANEL_BYTES) {
    addRoughRows(panel, bytes, units + at, vector + at, whole, work, ahead);
    ahead += 2 * LINE_PANEL_BYTES;
  }
  let squares = f64x2.splat(0);
  for (let at: usize = 0; at < bytes; at += 16) {
    const parts = v128.load(work + at);
    const pair = f32x4.add(v128.shuffle<u32>(parts, parts, 0, 2, 0, 2), v128.shuffle<u32>(parts, parts, 1, 3, 1, 3));
    const sums = Lanes.addProduct(v128.load(combined + at), f64x2.splat(whole), f64x2.promote_low_f32x4(pair));
    v128.store(combined + at, sums);
    squares = Lanes.addProduct(squares, sums, sums);
  }
  if (out === 0 || Lanes.sumF64(squares) === 0) return;
  const scale = LINE_LENGTH / sqrt(Lanes.sumF64(squares));
  const line = work + ((<usize>LINE_VALUES) << 3);
  roundLine(combined, bytes, f64x2.splat(scale), line);
  for (let at: usize = 0, panel = panels; at < (<usize>rows) << 3; at += 128, panel += 4 * LINE_PANEL_BYTES) {
    addRoughScores(panel, bytes, units + at, line, 1 / scale, out + at, ahead);
    ahead += 2 * LINE_PANEL_BYTES;
  }
}
