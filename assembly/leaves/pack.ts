// Writes a tree in the layout that predict.ts walks: its nodes, then its leaves' values, then its sets and routes.
//
// The caller copies in the arrays of a checked Tree (src/ensemble/tree.ts). Leaves and splits come in no order that a
// processor can predict, so every node is first written as a threshold, and the others are listed and put right.

import { At } from '../core/memory';
import { FIRST_CODE_PLACE, MISSING_PLACE } from './place';
import {
  CATEGORICAL,
  LAST_PLACE,
  LeafValue,
  MISSING_RIGHT_BIT,
  NODE_BYTES,
  PackedNode,
  Route,
  Routes,
} from './predict';

/** A split has a bit for each place if they take no more than a cache line, or than its list of routes would. */
const SMALL_SET_BYTES: u32 = 64;
const QUIET_NAN: u64 = 0x7ff8000000000000;
const VALUE_BYTES: u32 = offsetof<LeafValue>();

/** The addresses of a tree's arrays. */
@unmanaged
class TreeArrays {
  childStart!: usize;
  feature!: usize;
  entryStart!: usize;
  entryKey!: usize;
  threshold!: usize;
  missing!: usize;
  weight!: usize;
  entryValue!: usize;
  /** 0 if the tree has none. */
  unseen!: usize;
}

class Grouping {
  @inline static routesBytes(count: u32): u32 {
    return (<u32>offsetof<Routes>() + <u32>offsetof<Route>() * count + 7) & ~7;
  }

  @inline static setBytes(lastPlace: u32): u32 {
    return ((lastPlace >> 6) + 1) << 3;
  }

  /** The place after the highest category of a split whose entries end at `end`, or 0 if it needs routes. */
  @inline static lastPlace(tree: TreeArrays, node: i32, end: i32, count: u32): u32 {
    const branches = At.int(tree.childStart, node + 1) - At.int(tree.childStart, node);
    const last = <u32>(FIRST_CODE_PLACE + At.int(tree.entryKey, end - 1) + 1);
    const isSmall = Grouping.setBytes(last) <= max(SMALL_SET_BYTES, Grouping.routesBytes(count));
    return last & -(u32(branches <= 2) & u32(isSmall));
  }

  @inline static bytes(lastPlace: u32, count: u32): u32 {
    return select<u32>(Grouping.setBytes(lastPlace), Grouping.routesBytes(count), lastPlace > 0);
  }

  @inline static missingBranch(tree: TreeArrays, node: i32): i32 {
    const first = At.int(tree.childStart, node);
    let heaviest = first;
    for (let child = first + 1, end = At.int(tree.childStart, node + 1); child < end; child++) {
      heaviest += (child - heaviest) & -i32(At.double(tree.weight, child) > At.double(tree.weight, heaviest));
    }
    const named = At.int(tree.missing, node);
    return named ^ ((named ^ (heaviest - first)) & (named >> 31));
  }
}

/** The most that packTree writes, in nodes. It reads only the first four arrays, and `list` has room for `nodes` i32. */
export function packedSize(tree: TreeArrays, nodes: i32, list: usize): f64 {
  const feature = tree.feature;
  const entryStart = tree.entryStart;
  let groupings = 0;
  for (let node = 0; node < nodes; node++) {
    At.setInt(list, groupings, node);
    // A leaf's feature is -1, and a threshold has no entries.
    groupings += i32((At.int(feature, node) | (At.int(entryStart, node + 1) - At.int(entryStart, node) - 1)) >= 0);
  }
  let bytes = <i64>VALUE_BYTES * At.int(entryStart, nodes);
  for (let i = 0; i < groupings; i++) {
    const node = At.int(list, i);
    const end = At.int(entryStart, node + 1);
    const count = end - At.int(entryStart, node);
    bytes += <i64>Grouping.bytes(Grouping.lastPlace(tree, node, end, count), count) - <i64>VALUE_BYTES * count;
  }
  return <f64>(<i64>nodes + (bytes + NODE_BYTES - 1) / NODE_BYTES);
}

