// Brute force: the exact rows, and in front of them the integer filter of assembly/neighbors/tiles.ts.

import type { RowSet } from '../../neighbors.js';
import { DESCRIPTOR_BYTES, type Pointer } from '../kernels.js';
import type { Machine } from '../machine.js';
import { calibrate } from './calibrate.js';
import type { Multiply } from './kernels.js';
import {
  capacityFor,
  copyRows,
  describeSpace,
  nothingSeen,
  type ResidentIndex,
  type Searcher,
  type Seen,
  strideOf,
} from './resident.js';

/** With fewer rows, encoding the query costs about as much as the filter saves. */
const FILTER_MIN_ROWS = 128;
/** The filter's rounding margins are proved up to this width. */
const FILTER_MAX_COLUMNS = 65536;

const TILE_ROWS = 16;
const PRODUCT_BYTES = 64;
/** The products of one call stay in the first-level cache until they are sifted. */
const PRODUCTS_PER_CALL = 128;
/** Values uploaded and encoded at a time: they stay in cache in between, and no call is long. */
const VALUES_PER_CALL = 2 ** 15;

interface Product {
  readonly code: number;
  readonly multiply: Multiply;
}

function productFor({ kernels, relaxed }: Machine, set: RowSet): Product | undefined {
  if (set.count < FILTER_MIN_ROWS || set.cols > FILTER_MAX_COLUMNS) return undefined;
  if (set.metric === 'manhattan') return { code: 2, multiply: kernels.multiplyMinimum };
  if (set.metric === 'hamming') return { code: 3, multiply: kernels.multiplyEqual };
  return relaxed ? { code: 1, multiply: relaxed.multiplyDot8 } : { code: 0, multiply: kernels.multiplyDot16 };
}

/** The size of each of the four planes of panels. */
function planeBytes(machine: Machine, set: RowSet): number {
  return Math.ceil(capacityFor(set) / TILE_ROWS) * machine.kernels.panelBytes(strideOf(set));
}

type Region = 'space' | 'rows' | 'filter' | 'origin' | 'staged' | 'alive' | 'scales' | 'tiles' | 'values';

export class ScanIndex implements ResidentIndex {
  readonly space: Pointer;
  readonly stride: number;
  seen: Seen;

  private readonly at: Record<Region, Pointer>;
  private readonly capacity: number;
  private readonly gap: number;
  private readonly product: Product | undefined;

  private constructor(machine: Machine, set: RowSet, at: Record<Region, Pointer>) {
    this.space = at.space;
    this.stride = strideOf(set);
    this.seen = nothingSeen(set);
    this.at = at;
    this.capacity = capacityFor(set);
    this.gap = planeBytes(machine, set);
    this.product = productFor(machine, set);
    describeSpace(machine, at.space, set, set.data instanceof Float64Array);
    machine.kernels.describeRows(at.rows, at.space, at.values, at.scales);
    if (!this.product) return;
    const { origin, unit } = calibrate(set, (slot) => {
      if (set.metric !== 'cosine') return 1;
      this.uploadRows(machine, set, slot, slot + 1);
      return machine.arena.doubles[at.scales / 8 + slot];
    });
    copyRows({ data: origin, cols: set.cols }, 0, 1, machine.arena.doubles, at.origin / 8, this.stride);
    machine.kernels.describeFilter(
      at.filter,
      at.rows,
      this.product.code,
      at.tiles,
      this.gap,
      at.origin,
      unit,
      at.staged,
    );
  }

  static settle(machine: Machine, set: RowSet): ScanIndex {
    const stride = strideOf(set);
    const capacity = capacityFor(set);
    const sizes = {
      space: DESCRIPTOR_BYTES,
      rows: DESCRIPTOR_BYTES,
      filter: DESCRIPTOR_BYTES,
      origin: 8 * stride,
      staged: 4 * stride,
      alive: capacity,
      scales: set.metric === 'cosine' ? 8 * capacity : 0,
      tiles: productFor(machine, set) ? 4 * planeBytes(machine, set) : 0,
      values: capacity * stride * set.data.BYTES_PER_ELEMENT,
    };
    return machine.settle(set, sizes, (at) => new ScanIndex(machine, set, at));
  }

  canAbsorb(set: RowSet): boolean {
    return set.count <= this.capacity;
  }

  absorb(machine: Machine, set: RowSet, changed: readonly number[]): void {
    for (const slot of changed) this.store(machine, set, slot, slot + 1);
    const rowsPerCall = Math.ceil(VALUES_PER_CALL / this.stride);
    for (let from = this.seen.count; from < set.count; from += rowsPerCall) {
      this.store(machine, set, from, Math.min(from + rowsPerCall, set.count));
    }
  }

  searcher(machine: Machine, batch: number, allowed: Pointer): Searcher {
    const { kernels } = machine;
    const { at, gap, product, stride } = this;
    const rowCount = this.seen.count;
    const mask = allowed || at.alive;
    if (!product) return (queries, count) => kernels.scanRows(at.rows, rowCount, mask, queries, count);

    const tileCount = Math.ceil(rowCount / TILE_ROWS);
    const panelBytes = kernels.panelBytes(stride);
    const tilesPerCall = Math.ceil(PRODUCTS_PER_CALL / batch);
    const codes = machine.scratch(Math.ceil(batch / 2) * kernels.queryPairBytes(product.code, stride));
    const products = machine.scratch(tilesPerCall * batch * PRODUCT_BYTES);
    return (queries, count) => {
      kernels.encodeQueries(at.filter, queries, count, codes);
      for (let first = 0; first < tileCount; first += tilesPerCall) {
        const tiles = Math.min(tilesPerCall, tileCount - first);
        product.multiply(at.tiles + first * panelBytes, tiles, gap, stride, codes, count, products);
        kernels.siftTiles(at.filter, first, tiles, rowCount, mask, queries, count, products);
      }
    };
  }

  private uploadRows({ arena, kernels }: Machine, set: RowSet, from: number, to: number): void {
    const values = set.data instanceof Float64Array ? arena.doubles : arena.floats;
    copyRows(set, from, to, values, this.at.values / values.BYTES_PER_ELEMENT + from * this.stride, this.stride);
    if (set.metric === 'cosine') kernels.measureRows(this.at.rows, from, to);
  }

  private store(machine: Machine, set: RowSet, from: number, to: number): void {
    this.uploadRows(machine, set, from, to);
    machine.arena.bytes.set(set.alive.subarray(from, to), this.at.alive + from);
    if (this.product) machine.kernels.encodeRows(this.at.filter, from, to);
  }
}
