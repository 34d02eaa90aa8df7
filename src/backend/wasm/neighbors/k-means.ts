// Chooses the centres of cells, and each row's cell. Any choice gives the right neighbours; a good one lets a search
// pass over more cells.

import { Random } from '../../../core/random.js';
import type { RowSet } from '../../neighbors.js';
import type { Machine } from '../machine.js';
import { Batch } from './batch.js';
import { sampleRow } from './calibrate.js';
import type { Centres } from './centres.js';
import type { RowCache } from './row-cache.js';

/** The rows of an index, and the centres that they are grouped about. */
export interface Grouping {
  readonly set: RowSet;
  readonly rows: RowCache;
  readonly centres: Centres;
}

const PROBES = 24;
/** A search can pass over other clusters once squared distances within one are under about this share of the rest. */
const CLUSTERED_SHARE = 0.3;
/** Rows that merely have few dimensions can meet that share too, but show no such jump from one square to the next. */
const CLUSTER_JUMP = 2;
/** Under this share, codes about one origin can hardly tell a cluster's rows apart. */
const TIGHT_SHARE = 0.02;

/** Whether most rows are far nearer to one of `count` others than to a typical one. */
export function isClustered(set: RowSet, count: number, onlyTightly: boolean): boolean {
  const random = new Random(0);
  const draw = (): Float64Array => sampleRow(set, random.below(set.count), set.count);
  const others = Array.from({ length: count }, draw);
  const isInCluster = (): boolean => {
    const probe = draw();
    const squares = Float64Array.from(others, (other) => {
      let sum = 0;
      for (let j = 0; j < probe.length; j++) sum += (probe[j] - other[j]) ** 2;
      return sum;
    }).sort();
    // Copies tie, so cells would spare a search none of them.
    const near = squares.subarray(0, Math.ceil(0.9 * count)).filter((square) => square > 0);
    const share = near[0] / near[near.length - 1];
    if (share < TIGHT_SHARE) return true;
    return !onlyTightly && share < CLUSTERED_SHARE && near.some((square, i) => near[i + 1] > CLUSTER_JUMP * square);
  };
  return Array.from({ length: PROBES }).filter(isInCluster).length > PROBES / 2;
}

const ROWS_PER_CALL = 32;

/** Takes the row at `other` from the one at `at`, and gives the square of what is left. */
function subtract(values: Float64Array, at: number, other: number, length: number): number {
  let sum = 0;
  for (const end = at + length; at < end; at++) {
    values[at] -= values[other++];
    sum += values[at] * values[at];
  }
  return sum;
}

/**
 * Gives each slot's nearest among the first `cellCount` centres. `visit` gets each row's squared distance from it, and
 * the index in `arena.doubles` of its offset.
 */
export function assignRows(
  machine: Machine,
  { set, rows, centres }: Grouping,
  slots: Int32Array,
  cellCount: number,
  visit?: (i: number, cell: number, square: number, offsetAt: number) => void,
): Int32Array {
  const cells = new Int32Array(slots.length);
  if (centres.count === 1) return cells;
  return machine.borrowScratch(({ arena, kernels }) => {
    const batch = new Batch(machine, rows, Math.min(ROWS_PER_CALL, slots.length), 1);
    const route = centres.router(machine, batch);
    for (let from = 0; from < slots.length; from += batch.size) {
      const some = slots.subarray(from, from + batch.size);
      rows.readPoints(machine, set, some, batch.points);
      batch.open(machine, some.length);
      const routing = route(some.length, cellCount);
      for (let i = 0; i < some.length; i++) {
        cells[from + i] = kernels.nearestCell(routing, i, false);
        if (!visit) continue;
        const pointAt = batch.points / 8 + i * rows.stride;
        const square = subtract(arena.doubles, pointAt, centres.point(cells[from + i]) / 8, rows.stride);
        visit(from + i, cells[from + i], square, pointAt);
      }
    }
    return cells;
  });
}

/** Moves each of the first `count` centres to the mean of its rows. Gives each row's squared distance before the move. */
function moveCentres(machine: Machine, grouping: Grouping, slots: Int32Array, count: number): Float64Array {
  const { stride } = grouping.rows;
  const centresAt = grouping.centres.point(0) / 8;
  const shifts = new Float64Array(count * stride);
  const sizes = new Int32Array(count);
  const squares = new Float64Array(slots.length);
  grouping.centres.encode(machine, count);
  assignRows(machine, grouping, slots, count, (i, cell, square, offsetAt) => {
    const { doubles } = machine.arena;
    for (let j = cell * stride, end = j + stride; j < end; j++) shifts[j] += doubles[offsetAt++];
    squares[i] = square;
    sizes[cell]++;
  });
  const { doubles } = machine.arena;
  for (let j = 0; j < shifts.length; j++) doubles[centresAt + j] += shifts[j] / (sizes[Math.floor(j / stride)] || 1);
  return squares;
}

/** `count` of the slots, or all of them, in random order. */
export function drawSlots(slots: Int32Array, count: number, random: Random): Int32Array {
  const drawn = slots.slice();
  for (let i = 0; i < Math.min(count, drawn.length); i++) {
    const other = i + random.below(drawn.length - i);
    [drawn[i], drawn[other]] = [drawn[other], drawn[i]];
  }
  return drawn.slice(0, count);
}

/** The share of the centres in place after each of the first rounds. */
const SEEDED = [1 / 4, 1 / 2, 3 / 4, 7 / 8, 1];

/**
 * Lloyd's algorithm on fresh samples of `live`. Centres come in over the first rounds, drawn in proportion to the squared
 * distance from those before, as in k-means||, so that few clusters go without one.
 */
export function trainCentres(machine: Machine, grouping: Grouping, live: Int32Array, laterRounds: number): void {
  const { set, rows, centres } = grouping;
  const random = new Random(0);
  let sample = drawSlots(live, centres.count, random);
  let squares: Float64Array = new Float64Array(sample.length).fill(1);
  let count = 0;
  for (const share of SEEDED) {
    // Ordering by an exponential draw over the weight samples without replacement.
    const keys = squares.map((square) => -Math.log(1 - random.uniform()) / square);
    const order = Int32Array.from(sample.keys()).sort((a, b) => keys[a] - keys[b]);
    const seeds = order.subarray(0, share * centres.count - count).map((i) => sample[i]);
    rows.readPoints(machine, set, seeds, centres.point(count));
    count += seeds.length;
    sample = drawSlots(live, 8 * centres.count, random);
    squares = moveCentres(machine, grouping, sample, count);
  }
  for (let round = 0; round < laterRounds; round++) {
    moveCentres(machine, grouping, drawSlots(live, 32 * count, random), count);
  }
}
