// The filter's test. With D the integer product of a row and a query, the row is dropped only if, in float32,
//
//   D · row.step · query.step + row.error · query.reach + query.offset < row.floor
//
// which proves that it lies beyond the query's limit. docs/neighbors.md derives each metric's terms and margins.

import { Filter, MARGIN } from './quantize';
import { QUERY_BYTES, QUERY_OWN_BYTES, Query } from './query';
import { scoreRow } from './rows';
import { ERRORS, FLOORS, PRODUCT_BYTES, Product, panelBytes, STEPS, TILE_ROWS } from './tiles';

/** Past this, the square of a reach would overflow float32. */
const LARGEST_REACH: f64 = 1e18;
const TERMS_BYTES: usize = 32;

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

/** One filter's view of a query. */
@unmanaged
export class Terms {
  step!: f32;
  reach!: f32;
  offset!: f32;
  codeNorm!: f64;
  codeError!: f64;

  @inline static of(query: Query, filter: Filter): Terms {
    return changetype<Terms>(changetype<usize>(query) + QUERY_OWN_BYTES + <usize>filter.level * TERMS_BYTES);
  }
}

/** Brings the query's terms up to date with its limit. */
export function boundQuery(filter: Filter, query: Query): void {
  const terms = Terms.of(query, filter);
  terms.reach = 0;
  if (filter.product === Product.Equal) {
    terms.offset = <f32>(query.rawLimit - <f64>filter.stride);
    return;
  }
  const squared = filter.product !== Product.Minimum;
  const reach = (squared ? sqrt(query.rawLimit) : query.rawLimit) * filter.unit + terms.codeError;
  if (reach > LARGEST_REACH) {
    terms.offset = Infinity;
    return;
  }
  const span = squared ? reach * reach : reach;
  terms.offset = <f32>(0.5 * (span - terms.codeNorm) + MARGIN * (span + terms.codeNorm));
  if (squared) terms.reach = <f32>reach;
}

class Panel {
  /** The test for four rows. */
  @inline static dropped(panel: usize, products: usize, step: v128, reach: v128, offset: v128): v128 {
    const product = f32x4.mul(f32x4.convert_i32x4_s(v128.load(products)), v128.load(panel, STEPS));
    const slack = f32x4.add(f32x4.mul(v128.load(panel, ERRORS), reach), offset);
    return f32x4.lt(f32x4.add(f32x4.mul(product, step), slack), v128.load(panel, FLOORS));
  }
}

/** Rows of one tile that the bound leaves for one query: bit i of `rows` stands for `firstSlot + i`. */
@unmanaged
class Mark {
  query!: Query;
  firstSlot!: i32;
  rows!: i32;
}

export const MARK_BYTES: usize = 12;

/**
 * Tests the products of `tileCount` tiles from `firstTile`. It lists the allowed rows that the bound leaves in `marks`,
 * ending with a mark of no rows, and gives their number. `allowed` must be readable to the end of the last tile.
 */
export function markRows(
  filter: Filter,
  firstTile: i32,
  tileCount: i32,
  rowCount: i32,
  allowed: usize,
  queries: usize,
  queryCount: i32,
  products: usize,
  marks: usize,
): i32 {
  const bytes = panelBytes(filter.stride);
  const gap = filter.gap;
  const toTerms = changetype<usize>(Terms.of(changetype<Query>(0), filter));
  const queriesEnd = queries + <usize>queryCount * QUERY_BYTES;
  let kept = 0;
  for (let index = firstTile; index < firstTile + tileCount; index++) {
    const tile = filter.tiles + <usize>index * bytes;
    const firstSlot = index * TILE_ROWS;
    const inUse = (1 << min(TILE_ROWS, rowCount - firstSlot)) - 1;
    const candidates = inUse & i8x16.bitmask(i8x16.ne(v128.load(allowed + <usize>firstSlot), i8x16.splat(0)));
    for (let query = queries; query < queriesEnd; query += QUERY_BYTES, products += PRODUCT_BYTES) {
      const terms = changetype<Terms>(query + toTerms);
      const step = f32x4.splat(terms.step);
      const reach = f32x4.splat(terms.reach);
      const offset = f32x4.splat(terms.offset);
      const low = i16x8.narrow_i32x4_s(
        Panel.dropped(tile, products, step, reach, offset),
        Panel.dropped(tile + gap, products + 16, step, reach, offset),
      );
      const high = i16x8.narrow_i32x4_s(
        Panel.dropped(tile + 2 * gap, products + 32, step, reach, offset),
        Panel.dropped(tile + 3 * gap, products + 48, step, reach, offset),
      );
      const rows = candidates & ~i8x16.bitmask(i8x16.narrow_i16x8_s(low, high));
      if (rows === 0) continue;
      const mark = changetype<Mark>(marks);
      mark.query = changetype<Query>(query);
      mark.firstSlot = firstSlot;
      mark.rows = rows;
      marks += MARK_BYTES;
      kept += popcnt(rows);
    }
  }
  changetype<Mark>(marks).rows = 0;
  return kept;
}

/** Scores the marked rows exactly, and keeps the queries' terms up to date. `sketched` is 0 if there is no such filter. */
export function scoreMarks(whole: Filter, sketched: Filter, marks: usize): void {
  for (; changetype<Mark>(marks).rows !== 0; marks += MARK_BYTES) {
    const mark = changetype<Mark>(marks);
    let tightened = false;
    for (let rows = mark.rows; rows !== 0; rows &= rows - 1) {
      if (scoreRow(whole.rows, mark.query, mark.firstSlot + ctz(rows))) tightened = true;
    }
    if (!tightened) continue;
    boundQuery(whole, mark.query);
    if (changetype<usize>(sketched) !== 0) boundQuery(sketched, mark.query);
  }
}
