// The filter of sketches. Sketching every row costs as much as a few hundred queries, so it is not done by `fit`: each
// search sketches some more rows, in proportion to its own work, and uses the whole rows' filter for the rest.

import { QUERY_BYTES } from '../../../../build/layout/neighbors/query.js';
import { DESCRIPTOR_BYTES, type Pointer } from '../kernels.js';
import type { Machine } from '../machine.js';
import type { Axes } from './axes.js';
import { Filter, type FilterShape, type Sieve, type Sweep } from './filter.js';

/** A float64 multiply-add takes about this many times as long as one of the filter's. */
const PROJECTION_COST = 4;
/** Vectors projected at a time: they stay in cache while the axes stream past. */
const VECTORS_PER_CALL = 16;

function shapeOf(whole: FilterShape, { width }: Axes): FilterShape {
  return { ...whole, level: 1, stride: width, origin: new Float64Array(0) };
}

export class Sketches {
  readonly filter: Filter;
  /** The slots below this have sketches. */
  count = 0;

  private readonly basis: Pointer;
  private readonly width: number;
  private readonly stride: number;

  /** After the descriptor come the axes and the filter. */
  static bytes(machine: Machine, whole: FilterShape, axes: Axes): number {
    return DESCRIPTOR_BYTES + axes.values.byteLength + Filter.bytes(machine, shapeOf(whole, axes));
  }

  constructor(machine: Machine, whole: FilterShape, axes: Axes, at: Record<'rows' | 'origin' | 'basis', Pointer>) {
    const axesAt = at.basis + DESCRIPTOR_BYTES;
    this.basis = at.basis;
    this.width = axes.width;
    this.stride = whole.stride;
    this.filter = new Filter(machine, shapeOf(whole, axes), at.rows, axesAt + axes.values.byteLength);
    machine.write(axesAt, axes.values);
    machine.kernels.describeBasis(at.basis, at.rows, at.origin, axesAt, axes.width);
  }

  /** Sketches as many more of `rowCount` rows as take about the time of `queryCount` queries without sketches. */
  extend(machine: Machine, rowCount: number, queryCount: number): void {
    const to = Math.min(rowCount, this.count + Math.ceil((queryCount * rowCount) / (PROJECTION_COST * this.width)));
    if (to > this.count) this.encode(machine, this.count, to);
    this.count = to;
  }

  /** Follows a change to the values of a slot. */
  refresh(machine: Machine, slot: number): void {
    if (slot < this.count) this.encode(machine, slot, slot + 1);
  }

  /** As the filter's, but it sketches the queries itself. */
  sieve(machine: Machine, sweep: Sweep): Sieve {
    const { kernels } = machine;
    const { encode, mark } = this.filter.sieve(machine, sweep);
    const work = machine.scratch(8 * VECTORS_PER_CALL * this.stride);
    const sketches = machine.scratch(8 * sweep.batch * this.width);
    return {
      encode: (queries, count) => {
        for (let i = 0; i < count; i += VECTORS_PER_CALL) {
          const first = queries + i * QUERY_BYTES;
          const size = Math.min(VECTORS_PER_CALL, count - i);
          kernels.sketchQueries(this.basis, first, size, work, sketches + 8 * i * this.width);
        }
        encode(queries, count, sketches);
      },
      mark,
    };
  }

  private encode(machine: Machine, from: number, to: number): void {
    machine.borrowScratch(({ kernels }) => {
      const work = machine.scratch(8 * VECTORS_PER_CALL * this.stride);
      const sketches = machine.scratch(8 * VECTORS_PER_CALL * this.width);
      for (let first = from; first < to; first += VECTORS_PER_CALL) {
        const size = Math.min(VECTORS_PER_CALL, to - first);
        kernels.sketchRows(this.basis, first, size, work, sketches);
        kernels.encodeRows(this.filter.address, first, first + size, sketches);
      }
    });
  }
}
