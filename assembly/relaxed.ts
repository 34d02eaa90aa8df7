// The second module: only the kernels that gain from relaxed SIMD. It shares the standard module's memory.

import { Product, Tiles } from './neighbors/tiles';

export function multiplyDot8(
  tile: usize,
  tiles: i32,
  gap: usize,
  stride: usize,
  codes: usize,
  queries: i32,
  out: usize,
): void {
  Tiles.multiply(Product.Dot8, tile, tiles, gap, stride, codes, queries, out);
}

/** Should give 2·a·b. Engines that implement a draft of relaxed SIMD accept the instruction but get this wrong. */
export function probeDot(a: i8, b: i8): i32 {
  return i16x8.extract_lane_s(i16x8.relaxed_dot_i8x16_i7x16_s(i8x16.splat(a), i8x16.splat(b)), 0);
}
