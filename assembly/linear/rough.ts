// Dot products among lines (the columns of a window, or its rows) that have been rounded to 16-bit integers. One
// instruction then does 8 multiplications, where float64 does 2.
//
// A line has up to LINE_VALUES values, and is stored in multiples of its own unit, ‖line‖ / 32,000. So no value passes
// 16 bits and, by Cauchy and Schwarz, no sum passes 31. A value that is not finite makes its unit so, and every product.
//
// A panel holds 4 lines. Each step of it is one vector: 2 values of the first line, 2 of the second, and so on.

import { Lanes } from '../core/lanes';
import { At } from '../core/memory';

export const LINE_VALUES: i32 = 256;
export const LINE_PANEL_BYTES: usize = 2048;

export const LINE_LENGTH: f64 = 32000;
/** Adding 1.5 × 2⁵² rounds a float64 to an integer, and leaves that in its low bits. */
const ROUNDER: f64 = 6755399441055744;

export class Rough {
  /** Stores the units of two lines with these sums of squares, and gives their inverses, or 0 for a line of zeros. */
  @inline static setUnits(units: usize, squares: v128): v128 {
    const unit = f64x2.div(f64x2.sqrt(squares), f64x2.splat(LINE_LENGTH));
    v128.store(units, unit);
    return v128.and(f64x2.div(f64x2.splat(1), unit), f64x2.gt(unit, f64x2.splat(0)));
  }

  /** The four values at `at` as 32-bit integers. */
  @inline static round(at: usize, low: v128, high: v128): v128 {
    const rounder = f64x2.splat(ROUNDER);
    const first = Lanes.addProduct(rounder, v128.load(at), low);
    return v128.shuffle<u32>(first, Lanes.addProduct(rounder, v128.load(at, 16), high), 0, 2, 4, 6);
  }

  @inline static addDot(sum: v128, a: v128, b: v128): v128 {
    return i32x4.add(sum, i32x4.dot_i16x8_s(a, b));
  }

  @inline static flush(out: usize, sums: v128, unit: v128, units: usize): void {
    const low = f64x2.mul(f64x2.convert_low_i32x4_s(sums), f64x2.mul(unit, v128.load(units)));
    const high = f64x2.mul(f64x2.convert_low_i32x4_s(Lanes.highHalf(sums)), f64x2.mul(unit, v128.load(units, 16)));
    At.addFour(out, low, high);
  }

  @inline static flushRow(out: usize, low: v128, high: v128, ownUnit: usize, units: usize): void {
    const unit = v128.load64_splat(ownUnit);
    Rough.flush(out, low, unit, units);
    Rough.flush(out + 32, high, unit, units + 32);
  }
}

/** Makes a line of each column of a window. */
export function packColumns(window: usize, rows: i32, stride: usize, panels: usize, units: usize): void {
  const rowBytes = stride << 3;
  const end = window + <usize>((rows + 1) & ~1) * rowBytes;
  for (let left: usize = 0; left < rowBytes; left += 32, panels += LINE_PANEL_BYTES) {
    let a = f64x2.splat(0);
    let b = a;
    let c = a;
    let d = a;
    for (let x = window + left; x < end; x += 2 * rowBytes) {
      a = Lanes.addProduct(a, v128.load(x), v128.load(x));
      b = Lanes.addProduct(b, v128.load(x, 16), v128.load(x, 16));
      c = Lanes.addProduct(c, v128.load(x + rowBytes), v128.load(x + rowBytes));
      d = Lanes.addProduct(d, v128.load(x + rowBytes, 16), v128.load(x + rowBytes, 16));
    }
    const low = Rough.setUnits(units + left, f64x2.add(a, c));
    const high = Rough.setUnits(units + left + 16, f64x2.add(b, d));
    // V8 moves the divisions into a loop that might not run, so this one tests at its end.
    let x = window + left;
    let step = panels;
    do {
      const first = Rough.round(x, low, high);
      const second = i32x4.shl(Rough.round(x + rowBytes, low, high), 16);
      v128.store(step, v128.shuffle<u16>(first, second, 0, 9, 2, 11, 4, 13, 6, 15));
      x += 2 * rowBytes;
      step += 16;
    } while (x < end);
  }
}

