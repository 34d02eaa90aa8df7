// Finds the best threshold of a column in which most of a node's rows have one value, as zeros are in sparse data. Only
// the other rows are sorted, and the sums of the common ones are what those leave of the node.

import { At } from '../core/memory';
import { sortRecords } from '../core/sort';
import { Column } from './column';
import { addToLeft, clearLeft, considerLeft } from './gain';
import { Grower } from './grower';

/** In place of an entry, in the one record that stands for all the common rows. */
const COMMON: u32 = 0xffffffff;

/** Lists in `g.entries` the node's rows whose rank is not the common one, and gives the list's end. */
export function listUncommon(g: Grower, column: Column): usize {
  const bits = column.uncommon;
  let to = g.entries;
  for (let at = g.nodeRows, end = at + ((<usize>g.size) << 2); at < end; at += 4) {
    const entry = load<u32>(at);
    store<u32>(to, entry);
    to += ((load<u32>(bits + ((entry >> 8) << 2)) >> (entry >> 3)) & 1) << 2;
  }
  return to;
}

/** Whether so few rows are uncommon that it pays to compute the gain of every cut among them. */
export function suitsSweep(g: Grower, column: Column, count: i32): bool {
  return column.missingRank < 0 && count < g.size && <i64>count * (g.slots + 2) <= 2 * g.size;
}

/** Sorts the `count` rows that listUncommon listed, with a record for the common ones. */
function sortUncommon(g: Grower, column: Column, count: i32): usize {
  let least = <u32>column.commonRank;
  let most = least;
  store<u64>(g.records + ((<usize>count) << 3), ((<u64>least) << 32) | COMMON);
  for (let i = 0; i < count; i++) {
    const entry = <u32>At.int(g.entries, i);
    const rank = <u32>column.rankOf(entry);
    least = min(least, rank);
    most = max(most, rank);
    store<u64>(g.records + ((<usize>i) << 3), ((<u64>rank) << 32) | entry);
  }
  return sortRecords(g.records, g.spare, count + 1, least, most, g.counters);
}

/** As scanThresholds, after listUncommon. */
export function sweepUncommon(g: Grower, column: Column, count: i32): bool {
  const records = sortUncommon(g, column, count);
  const last = records + ((<usize>count) << 3);
  const bytes = ((<usize>g.slots + 1) & ~1) << 3;
  const throughCommon = g.emphasis;
  clearLeft(g);
  let highWeight: f64 = 0;
  for (let at = last; load<u32>(at) !== COMMON; at -= 8) highWeight += addToLeft(g, load<u32>(at));
  for (let at: usize = 0; at < bytes; at += 16) {
    v128.store(throughCommon + at, f64x2.sub(v128.load(g.totals + at), v128.load(g.left + at)));
  }

  clearLeft(g);
  let leftWeight: f64 = 0;
  let leftRows = 0;
  let improved = false;
  for (let at = records; at < last; at += 8) {
    if (load<u32>(at) === COMMON) {
      At.copy(g.left, throughCommon, bytes);
      leftWeight = g.weight - highWeight;
      leftRows += g.size - count;
    } else {
      leftWeight += addToLeft(g, load<u32>(at));
      leftRows++;
    }
    if (g.size - leftRows < g.minLeaf) break;
    if (leftRows < g.minLeaf || load<u32>(at, 4) === load<u32>(at, 12) || !considerLeft(g, leftWeight)) continue;
    g.lowRank = load<i32>(at, 4);
    g.highRank = -1;
    g.missingLeft = false;
    improved = true;
  }
  return improved;
}
