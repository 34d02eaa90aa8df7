// Sums a node's rows by rank, for regression and for two classes. One pair says all about a row or a set of rows: a
// sum (of residuals, or of the weight in slot 1) and a weight. Pairs are added into a bin for each rank, in the
// order of the rows, and the bins in use are then moved to a list of tallies, by ascending rank.
//
// Bins in use are marked in two levels of bits, so a small node pays for its own rows and not for the column's ranks.
// Bins, marks and row counts are all zero between calls.

import { At } from '../core/memory';
import { COUNTED_RANKS, Column, ROW_BITS } from './column';
import { Counts } from './counts';
import { Gain } from './gain';
import { Grower, TALLY_BYTES } from './grower';

/** From this many rows to a rank, reading every bin costs less than marking those in use. */
export const ROWS_PER_UNMARKED_RANK: i32 = 4;
/** In a smaller node, picking out the uncommon rows costs more than it saves. */
const LEAST_SIFTED_ROWS: i32 = 24;

@unmanaged
export class Tally {
  sum!: f64;
  weight!: f64;
  rank!: i32;
  /** Counted only if a leaf needs more than one. */
  rows!: i32;

  @inline static at(g: Grower, index: i32): Tally {
    return changetype<Tally>(g.tallies + <usize>index * TALLY_BYTES);
  }

  /** The pair of a row of slot 0 or 1. */
  @inline static pairOf(weights: usize, slotOfRow: usize, entry: u32): v128 {
    const weight = v128.load64_splat(weights + entry);
    return v128.shuffle<u64>(v128.and(weight, i32x4.neg(v128.load32_splat(slotOfRow + (entry >> 1)))), weight, 0, 2);
  }

  @inline get pair(): v128 {
    return v128.load(changetype<usize>(this));
  }

  set pair(pair: v128) {
    v128.store(changetype<usize>(this), pair);
  }
}

/** Writes the pair of each of the node's rows, in their order, for all its columns to read. Measuring may have done so. */
export function pairRows(g: Grower): void {
  const weights = g.weights;
  const end = g.nodeRows + ((<usize>g.size) << 2);
  g.isPaired = true;
  const slotOfRow = g.slotOfRow;
  const codes: usize = g.hasCounts ? g.codes : 0;
  for (let at = g.nodeRows, to = g.rowPairs; at < end; at += 4, to += 16) {
    const entry = load<u32>(at);
    v128.store(to, codes ? Counts.pairOfRow(codes, entry >> 3) : Tally.pairOf(weights, slotOfRow, entry));
  }
}

class Bins {
  @inline static add(bins: usize, rank: u32, pair: v128): void {
    const bin = bins + (rank << 4);
    v128.store(bin, f64x2.add(v128.load(bin), pair));
  }

  /** Gives the bit of the word that it marked. */
  @inline static mark(marks: usize, rank: u32): u64 {
    const word = marks + ((rank >> 6) << 3);
    store<u64>(word, load<u64>(word) | ((<u64>1) << rank));
    return (<u64>1) << (rank >> 6);
  }
}

function addRows<Rank>(g: Grower, ranks: usize): void {
  const bins = g.pairBins;
  for (let at = g.nodeRows, end = at + ((<usize>g.size) << 2), pair = g.rowPairs; at < end; at += 4, pair += 16) {
    Bins.add(bins, Column.rankIn<Rank>(ranks, load<u32>(at)), v128.load(pair));
  }
}

function addAndMarkRows<Rank>(g: Grower, ranks: usize): u64 {
  const bins = g.pairBins;
  const marks = g.marks;
  let words: u64 = 0;
  for (let at = g.nodeRows, end = at + ((<usize>g.size) << 2), pair = g.rowPairs; at < end; at += 4, pair += 16) {
    const rank = Column.rankIn<Rank>(ranks, load<u32>(at));
    Bins.add(bins, rank, v128.load(pair));
    words |= Bins.mark(marks, rank);
  }
  return words;
}

