// Finds the best split of a node in a block (see block.ts), as search.ts and cuts.ts would. The caller guarantees
// squared error or two classes under Gini, two branches, and leaves of any size.

import { At } from '../core/memory';
import { drawBelow, mix } from '../core/random';
import { BlockColumn, DRAWN, ENTRIES, FEATURES, NUMBERS, orderNode, PAIRS, SUMS } from './block';
import { gainCeiling } from './ceiling';
import { Column } from './column';
import { Cut, groupInOrder } from './cuts';
import { SINGLE_CATEGORY_SHARE } from './grouping';
import { Grower, TALLY_BYTES } from './grower';
import { pairRows, Tally } from './tally';

export class Places {
  @inline static entry(block: usize, ordered: BlockColumn, place: u64): u32 {
    return load<u32>(block + (ordered.rowAt(place) << 2), ENTRIES);
  }

  @inline static pair(block: usize, ordered: BlockColumn, place: u64): v128 {
    return v128.load(block + (ordered.rowAt(place) << 4), PAIRS);
  }

  @inline static sumBefore(block: usize, place: u64): v128 {
    return v128.load(block + ((<usize>place) << 4), SUMS);
  }

  /** The first place of the missing cells, as a bit; or 0. */
  @inline static firstMissing(block: usize, column: Column, ordered: BlockColumn, firsts: u64): u64 {
    if (column.missingRank < 0) return 0;
    const last = 63 - clz(firsts);
    return u64(column.rankOf(Places.entry(block, ordered, last)) === column.missingRank) << last;
  }

  /** Gives the total. */
  @inline static addUp(block: usize, ordered: BlockColumn, places: u64): v128 {
    let sum = f64x2.splat(0);
    do {
      const place = ctz(places);
      v128.store(block + ((<usize>place) << 4), sum, SUMS);
      sum = f64x2.add(sum, Places.pair(block, ordered, place));
      places &= places - 1;
    } while (places !== 0);
    return sum;
  }

  /**
   * Tries a cut before each of one or more places, with `carried` on the left too. Gives the best and those after it, or 0.
   * Gains order as their bits do, and integers can be chosen without a branch.
   */
  @inline static chooseCut(g: Grower, cuts: u64, carried: v128): u64 {
    const block = g.block;
    const share = g.share;
    const weight = g.weight;
    const scale = g.scanScale;
    const margin = g.margin;
    let bar = reinterpret<i64>(g.bar);
    let best: u64 = 0;
    do {
      const gain = Cut.gain(f64x2.add(carried, Places.sumBefore(block, ctz(cuts))), share, weight, scale);
      best = select(cuts, best, reinterpret<i64>(gain) > bar);
      bar = select(reinterpret<i64>(gain + margin), bar, reinterpret<i64>(gain) > bar);
      cuts &= cuts - 1;
    } while (cuts !== 0);
    g.bar = reinterpret<f64>(bar);
    return best;
  }
}

/** Gives the places that go right in the best threshold, or 0 if none cleared the bar. */
function cutPlaces(g: Grower, places: u64, firsts: u64, missing: u64, total: v128): u64 {
  const cuts = firsts & (firsts - 1);
  const ifRight = Places.chooseCut(g, cuts, f64x2.splat(0));
  if (missing === 0 || cuts === missing) return places & (ifRight | -ifRight);
  const ifLeft = Places.chooseCut(g, cuts ^ missing, f64x2.sub(total, Places.sumBefore(g.block, ctz(missing))));
  return places & (ifLeft ? (ifLeft | -ifLeft) & (missing - 1) : ifRight | -ifRight);
}

/** Tries the groupings of cuts.ts, from tallies that are summed as the reference's are. */
export function groupPlaces(g: Grower, ordered: BlockColumn, places: u64, firsts: u64): u64 {
  const block = g.block;
  g.tallies = g.loneTallies;
  let tally = g.tallies - TALLY_BYTES;
  let sum = f64x2.splat(0);
  for (let rest = places; rest !== 0; rest &= rest - 1) {
    const isFirst = (firsts >> ctz(rest)) & 1;
    tally += <usize>isFirst * TALLY_BYTES;
    sum = f64x2.add(v128.and(sum, i64x2.splat(isFirst - 1)), Places.pair(block, ordered, ctz(rest)));
    changetype<Tally>(tally).pair = sum;
  }
  if (!groupInOrder(g, <i32>popcnt(firsts))) return 0;
  let right: u64 = 0;
  for (let i = 0; firsts !== 0; firsts &= firsts - 1, i++) {
    const onwards = firsts | -firsts;
    right = (right & ~onwards) | (onwards & -(<u64>At.int(g.chosen, 2 * i + 1)));
  }
  return right & places;
}

