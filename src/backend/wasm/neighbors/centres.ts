// The centres of an index's cells, with the filter that estimates a query's distance from each.

import { CELL_BYTES, Cell } from '../../../../build/layout/neighbors/cells.js';
import { Level } from '../../../../build/layout/neighbors/quantize.js';
import { PRODUCT_BYTES, TILE_ROWS } from '../../../../build/layout/neighbors/tiles.js';
import { DESCRIPTOR_BYTES, type Pointer } from '../kernels.js';
import type { Machine } from '../machine.js';
import type { Batch } from './batch.js';
import { Filter, type FilterShape } from './filter.js';

/** Multiplies a batch's first `queryCount` queries by the first `cellCount` centres. Gives the address of the Routing. */
export type Router = (queryCount: number, cellCount?: number) => Pointer;

export class Centres {
  /** 1, or a multiple of TILE_ROWS. One more cell, with this number, lies about the origin and takes stray rows. */
  readonly count: number;

  private readonly filter: Filter;
  private readonly stride: number;
  private readonly unit: number;
  private readonly points: Pointer;
  private readonly cells: Pointer;
  private readonly origin: Pointer;

  /** The filter, the centres as float64 rows, and their Cell structs. */
  static bytes(machine: Machine, shape: FilterShape, count: number): number {
    return Filter.bytes(machine, { ...shape, capacity: count }) + (count + 1) * (8 * shape.stride + CELL_BYTES);
  }

  /** A lone centre is the shape's origin. Inner products are taken about zero, and distances about that origin. */
  constructor(machine: Machine, shape: FilterShape, count: number, rows: Pointer, address: Pointer, isInner: boolean) {
    const own = { ...shape, level: Level.Centres, capacity: count };
    this.count = count;
    this.stride = shape.stride;
    this.filter = new Filter(machine, own, rows, address);
    this.origin = isInner ? 0 : this.filter.origin;
    this.points = address + Filter.bytes(machine, own);
    this.cells = this.points + 8 * (count + 1) * shape.stride;
    this.unit = shape.unit;
    for (const cell of [0, count]) {
      machine.arena.bytes.copyWithin(this.point(cell), this.filter.origin, this.filter.origin + 8 * shape.stride);
    }
  }

  point(cell: number): Pointer {
    return this.points + 8 * cell * this.stride;
  }

  cell(cell: number): Pointer {
    return this.cells + cell * CELL_BYTES;
  }

  /** The mean squared distance of a cell's rows from its centre. */
  spread({ arena }: Machine, cell: number): number {
    return arena.doubles[(this.cell(cell) + Cell.at.spread) / 8] / this.unit / this.unit;
  }

  /** Follows a change to the first `count` points. Their cells start empty. */
  encode({ kernels }: Machine, count: number): void {
    for (let cell = 0; cell < count; cell++) {
      kernels.encodeCentre(this.filter.address, this.cells, cell, this.point(cell), this.origin);
    }
  }

  router(machine: Machine, { size, list, queries }: Batch): Router {
    const { filter } = this;
    const routing = machine.scratch(DESCRIPTOR_BYTES);
    const products = machine.scratch((this.count / TILE_ROWS) * size * PRODUCT_BYTES);
    const codes = filter.queryCodes(machine, size);
    return (queryCount, cellCount = this.count) => {
      machine.kernels.encodeQueries(filter.address, list, queryCount, this.origin, codes);
      filter.multiply(0, Math.ceil(cellCount / TILE_ROWS), codes, queryCount, products);
      machine.kernels.describeRouting(routing, filter.address, this.cells, cellCount, queries, queryCount, products);
      return routing;
    };
  }
}
