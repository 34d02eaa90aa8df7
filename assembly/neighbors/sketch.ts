// Sketches of rows and queries, and the arithmetic for finding the axes that they use.
//
// A vector's sketch is its coordinates on a few orthonormal axes, and last the length of what they leave of it. Two
// sketches are never further apart than their vectors, so a filter of sketches drops only rows that it may.
// Every matrix here is float64 and row-major, with an even stride.

import { Lanes } from '../core/lanes';
import { At } from '../core/memory';

function dot(a: usize, b: usize, bytes: usize): f64 {
  let sums = f64x2.splat(0);
  for (let at: usize = 0; at < bytes; at += 16) sums = Lanes.addProduct(sums, v128.load(a + at), v128.load(b + at));
  return Lanes.sumF64(sums);
}

class Block {
  /** Writes the products of a row of `a` with four of `b`, and if `pair` those of its next row `outBytes` further on. */
  @inline static multiply(pair: bool, a: usize, b: usize, bytes: usize, out: usize, outBytes: usize): void {
    let p0 = f64x2.splat(0);
    let p1 = p0;
    let p2 = p0;
    let p3 = p0;
    let q0 = p0;
    let q1 = p0;
    let q2 = p0;
    let q3 = p0;
    for (const end = a + bytes; a < end; a += 16, b += 16) {
      const p = v128.load(a);
      const q = pair ? v128.load(a + bytes) : p;
      const b0 = v128.load(b);
      p0 = Lanes.addProduct(p0, p, b0);
      if (pair) q0 = Lanes.addProduct(q0, q, b0);
      const b1 = v128.load(b + bytes);
      p1 = Lanes.addProduct(p1, p, b1);
      if (pair) q1 = Lanes.addProduct(q1, q, b1);
      const b2 = v128.load(b + 2 * bytes);
      p2 = Lanes.addProduct(p2, p, b2);
      if (pair) q2 = Lanes.addProduct(q2, q, b2);
      const b3 = v128.load(b + 3 * bytes);
      p3 = Lanes.addProduct(p3, p, b3);
      if (pair) q3 = Lanes.addProduct(q3, q, b3);
    }
    v128.store(out, Lanes.sumEach(p0, p1));
    v128.store(out, Lanes.sumEach(p2, p3), 16);
    if (!pair) return;
    v128.store(out + outBytes, Lanes.sumEach(q0, q1));
    v128.store(out + outBytes, Lanes.sumEach(q2, q3), 16);
  }
}

/** out = a·bᵀ. `bRows` is a multiple of 4. `a` is read once for every four of them, so it should fit in cache. */
export function multiplyRows(a: usize, aRows: i32, b: usize, bRows: i32, stride: usize, out: usize): void {
  const bytes = stride << 3;
  const outBytes = (<usize>bRows) << 3;
  for (const end = out + outBytes; out < end; out += 32, b += 4 * bytes) {
    let i: usize = 0;
    for (; i + 1 < <usize>aRows; i += 2) Block.multiply(true, a + i * bytes, b, bytes, out + i * outBytes, outBytes);
    if (aRows & 1) Block.multiply(false, a + i * bytes, b, bytes, out + i * outBytes, outBytes);
  }
}

/** A direction of which less than this share of the square is left was already spanned. */
const LEAST_REMAINDER: f64 = 1e-12;

/** One step of Gram-Schmidt: makes row `index` a unit vector at right angles to those before it, or else zero. */
export function orthonormalize(axes: usize, index: i32, stride: usize): void {
  const bytes = stride << 3;
  const axis = axes + <usize>index * bytes;
  const before = dot(axis, axis, bytes);
  for (let other = axes; other < axis; other += bytes) {
    const share = f64x2.splat(-dot(axis, other, bytes));
    for (let at: usize = 0; at < bytes; at += 16) {
      v128.store(axis + at, Lanes.addProduct(v128.load(axis + at), share, v128.load(other + at)));
    }
  }
  const after = dot(axis, axis, bytes);
  const factor = f64x2.splat(after > LEAST_REMAINDER * before ? 1 / sqrt(after) : 0);
  for (let at = axis; at < axis + bytes; at += 16) v128.store(at, f64x2.mul(v128.load(at), factor));
}

@unmanaged
export class Basis {
  stride!: usize;
  origin!: usize;
  /** `width` rows, each a unit vector or zero. The last is zero, to leave a place for the length of the rest. */
  axes!: usize;
  width!: i32;
}

export function describeBasis(basis: Basis, stride: usize, origin: usize, axes: usize, width: i32): void {
  basis.stride = stride;
  basis.origin = origin;
  basis.axes = axes;
  basis.width = width;
}

/** Writes the sketches of `count` float64 points. `work` has room for that many, and may be the points themselves. */
export function sketchPoints(basis: Basis, points: usize, count: i32, work: usize, sketches: usize): void {
  const bytes = basis.stride << 3;
  const origin = basis.origin;
  for (let row: usize = 0; row < <usize>count * bytes; row += bytes) {
    for (let at: usize = 0; at < bytes; at += 16) {
      v128.store(work + row + at, f64x2.sub(v128.load(points + row + at), v128.load(origin + at)));
    }
  }
  const sketchBytes = (<usize>basis.width) << 3;
  multiplyRows(work, count, basis.axes, basis.width, basis.stride, sketches);
  for (; count > 0; count--, work += bytes, sketches += sketchBytes) {
    const rest = dot(work, work, bytes) - dot(sketches, sketches, sketchBytes);
    At.setDouble(sketches, basis.width - 1, sqrt(max(rest, 0)));
  }
}
