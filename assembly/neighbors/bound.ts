// The filter's test. With D the integer product of a row and a query, the row is dropped only if, in float32,
//
//   D · row.step · query.step + row.error · query.reach + query.offset < row.floor
//
// which proves that it lies beyond the query's limit. docs/neighbors.md derives each metric's terms and margins.

import { Filter, MARGIN } from './quantize';
import { Query } from './query';
import { scoreRow } from './rows';
import { ERRORS, FLOORS, PRODUCT_BYTES, Product, panelBytes, STEPS, TILE_ROWS } from './tiles';

/** Past this, the square of a reach would overflow float32. */
const LARGEST_REACH: f64 = 1e18;

/** Writes the terms of the row just quantized; `lane` is its panel's address plus 4 bytes for each row before it. */
export function boundRow(filter: Filter, lane: usize): void {
  const usable = isFinite(filter.error);
  const squared = filter.product === Product.Dot16 || filter.product === Product.Dot8;
  const loss = squared ? filter.error * filter.error : filter.error;
  const floor = 0.5 * (filter.norm - loss) - MARGIN * (filter.norm + loss);
  store<f32>(lane, usable ? <f32>floor : -Infinity, FLOORS);
  store<f32>(lane, usable ? <f32>filter.error : 0, ERRORS);
  store<f32>(lane, filter.step, STEPS);
}

/** Brings the query's terms up to date with its limit. */
export function boundQuery(filter: Filter, query: Query): void {
  query.reach = 0;
  if (filter.product === Product.Equal) {
    query.offset = <f32>(query.rawLimit - <f64>filter.rows.space.stride);
    return;
  }
  const squared = filter.product !== Product.Minimum;
  const reach = (squared ? sqrt(query.rawLimit) : query.rawLimit) * filter.unit + query.codeError;
  if (reach > LARGEST_REACH) {
    query.offset = Infinity;
    return;
  }
  const span = squared ? reach * reach : reach;
  query.offset = <f32>(0.5 * (span - query.codeNorm) + MARGIN * (span + query.codeNorm));
  if (squared) query.reach = <f32>reach;
}

class Panel {
  /** The test for four rows. */
  @inline static dropped(panel: usize, products: usize, step: v128, reach: v128, offset: v128): v128 {
    const product = f32x4.mul(f32x4.convert_i32x4_s(v128.load(products)), v128.load(panel, STEPS));
    const slack = f32x4.add(f32x4.mul(v128.load(panel, ERRORS), reach), offset);
    return f32x4.lt(f32x4.add(f32x4.mul(product, step), slack), v128.load(panel, FLOORS));
  }
}

/** Scores exactly the rows named by the bits of `kept`. */
export function rescore(filter: Filter, query: Query, firstSlot: i32, kept: i32, allowed: usize): void {
  let tightened = false;
  for (; kept !== 0; kept &= kept - 1) {
    const slot = firstSlot + ctz(kept);
    if (load<u8>(allowed + <usize>slot) && scoreRow(filter.rows, query, slot)) tightened = true;
  }
  if (tightened) boundQuery(filter, query);
}

/** Tests the products of `tileCount` tiles from `firstTile`, and scores the allowed rows that the bound leaves. */
export function siftTiles(
  filter: Filter,
  firstTile: i32,
  tileCount: i32,
  rowCount: i32,
  allowed: usize,
  queries: usize,
  queryCount: i32,
  products: usize,
): void {
  const bytes = panelBytes(filter.rows.space.stride);
  const gap = filter.gap;
  for (let index = firstTile; index < firstTile + tileCount; index++) {
    const tile = filter.tiles + <usize>index * bytes;
    for (let i = 0; i < queryCount; i++, products += PRODUCT_BYTES) {
      const query = Query.at(queries, i);
      const step = f32x4.splat(query.step);
      const reach = f32x4.splat(query.reach);
      const offset = f32x4.splat(query.offset);
      const low = i16x8.narrow_i32x4_s(
        Panel.dropped(tile, products, step, reach, offset),
        Panel.dropped(tile + gap, products + 16, step, reach, offset),
      );
      const high = i16x8.narrow_i32x4_s(
        Panel.dropped(tile + 2 * gap, products + 32, step, reach, offset),
        Panel.dropped(tile + 3 * gap, products + 48, step, reach, offset),
      );
      const dropped = i8x16.bitmask(i8x16.narrow_i16x8_s(low, high));
      if (dropped === 0xffff) continue;
      const firstSlot = index * TILE_ROWS;
      rescore(filter, query, firstSlot, ~dropped & ((1 << min(TILE_ROWS, rowCount - firstSlot)) - 1), allowed);
    }
  }
}
