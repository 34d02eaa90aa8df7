// The exact rows, as assembly/neighbors/rows.ts reads them. A search scores few rows exactly, so a large index leaves
// its rows in JavaScript, and copies each one in when it is needed.

import type { RowSet } from '../../neighbors.js';
import { DESCRIPTOR_BYTES, type Pointer } from '../kernels.js';
import type { Machine } from '../machine.js';
import type { Batch } from './batch.js';
import { capacityFor, copyRows, describeSpace, strideOf } from './resident.js';

/** Up to this size an index keeps all its rows here, as copying would be much of a search's time. */
const MOST_HELD_BYTES = 2 ** 22;
/** The same goes for rows that take longer to fetch one by one than to score. */
const MOST_HELD_COLUMNS = 16;
/** Otherwise it has about this much, which stays in the processor's cache. */
const WINDOW_BYTES = 2 ** 16;

const ROWS_PER_CALL = 64;

function rowBytes(set: RowSet): number {
  return strideOf(set) * (set.data instanceof Float64Array ? 8 : 4);
}

/** Bits have no filter in front of them, so every search reads every row. */
function holdsAll(set: RowSet): boolean {
  return set.metric === 'bits' || set.cols <= MOST_HELD_COLUMNS || set.count * rowBytes(set) <= MOST_HELD_BYTES;
}

function lineCount(set: RowSet): number {
  return holdsAll(set) ? capacityFor(set) : 2 ** Math.max(0, Math.floor(Math.log2(WINDOW_BYTES / rowBytes(set))));
}

type Region = 'space' | 'rows' | 'scales' | 'lines';

export class RowCache {
  readonly space: Pointer;
  readonly stride: number;
  readonly address: Pointer;

  /** The slot on each line, or −1. Nothing if every slot has its own. */
  private readonly held: Int32Array | undefined;
  /** The last call of `fetchListed` that needed each line. */
  private readonly neededBy: Float64Array;
  private calls = 0;
  private readonly at: Record<Region, Pointer>;
  private readonly mask: number;
  private readonly rowBytes: number;

  static sizes(set: RowSet): Record<Region, number> {
    const scales = set.metric === 'cosine' ? 8 * capacityFor(set) : 0;
    return { space: DESCRIPTOR_BYTES, rows: DESCRIPTOR_BYTES, scales, lines: lineCount(set) * rowBytes(set) };
  }

  constructor(machine: Machine, set: RowSet, at: Record<Region, Pointer>) {
    this.space = at.space;
    this.stride = strideOf(set);
    this.address = at.rows;
    this.at = at;
    this.held = holdsAll(set) ? undefined : new Int32Array(lineCount(set)).fill(-1);
    this.neededBy = new Float64Array(this.held?.length ?? 0);
    this.mask = (this.held?.length ?? 0) - 1;
    this.rowBytes = rowBytes(set);
    if (this.held) machine.arena.bytes.fill(0, at.lines, at.lines + this.held.length * this.rowBytes);
    describeSpace(machine, at.space, set, set.data instanceof Float64Array);
    machine.kernels.describeRows(at.rows, at.space, at.lines, this.mask, at.scales);
  }

  /** Takes note that these slots have new values. */
  renew(machine: Machine, set: RowSet, from: number, to: number): void {
    const scalesAt = this.at.scales / 8;
    if (set.metric === 'cosine') machine.arena.doubles.fill(Number.NaN, scalesAt + from, scalesAt + to);
    if (this.held) this.held.fill(-1);
    else this.copy(machine, set, from, to);
  }

  /** Fetches rows from a list of `count` slots, `gap` bytes apart, until two need one line. Gives how many are in place. */
  fetchListed(
    { arena, kernels }: Machine,
    { data, cols, steps }: RowSet,
    list: Pointer,
    gap: number,
    count: number,
  ): number {
    const { held, neededBy, mask } = this;
    if (!held) return count;
    const { ints, bytes } = arena;
    const { buffer, byteOffset } = data;
    const size = cols * data.BYTES_PER_ELEMENT;
    const call = ++this.calls;
    for (let i = 0; i < count; i++) {
      const slot = ints[(list + i * gap) >>> 2];
      const line = slot & mask;
      if (held[line] !== slot) {
        if (neededBy[line] === call) return i;
        held[line] = slot;
        // A new view is a third quicker than `subarray`. The line's padding is zero already.
        bytes.set(new Uint8Array(buffer, byteOffset + slot * size, size), this.at.lines + line * this.rowBytes);
        if (steps) kernels.widenRow(this.address, slot, steps[slot]);
      }
      neededBy[line] = call;
    }
    return count;
  }

  /** Writes rows as float64, and under cosine as unit vectors. */
  readPoints(machine: Machine, set: RowSet, slots: Int32Array, points: Pointer): void {
    const { held, mask } = this;
    for (let i = 0; i < slots.length; i++) {
      const slot = slots[i];
      if (held && held[slot & mask] !== slot) {
        held[slot & mask] = slot;
        this.copy(machine, set, slot, slot + 1);
      }
      machine.kernels.readPoint(this.address, slot, points + 8 * i * this.stride);
    }
  }

  /** Offers to a batch's first `count` queries every row whose byte in `allowed` is set. */
  scanAll(machine: Machine, set: RowSet, allowed: Pointer, { queries }: Batch, count: number): void {
    const lines = this.held?.length ?? Math.ceil(WINDOW_BYTES / this.rowBytes);
    this.held?.fill(-1);
    for (let from = 0; from < set.count; from += lines) {
      const to = Math.min(from + lines, set.count);
      if (this.held) this.copy(machine, set, from, to);
      machine.kernels.scanRows(this.address, from, to, allowed, queries, count);
    }
  }

  /** The same for a list of `size` slots. */
  scanListed(machine: Machine, set: RowSet, list: Pointer, size: number, { queries }: Batch, count: number): void {
    for (let done = 0, ready = 0; done < size; done += ready) {
      ready = this.fetchListed(machine, set, list + 4 * done, 4, Math.min(size - done, ROWS_PER_CALL));
      machine.kernels.scanListed(this.address, list + 4 * done, ready, queries, count);
    }
  }

  /** The slots' lines must follow one another. */
  private copy({ arena, kernels }: Machine, set: RowSet, from: number, to: number): void {
    const { data, steps } = set;
    const size = data.BYTES_PER_ELEMENT;
    const target = size === 4 ? arena.floats : size === 8 ? arena.doubles : arena.bytes;
    const line = this.at.lines + (from & this.mask) * this.rowBytes;
    copyRows(set, from, to, target, line / size, this.rowBytes / size);
    if (steps) for (let slot = from; slot < to; slot++) kernels.widenRow(this.address, slot, steps[slot]);
  }
}
