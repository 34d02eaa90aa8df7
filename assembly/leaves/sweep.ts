// Sends a block of rows through small trees, 16 rows to a vector, with no branch or gather until a leaf is read.
//
// Each column first becomes a plane: a byte for each row, such as the cell's rank among the thresholds that the trees
// use. Leaves are numbered from left to right, and a row holds one byte, the first leaf of the subtree that it is in.
// Every split is then applied to every row, parents before children:
//
//   leaf += skip  where  leaf = first  and the row takes the branch
//
// `first` is the split's own first leaf, and `skip` counts its leaves before that branch.
//
// A program is one block of memory, whose addresses are offsets from its start. It begins with a Program.

import { At } from '../core/memory';
import { Category } from './place';

/** Eight vectors, which with a step's three constants still fit the registers. */
export const BLOCK_ROWS: i32 = 128;
export const MAX_LEAVES: i32 = 256;
/** A column with more thresholds than this, or more categories, has several planes. */
export const PLANE_THRESHOLDS: i32 = 255;
export const PLANE_CATEGORIES: i32 = 128;
/**
 * A plane has two halves. For thresholds they are the rank less 128, with missing cells lowest and then highest. For
 * categories they are the byte and the bit that stand for the cell in a set.
 */
export const PLANE_BYTES: i32 = 2 * BLOCK_ROWS;
/** A search tree has at least this many levels. Comparing their 7 thresholds in vectors costs half of a search. */
export const TOP_LEVELS: i32 = 3;
/** Trees whose leaves are added in one pass, while the sums stay in registers. */
export const RUN_TREES: i32 = 32;
/** In the offset of a step's plane: the step tests a set of categories. */
export const TESTS_SET: u32 = 1;

@unmanaged
class Program {
  planes!: u32;
  planeCount!: i32;
  runs!: u32;
  runCount!: i32;
}

@unmanaged
class Plane {
  column!: u32;
  /**
   * Thresholds (f64): a full search tree of `size` levels, with the children of entry i at 2i and 2i + 1, from i = 1.
   * Categories (i32): a slot or -1 for each of `size` + 1 places. See `placeOf`.
   */
  table!: u32;
  size!: i32;
  /** The slot that is bit 0 of this plane's sets, or -1 for thresholds. */
  firstSlot!: i32;
}

/** Consecutive trees that add to the same outputs. */
@unmanaged
class Run {
  trees!: u32;
  treeCount!: i32;
  firstOutput!: i32;
  outputCount!: i32;
}

@unmanaged
class SweptTree {
  steps!: u32;
  stepsEnd!: u32;
  /** For each of the run's outputs, an f64 for each leaf. */
  values!: u32;
  leafCount!: u32;
}

/** A byte that is compared or added is written four times, because 32 bits are the cheapest to broadcast. */
@unmanaged
class Step {
  plane!: u32;
  /** The highest rank that stays on the left, less 128; or the address of a set of 128 bits. */
  test!: u32;
  first!: u32;
  skip!: u32;
}

class Sweep {
  @inline static descend(table: usize, at: usize, cell: f64): usize {
    return (at << 1) + usize(cell > load<f64>(table + (at << 3)));
  }

  @inline static twoCells<T>(cell: usize, rowBytes: usize): v128 {
    if (sizeof<T>() === 8) return v128.load64_lane(cell + rowBytes, v128.load64_zero(cell), 1);
    return f64x2.promote_low_f32x4(v128.load32_lane(cell + rowBytes, v128.load32_zero(cell), 1));
  }

  /** Minus the number of thresholds in the top levels that each of two cells passes. */
  @inline static passed(table: usize, cells: v128): v128 {
    let count = f64x2.gt(cells, v128.load64_splat(table, 8));
    count = i32x4.add(count, f64x2.gt(cells, v128.load64_splat(table, 16)));
    count = i32x4.add(count, f64x2.gt(cells, v128.load64_splat(table, 24)));
    count = i32x4.add(count, f64x2.gt(cells, v128.load64_splat(table, 32)));
    count = i32x4.add(count, f64x2.gt(cells, v128.load64_splat(table, 40)));
    count = i32x4.add(count, f64x2.gt(cells, v128.load64_splat(table, 48)));
    return i32x4.add(count, f64x2.gt(cells, v128.load64_splat(table, 56)));
  }

