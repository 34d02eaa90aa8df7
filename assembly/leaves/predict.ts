// Walks rows down packed trees, and adds up their leaves or takes their vote.
//
// A leaf looks like a threshold that no value passes and whose child is itself, so a step needs no test for leaves; the
// low bits of its NaN threshold hold the address of its values. A categorical node has an address there too. With two
// branches it is that of a bit for each place (see place.ts), and the high bits hold the last place. With more branches,
// or a few categories among very many, it is that of a list of routes, and the high bits are 0.
// Two high bits of the column mark a categorical node and a threshold that sends missing values right.
//
// Walks advance together, a few steps a pass, and finished ones are then dropped from the list. Their cache misses
// overlap, no step has a branch that depends on the data, and four steps share their arithmetic. Walks that stood at a
// categorical node are noted in a mask, and put right afterwards.

import { At } from '../core/memory';
import { Category } from './place';

/** One vector. stepFour picks its fields by lane. */
@unmanaged
export class PackedNode {
  threshold!: f64;
  column!: u32;
  firstChild!: u32;
}

@unmanaged
export class LeafValue {
  value!: f64;
  output!: i32;
  /** How many of the leaf's values are left, this one included. */
  count!: i32;
}

/** Followed by `count` of Route, by ascending code. */
@unmanaged
export class Routes {
  count!: i32;
  unseenBranch!: u32;
  missingBranch!: u32;
}

@unmanaged
export class Route {
  code!: i32;
  branch!: u32;
}

export const NODE_BYTES: u32 = offsetof<PackedNode>();
export const VALUE: usize = offsetof<LeafValue>('value');
export const OUTPUT: usize = offsetof<LeafValue>('output');
export const COUNT: usize = offsetof<LeafValue>('count');
export const LAST_PLACE: usize = offsetof<PackedNode>('threshold') + 4;
export const MISSING_RIGHT_BIT: i32 = 30;
export const CATEGORICAL: u32 = 0x80000000;

/** The most that a walk may meet. */
const enum Terrain {
  Plain = 0,
  Missing = 1,
  Categories = 2,
}

/** The most walks in one call. From 512 to 2,048, more was quicker: each tree is fetched less often. */
export const MAX_WALKS: i32 = 2048;
// A walk is three addresses, each in an array of its own: its node, its row, and where the address of its leaf's values
// goes. The arrays are not a multiple of 4 KiB apart, which would make the processor take loads for recent stores.
const ROWS: usize = 4 * MAX_WALKS + 1344;
const RESULTS: usize = 2 * ROWS;
/** The node that a walk has just left. */
const PREVIOUS: usize = 3 * ROWS;
export const WALK_TABLE_BYTES: usize = 4 * ROWS;
/** Walks that take all the steps of a pass together, while their rows are in the first-level cache. Each has a bit of a u64. */
const GROUP_BYTES: usize = 4 * 64;

const FIRST_CODE: usize = offsetof<Routes>() + offsetof<Route>('code');
const FIRST_BRANCH: usize = offsetof<Routes>() + offsetof<Route>('branch');

function branchOfCode(routes: usize, value: f64): u32 {
  let low = 0;
  let high = load<i32>(routes, offsetof<Routes>('count'));
  while (low < high) {
    const middle = (low + high) >> 1;
    const code = <f64>load<i32>(routes + <usize>middle * offsetof<Route>(), FIRST_CODE);
    if (code === value) return load<u32>(routes + <usize>middle * offsetof<Route>(), FIRST_BRANCH);
    if (code < value) low = middle + 1;
    else high = middle;
  }
  return select<u32>(
    load<u32>(routes, offsetof<Routes>('missingBranch')),
    load<u32>(routes, offsetof<Routes>('unseenBranch')),
    isNaN(value),
  );
}

class Walks {
  /** The cells at two of four addresses, as float64. */
  @inline static cells<T>(first: usize, second: usize): v128 {
    if (sizeof<T>() === 8) return v128.load64_lane(second, v128.load64_zero(first), 1);
    return f64x2.promote_low_f32x4(v128.load32_lane(second, v128.load32_zero(first), 1));
  }