/** Additions to one bin wait for each other, so the common bin is instead what the other rows leave of the node. */
function addUncommonRows<Rank>(g: Grower, column: Column): u64 {
  const ranks = column.ranks;
  const common = <u32>column.commonRank;
  const rows = g.nodeRows;
  const bytes = (<usize>g.size) << 2;
  const places = g.entries;
  let end = places;
  for (let place: usize = 0; place < bytes; place += 4) {
    store<usize>(end, place);
    end += usize(Column.rankIn<Rank>(ranks, load<u32>(rows + place)) !== common) << 2;
  }
  const bins = g.pairBins;
  const marks = g.marks;
  const pairs = g.rowPairs;
  let rest = Gain.pair(g.slots === 1 ? 0 : At.double(g.totals, 1), g.weight);
  let words: u64 = 0;
  for (let at = places; at < end; at += 4) {
    const place = load<usize>(at);
    const rank = Column.rankIn<Rank>(ranks, load<u32>(rows + place));
    const pair = v128.load(pairs + (place << 2));
    Bins.add(bins, rank, pair);
    words |= Bins.mark(marks, rank);
    rest = f64x2.sub(rest, pair);
  }
  if (end - places === bytes) return words;
  Bins.add(bins, common, rest);
  return words | Bins.mark(marks, common);
}

/** Moves the bins in use to a list at `to`, and gives its end. */
function listEveryBin(bins: usize, distinct: i32, to: usize): usize {
  for (let rank = 0, bin = bins; rank < distinct; rank++, bin += 16) {
    changetype<Tally>(to).pair = v128.load(bin);
    changetype<Tally>(to).rank = rank;
    to += usize(load<u64>(bin, 8) !== 0) * TALLY_BYTES;
    v128.store(bin, f64x2.splat(0));
  }
  return to;
}

function listMarkedBins(g: Grower, words: u64): usize {
  const bins = g.pairBins;
  const marks = g.marks;
  let to = g.loneTallies;
  // One loop, and not one in another, whose many short runs would each end in a mispredicted branch.
  while (words !== 0) {
    const word = <u32>ctz(words);
    const bits = load<u64>(marks + (word << 3));
    const rank = (word << 6) + <u32>ctz(bits);
    const rest = bits & (bits - 1);
    store<u64>(marks + (word << 3), rest);
    words &= words - u64(rest === 0);
    changetype<Tally>(to).pair = v128.load(bins + (rank << 4));
    changetype<Tally>(to).rank = rank;
    v128.store(bins + (rank << 4), f64x2.splat(0));
    to += TALLY_BYTES;
  }
  return to;
}

export function countRows(g: Grower, column: Column, count: i32): void {
  const counts = g.rowCounts;
  for (let at = g.nodeRows, end = at + ((<usize>g.size) << 2); at < end; at += 4) {
    At.bump(counts, column.rankOf(load<u32>(at)), 1);
  }
  for (let i = 0; i < count; i++) {
    const tally = Tally.at(g, i);
    tally.rows = At.int(counts, tally.rank);
    At.setInt(counts, tally.rank, 0);
  }
}

function listBins<Rank>(g: Grower, column: Column): usize {
  // Categories are ordered by their means, which must round as the reference's do.
  if (column.isSparse && g.size >= LEAST_SIFTED_ROWS && !(column.categorical && g.slots === 1))
    return listMarkedBins(g, addUncommonRows<Rank>(g, column));
  if (g.size < ROWS_PER_UNMARKED_RANK * column.distinct)
    return listMarkedBins(g, addAndMarkRows<Rank>(g, column.ranks));
  addRows<Rank>(g, column.ranks);
  return listEveryBin(g.pairBins, column.distinct, g.loneTallies);
}

export function suitsTallies(g: Grower, column: Column): bool {
  return g.slots <= 2 && column.distinct <= COUNTED_RANKS;
}

/** Lists the node's tallies in a column that suits them, and gives their number. */
export function tallyColumn(g: Grower, column: Column): i32 {
  if (!g.isPaired) pairRows(g);
  g.tallies = g.loneTallies;
  const end = column.narrow ? listBins<u8>(g, column) : listBins<u32>(g, column);
  const count = <i32>((end - g.tallies) / TALLY_BYTES);
  if (g.minLeaf > 1) countRows(g, column, count);
  return count;
}

/** The same for a column with too many ranks to have a bin each, from the node's entries in its order. */
export function tallySorted(g: Grower, column: Column, entries: usize): i32 {
  let count = 0;
  g.tallies = g.loneTallies;
  for (let i = 0; i < g.size; ) {
    const tally = Tally.at(g, count++);
    tally.pair = f64x2.splat(0);
    tally.rank = column.rankOf(At.int(entries, i));
    for (tally.rows = 0; i < g.size && column.rankOf(At.int(entries, i)) === tally.rank; i++, tally.rows++) {
      const offset = At.int(entries, i) & ROW_BITS;
      const weight = load<f64>(g.weights + offset);
      tally.weight += weight;
      if (g.slots === 1) tally.sum += load<f64>(g.residuals + offset);
      else if (load<i32>(g.slotOfRow + (offset >> 1)) === 1) tally.sum += weight;
    }
  }
  return count;
}
