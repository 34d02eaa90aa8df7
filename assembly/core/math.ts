// Elementary functions on two float64 lanes. The standard library's are scalar, and need tables in memory.

const ONE_BITS: i64 = 0x3ff << 52;
const SQRT_HALF_BITS: i64 = 0x3fe6a09e << 32;
const MANTISSA: i64 = (1 << 52) - 1;
const TWO_TO_52: f64 = 4503599627370496;
// ln 2 in two parts; the first has so few bits that its product with an exponent is exact.
const LN2_HIGH: f64 = 0.6931471803691238;
const LN2_LOW: f64 = 1.9082149292705877e-10;

export class Elementary {
  /** a + b·x */
  @inline static line(a: f64, b: f64, x: v128): v128 {
    return f64x2.add(f64x2.splat(a), f64x2.mul(f64x2.splat(b), x));
  }

  /** a + b·x */
  @inline static step(a: v128, b: v128, x: v128): v128 {
    return f64x2.add(a, f64x2.mul(b, x));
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
    const low = Elementary.step(Elementary.line(2.0 / 3, 2.0 / 5, z), Elementary.line(2.0 / 7, 2.0 / 9, z), z2);
    const middle = Elementary.step(Elementary.line(2.0 / 11, 2.0 / 13, z), Elementary.line(2.0 / 15, 2.0 / 17, z), z2);
    const high = Elementary.line(2.0 / 19, 2.0 / 21, z);
    const series = f64x2.mul(z, Elementary.step(low, Elementary.step(middle, high, z4), z4));
    const small = f64x2.sub(f64x2.mul(k, f64x2.splat(LN2_LOW)), f64x2.mul(s, f64x2.sub(f, series)));
    return Elementary.step(f64x2.add(f, small), k, f64x2.splat(LN2_HIGH));
  }
}