  /** Writes each cell's rank in the top levels to the plane's first half, and whether it is missing to the second. */
  @inline static rankRoughly<T>(table: usize, cell: usize, rowBytes: usize, to: usize, end: usize): void {
    for (; to < end; to += 4, cell += 4 * rowBytes) {
      const low = Sweep.twoCells<T>(cell, rowBytes);
      const high = Sweep.twoCells<T>(cell + 2 * rowBytes, rowBytes);
      const ranks = i32x4.neg(v128.shuffle<u32>(Sweep.passed(table, low), Sweep.passed(table, high), 0, 2, 4, 6));
      const missing = v128.shuffle<u32>(f64x2.ne(low, low), f64x2.ne(high, high), 0, 2, 4, 6);
      const both = i16x8.narrow_i32x4_s(ranks, missing);
      const bytes = i8x16.narrow_i16x8_s(both, both);
      v128.store32_lane(to, bytes, 0);
      v128.store32_lane(to, bytes, 1, BLOCK_ROWS);
    }
  }

  /** Takes the ranks down the remaining levels, four at a time, since each level waits for the one before. */
  @inline static refine<T>(table: usize, levels: i32, cell: usize, rowBytes: usize, to: usize, end: usize): void {
    const top = <usize>(1 << TOP_LEVELS);
    const bottom = <usize>(1 << levels);
    for (; to < end; to += 4, cell += 4 * rowBytes) {
      const a = <f64>load<T>(cell);
      const b = <f64>load<T>(cell + rowBytes);
      const c = <f64>load<T>(cell + 2 * rowBytes);
      const d = <f64>load<T>(cell + 3 * rowBytes);
      let atA = top + load<u8>(to);
      let atB = top + load<u8>(to, 1);
      let atC = top + load<u8>(to, 2);
      let atD = top + load<u8>(to, 3);
      do {
        atA = Sweep.descend(table, atA, a);
        atB = Sweep.descend(table, atB, b);
        atC = Sweep.descend(table, atC, c);
        atD = Sweep.descend(table, atD, d);
      } while (atA < bottom);
      store<u8>(to, atA - bottom);
      store<u8>(to, atB - bottom, 1);
      store<u8>(to, atC - bottom, 2);
      store<u8>(to, atD - bottom, 3);
    }
  }

  @inline static rank<T>(table: usize, levels: i32, cell: usize, rowBytes: usize, to: usize, end: usize): void {
    Sweep.rankRoughly<T>(table, cell, rowBytes, to, end);
    if (levels > TOP_LEVELS) Sweep.refine<T>(table, levels, cell, rowBytes, to, end);
    for (const bias = i8x16.splat(-128); to < end; to += 16) {
      const ranks = v128.load(to);
      v128.store(to, v128.xor(ranks, bias));
      v128.store(to, v128.xor(v128.or(ranks, v128.load(to, BLOCK_ROWS)), bias), BLOCK_ROWS);
    }
  }

  @inline static fill<T>(program: usize, plane: Plane, rows: usize, rowCount: i32, rowBytes: usize, to: usize): void {
    const table = program + plane.table;
    const size = plane.size;
    const firstSlot = plane.firstSlot;
    const end = to + <usize>rowCount;
    let cell = rows + <usize>plane.column * sizeof<T>();
    if (firstSlot < 0) {
      Sweep.rank<T>(table, size, cell, rowBytes, to, end);
      return;
    }
    for (; to < end; to++, cell += rowBytes) {
      const slot = <u32>(At.int(table, Category.placeOf(<f64>load<T>(cell), size)) - firstSlot);
      store<u8>(to, slot >> 3);
      store<u8>(to, u32(slot < <u32>PLANE_CATEGORIES) << (slot & 7), BLOCK_ROWS);
    }
  }

