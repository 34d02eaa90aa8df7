// The exact distance, which alone decides the order of neighbours.
//
// A raw distance is the float64 sum of one term for each column. Column j goes to partial sum j mod 4, and the total
// is (s0 + s2) + (s1 + s3), with no fused multiply-add; the reference backend adds in the same order. Rows are padded
// with zeros to `stride`, a multiple of 4, which changes no sum.

import { Lanes } from '../core/lanes';

export const enum Metric {
  Euclidean = 0,
  Cosine = 1,
  Manhattan = 2,
  Hamming = 3,
  /** −q·x. */
  Dot = 4,
  /** Differing bits. A row and a point are then `stride` words of 32 bits. */
  Bits = 5,
}

/** What a distance is measured with. */
@unmanaged
export class Space {
  metric!: Metric;
  cols!: i32;
  stride!: usize;
  /** Stored rows are float64, not float32. Queries are always float64. */
  doubles!: bool;
}

export function describeSpace(space: Space, metric: Metric, cols: i32, stride: usize, doubles: bool): void {
  space.metric = metric;
  space.cols = cols;
  space.stride = stride;
  space.doubles = doubles;
}

export class Distance {
  @inline static term(metric: Metric, a: v128, b: v128): v128 {
    if (metric === Metric.Hamming) return v128.and(f64x2.ne(a, b), f64x2.splat(1));
    if (metric === Metric.Dot) return f64x2.mul(a, b);
    const difference = f64x2.sub(a, b);
    return metric === Metric.Manhattan ? f64x2.abs(difference) : f64x2.mul(difference, difference);
  }

  /** Under cosine, `row` is multiplied by `scale` first. */
  @inline static raw<T>(metric: Metric, row: usize, scale: f64, point: usize, stride: usize): f64 {
    const factor = f64x2.splat(scale);
    let low = f64x2.splat(0);
    let high = low;
    let j: usize = 0;
    do {
      let a = Lanes.loadPair<T>(row, j);
      let b = Lanes.loadPair<T>(row + 2 * sizeof<T>(), j);
      if (metric === Metric.Cosine) {
        a = f64x2.mul(a, factor);
        b = f64x2.mul(b, factor);
      }
      low = f64x2.add(low, Distance.term(metric, a, v128.load(point + (j << 3))));
      high = f64x2.add(high, Distance.term(metric, b, v128.load(point + (j << 3), 16)));
      j += 4;
    } while (j < stride);
    const sum = Lanes.sumF64(f64x2.add(low, high));
    return metric === Metric.Dot ? 0 - sum : sum;
  }

  @inline static differingBits(row: usize, point: usize, stride: usize): f64 {
    let count: i64 = 0;
    for (const end = row + (stride << 2); row < end; row += 16, point += 16) {
      count += popcnt(load<i64>(row) ^ load<i64>(point)) + popcnt(load<i64>(row, 8) ^ load<i64>(point, 8));
    }
    return <f64>(<i32>count);
  }

  @inline static finish(space: Space, raw: f64): f64 {
    const metric = space.metric;
    if (metric === Metric.Euclidean) return sqrt(raw);
    // Rounding can leave a unit vector a little longer than 1.
    if (metric === Metric.Cosine) return min(0.5 * raw, 2);
    return metric === Metric.Hamming ? raw / <f64>space.cols : raw;
  }

  /** No raw distance above this finishes at or below `distance`. The constant covers squares that underflow. */
  @inline static rawLimit(space: Space, distance: f64): f64 {
    const metric = space.metric;
    if (metric === Metric.Euclidean) return distance * distance * (1 + 1e-15) + 1e-300;
    if (metric === Metric.Cosine) return distance < 2 ? 2 * distance + 1e-300 : Infinity;
    return metric === Metric.Hamming ? distance * <f64>space.cols + 0.5 : distance;
  }
}

const TINY_SUM: f64 = 1e-270;
const LIFT: f64 = 1e180;

function sumOfSquares<T>(row: usize, stride: usize, scale: f64): f64 {
  const factor = f64x2.splat(scale);
  let low = f64x2.splat(0);
  let high = low;
  for (let j: usize = 0; j < stride; j += 4) {
    const a = f64x2.mul(Lanes.loadPair<T>(row, j), factor);
    const b = f64x2.mul(Lanes.loadPair<T>(row, j + 2), factor);
    low = f64x2.add(low, f64x2.mul(a, a));
    high = f64x2.add(high, f64x2.mul(b, b));
  }
  return Lanes.sumF64(f64x2.add(low, high));
}

/** 1 / ‖row‖, or 0 for a zero vector. A row whose squares would underflow is measured at a larger scale. */
export function unitScale<T>(row: usize, stride: usize): f64 {
  const sum = sumOfSquares<T>(row, stride, 1);
  const scale = sum < TINY_SUM ? LIFT / sqrt(sumOfSquares<T>(row, stride, LIFT)) : 1 / sqrt(sum);
  return isFinite(scale) ? scale : 0;
}

/** Turns `count` float64 points into unit vectors, in place. Zero vectors become all zeros. */
export function normalizePoints(points: usize, count: i32, stride: usize): void {
  for (let i = 0; i < count; i++, points += stride << 3) {
    const factor = f64x2.splat(unitScale<f64>(points, stride));
    for (let at = points; at < points + (stride << 3); at += 16) v128.store(at, f64x2.mul(v128.load(at), factor));
  }
}

export function isZeroPoint(point: usize, stride: usize): bool {
  for (let j: usize = 0; j < stride; j++) if (load<f64>(point + (j << 3)) !== 0) return false;
  return true;
}
