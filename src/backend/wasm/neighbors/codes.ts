// The 8-bit codes of an index's rows, each as its offset from the centre of its cell.

import { liveSlots, type RowSet } from '../../neighbors.js';
import type { Pointer } from '../kernels.js';
import type { Machine } from '../machine.js';
import type { Axes } from './axes.js';
import { CellLayout } from './cell-layout.js';
import { Centres } from './centres.js';
import { Filter, type FilterShape } from './filter.js';
import { assignRows, trainCentres } from './k-means.js';
import { capacityFor } from './resident.js';
import type { RowCache } from './row-cache.js';
import { Sketches } from './sketches.js';

export interface CodePlan {
  readonly shape: FilterShape;
  readonly cells: number;
  readonly isApproximate: boolean;
  /** Only for a single cell. */
  readonly axes: Axes | undefined;
}

/** Rounds of k-means once every centre is in place. Exact search only needs to tell clusters apart, and has none. */
const APPROXIMATE_ROUNDS = 3;
/**
 * A row that comes after the centres were chosen is a stray if its squared distance from the nearest is over this many
 * times that cell's mean. No centre speaks for strays, so an approximate search reads them all.
 */
const STRAY_SQUARE = 1.25;

const ROWS_PER_CALL = 64;

type Region = 'slots' | 'positions' | 'centres' | 'filter' | 'basis';

export class Codes {
  readonly rows: RowCache;
  readonly layout: CellLayout;
  readonly centres: Centres;
  readonly filter: Filter;
  readonly sketches: Sketches | undefined;
  private readonly keepsStrays: boolean;

  static sizes(machine: Machine, set: RowSet, { shape, cells, axes }: CodePlan): Record<Region, number> {
    return {
      slots: 4 * shape.capacity,
      positions: 4 * capacityFor(set),
      centres: Centres.bytes(machine, shape, cells),
      filter: Filter.bytes(machine, shape),
      basis: axes ? Sketches.bytes(machine, shape, axes) : 0,
    };
  }

  constructor(machine: Machine, set: RowSet, rows: RowCache, plan: CodePlan, at: Record<Region, Pointer>) {
    const { shape, cells, axes } = plan;
    this.rows = rows;
    this.layout = new CellLayout(at, capacityFor(set), cells + 1);
    this.centres = new Centres(machine, shape, cells, rows.address, at.centres, set.metric === 'dot');
    this.filter = new Filter(machine, shape, rows.address, at.filter);
    this.sketches = axes && new Sketches(machine, shape, axes, rows, this.filter.origin, at.basis);
    this.keepsStrays = plan.isApproximate;
    const laterRounds = plan.isApproximate ? APPROXIMATE_ROUNDS : 0;
    if (cells > 1) trainCentres(machine, { set, rows, centres: this.centres }, liveSlots(set), laterRounds);
    this.centres.encode(machine, cells);
  }

  /** Takes in the slots from `from` on, and the earlier ones in `changed`. */
  absorb(machine: Machine, set: RowSet, from: number, changed: ReadonlySet<number>): void {
    const { rows, layout, centres, filter } = this;
    layout.admit(machine, from, set.count);
    for (const slot of changed) layout.vacate(machine, slot);
    const slots = liveSlots(set, from, changed);
    if (slots.length === 0) return;
    const point = machine.scratch(8 * rows.stride);
    const list = machine.scratch(8 * ROWS_PER_CALL);
    const strays: number[] = [];
    const noteStray = (i: number, cell: number, square: number): void => {
      if (square > STRAY_SQUARE * centres.spread(machine, cell)) strays.push(i);
    };
    const visit = from > 0 && this.keepsStrays ? noteStray : undefined;
    const cells = assignRows(machine, { set, rows, centres }, slots, centres.count, visit);
    for (const i of strays) cells[i] = centres.count;
    layout.place(machine, slots, cells);
    this.sketches?.forgetFrom(layout.positionOf(machine, slots[0]));
    const { ints } = machine.arena;
    for (let first = 0; first < slots.length; first += ROWS_PER_CALL) {
      const count = Math.min(ROWS_PER_CALL, slots.length - first);
      for (let i = 0; i < count; i++) {
        ints[list / 4 + 2 * i] = slots[first + i];
        ints[list / 4 + 2 * i + 1] = cells[first + i];
      }
      for (let done = 0, ready = 0; done < count; done += ready) {
        const entry = list + 8 * done;
        ready = rows.fetchListed(machine, set, entry, 8, count - done);
        machine.kernels.encodeMembers(
          filter.address,
          centres.cell(0),
          centres.point(0),
          entry,
          ready,
          layout.positions,
          point,
        );
      }
    }
  }
}
