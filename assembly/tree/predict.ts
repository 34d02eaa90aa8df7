// Walks rows down packed trees, and adds up their leaves.
//
// A node is 16 bytes. For a threshold: f64 threshold, the column's index, and the address of the first child. A leaf
// looks like a threshold that no value passes and whose child is itself, so a step needs no test for leaves; the bits
// of its NaN threshold hold the address of its values. Each value is 16 bytes: f64 value, i32 output, and in the first
// the number of values. A categorical node has the address of its routes in place of a threshold: their count, the
// branch for any other value, then ascending (code, branch) pairs. Two high bits of the column mark a categorical node
// and a threshold that sends missing values right.
//
// Walks advance together, a few steps a pass, and finished ones are then dropped from the list. Eight at a time, their
// cache misses overlap, and no step has a branch that depends on the data.

import { At } from '../core/memory';

const NODE_BYTES: u32 = 16;
/** A walk is three addresses: its node, its row, and where the address of its leaf's values goes. */
const WALK_BYTES: usize = 12;
const STEPS_PER_PASS: i32 = 4;
const MISSING_RIGHT_BIT: u32 = 30;
const CATEGORICAL: u32 = 0x80000000;

function branchOfCode(routes: usize, value: f64): u32 {
  let low = 0;
  let high = load<i32>(routes);
  while (low < high) {
    const middle = (low + high) >> 1;
    const code = <f64>load<i32>(routes + ((<usize>middle) << 3), 8);
    if (code === value) return load<u32>(routes + ((<usize>middle) << 3), 12);
    if (code < value) low = middle + 1;
    else high = middle;
  }
  return load<u32>(routes, 4);
}

class Walks {
  /** The column word is shifted to an offset, which drops its two flags. */
  @inline static step<T>(plain: bool, node: u32, row: u32): u32 {
    const word = load<u32>(node, 8);
    const value = <f64>load<T>(row + (word << (<u32>alignof<T>())));
    let branch = u32(value > load<f64>(node));
    if (!plain) {
      if (word & CATEGORICAL) branch = branchOfCode(load<usize>(node), value);
      else branch |= u32(isNaN(value)) & (word >> MISSING_RIGHT_BIT);
    }
    return load<u32>(node, 12) + branch * NODE_BYTES;
  }

  @inline static next<T>(plain: bool, node: u32, walks: usize, index: usize): u32 {
    return Walks.step<T>(plain, node, load<u32>(walks + index * WALK_BYTES, 4));
  }

  /** There is room after `end` for the copies that fill the last group. */
  @inline static advance<T>(plain: bool, walks: usize, end: usize): void {
    for (let at = end; at < end + 7 * WALK_BYTES; at += WALK_BYTES) store<u64>(at, load<u64>(end - WALK_BYTES));
    for (let at = walks; at < end; at += 8 * WALK_BYTES) {
      let a = load<u32>(at, 0 * WALK_BYTES);
      let b = load<u32>(at, 1 * WALK_BYTES);
      let c = load<u32>(at, 2 * WALK_BYTES);
      let d = load<u32>(at, 3 * WALK_BYTES);
      let e = load<u32>(at, 4 * WALK_BYTES);
      let f = load<u32>(at, 5 * WALK_BYTES);
      let g = load<u32>(at, 6 * WALK_BYTES);
      let h = load<u32>(at, 7 * WALK_BYTES);
      for (let step = 0; step < STEPS_PER_PASS; step++) {
        a = Walks.next<T>(plain, a, at, 0);
        b = Walks.next<T>(plain, b, at, 1);
        c = Walks.next<T>(plain, c, at, 2);
        d = Walks.next<T>(plain, d, at, 3);
        e = Walks.next<T>(plain, e, at, 4);
        f = Walks.next<T>(plain, f, at, 5);
        g = Walks.next<T>(plain, g, at, 6);
        h = Walks.next<T>(plain, h, at, 7);
      }
      store<u32>(at, a, 0 * WALK_BYTES);
      store<u32>(at, b, 1 * WALK_BYTES);
      store<u32>(at, c, 2 * WALK_BYTES);
      store<u32>(at, d, 3 * WALK_BYTES);
      store<u32>(at, e, 4 * WALK_BYTES);
      store<u32>(at, f, 5 * WALK_BYTES);
      store<u32>(at, g, 6 * WALK_BYTES);
      store<u32>(at, h, 7 * WALK_BYTES);
    }
  }
}

export function advancePlainFloats(walks: usize, end: usize): void {
  Walks.advance<f32>(true, walks, end);
}

export function advancePlainDoubles(walks: usize, end: usize): void {
  Walks.advance<f64>(true, walks, end);
}

export function advanceAny(doubles: bool, walks: usize, end: usize): void {
  if (doubles) Walks.advance<f64>(false, walks, end);
  else Walks.advance<f32>(false, walks, end);
}

function runWalks(doubles: bool, plain: bool, walks: usize, end: usize): void {
  while (end > walks) {
    if (!plain) advanceAny(doubles, walks, end);
    else if (doubles) advancePlainDoubles(walks, end);
    else advancePlainFloats(walks, end);
    let kept = walks;
    for (let at = walks; at < end; at += WALK_BYTES) {
      const walk = load<u64>(at);
      const result = load<usize>(at, 8);
      const node = <u32>walk;
      store<u32>(result, load<u32>(node));
      store<u64>(kept, walk);
      store<usize>(kept, result, 8);
      kept += usize(load<u32>(node, 12) !== node) * WALK_BYTES;
    }
    end = kept;
  }
}

/** Whether any of `bytes` of values, which are followed by 16 readable bytes, may be NaN. */
export function mayHaveMissing(values: usize, bytes: usize, doubles: bool): bool {
  let found = i32x4.splat(0);
  v128.store(values + bytes, found);
  for (let at = values; at < values + bytes; at += 16) {
    const v = v128.load(at);
    found = v128.or(found, doubles ? f64x2.ne(v, v) : f32x4.ne(v, v));
  }
  return v128.any_true(found);
}

/**
 * Adds the leaves that `rowCount` rows reach in `treeCount` trees to `sums` (f64, `outputs` to a row), tree by tree.
 * `roots` lists the trees' addresses, and `work` has 16 bytes for each pair of a row and a tree, and for 8 more. `plain` promises that
 * there are no categorical nodes and no missing values.
 */
export function addLeaves(
  roots: usize,
  treeCount: i32,
  rows: usize,
  rowCount: i32,
  rowBytes: usize,
  doubles: bool,
  plain: bool,
  sums: usize,
  outputs: i32,
  work: usize,
): void {
  const walks = work + ((<usize>(treeCount * rowCount)) << 2);
  let result = work;
  let end = walks;
  for (let tree = 0; tree < treeCount; tree++) {
    for (
      let i = 0, root = At.int(roots, tree), row = rows;
      i < rowCount;
      i++, row += rowBytes, result += 4, end += WALK_BYTES
    ) {
      store<i32>(end, root);
      store<usize>(end, row, 4);
      store<usize>(end, result, 8);
    }
  }
  runWalks(doubles, plain, walks, end);
  for (result = work; result < walks; ) {
    for (let i = 0, sum = sums; i < rowCount; i++, sum += (<usize>outputs) << 3, result += 4) {
      let pair = load<usize>(result);
      for (let count = load<i32>(pair, 12); count > 0; count--, pair += 16) {
        At.addDouble(sum, load<i32>(pair, 8), load<f64>(pair));
      }
    }
  }
}