  @inline static pastThreshold(leaf: v128, first: v128, skip: v128, ranks: v128, highest: v128): v128 {
    return i8x16.add(leaf, v128.and(i8x16.eq(leaf, first), v128.and(i8x16.gt_s(ranks, highest), skip)));
  }

  @inline static intoSet(leaf: v128, first: v128, skip: v128, set: v128, bytes: v128, bits: v128): v128 {
    const isOutside = i8x16.eq(v128.and(i8x16.swizzle(set, bytes), bits), i8x16.splat(0));
    return i8x16.add(leaf, v128.and(i8x16.eq(leaf, first), v128.andnot(skip, isOutside)));
  }
}

export function fillPlane(
  program: usize,
  plane: usize,
  rows: usize,
  rowCount: i32,
  rowBytes: usize,
  doubles: bool,
  to: usize,
): void {
  if (doubles) Sweep.fill<f64>(program, changetype<Plane>(plane), rows, rowCount, rowBytes, to);
  else Sweep.fill<f32>(program, changetype<Plane>(plane), rows, rowCount, rowBytes, to);
}

/** Writes each row's leaf to `leaves`. Whatever bytes the planes hold, it is a leaf of the tree. */
export function sweepTree(program: usize, step: usize, end: usize, planes: usize, leaves: usize): void {
  let a = i8x16.splat(0);
  let b = a;
  let c = a;
  let d = a;
  let e = a;
  let f = a;
  let g = a;
  let h = a;
  for (; step < end; step += offsetof<Step>()) {
    const offset = load<u32>(step, offsetof<Step>('plane'));
    const first = v128.load32_splat(step, offsetof<Step>('first'));
    const skip = v128.load32_splat(step, offsetof<Step>('skip'));
    if (offset & TESTS_SET) {
      const at = planes + offset - TESTS_SET;
      const set = v128.load(program + load<u32>(step, offsetof<Step>('test')));
      a = Sweep.intoSet(a, first, skip, set, v128.load(at), v128.load(at, BLOCK_ROWS));
      b = Sweep.intoSet(b, first, skip, set, v128.load(at, 16), v128.load(at, BLOCK_ROWS + 16));
      c = Sweep.intoSet(c, first, skip, set, v128.load(at, 32), v128.load(at, BLOCK_ROWS + 32));
      d = Sweep.intoSet(d, first, skip, set, v128.load(at, 48), v128.load(at, BLOCK_ROWS + 48));
      e = Sweep.intoSet(e, first, skip, set, v128.load(at, 64), v128.load(at, BLOCK_ROWS + 64));
      f = Sweep.intoSet(f, first, skip, set, v128.load(at, 80), v128.load(at, BLOCK_ROWS + 80));
      g = Sweep.intoSet(g, first, skip, set, v128.load(at, 96), v128.load(at, BLOCK_ROWS + 96));
      h = Sweep.intoSet(h, first, skip, set, v128.load(at, 112), v128.load(at, BLOCK_ROWS + 112));
    } else {
      const at = planes + offset;
      const highest = v128.load32_splat(step, offsetof<Step>('test'));
      a = Sweep.pastThreshold(a, first, skip, v128.load(at), highest);
      b = Sweep.pastThreshold(b, first, skip, v128.load(at, 16), highest);
      c = Sweep.pastThreshold(c, first, skip, v128.load(at, 32), highest);
      d = Sweep.pastThreshold(d, first, skip, v128.load(at, 48), highest);
      e = Sweep.pastThreshold(e, first, skip, v128.load(at, 64), highest);
      f = Sweep.pastThreshold(f, first, skip, v128.load(at, 80), highest);
      g = Sweep.pastThreshold(g, first, skip, v128.load(at, 96), highest);
      h = Sweep.pastThreshold(h, first, skip, v128.load(at, 112), highest);
    }
  }
  v128.store(leaves, a);
  v128.store(leaves, b, 16);
  v128.store(leaves, c, 32);
  v128.store(leaves, d, 48);
  v128.store(leaves, e, 64);
  v128.store(leaves, f, 80);
  v128.store(leaves, g, 96);
  v128.store(leaves, h, 112);
}

