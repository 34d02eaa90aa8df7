// Brute force: the exact rows, the integer filter in front of them, and in front of that the filter of sketches.

import { TILE_ROWS } from '../../../../build/layout/neighbors/tiles.js';
import type { RowSet } from '../../neighbors.js';
import { DESCRIPTOR_BYTES, type Pointer } from '../kernels.js';
import type { Machine } from '../machine.js';
import { type Axes, findAxes } from './axes.js';
import { calibrate } from './calibrate.js';
import { Filter, type FilterShape, openSweep, productFor } from './filter.js';
import {
  capacityFor,
  copyRows,
  describeSpace,
  nothingSeen,
  type ResidentIndex,
  type Searcher,
  type Seen,
  strideOf,
  type Workload,
} from './resident.js';
import { Sketches } from './sketches.js';

/** Values uploaded and encoded at a time: they stay in cache in between, and no call is long. */
const VALUES_PER_CALL = 2 ** 15;
/** Scoring a row exactly takes about as long as filtering this many. */
const SCORING_COST = 16;
/** Where sketches leave too many rows, they are tried again after at most this many calls. */
const LONGEST_REST = 16;

type Region = 'space' | 'rows' | 'alive' | 'scales' | 'basis' | 'filter' | 'values';

function filterShape(machine: Machine, set: RowSet): FilterShape | undefined {
  const product = productFor(machine, set);
  return product && { product, level: 0, stride: strideOf(set), capacity: capacityFor(set), ...calibrate(set) };
}

export class ScanIndex implements ResidentIndex {
  readonly space: Pointer;
  readonly stride: number;
  seen: Seen;

  private readonly at: Record<Region, Pointer>;
  private readonly capacity: number;
  private readonly filter: Filter | undefined;
  private readonly sketches: Sketches | undefined;

  private constructor(machine: Machine, set: RowSet, at: Record<Region, Pointer>, shape?: FilterShape, axes?: Axes) {
    this.space = at.space;
    this.stride = strideOf(set);
    this.seen = nothingSeen(set);
    this.at = at;
    this.capacity = capacityFor(set);
    describeSpace(machine, at.space, set, set.data instanceof Float64Array);
    machine.kernels.describeRows(at.rows, at.space, at.values, at.scales);
    if (!shape) return;
    this.filter = new Filter(machine, shape, at.rows, at.filter);
    this.sketches = axes && new Sketches(machine, shape, axes, { ...at, origin: this.filter.origin });
  }

  static settle(machine: Machine, set: RowSet): ScanIndex {
    const capacity = capacityFor(set);
    const shape = filterShape(machine, set);
    // A rotation keeps only these two distances.
    const rotates = shape && (set.metric === 'euclidean' || set.metric === 'cosine');
    const axes = rotates ? machine.borrowScratch(() => findAxes(machine, set, shape)) : undefined;
    const sizes = {
      space: DESCRIPTOR_BYTES,
      rows: DESCRIPTOR_BYTES,
      alive: capacity,
      scales: set.metric === 'cosine' ? 8 * capacity : 0,
      basis: shape && axes ? Sketches.bytes(machine, shape, axes) : 0,
      filter: shape ? Filter.bytes(machine, shape) : 0,
      values: capacity * strideOf(set) * set.data.BYTES_PER_ELEMENT,
    };
    return machine.settle(set, sizes, (at) => new ScanIndex(machine, set, at, shape, axes));
  }

  canAbsorb(set: RowSet): boolean {
    return set.count <= this.capacity;
  }

  absorb(machine: Machine, set: RowSet, changed: readonly number[]): void {
    for (const slot of changed) {
      this.store(machine, set, slot, slot + 1);
      this.sketches?.refresh(machine, slot);
    }
    const rowsPerCall = Math.ceil(VALUES_PER_CALL / this.stride);
    for (let from = this.seen.count; from < set.count; from += rowsPerCall) {
      this.store(machine, set, from, Math.min(from + rowsPerCall, set.count));
    }
  }

  searcher(machine: Machine, { queryCount, batch, allowed }: Workload): Searcher {
    const { kernels } = machine;
    const { at, filter, sketches } = this;
    const rowCount = this.seen.count;
    const mask = allowed || at.alive;
    if (!filter) return (queries, count) => kernels.scanRows(at.rows, rowCount, mask, queries, count);

    sketches?.extend(machine, rowCount, queryCount);
    const tileCount = Math.ceil(rowCount / TILE_ROWS);
    const sketchedTiles = sketches?.count === rowCount ? tileCount : Math.floor((sketches?.count ?? 0) / TILE_ROWS);
    const sweep = openSweep(machine, rowCount, mask, batch);
    const whole = filter.sieve(machine, sweep);
    const coarse = sketches?.sieve(machine, sweep);
    return (queries, count) => {
      whole.encode(queries, count, 0);
      coarse?.encode(queries, count, 0);
      let rest = 0;
      let failures = 0;
      for (let first = 0, tiles = 1; first < tileCount; first += tiles) {
        // A call tests against the limits that it starts with, and those fall fastest over the first rows.
        tiles = Math.min(sweep.tiles, Math.ceil((first + 1) / 4), tileCount - first);
        const tries = coarse && first + tiles <= sketchedTiles && rest-- <= 0;
        let kept = tries ? coarse.mark(first, tiles, queries, count) : Number.POSITIVE_INFINITY;
        if (kept * SCORING_COST <= tiles * TILE_ROWS * count) failures = 0;
        else {
          if (tries) rest = Math.min(failures++, LONGEST_REST);
          kept = whole.mark(first, tiles, queries, count);
        }
        if (kept > 0) kernels.scoreMarks(filter.address, sketches?.filter.address ?? 0, sweep.marks);
      }
    };
  }

  private store({ arena, kernels }: Machine, set: RowSet, from: number, to: number): void {
    const values = set.data instanceof Float64Array ? arena.doubles : arena.floats;
    copyRows(set, from, to, values, this.at.values / values.BYTES_PER_ELEMENT + from * this.stride, this.stride);
    if (set.metric === 'cosine') kernels.measureRows(this.at.rows, from, to);
    arena.bytes.set(set.alive.subarray(from, to), this.at.alive + from);
    if (this.filter) kernels.encodeRows(this.filter.address, from, to, 0);
  }
}
