// The filter of sketches. Sketching every row costs as much as a few hundred queries, so it is not done by `fit`: each
// search sketches some more rows, in proportion to its own work, and uses the whole rows' filter for the rest.

import { Level } from '../../../../build/layout/neighbors/quantize.js';
import { QUERY_BYTES, Query } from '../../../../build/layout/neighbors/query.js';
import type { RowSet } from '../../neighbors.js';
import { DESCRIPTOR_BYTES, type Pointer } from '../kernels.js';
import type { Machine } from '../machine.js';
import type { Axes } from './axes.js';
import type { Batch } from './batch.js';
import type { CellLayout } from './cell-layout.js';
import { Filter, type FilterShape } from './filter.js';
import type { RowCache } from './row-cache.js';

/** A float64 multiply-add takes about this many times as long as one of the filter's. */
const PROJECTION_COST = 4;
/** Vectors projected at a time: they stay in cache while the axes stream past. */
const VECTORS_PER_CALL = 16;

function shapeOf(whole: FilterShape, { width }: Axes): FilterShape {
  return { ...whole, level: Level.Sketches, stride: width, origin: new Float64Array(0) };
}

export class Sketches {
  readonly filter: Filter;
  /** The positions below this have sketches. */
  end = 0;

  private readonly basis: Pointer;
  private readonly width: number;
  private readonly rows: RowCache;

  /** After the descriptor come the axes and the filter. */
  static bytes(machine: Machine, whole: FilterShape, axes: Axes): number {
    return DESCRIPTOR_BYTES + axes.values.byteLength + Filter.bytes(machine, shapeOf(whole, axes));
  }

  constructor(machine: Machine, whole: FilterShape, axes: Axes, rows: RowCache, origin: Pointer, address: Pointer) {
    const axesAt = address + DESCRIPTOR_BYTES;
    this.basis = address;
    this.width = axes.width;
    this.rows = rows;
    this.filter = new Filter(machine, shapeOf(whole, axes), rows.address, axesAt + axes.values.byteLength);
    machine.write(axesAt, axes.values);
    machine.kernels.describeBasis(address, rows.stride, origin, axesAt, axes.width);
  }

  /** Sketches as many more rows as take about the time of `queryCount` queries without sketches. */
  extend(machine: Machine, set: RowSet, layout: CellLayout, queryCount: number): void {
    const to = Math.min(layout.end, this.end + Math.ceil((queryCount * layout.end) / (PROJECTION_COST * this.width)));
    if (to === this.end) return;
    machine.borrowScratch(({ arena, kernels }) => {
      const points = machine.scratch(8 * VECTORS_PER_CALL * this.rows.stride);
      const sketches = machine.scratch(8 * VECTORS_PER_CALL * this.width);
      for (let first = this.end; first < to; first += VECTORS_PER_CALL) {
        const size = Math.min(VECTORS_PER_CALL, to - first);
        const slots = arena.ints.subarray(layout.slots / 4 + first, layout.slots / 4 + first + size);
        // An empty position is never marked, so any row will do for it.
        const filled = slots.map((slot) => Math.max(slot, 0));
        this.rows.readPoints(machine, set, filled, points);
        kernels.sketchPoints(this.basis, points, size, points, sketches);
        for (let i = 0; i < size; i++) {
          kernels.encodePoint(this.filter.address, first + i, sketches + 8 * i * this.width, 0);
        }
      }
    });
    this.end = to;
  }

  /** Follows the filling of a position, which is in the last tile. */
  forgetFrom(position: number): void {
    this.end = Math.min(this.end, position);
  }

  /** Gives a function that sketches and encodes a batch's first `count` queries, and gives the address of the codes. */
  encoder(machine: Machine, { size, points, queries, list }: Batch): (count: number) => Pointer {
    const { arena, kernels } = machine;
    const { stride } = this.rows;
    const work = machine.scratch(8 * VECTORS_PER_CALL * stride);
    const sketches = machine.scratch(8 * size * this.width);
    const codes = this.filter.queryCodes(machine, size);
    const sketchOf = (query: number): Pointer => sketches + 8 * query * this.width;
    for (let i = 0; i < size; i++) arena.ints[(queries + i * QUERY_BYTES + Query.at.sketch) / 4] = sketchOf(i);
    return (count) => {
      for (let i = 0; i < count; i += VECTORS_PER_CALL) {
        const some = Math.min(VECTORS_PER_CALL, count - i);
        kernels.sketchPoints(this.basis, points + 8 * i * stride, some, work, sketchOf(i));
      }
      kernels.encodeQueries(this.filter.address, list, count, 0, codes);
      return codes;
    };
  }
}
