// Finds one row's leaf in every small tree at once, from tables of leaf masks, after QuickScorer (Lucchese et al., 2015).
//
// A tree's leaves are bits, from left to right. A split that sends a row down a later branch rules out the leaves before
// that branch, and the row's leaf is the first that no split rules out. What a column rules out depends only on the
// cell's place: its rank among the thresholds, or its category. So each place has a ready mask, and
//
//   leaves left = the AND, over the columns, of the mask of the cell's place
//
// Trees are taken in groups, whose bits fill a cache line. Places that a group does not tell apart share its mask.
// The tables are one block of memory, whose addresses are offsets from its start. It begins with a MaskTables.

import { At } from '../core/memory';
import { Category } from './place';

export const GROUP_WORDS: i32 = 16;

@unmanaged
class MaskTables {
  columns!: u32;
  columnCount!: i32;
  groupCount!: i32;
  /** For each output, `treeCount` of MaskedTree. */
  trees!: u32;
  treeCount!: i32;
}

@unmanaged
class MaskedColumn {
  column!: u32;
  /** A search tree as in sweep.ts, of `size` entries, or 0 for categories. A number's place is its rank plus 1. */
  thresholds!: u32;
  /** For categories, the last place. */
  size!: u32;
  /** For each place, the address of each group's mask. Missing cells have place 0. */
  places!: u32;
}

@unmanaged
class MaskedTree {
  /** The offset of its first word among those of all groups. */
  word!: u32;
  /** An f64 for each leaf. */
  values!: u32;
}

/** Writes to `found`, for each column, the address of the masks of the row's place. */
export function findPlaces(tables: usize, row: usize, found: usize): void {
  const header = changetype<MaskTables>(tables);
  const placeBytes = (<u32>header.groupCount) << 2;
  for (let i = 0, count = header.columnCount, at = tables + header.columns; i < count; i++) {
    const column = changetype<MaskedColumn>(at + <usize>i * offsetof<MaskedColumn>());
    const cell = At.double(row, column.column);
    const size = column.size;
    let place: u32 = 1;
    if (column.thresholds) {
      const thresholds = tables + column.thresholds;
      do place = (place << 1) + u32(cell > At.double(thresholds, place));
      while (place < size);
      place = (place - size + 1) & -u32(!isNaN(cell));
    } else {
      place = Category.placeOf(cell, size);
    }
    At.setInt(found, i, <i32>(tables + column.places + place * placeBytes));
  }
}

/**
 * Writes the sums of one row of f64 to `sums` (f64, `outputs` of them). `found` has an i32 for each column of the
 * tables, and `words` has GROUP_WORDS of them for each group.
 */
export function sumByMasks(tables: usize, row: usize, found: usize, words: usize, sums: usize, outputs: i32): void {
  const header = changetype<MaskTables>(tables);
  findPlaces(tables, row, found);
  const foundEnd = found + ((<usize>header.columnCount) << 2);
  for (let group = 0, to = words; group < header.groupCount; group++, to += GROUP_WORDS << 2) {
    let a = i32x4.splat(-1);
    let b = a;
    let c = a;
    let d = a;
    for (let at = found; at < foundEnd; at += 4) {
      const mask = tables + At.int(load<usize>(at), group);
      a = v128.and(a, v128.load(mask));
      b = v128.and(b, v128.load(mask, 16));
      c = v128.and(c, v128.load(mask, 32));
      d = v128.and(d, v128.load(mask, 48));
    }
    v128.store(to, a);
    v128.store(to, b, 16);
    v128.store(to, c, 32);
    v128.store(to, d, 48);
  }
  const treeBytes = <usize>header.treeCount * offsetof<MaskedTree>();
  for (let output = 0, at = tables + header.trees; output < outputs; output++) {
    let sum: f64 = 0;
    for (const end = at + treeBytes; at < end; at += offsetof<MaskedTree>()) {
      let word = words + changetype<MaskedTree>(at).word;
      let values = tables + changetype<MaskedTree>(at).values;
      // No split rules out a tree's last leaf, so this ends.
      for (; load<u32>(word) === 0; word += 4) values += 32 * 8;
      sum += At.double(values, ctz(load<i32>(word)));
    }
    At.setDouble(sums, output, sum);
  }
}
