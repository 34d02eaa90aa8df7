// The list of rows, in which each node has a range.

/** Writes 0 to `count` − 1, and up to three more. */
export function numberRows(rows: usize, count: i32): void {
  let four = i32x4(0, 1, 2, 3);
  for (const end = rows + ((<usize>count) << 2); rows < end; rows += 16) {
    v128.store(rows, four);
    four = i32x4.add(four, i32x4.splat(4));
  }
}

/** Writes 256 branches: 0 for the bins up to `last`, and 1 for the others, apart from the missing cells' own. */
export function markThreshold(branchOfBin: usize, last: i32, missingBin: usize, missingBranch: i32): void {
  let bins = i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  for (let at: usize = 0; at < 256; at += 16) {
    v128.store(branchOfBin + at, i8x16.abs(i8x16.gt_u(bins, i8x16.splat(<i8>last))));
    bins = i8x16.add(bins, i8x16.splat(16));
  }
  store<u8>(branchOfBin + missingBin, missingBranch);
}

class Branch {
  @inline static of(codes: usize, branchOfBin: usize, row: usize): usize {
    return <usize>load<u8>(branchOfBin + <usize>load<u8>(codes + row));
  }
}

/**
 * Moves the rows whose code has branch 0 to the front, stably. Four at a time are written to both sides, so that no
 * jump is mispredicted. For each set of lanes, `packings` has the swizzle that moves the other lanes to the front,
 * and 256 bytes later the one that moves those of the set. Gives how many are at the front.
 */
export function partitionByBin(
  codes: usize,
  branchOfBin: usize,
  rows: usize,
  count: i32,
  spare: usize,
  packings: usize,
): i32 {
  const end = rows + ((<usize>count) << 2);
  let moved: usize = 0;
  let at = rows;
  for (const fours = rows + ((<usize>(count & ~3)) << 2); at < fours; at += 16) {
    const set =
      Branch.of(codes, branchOfBin, load<usize>(at)) +
      (Branch.of(codes, branchOfBin, load<usize>(at, 4)) << 1) +
      (Branch.of(codes, branchOfBin, load<usize>(at, 8)) << 2) +
      (Branch.of(codes, branchOfBin, load<usize>(at, 12)) << 3);
    const four = v128.load(at);
    const packing = packings + (set << 4);
    v128.store(at - moved, i8x16.swizzle(four, v128.load(packing)));
    v128.store(spare + moved, i8x16.swizzle(four, v128.load(packing, 256)));
    moved += popcnt(set) << 2;
  }
  for (; at < end; at += 4) {
    const row = load<usize>(at);
    store<usize>(at - moved, row);
    store<usize>(spare + moved, row);
    moved += Branch.of(codes, branchOfBin, row) << 2;
  }
  memory.copy(end - moved, spare, moved);
  return count - <i32>(moved >> 2);
}
