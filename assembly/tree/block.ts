// A block is the rows of a small node, up to 64, numbered in their order. The nodes below it are masks of those rows.
//
// A column is put in order once, when a node first tries it, and then serves that node's descendants. A node finds its
// own places in that order, and those at which a new value starts, with a few operations on masks. Nothing is partitioned.

import { At } from '../core/memory';
import { countBelow, takePlace } from './below';
import { Column, TIED } from './column';
import { BLOCK_COLUMN_BYTES, BLOCK_ROWS, BLOCK_WORK_BYTES, Grower } from './grower';

/** The working arrays, as offsets from `g.block`. For each of the block's rows: its pair in the node, and its entry. */
export const PAIRS: usize = 0;
export const ENTRIES: usize = PAIRS + 16 * 64;
/** For each of the node's places in a column, the sum of the pairs before it. One more holds the total. */
export const SUMS: usize = ENTRIES + 4 * 64;
/** For each of the node's rows: its number, and in the column being ordered its rank and how many rows are below it. */
export const NUMBERS: usize = SUMS + 16 * 66;
const RANKS: usize = NUMBERS + 64;
const BELOW: usize = RANKS + 2 * 64;
/** For each place, the rows that have been put there or after it for having its value. */
const TIES: usize = BELOW + 2 * 64;
/** The tree's features as bytes, and the copy that a node shuffles. */
export const FEATURES: usize = TIES + 2 * 64;
export const DRAWN: usize = FEATURES + 64;

const NUMBER_AT: usize = 16;

/** Its fields are followed, from NUMBER_AT on, by a byte for each place: the number of the row that is there. */
@unmanaged
export class BlockColumn {
  /** The places in use. */
  filled!: u64;
  /** The first place of each value. */
  starts!: u64;

  @inline static at(block: usize, feature: i32): BlockColumn {
    return changetype<BlockColumn>(block + BLOCK_WORK_BYTES + <usize>feature * BLOCK_COLUMN_BYTES);
  }

  @inline rowAt(place: u64): usize {
    return load<u8>(changetype<usize>(this) + <usize>place, NUMBER_AT);
  }

  @inline finish(size: i32, starts: u64): void {
    this.filled = u64.MAX_VALUE >> (BLOCK_ROWS - size);
    this.starts = starts;
  }

  /** The places of `rows`. Each place picks its row's byte of the mask, and then its bit. */
  @inline placesOf(rows: u64): u64 {
    const mask = i64x2.splat(rows);
    const bits = i8x16(1, 2, 4, 8, 16, 32, 64, -128, 0, 0, 0, 0, 0, 0, 0, 0);
    const filled = this.filled;
    let places: u64 = 0;
    let first: u64 = 0;
    do {
      const numbers = v128.load(changetype<usize>(this) + <usize>first, NUMBER_AT);
      const bit = i8x16.swizzle(bits, v128.and(numbers, i8x16.splat(7)));
      const byte = i8x16.swizzle(mask, i8x16.shr_u(numbers, 3));
      places |= (<u64>i8x16.bitmask(i8x16.eq(v128.and(byte, bit), bit))) << first;
      first += 16;
    } while (first < 64 && filled >> first);
    return places & filled;
  }

  /** Those of `places` that are the first with their value. A carry takes each start over the gap to the next place. */
  @inline firstsOf(places: u64): u64 {
    const starts = this.starts;
    return ((~places + (starts & ~places)) | starts) & places;
  }
}

/** Orders the rows of the node being searched, by counting those of lower rank. Ranks must be below 2^15. */
export function orderNode(g: Grower, column: Column, ordered: BlockColumn): void {
  const block = g.block;
  const size = <usize>g.size;
  const rows = g.nodeRows;
  const ranks = column.ranks;
  const shift: u32 = column.narrow ? 3 : 1;
  const rankBits: u32 = column.narrow ? 0xff : 0xffff;
  let i: usize = 0;
  do {
    store<u16>(block + 2 * i, load<u16>(ranks + (load<u32>(rows + 4 * i) >> shift)) & rankBits, RANKS);
  } while (++i < size);
  countBelow(block + RANKS, <i32>size, block + BELOW, block + TIES);
  let starts: u64 = 0;
  i = 0;
  do {
    const below = <usize>load<u16>(block + 2 * i, BELOW);
    store<u8>(changetype<usize>(ordered) + takePlace(block + TIES, below), load<u8>(block + i, NUMBERS), NUMBER_AT);
    starts |= (<u64>1) << below;
  } while (++i < size);
  ordered.finish(<i32>size, starts);
}

function copyOrder(g: Grower, column: Column, ordered: BlockColumn): void {
  const sorted = column.sorted + ((<usize>g.start) << 2);
  const numberOf = g.branchOf;
  const size = g.size;
  let starts: u64 = 0;
  for (let place = 0, previous = -1; place < size; place++) {
    const entry = <u32>At.int(sorted, place);
    const rank = entry & TIED ? Column.rankIn<u32>(column.ranks, entry) : ~place - 1;
    store<u8>(changetype<usize>(ordered) + <usize>place, load<u16>(numberOf + (entry >> 2)), NUMBER_AT);
    starts |= u64(rank !== previous) << place;
    previous = rank;
  }
  ordered.finish(size, starts);
}

/** Makes the node being searched the block. Gives a bit for each column that is in order already, being presorted. */
export function startBlock(g: Grower): u64 {
  for (let i = 0; i < g.size; i++) {
    const entry = At.int(g.nodeRows, i);
    At.setInt(g.block + ENTRIES, i, entry);
    store<u16>(g.branchOf + (entry >>> 2), i);
  }
  for (let rest = g.presorted; rest !== 0; rest &= rest - 1) {
    const feature = <i32>ctz(rest);
    copyOrder(g, g.column(feature), BlockColumn.at(g.block, feature));
  }
  return g.presorted;
}