/** Adds the leaves of a run, tree by tree, to one of its outputs. `sums` is that output's sum in the first row. */
export function addRun(
  program: usize,
  run: usize,
  output: u32,
  leaves: usize,
  rowCount: i32,
  sums: usize,
  sumBytes: usize,
): void {
  const trees = program + changetype<Run>(run).trees;
  const end = trees + <usize>changetype<Run>(run).treeCount * offsetof<SweptTree>();
  for (const last = leaves + <usize>rowCount; leaves < last; leaves += 8, sums += 8 * sumBytes) {
    let a = load<f64>(sums);
    let b = load<f64>(sums + sumBytes);
    let c = load<f64>(sums + 2 * sumBytes);
    let d = load<f64>(sums + 3 * sumBytes);
    let e = load<f64>(sums + 4 * sumBytes);
    let f = load<f64>(sums + 5 * sumBytes);
    let g = load<f64>(sums + 6 * sumBytes);
    let h = load<f64>(sums + 7 * sumBytes);
    for (let at = trees, leaf = leaves; at < end; at += offsetof<SweptTree>(), leaf += BLOCK_ROWS) {
      const tree = changetype<SweptTree>(at);
      const values = program + tree.values + ((output * tree.leafCount) << 3);
      a += At.double(values, load<u8>(leaf));
      b += At.double(values, load<u8>(leaf, 1));
      c += At.double(values, load<u8>(leaf, 2));
      d += At.double(values, load<u8>(leaf, 3));
      e += At.double(values, load<u8>(leaf, 4));
      f += At.double(values, load<u8>(leaf, 5));
      g += At.double(values, load<u8>(leaf, 6));
      h += At.double(values, load<u8>(leaf, 7));
    }
    store<f64>(sums, a);
    store<f64>(sums + sumBytes, b);
    store<f64>(sums + 2 * sumBytes, c);
    store<f64>(sums + 3 * sumBytes, d);
    store<f64>(sums + 4 * sumBytes, e);
    store<f64>(sums + 5 * sumBytes, f);
    store<f64>(sums + 6 * sumBytes, g);
    store<f64>(sums + 7 * sumBytes, h);
  }
}

/**
 * Writes the sums of up to BLOCK_ROWS rows to `sums` (f64, `outputs` to a row). `rows` and `sums` have room for a whole
 * block, `planes` has PLANE_BYTES for each plane, and `leaves` has BLOCK_ROWS × RUN_TREES bytes.
 */
export function sweepBlock(
  program: usize,
  rows: usize,
  rowCount: i32,
  rowBytes: usize,
  doubles: bool,
  planes: usize,
  leaves: usize,
  sums: usize,
  outputs: i32,
): void {
  const header = changetype<Program>(program);
  const sumBytes = (<usize>outputs) << 3;
  for (let i = 0; i < header.planeCount; i++) {
    const plane = program + header.planes + <usize>i * offsetof<Plane>();
    fillPlane(program, plane, rows, rowCount, rowBytes, doubles, planes + <usize>(i * PLANE_BYTES));
  }
  At.clear(sums, <usize>BLOCK_ROWS * sumBytes);
  for (let i = 0; i < header.runCount; i++) {
    const run = changetype<Run>(program + header.runs + <usize>i * offsetof<Run>());
    for (let t = 0; t < run.treeCount; t++) {
      const tree = changetype<SweptTree>(program + run.trees + <usize>t * offsetof<SweptTree>());
      sweepTree(program, program + tree.steps, program + tree.stepsEnd, planes, leaves + <usize>(t * BLOCK_ROWS));
    }
    for (let k = 0; k < run.outputCount; k++) {
      const sum = sums + ((<usize>(run.firstOutput + k)) << 3);
      addRun(program, changetype<usize>(run), k, leaves, rowCount, sum, sumBytes);
    }
  }
}
