/** Operations across the lanes of one vector. Static methods, because no linter parses `@inline function`. */
export class Lanes {
  @inline static sumF64(v: v128): f64 {
    return f64x2.extract_lane(v, 0) + f64x2.extract_lane(v, 1);
  }

  /** The sum of a's lanes, and that of b's. */
  @inline static sumEach(a: v128, b: v128): v128 {
    return f64x2.add(v128.shuffle<u64>(a, b, 0, 2), v128.shuffle<u64>(a, b, 1, 3));
  }

  /** sum + a·b in float64, rounded twice. */
  @inline static addProduct(sum: v128, a: v128, b: v128): v128 {
    return f64x2.add(sum, f64x2.mul(a, b));
  }

  @inline static sumF32(v: v128): f32 {
    const halves = f32x4.add(v, Lanes.highHalf(v));
    return f32x4.extract_lane(halves, 0) + f32x4.extract_lane(halves, 1);
  }

  @inline static maxF32(v: v128): f32 {
    const halves = f32x4.pmax(v, Lanes.highHalf(v));
    return max(f32x4.extract_lane(halves, 0), f32x4.extract_lane(halves, 1));
  }

  @inline static highHalf(v: v128): v128 {
    return v128.shuffle<u64>(v, v, 1, 1);
  }

  /** Elements `at` and `at + 1` of an array of T (f32 or f64), as two float64 lanes. */
  @inline static loadPair<T>(values: usize, at: usize): v128 {
    if (sizeof<T>() === 4) return f64x2.promote_low_f32x4(v128.load64_zero(values + (at << 2)));
    return v128.load(values + (at << 3));
  }
}
