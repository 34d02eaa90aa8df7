// Stored rows, and their direct scan: row-major values of the space's type, with one float64 unit scale for each row
// under cosine.

import { Distance, Metric, Space, unitScale } from './distance';
import { Query } from './query';

@unmanaged
export class Rows {
  space!: Space;
  values!: usize;
  scales!: usize;

  @inline row(slot: i32): usize {
    return this.values + ((<usize>slot * this.space.stride) << (this.space.doubles ? 3 : 2));
  }

  @inline scale(slot: i32): f64 {
    return this.space.metric === Metric.Cosine ? load<f64>(this.scales + ((<usize>slot) << 3)) : 1;
  }
}

export function describeRows(rows: Rows, space: Space, values: usize, scales: usize): void {
  rows.space = space;
  rows.values = values;
  rows.scales = scales;
}

/** Stores the unit scales of slots `from` to `to`. */
export function measureRows(rows: Rows, from: i32, to: i32): void {
  const stride = rows.space.stride;
  for (let slot = from; slot < to; slot++) {
    const scale = rows.space.doubles ? unitScale<f64>(rows.row(slot), stride) : unitScale<f32>(rows.row(slot), stride);
    store<f64>(rows.scales + ((<usize>slot) << 3), scale);
  }
}

// Each branch inlines the loop with its metric as a constant.
function rawDistance<T>(metric: Metric, row: usize, scale: f64, point: usize, stride: usize): f64 {
  if (metric === Metric.Euclidean) return Distance.raw<T>(Metric.Euclidean, row, 1, point, stride);
  if (metric === Metric.Cosine) return Distance.raw<T>(Metric.Cosine, row, scale, point, stride);
  if (metric === Metric.Manhattan) return Distance.raw<T>(Metric.Manhattan, row, 1, point, stride);
  return Distance.raw<T>(Metric.Hamming, row, 1, point, stride);
}

/** Offers one row at its exact distance, and tells whether that tightened the query's limit. */
export function scoreRow(rows: Rows, query: Query, slot: i32): bool {
  const space = rows.space;
  const scale = rows.scale(slot);
  if (scale === 0 || query.isZero) return query.offer(space, 1, slot);
  const raw = space.doubles
    ? rawDistance<f64>(space.metric, rows.row(slot), scale, query.point, space.stride)
    : rawDistance<f32>(space.metric, rows.row(slot), scale, query.point, space.stride);
  return raw <= query.rawLimit && query.offer(space, Distance.finish(space, raw), slot);
}

/** Offers to each query every one of the first `rowCount` rows whose byte in `allowed` is set. */
export function scanRows(rows: Rows, rowCount: i32, allowed: usize, queries: usize, queryCount: i32): void {
  for (let i = 0; i < queryCount; i++) {
    const query = Query.at(queries, i);
    for (let slot = 0; slot < rowCount; slot++) if (load<u8>(allowed + <usize>slot)) scoreRow(rows, query, slot);
  }
}
