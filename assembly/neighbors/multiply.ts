// One copy of the tile loop for each product that standard SIMD can compute; relaxed.ts has the fourth.

import { Product, Tiles } from './tiles';

export function multiplyDot16(
  tile: usize,
  tiles: i32,
  gap: usize,
  stride: usize,
  codes: usize,
  queries: i32,
  out: usize,
): void {
  Tiles.multiply(Product.Dot16, tile, tiles, gap, stride, codes, queries, out);
}

export function multiplyMinimum(
  tile: usize,
  tiles: i32,
  gap: usize,
  stride: usize,
  codes: usize,
  queries: i32,
  out: usize,
): void {
  Tiles.multiply(Product.Minimum, tile, tiles, gap, stride, codes, queries, out);
}

export function multiplyEqual(
  tile: usize,
  tiles: i32,
  gap: usize,
  stride: usize,
  codes: usize,
  queries: i32,
  out: usize,
): void {
  Tiles.multiply(Product.Equal, tile, tiles, gap, stride, codes, queries, out);
}