/** As cutPlaces, for categories. */
function partPlaces(g: Grower, ordered: BlockColumn, places: u64, firsts: u64, total: v128): u64 {
  const block = g.block;
  const share = g.share;
  const weight = g.weight;
  const scale = g.scanScale;
  const margin = g.margin;
  const least = g.categoryPenalty === 0 ? Infinity : SINGLE_CATEGORY_SHARE * weight;
  // The trailing zeros of no bits at all are 64.
  v128.store(block + 16 * 64, total, SUMS);
  let bar = reinterpret<i64>(g.bar);
  let best: u64 = 0;
  let squares: f64 = 0;
  let before = f64x2.splat(0);
  let rest = firsts;
  do {
    const next = rest & (rest - 1);
    const after = Places.sumBefore(block, ctz(next));
    const own = f64x2.sub(after, before);
    const ownWeight = f64x2.extract_lane(own, 1);
    const sum = f64x2.extract_lane(own, 0) - share * ownWeight;
    const square = (sum * sum) / ownWeight;
    const gain = square / (scale * (weight - ownWeight));
    const bits = select(reinterpret<i64>(gain), i64.MIN_VALUE, ownWeight >= least);
    best = select(rest, best, bits > bar);
    bar = select(reinterpret<i64>(gain + margin), bar, bits > bar);
    squares += square;
    before = after;
    rest = next;
  } while (rest !== 0);
  g.bar = reinterpret<f64>(bar);
  const grouped = Cut.mayGroup(g, <i32>popcnt(firsts), squares) ? groupPlaces(g, ordered, places, firsts) : 0;
  const later = best & (best - 1);
  return grouped ? grouped : select(places & (~(best | -best) | later | -later), 0, best !== 0);
}

/** For the node that has just been measured. Gives the column of its best split, whose places are left in `g`; or -1. */
export function searchBlock(g: Grower, rows: u64): i32 {
  const block = g.block;
  if (!g.isPaired) pairRows(g);
  for (let rest = rows, pairs = g.rowPairs, i: usize = 0; rest !== 0; rest &= rest - 1, i++) {
    const row = <usize>ctz(rest);
    v128.store(block + (row << 4), v128.load(pairs + (i << 4)), PAIRS);
    store<u8>(block + i, row, NUMBERS);
  }
  const featureCount = g.featureCount;
  for (let at = block; at < block + <usize>featureCount; at += 16) v128.store(at, v128.load(at, FEATURES), DRAWN);
  const key = g.shuffle ? mix(mix(g.seed + <u32>g.start) + <u32>g.size) : 0;
  const unbeatable = gainCeiling(g) + 0.5 * g.margin;
  let best = -1;
  g.bar = -Infinity;
  for (let tried = 0; tried < featureCount && (tried < g.maxFeatures || best < 0); tried++) {
    const pick = g.shuffle ? tried + drawBelow(key, tried, featureCount - tried) : tried;
    const feature = <i32>load<u8>(block + <usize>pick, DRAWN);
    store<u8>(block + <usize>pick, load<u8>(block + <usize>tried, DRAWN), DRAWN);
    const bit = (<u64>1) << feature;
    if (g.constant & bit) continue;
    const column = g.column(feature);
    const ordered = BlockColumn.at(block, feature);
    let places: u64;
    if (g.ordered & bit) {
      places = ordered.placesOf(rows);
    } else {
      orderNode(g, column, ordered);
      g.ordered |= bit;
      places = ordered.filled;
    }
    const firsts = ordered.firstsOf(places);
    if ((firsts & (firsts - 1)) === 0) {
      g.constant |= bit;
      continue;
    }
    // Two rows have only one threshold, and it is perfect.
    if (g.size === 2 && !column.categorical) {
      g.places = places;
      g.rightPlaces = places & (places - 1);
      g.bar = g.impurity + g.margin;
      return feature;
    }
    const total = Places.addUp(block, ordered, places);
    const right = column.categorical
      ? partPlaces(g, ordered, places, firsts, total)
      : cutPlaces(g, places, firsts, Places.firstMissing(block, column, ordered, firsts), total);
    best = select(feature, best, right !== 0);
    g.places = select(places, g.places, right !== 0);
    g.rightPlaces = select(right, g.rightPlaces, right !== 0);
    if (g.bar > unbeatable) break;
  }
  return best;
}