  /**
   * One step of the four walks at `at`, through thresholds. Gives a bit for each that stood at a categorical node
   * instead. Shifting a column to an offset drops its two flags.
   */
  @inline static stepFour<T>(mayBeMissing: bool, at: usize): i32 {
    if (
      offsetof<PackedNode>() !== 16 ||
      offsetof<PackedNode>('column') !== 8 ||
      offsetof<PackedNode>('firstChild') !== 12
    ) {
      ERROR('These shuffles do not match PackedNode.');
    }
    const a = v128.load(load<usize>(at));
    const b = v128.load(load<usize>(at, 4));
    const c = v128.load(load<usize>(at, 8));
    const d = v128.load(load<usize>(at, 12));
    const front = v128.shuffle<u32>(a, b, 2, 6, 3, 7);
    const back = v128.shuffle<u32>(c, d, 2, 6, 3, 7);
    const columns = v128.shuffle<u64>(front, back, 0, 2);
    const places = i32x4.add(i32x4.shl(columns, <i32>alignof<T>()), v128.load(at, ROWS));
    const low = Walks.cells<T>(i32x4.extract_lane(places, 0), i32x4.extract_lane(places, 1));
    const high = Walks.cells<T>(i32x4.extract_lane(places, 2), i32x4.extract_lane(places, 3));
    const lowRight = f64x2.gt(low, v128.shuffle<u64>(a, b, 0, 2));
    let right = v128.shuffle<u32>(lowRight, f64x2.gt(high, v128.shuffle<u64>(c, d, 0, 2)), 0, 2, 4, 6);
    if (mayBeMissing) {
      const missing = v128.shuffle<u32>(f64x2.ne(low, low), f64x2.ne(high, high), 0, 2, 4, 6);
      right = v128.or(right, v128.and(missing, i32x4.shr_s(i32x4.shl(columns, 31 - MISSING_RIGHT_BIT), 31)));
    }
    v128.store(at, i32x4.sub(v128.shuffle<u64>(front, back, 1, 3), i32x4.shl(right, 4)));
    return i32x4.bitmask(columns);
  }

  /** Takes again the step that one walk took from a categorical node. */
  @inline static stepByCategory<T>(at: usize): void {
    const node = load<usize>(at, PREVIOUS);
    const column = load<u32>(node, offsetof<PackedNode>('column'));
    const value = <f64>load<T>(load<usize>(at, ROWS) + (column << (<u32>alignof<T>())));
    const last = load<u32>(node, LAST_PLACE);
    const place = Category.placeOf(value, last);
    let branch = (<u32>load<u8>(load<usize>(node) + (place >> 3)) >> (place & 7)) & 1;
    if (last === 0) branch = branchOfCode(load<usize>(node), value);
    store<u32>(at, load<u32>(node, offsetof<PackedNode>('firstChild')) + branch * NODE_BYTES);
  }

  @inline static stepAny<T>(group: usize, end: usize): void {
    let pending: u64 = 0;
    for (let at = group; at < end; at += 16) {
      v128.store(at, v128.load(at), PREVIOUS);
      pending |= u64(Walks.stepFour<T>(true, at)) << u64((at - group) >> 2);
    }
    for (; pending !== 0; pending &= pending - 1) Walks.stepByCategory<T>(group + ((<usize>ctz(pending)) << 2));
  }

  @inline static advance<T>(terrain: Terrain, group: usize, end: usize, steps: i32): void {
    for (; steps > 0; steps--) {
      if (terrain === Terrain.Categories) Walks.stepAny<T>(group, end);
      else if (terrain === Terrain.Missing) for (let at = group; at < end; at += 16) Walks.stepFour<T>(true, at);
      else for (let at = group; at < end; at += 16) Walks.stepFour<T>(false, at);
    }
  }
}

export function advanceFloats(terrain: Terrain, group: usize, end: usize, steps: i32): void {
  Walks.advance<f32>(terrain, group, end, steps);
}

export function advanceDoubles(terrain: Terrain, group: usize, end: usize, steps: i32): void {
  Walks.advance<f64>(terrain, group, end, steps);
}

/** Records where the walks from `group` to `end` stand, and moves the unfinished ones to `kept`. Gives their end. */
export function dropFinished(group: usize, end: usize, kept: usize): usize {
  for (let at = group; at < end; at += 4) {
    const node = load<usize>(at);
    const result = load<usize>(at, RESULTS);
    store<u32>(result, load<u32>(node));
    store<usize>(kept, node);
    store<usize>(kept, load<usize>(at, ROWS), ROWS);
    store<usize>(kept, result, RESULTS);
    kept += usize(load<usize>(node, offsetof<PackedNode>('firstChild')) !== node) << 2;
  }
  return kept;
}

