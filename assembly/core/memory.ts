/** Element access to arrays that are bare pointers. */
export class At {
  @inline static int(array: usize, i: i32): i32 {
    return load<i32>(array + ((<usize>i) << 2));
  }

  @inline static setInt(array: usize, i: i32, value: i32): void {
    store<i32>(array + ((<usize>i) << 2), value);
  }

  /** Adds to an element, and gives what it was before. */
  @inline static bump(array: usize, i: i32, amount: i32): i32 {
    const before = At.int(array, i);
    At.setInt(array, i, before + amount);
    return before;
  }

  @inline static double(array: usize, i: i32): f64 {
    return load<f64>(array + ((<usize>i) << 3));
  }

  @inline static setDouble(array: usize, i: i32, value: f64): void {
    store<f64>(array + ((<usize>i) << 3), value);
  }

  @inline static addDouble(array: usize, i: i32, amount: f64): void {
    At.setDouble(array, i, At.double(array, i) + amount);
  }

  /** Adds two pairs to the four float64 values at `at`. */
  @inline static addFour(at: usize, low: v128, high: v128): void {
    v128.store(at, f64x2.add(v128.load(at), low));
    v128.store(at, f64x2.add(v128.load(at, 16), high), 16);
  }

  // memory.fill and memory.copy call into the engine, which costs more than a short loop does.

  /** Zeroes `bytes` rounded up to a multiple of 16. */
  @inline static clear(array: usize, bytes: usize): void {
    for (let at: usize = 0; at < bytes; at += 16) v128.store(array + at, i32x4.splat(0));
  }

  /** Copies `bytes`, a multiple of 4, between arrays that do not overlap. */
  @inline static copy(to: usize, from: usize, bytes: usize): void {
    let at: usize = 0;
    for (; at + 16 <= bytes; at += 16) v128.store(to + at, v128.load(from + at));
    for (; at < bytes; at += 4) store<u32>(to + at, load<u32>(from + at));
  }
}