/** Gives the address after the values. Pure leaves of one class share theirs, which keeps them in cache. */
function packLeaves(
  tree: TreeArrays,
  root: usize,
  list: usize,
  listEnd: usize,
  free: usize,
  weight: f64,
  firstOutput: i32,
  pure: usize,
): usize {
  const entryStart = tree.entryStart;
  const entryKey = tree.entryKey;
  const entryValue = tree.entryValue;
  for (; list < listEnd; list += 4) {
    const node = load<i32>(list);
    const start = At.int(entryStart, node);
    const end = At.int(entryStart, node + 1);
    const address = root + NODE_BYTES * node;
    let divisor: f64 = 0;
    if (pure) {
      if (end - start === 1) {
        const shared = <usize>At.int(pure, At.int(entryKey, start));
        if (shared > root) {
          store<u64>(address, QUIET_NAN | shared);
          continue;
        }
        At.setInt(pure, At.int(entryKey, start), <i32>free);
      }
      for (let entry = start; entry < end; entry++) divisor += At.double(entryValue, entry);
    }
    store<u64>(address, QUIET_NAN | free);
    for (let entry = start; entry < end; entry++, free += VALUE_BYTES) {
      const leaf = changetype<LeafValue>(free);
      const value = At.double(entryValue, entry);
      leaf.value = weight * (pure ? value / divisor : value);
      leaf.output = firstOutput + At.int(entryKey, entry);
      leaf.count = end - entry;
    }
  }
  return free;
}

/** Gives the address after its set or routes. */
function packGrouping(tree: TreeArrays, node: i32, address: usize, free: usize): usize {
  const entryKey = tree.entryKey;
  const entryValue = tree.entryValue;
  const start = At.int(tree.entryStart, node);
  const end = At.int(tree.entryStart, node + 1);
  const lastPlace = Grouping.lastPlace(tree, node, end, end - start);
  const missing = Grouping.missingBranch(tree, node);
  const named = tree.unseen ? At.int(tree.unseen, node) : -1;
  const unseen = select(missing, named, named < 0);
  const after = free + Grouping.bytes(lastPlace, end - start);
  changetype<PackedNode>(address).column = At.int(tree.feature, node) | CATEGORICAL;
  store<usize>(address, free);
  store<u32>(address, lastPlace, LAST_PLACE);
  if (lastPlace > 0) {
    for (let at = free; at < after; at += 8) store<i64>(at, -(<i64>unseen));
    store<i32>(free, -unseen ^ ((missing ^ unseen) << MISSING_PLACE));
    for (let entry = start; entry < end; entry++) {
      const place = FIRST_CODE_PLACE + At.int(entryKey, entry);
      const branch = i32(At.double(entryValue, entry) > 0);
      At.setInt(free, place >> 5, At.int(free, place >> 5) ^ ((branch ^ unseen) << place));
    }
    return after;
  }
  const routes = changetype<Routes>(free);
  routes.count = end - start;
  routes.unseenBranch = unseen;
  routes.missingBranch = missing;
  for (let entry = start, at = free + offsetof<Routes>(); entry < end; entry++, at += offsetof<Route>()) {
    changetype<Route>(at).code = At.int(entryKey, entry);
    changetype<Route>(at).branch = <u32>At.double(entryValue, entry);
  }
  return after;
}

/**
 * Writes the tree at `root`, and tells whether it splits on categories. A leaf's values count `weight` times, towards
 * the outputs from `firstOutput` on. `list` has room for `nodes` + 1 i32. `pure` is 0 for leaves of single values. For
 * class weights, it has an address below `root` for each class: zeros, or what was left by a tree packed lower down.
 */
export function packTree(
  tree: TreeArrays,
  nodes: i32,
  root: usize,
  weight: f64,
  firstOutput: i32,
  pure: usize,
  list: usize,
): bool {
  const childStart = tree.childStart;
  const feature = tree.feature;
  const entryStart = tree.entryStart;
  const threshold = tree.threshold;
  const missing = tree.missing;
  const weights = tree.weight;
  // Leaves are listed from the front, and splits on categories from the back.
  const last = list + ((<usize>nodes) << 2);
  let front = list;
  let back = last;
  let free = root;
  for (let node = 0; node < nodes; node++, free += NODE_BYTES) {
    const column = At.int(feature, node);
    // -1 for a split, and 0 for a leaf, which is its own child.
    const splitMask = ~(column >> 31);
    const child = node + ((At.int(childStart, node) - node) & splitMask);
    const heavier = i32(At.double(weights, child - splitMask) > At.double(weights, child));
    const named = At.int(missing, node);
    const branch = named ^ ((named ^ heavier) & (named >> 31));
    const packed = changetype<PackedNode>(free);
    packed.threshold = At.double(threshold, node);
    packed.column = (column | (branch << MISSING_RIGHT_BIT)) & splitMask;
    packed.firstChild = <u32>root + NODE_BYTES * child;
    store<i32>(front, node);
    store<i32>(back, node);
    front += (splitMask + 1) << 2;
    back += (splitMask & ((At.int(entryStart, node) - At.int(entryStart, node + 1)) >> 31)) << 2;
  }
  free = packLeaves(tree, root, list, front, free, weight, firstOutput, pure);
  for (let at = last; at > back; at -= 4) {
    const node = load<i32>(at);
    free = packGrouping(tree, node, root + NODE_BYTES * node, free);
  }
  return back < last;
}
