// Walks rows down packed trees, and adds up their leaves.
//
// A node is 16 bytes. For a threshold: f64 threshold, the column's index, and the address of the first child. A leaf
// looks like a threshold that no value passes and whose child is itself, so a step needs no test for leaves; the bits
// of its NaN threshold hold the address of its values. Each value is 16 bytes: f64 value, i32 output, and in the first
// the number of values. A categorical node has the address of its routes in place of a threshold: their count, the
// branch for any other value, then ascending (code, branch) pairs. Two high bits of the column mark a categorical node
// and a threshold that sends missing values right.
//
// Walks advance together, one step a pass, and finished ones are dropped from the list. No step waits for another, so
// their cache misses overlap, and none has a branch that depends on the data.

import { At } from '../core/memory';

const NODE_BYTES: u32 = 16;
const COLUMN_MASK: u32 = 0xffffff;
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
  /** A walk is two addresses: its node and its row. `active` lists the addresses of unfinished walks. */
  @inline static run<T>(plain: bool, active: usize, end: usize): void {
    while (end > active) {
      let kept = active;
      for (let at = active; at < end; at += 4) {
        const walk = load<usize>(at);
        const node = load<u32>(walk);
        const word = load<u32>(node, 8);
        const value = <f64>load<T>(load<usize>(walk, 4) + (word & COLUMN_MASK) * sizeof<T>());
        let branch = u32(value > load<f64>(node));
        if (!plain) {
          if (word & CATEGORICAL) branch = branchOfCode(load<usize>(node), value);
          else branch |= u32(isNaN(value)) & (word >> MISSING_RIGHT_BIT);
        }
        const next = load<u32>(node, 12) + branch * NODE_BYTES;
        store<u32>(walk, next);
        store<usize>(kept, walk);
        kept += usize(next !== node) << 2;
      }
      end = kept;
    }
  }
}

export function runWalks(doubles: bool, plain: bool, active: usize, end: usize): void {
  if (doubles && plain) Walks.run<f64>(true, active, end);
  else if (doubles) Walks.run<f64>(false, active, end);
  else if (plain) Walks.run<f32>(true, active, end);
  else Walks.run<f32>(false, active, end);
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
 * `roots` lists the trees' addresses, and `work` has 12 bytes for each pair of a row and a tree. `plain` promises that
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
  const active = work + ((<usize>(treeCount * rowCount)) << 3);
  let walk = work;
  let end = active;
  for (let tree = 0; tree < treeCount; tree++) {
    for (let i = 0, root = At.int(roots, tree), row = rows; i < rowCount; i++, row += rowBytes, walk += 8, end += 4) {
      store<i32>(walk, root);
      store<usize>(walk, row, 4);
      store<usize>(end, walk);
    }
  }
  runWalks(doubles, plain, active, end);
  for (walk = work; walk < active; ) {
    for (let i = 0, sum = sums; i < rowCount; i++, sum += (<usize>outputs) << 3, walk += 8) {
      let pair = load<usize>(load<usize>(walk));
      for (let count = load<i32>(pair, 12); count > 0; count--, pair += 16) {
        At.addDouble(sum, load<i32>(pair, 8), load<f64>(pair));
      }
    }
  }
}
