// The integer filter of assembly/neighbors/tiles.ts: the codes of whole rows, of their sketches, or of centres.

import { Product as ProductCode, TILE_ROWS } from '../../../../build/layout/neighbors/tiles.js';
import type { RowSet } from '../../neighbors.js';
import { DESCRIPTOR_BYTES, type Kernels, type Pointer } from '../kernels.js';
import type { Machine } from '../machine.js';

/** With fewer rows, encoding the query costs about as much as the filter saves. */
const LEAST_ROWS = 128;
/** The filter's rounding margins are proved up to this width. */
const MOST_COLUMNS = 65536;

export interface Product {
  readonly code: number;
  readonly multiply: Kernels['multiplyDot16'];
}

/** Gives nothing where rows are better scanned directly. */
export function productFor({ kernels, relaxed }: Machine, set: RowSet): Product | undefined {
  if (set.count < LEAST_ROWS || set.cols > MOST_COLUMNS || set.metric === 'bits') return undefined;
  if (set.metric === 'manhattan') return { code: ProductCode.Minimum, multiply: kernels.multiplyMinimum };
  if (set.metric === 'hamming') return { code: ProductCode.Equal, multiply: kernels.multiplyEqual };
  return relaxed
    ? { code: ProductCode.Dot8, multiply: relaxed.multiplyDot8 }
    : { code: ProductCode.Dot16, multiply: kernels.multiplyDot16 };
}

export interface FilterShape {
  readonly product: Product;
  /** A member of Level. */
  readonly level: number;
  readonly stride: number;
  readonly capacity: number;
  /** Shorter than `stride` if the rest is zeros. */
  readonly origin: Float64Array;
  readonly unit: number;
}

/** The size of each of the four planes of panels. */
function planeBytes({ kernels }: Machine, { capacity, stride }: FilterShape): number {
  return Math.ceil(capacity / TILE_ROWS) * kernels.panelBytes(stride);
}

export class Filter {
  readonly address: Pointer;
  private readonly product: Product;
  private readonly stride: number;
  private readonly tiles: Pointer;
  private readonly gap: number;
  private readonly panelBytes: number;

  /** After the descriptor come the origin, the staging area and the planes. */
  static bytes(machine: Machine, shape: FilterShape): number {
    return DESCRIPTOR_BYTES + 16 * shape.stride + 4 * planeBytes(machine, shape);
  }

  constructor(machine: Machine, shape: FilterShape, rows: Pointer, address: Pointer) {
    const { product, level, stride, unit } = shape;
    this.address = address;
    this.product = product;
    this.stride = stride;
    this.tiles = this.origin + 16 * stride;
    this.gap = planeBytes(machine, shape);
    this.panelBytes = machine.kernels.panelBytes(stride);
    machine.arena.bytes.fill(0, this.origin, this.tiles);
    machine.write(this.origin, shape.origin);
    const staged = this.origin + 8 * stride;
    machine.kernels.describeFilter(address, rows, product.code, level, stride, this.tiles, this.gap, unit, staged);
  }

  get origin(): Pointer {
    return this.address + DESCRIPTOR_BYTES;
  }

  /** Scratch for the codes of `count` queries. */
  queryCodes(machine: Machine, count: number): Pointer {
    return machine.scratch(Math.ceil(count / 2) * machine.kernels.queryPairBytes(this.product.code, this.stride));
  }

  multiply(firstTile: number, tiles: number, codes: Pointer, count: number, products: Pointer): void {
    const first = this.tiles + firstTile * this.panelBytes;
    this.product.multiply(first, tiles, this.gap, this.stride, codes, count, products);
  }
}