function runWalks(doubles: bool, terrain: Terrain, walks: usize, end: usize, depth: i32): void {
  for (let steps = depth; end > walks; steps = max(depth >> 2, 2)) {
    // Copies of the last walk fill its vector.
    v128.store(end, v128.load32_splat(end - 4));
    v128.store(end, v128.load32_splat(end - 4, ROWS), ROWS);
    let kept = walks;
    for (let group = walks; group < end; group += GROUP_BYTES) {
      const groupEnd = min(end, group + GROUP_BYTES);
      if (doubles) advanceDoubles(terrain, group, groupEnd, steps);
      else advanceFloats(terrain, group, groupEnd, steps);
      kept = dropFinished(group, groupEnd, kept);
    }
    end = kept;
  }
}

/**
 * Whether any of `bytes` of values, which are followed by 64 spare bytes, may be NaN. A sum is NaN if a term is, and
 * otherwise only if it meets both infinities.
 */
export function mayHaveMissing(values: usize, bytes: usize, doubles: bool): bool {
  let found = i32x4.splat(0);
  At.clear(values + bytes, 64);
  for (let at = values; at < values + bytes; at += 64) {
    if (doubles) {
      const sum = f64x2.add(v128.load(at), v128.load(at, 16));
      const all = f64x2.add(sum, f64x2.add(v128.load(at, 32), v128.load(at, 48)));
      found = v128.or(found, f64x2.ne(all, all));
    } else {
      const sum = f32x4.add(v128.load(at), v128.load(at, 16));
      const all = f32x4.add(sum, f32x4.add(v128.load(at, 32), v128.load(at, 48)));
      found = v128.or(found, f32x4.ne(all, all));
    }
  }
  return v128.any_true(found);
}

/**
 * Writes to `leaves` the address of the values that each of `rowCount` rows reaches in each of `treeCount` trees, tree
 * by tree. `roots` lists the trees' addresses, `depth` ≥ 1 is a number of steps that most walks need, and `walks` has
 * WALK_TABLE_BYTES. `chosen` lists the rows (i32), or is 0 for the first `rowCount`.
 */
export function findLeaves(
  roots: usize,
  treeCount: i32,
  depth: i32,
  rows: usize,
  chosen: usize,
  rowCount: i32,
  rowBytes: usize,
  doubles: bool,
  terrain: Terrain,
  leaves: usize,
  walks: usize,
): void {
  let end = walks;
  for (let tree = 0; tree < treeCount; tree++) {
    for (let i = 0, root = At.int(roots, tree); i < rowCount; i++, end += 4) {
      store<i32>(end, root);
      store<usize>(end, rows + rowBytes * (chosen ? At.int(chosen, i) : i), ROWS);
      store<usize>(end, leaves + (end - walks), RESULTS);
    }
  }
  runWalks(doubles, terrain, walks, end, depth);
}

/** Adds what findLeaves found to `sums` (f64, `outputs` to a row), tree by tree. */
export function addLeaves(
  leaves: usize,
  treeCount: i32,
  chosen: usize,
  rowCount: i32,
  sums: usize,
  outputs: i32,
): void {
  if (outputs === 1 && rowCount === 1 && !chosen) {
    // In a register, each addition need not wait for a store.
    let sum = load<f64>(sums);
    for (let tree = 0; tree < treeCount; tree++) sum += load<f64>(<usize>At.int(leaves, tree), VALUE);
    store<f64>(sums, sum);
    return;
  }
  for (let tree = 0; tree < treeCount; tree++) {
    for (let i = 0; i < rowCount; i++, leaves += 4) {
      const sum = sums + ((<usize>outputs) << 3) * (chosen ? At.int(chosen, i) : i);
      let pair = load<usize>(leaves);
      for (let count = load<i32>(pair, COUNT); count > 0; count--, pair += offsetof<LeafValue>()) {
        At.addDouble(sum, load<i32>(pair, OUTPUT), load<f64>(pair, VALUE));
      }
    }
  }
}