/** Makes one panel, of the first `values` (a multiple of 4) in the first 4 rows of a window. */
export function packRows(window: usize, stride: usize, values: usize, panel: usize, units: usize): void {
  const rowBytes = stride << 3;
  let a = f64x2.splat(0);
  let b = a;
  let c = a;
  let d = a;
  for (let x = window; x < window + (values << 3); x += 16) {
    a = Lanes.addProduct(a, v128.load(x), v128.load(x));
    b = Lanes.addProduct(b, v128.load(x + rowBytes), v128.load(x + rowBytes));
    c = Lanes.addProduct(c, v128.load(x + 2 * rowBytes), v128.load(x + 2 * rowBytes));
    d = Lanes.addProduct(d, v128.load(x + 3 * rowBytes), v128.load(x + 3 * rowBytes));
  }
  const upper = Rough.setUnits(units, Lanes.sumEach(a, b));
  const lower = Rough.setUnits(units + 16, Lanes.sumEach(c, d));
  a = v128.shuffle<u64>(upper, upper, 0, 0);
  b = Lanes.highHalf(upper);
  c = v128.shuffle<u64>(lower, lower, 0, 0);
  d = Lanes.highHalf(lower);
  let x = window;
  do {
    const ab = i16x8.narrow_i32x4_s(Rough.round(x, a, a), Rough.round(x + rowBytes, b, b));
    const third = Rough.round(x + 2 * rowBytes, c, c);
    const cd = i16x8.narrow_i32x4_s(third, Rough.round(x + 3 * rowBytes, d, d));
    v128.store(panel, v128.shuffle<u32>(ab, cd, 0, 2, 4, 6));
    v128.store(panel, v128.shuffle<u32>(ab, cd, 1, 3, 5, 7), 16);
    x += 32;
    panel += 32;
  } while (x < window + (values << 3));
}

/**
 * Adds the products of the first panel's lines with those of all `count` panels to 4 rows of `out`, which are `pitch`
 * values apart. Lines have `values` values. Panels go in pairs, so one more may be read, and 4 more columns written.
 */
export function addLineProducts(panels: usize, count: i32, values: i32, units: usize, out: usize, pitch: usize): void {
  const end = panels + ((<usize>(values + 1) >> 1) << 4);
  for (let p = 0, right = panels, rightUnits = units; p < count; p += 2, right += 2 * LINE_PANEL_BYTES) {
    let a0 = i32x4.splat(0);
    let a1 = a0;
    let b0 = a0;
    let b1 = a0;
    let c0 = a0;
    let c1 = a0;
    let d0 = a0;
    let d1 = a0;
    let x = panels;
    let y = right;
    // Unrolled, this loop overflows x86-64's registers, and is slower.
    do {
      const low = v128.load(y);
      const high = v128.load(y, LINE_PANEL_BYTES);
      const a = v128.load32_splat(x);
      a0 = Rough.addDot(a0, a, low);
      a1 = Rough.addDot(a1, a, high);
      const b = v128.load32_splat(x, 4);
      b0 = Rough.addDot(b0, b, low);
      b1 = Rough.addDot(b1, b, high);
      const c = v128.load32_splat(x, 8);
      c0 = Rough.addDot(c0, c, low);
      c1 = Rough.addDot(c1, c, high);
      const d = v128.load32_splat(x, 12);
      d0 = Rough.addDot(d0, d, low);
      d1 = Rough.addDot(d1, d, high);
      x += 16;
      y += 16;
    } while (x < end);
    Rough.flushRow(out, a0, a1, units, rightUnits);
    Rough.flushRow(out + (pitch << 3), b0, b1, units + 8, rightUnits);
    Rough.flushRow(out + (pitch << 4), c0, c1, units + 16, rightUnits);
    Rough.flushRow(out + pitch * 24, d0, d1, units + 24, rightUnits);
    out += 64;
    rightUnits += 64;
  }
}
