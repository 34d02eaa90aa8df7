// Scratch for some queries that are open together, and for what they find.

import { QUERY_BYTES } from '../../../../build/layout/neighbors/query.js';
import type { Pointer } from '../kernels.js';
import type { Machine } from '../machine.js';

export class Batch {
  /** The most queries that are open at a time. */
  readonly size: number;
  readonly queries: Pointer;
  /** The address of each query. */
  readonly list: Pointer;
  /** A float64 row for each query, which the caller writes before `open`. */
  readonly points: Pointer;
  readonly distances: Pointer;
  readonly slots: Pointer;

  private readonly space: Pointer;
  private readonly found: Pointer;
  private readonly k: number;

  constructor(machine: Machine, { space, stride }: { space: Pointer; stride: number }, size: number, k: number) {
    this.size = size;
    this.space = space;
    this.k = k;
    this.found = machine.scratch(size * machine.kernels.foundBytes(k));
    this.queries = machine.scratch(size * QUERY_BYTES);
    this.list = machine.scratch(4 * size);
    this.points = machine.scratch(8 * size * stride);
    this.distances = machine.scratch(8 * size * k);
    this.slots = machine.scratch(4 * size * k);
    for (let i = 0; i < size; i++) machine.arena.ints[this.list / 4 + i] = this.queries + i * QUERY_BYTES;
  }

  open({ kernels }: Machine, count: number, radius = Number.POSITIVE_INFINITY): void {
    kernels.openQueries(this.space, this.queries, count, this.points, this.found, this.k, radius);
  }

  /** Fills `distances` and `slots`, and gives the number of rows found. */
  close({ kernels }: Machine, count: number): number {
    return kernels.closeQueries(this.queries, count, this.distances, this.slots);
  }
}
