// The integer filter of assembly/neighbors/tiles.ts: the codes of whole rows, or of their sketches.

import { MARK_BYTES } from '../../../../build/layout/neighbors/bound.js';
import { PRODUCT_BYTES, Product as ProductCode, TILE_ROWS } from '../../../../build/layout/neighbors/tiles.js';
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
  if (set.count < LEAST_ROWS || set.cols > MOST_COLUMNS) return undefined;
  if (set.metric === 'manhattan') return { code: ProductCode.Minimum, multiply: kernels.multiplyMinimum };
  if (set.metric === 'hamming') return { code: ProductCode.Equal, multiply: kernels.multiplyEqual };
  return relaxed
    ? { code: ProductCode.Dot8, multiply: relaxed.multiplyDot8 }
    : { code: ProductCode.Dot16, multiply: kernels.multiplyDot16 };
}

export interface FilterShape {
  readonly product: Product;
  /** 0 for whole rows, 1 for sketches. */
  readonly level: number;
  readonly stride: number;
  readonly capacity: number;
  /** Shorter than `stride` if the rest is zeros. */
  readonly origin: Float64Array;
  readonly unit: number;
}

/** One search's rows and scratch. */
export interface Sweep {
  readonly rowCount: number;
  readonly allowed: Pointer;
  readonly batch: number;
  /** The most tiles in one call of `mark`. */
  readonly tiles: number;
  readonly products: Pointer;
  readonly marks: Pointer;
}

/** The products of one call stay in the first-level cache until they are tested. */
const PRODUCTS_PER_CALL = 128;

export function openSweep(machine: Machine, rowCount: number, allowed: Pointer, batch: number): Sweep {
  const tiles = Math.ceil(PRODUCTS_PER_CALL / batch);
  const products = machine.scratch(tiles * batch * PRODUCT_BYTES);
  const marks = machine.scratch((tiles * batch + 1) * MARK_BYTES);
  return { rowCount, allowed, batch, tiles, products, marks };
}

/** A filter's part in one search. */
export interface Sieve {
  /** Takes a batch of open queries, and their sketches if it is a filter of those. */
  encode(queries: Pointer, count: number, sketches: Pointer): void;
  /** Lists in the sweep's marks the rows of these tiles that it cannot rule out, and gives their number. */
  mark(firstTile: number, tiles: number, queries: Pointer, count: number): number;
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
    machine.arena.bytes.fill(0, this.origin, this.tiles);
    machine.write(this.origin, shape.origin);
    const staged = this.origin + 8 * stride;
    machine.kernels.describeFilter(
      address,
      rows,
      product.code,
      level,
      stride,
      this.tiles,
      this.gap,
      this.origin,
      unit,
      staged,
    );
  }

  get origin(): Pointer {
    return this.address + DESCRIPTOR_BYTES;
  }

  sieve(machine: Machine, { rowCount, allowed, batch, products, marks }: Sweep): Sieve {
    const { kernels } = machine;
    const { address, product, stride, gap } = this;
    const panelBytes = kernels.panelBytes(stride);
    const codes = machine.scratch(Math.ceil(batch / 2) * kernels.queryPairBytes(product.code, stride));
    return {
      encode: (queries, count, sketches) => kernels.encodeQueries(address, queries, count, sketches, codes),
      mark: (firstTile, tiles, queries, count) => {
        product.multiply(this.tiles + firstTile * panelBytes, tiles, gap, stride, codes, count, products);
        return kernels.markRows(address, firstTile, tiles, rowCount, allowed, queries, count, products, marks);
      },
    };
  }
}
