// Searches the trees of kd-build.ts, nearer child first.
//
// A box's bound is the distance to its nearest point, summed exactly as a row's distance is. Rounding is monotonic,
// so the bound never exceeds the computed distance of a row in the box, and needs no margin.

import { Lanes } from '../core/lanes';
import { Distance, isZeroPoint, Metric } from './distance';
import { Found } from './found';
import { Entries, NODE_HEADER, Node, nodeBytes } from './kd-build';
import { Query } from './query';

/** Each level keeps at most 5/8 of its entries, so 2^31 of them make fewer than 64 levels. */
export const KD_STACK_BYTES: usize = 64 * 16;

function offerEntry(entries: Entries, query: Query, entry: i32, raw: f64, allowed: usize): void {
  const slot = entries.slotAt(entry);
  if (slot < 0 || (allowed !== 0 && !load<u8>(allowed + <usize>slot))) return;
  const space = entries.space;
  const point = entries.points + ((<usize>entry * space.stride) << 3);
  // Zero vectors are 1 from everything. Their raw distance is less, so boxes still bound it.
  const zero = space.metric === Metric.Cosine && (query.isZero || isZeroPoint(point, space.stride));
  query.offer(space, zero ? 1 : Distance.finish(space, raw), slot);
}

class Walk {
  @inline static boxDistance(metric: Metric, stride: usize, node: usize, point: usize): f64 {
    const rowBytes = stride << 3;
    let first = f64x2.splat(0);
    let second = first;
    let at: usize = 0;
    do {
      const low = node + NODE_HEADER + at;
      const a = v128.load(point + at);
      const b = v128.load(point + at, 16);
      const nearA = f64x2.pmin(f64x2.pmax(a, v128.load(low)), v128.load(low + rowBytes));
      const nearB = f64x2.pmin(f64x2.pmax(b, v128.load(low, 16)), v128.load(low + rowBytes, 16));
      first = f64x2.add(first, Distance.term(metric, nearA, a));
      second = f64x2.add(second, Distance.term(metric, nearB, b));
      at += 32;
    } while (at < rowBytes);
    return Lanes.sumF64(f64x2.add(first, second));
  }

  @inline static search(
    metric: Metric,
    stride: usize,
    entries: Entries,
    root: usize,
    query: Query,
    allowed: usize,
    stack: usize,
  ): void {
    const point = query.point;
    let top = stack;
    let node = changetype<Node>(root);
    let bound: f64 = 0;
    while (true) {
      const open =
        bound <= query.rawLimit &&
        (node.lowestSlot < query.worstSlot || Distance.finish(entries.space, bound) < query.worst);
      if (open && node.right !== 0) {
        const left = changetype<usize>(node) + nodeBytes(stride);
        const right = node.right;
        const toLeft = Walk.boxDistance(metric, stride, left, point);
        const toRight = Walk.boxDistance(metric, stride, right, point);
        const leftFirst = Found.precedes(
          toLeft,
          changetype<Node>(left).lowestSlot,
          toRight,
          changetype<Node>(right).lowestSlot,
        );
        store<f64>(top, leftFirst ? toRight : toLeft);
        store<usize>(top, leftFirst ? right : left, 8);
        top += 16;
        node = changetype<Node>(leftFirst ? left : right);
        bound = leftFirst ? toLeft : toRight;
        continue;
      }
      if (open) {
        let row = entries.points + ((<usize>node.start * stride) << 3);
        for (let entry = node.start, end = node.end; entry < end; entry++, row += stride << 3) {
          const raw = Distance.raw<f64>(metric, row, 1, point, stride);
          if (raw <= query.rawLimit) offerEntry(entries, query, entry, raw, allowed);
        }
      }
      if (top === stack) return;
      top -= 16;
      bound = load<f64>(top);
      node = changetype<Node>(load<usize>(top, 8));
    }
  }
}

/** Offers a tree's rows to each query. `allowed` is a byte for each slot, or 0 for no restriction. */
export function searchKdTree(
  entries: Entries,
  root: usize,
  allowed: usize,
  queries: usize,
  count: i32,
  stack: usize,
): void {
  const metric = entries.space.metric;
  const stride = entries.space.stride;
  // Entries are unit vectors already, so cosine sums the same squares as Euclidean distance.
  const squares = metric === Metric.Euclidean || metric === Metric.Cosine;
  for (let i = 0; i < count; i++) {
    const query = Query.at(queries, i);
    if (squares && stride === 4) Walk.search(Metric.Euclidean, 4, entries, root, query, allowed, stack);
    else if (squares) Walk.search(Metric.Euclidean, stride, entries, root, query, allowed, stack);
    else Walk.search(metric, stride, entries, root, query, allowed, stack);
  }
}
