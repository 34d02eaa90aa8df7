// Elementary functions on two float64 lanes. The standard library's are scalar, and need tables in memory.

import { Lanes } from './lanes';

const ONE_BITS: i64 = 0x3ff << 52;
const SQRT_HALF_BITS: i64 = 0x3fe6a09e << 32;
const MANTISSA: i64 = (1 << 52) - 1;
const TWO_TO_52: f64 = 4503599627370496;
/** Adding this rounds a float64 to an integer. */
const ROUNDER: f64 = 1.5 * TWO_TO_52;
// ln 2 in two parts; the first has so few bits that its product with an exponent is exact.
const LN2_HIGH: f64 = 0.6931471803691238;
const LN2_LOW: f64 = 1.9082149292705877e-10;

export class Elementary {
  /** a + b·x */
  @inline static line(a: f64, b: f64, x: v128): v128 {
    return f64x2.add(f64x2.splat(a), f64x2.mul(f64x2.splat(b), x));
  }

  /** a + b·x + c·x² + d·x³ */
  @inline static cubic(a: f64, b: f64, c: f64, d: f64, x: v128, x2: v128): v128 {
    return Lanes.addProduct(Elementary.line(a, b, x), Elementary.line(c, d, x), x2);
  }

  @inline static round(x: v128): v128 {
    return f64x2.sub(f64x2.add(x, f64x2.splat(ROUNDER)), f64x2.splat(ROUNDER));
  }

  /** 2^k for whole k from -1022 to 1023. */
  @inline static powerOfTwo(k: v128): v128 {
    return i64x2.shl(f64x2.add(k, f64x2.splat(TWO_TO_52 + 1023)), 52);
  }

  /** eˣ = 2^k·eʳ with |r| ≤ ln 2 / 2, by Taylor's series to r¹³. 2^k comes in two halves, to reach the denormals. */
  @inline static exp(x: v128): v128 {
    const clamped = f64x2.pmin(f64x2.pmax(x, f64x2.splat(-746)), f64x2.splat(710));
    const k = Elementary.round(f64x2.mul(clamped, f64x2.splat(Math.LOG2E)));
    const r = Lanes.addProduct(Lanes.addProduct(clamped, k, f64x2.splat(-LN2_HIGH)), k, f64x2.splat(-LN2_LOW));
    const r2 = f64x2.mul(r, r);
    const r4 = f64x2.mul(r2, r2);
    const low = Elementary.cubic(1.0 / 2, 1.0 / 6, 1.0 / 24, 1.0 / 120, r, r2);
    const middle = Elementary.cubic(1.0 / 720, 1.0 / 5040, 1.0 / 40320, 1.0 / 362880, r, r2);
    const high = Elementary.cubic(1.0 / 3628800, 1.0 / 39916800, 1.0 / 479001600, 1.0 / 6227020800.0, r, r2);
    const tail = Lanes.addProduct(low, Lanes.addProduct(middle, high, r4), r4);
    const series = f64x2.add(f64x2.splat(1), Lanes.addProduct(r, tail, r2));
    const half = Elementary.round(f64x2.mul(k, f64x2.splat(0.5)));
    return f64x2.mul(f64x2.mul(series, Elementary.powerOfTwo(half)), Elementary.powerOfTwo(f64x2.sub(k, half)));
  }

  /**
   * The natural logarithm of positive normal numbers; finite at 0. With x = 2^k·(1 + f), 1 + f in [√½, √2) and
   * s = f / (2 + f), log(1 + f) = 2·atanh s = f − s·(f − Σ 2·s^2n / (2n + 1)).
   */
  @inline static log(x: v128): v128 {
    const shifted = i64x2.add(x, i64x2.splat(ONE_BITS - SQRT_HALF_BITS));
    const k = f64x2.sub(v128.or(i64x2.shr_u(shifted, 52), f64x2.splat(TWO_TO_52)), f64x2.splat(TWO_TO_52 + 1023));
    const f = f64x2.sub(
      i64x2.add(v128.and(shifted, i64x2.splat(MANTISSA)), i64x2.splat(SQRT_HALF_BITS)),
      f64x2.splat(1),
    );
    const s = f64x2.div(f, f64x2.add(f, f64x2.splat(2)));
    const z = f64x2.mul(s, s);
    const z2 = f64x2.mul(z, z);
    const z4 = f64x2.mul(z2, z2);
    const low = Elementary.cubic(2.0 / 3, 2.0 / 5, 2.0 / 7, 2.0 / 9, z, z2);
    const middle = Elementary.cubic(2.0 / 11, 2.0 / 13, 2.0 / 15, 2.0 / 17, z, z2);
    const high = Elementary.line(2.0 / 19, 2.0 / 21, z);
    const series = f64x2.mul(z, Lanes.addProduct(low, Lanes.addProduct(middle, high, z4), z4));
    const small = f64x2.sub(f64x2.mul(k, f64x2.splat(LN2_LOW)), f64x2.mul(s, f64x2.sub(f, series)));
    return Lanes.addProduct(f64x2.add(f, small), k, f64x2.splat(LN2_HIGH));
  }
}
