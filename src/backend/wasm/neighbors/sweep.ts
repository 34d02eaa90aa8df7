// One search of a coded index: which cells each query visits, and the scan of a cell.

import { MARK_BYTES, Mark } from '../../../../build/layout/neighbors/bound.js';
import { FOUND_BYTES, FOUND_SLOT } from '../../../../build/layout/neighbors/found.js';
import { PRODUCT_BYTES, TILE_ROWS } from '../../../../build/layout/neighbors/tiles.js';
import type { RowSet } from '../../neighbors.js';
import type { Pointer } from '../kernels.js';
import type { Machine } from '../machine.js';
import type { Batch } from './batch.js';
import type { Router } from './centres.js';
import type { Codes } from './codes.js';
import type { Filter } from './filter.js';

/** The tolerance that passes over only the cells that provably hold no neighbour. */
export const EXACT = Number.MAX_VALUE;
/** Scoring a row exactly takes about as long as filtering this many. */
export const SCORING_COST = 16;
/** The products of one call stay in the first-level cache until they are tested. */
const PRODUCTS_PER_CALL = 128;
/** Where sketches leave too many rows, they are tried again after at most this many calls. */
const LONGEST_REST = 16;

export class Sweep {
  /** After `offerRows` on several cells: the queries' products with the centres, and each one's first cell. */
  routing: Pointer = 0;
  readonly homes: Pointer;

  private readonly machine: Machine;
  private readonly set: RowSet;
  private readonly codes: Codes;
  private readonly batch: Batch;
  private readonly allowed: Pointer;
  private readonly products: Pointer;
  private readonly marks: Pointer;
  private readonly queryCodes: Pointer;
  /** A list of cells for one query, or of queries for one cell. */
  private readonly chosen: Pointer;
  private readonly route: Router | undefined;
  private readonly sketchQueries: ((count: number) => Pointer) | undefined;

  /** `allowed` is a byte for each slot, or 0 for every live row. */
  constructor(machine: Machine, set: RowSet, codes: Codes, batch: Batch, allowed: Pointer) {
    const { centres, filter, sketches } = codes;
    this.machine = machine;
    this.set = set;
    this.codes = codes;
    this.batch = batch;
    this.allowed = allowed;
    this.products = machine.scratch((PRODUCTS_PER_CALL + batch.size) * PRODUCT_BYTES);
    this.marks = machine.scratch((PRODUCTS_PER_CALL + batch.size) * TILE_ROWS * MARK_BYTES);
    this.queryCodes = filter.queryCodes(machine, batch.size);
    this.homes = machine.scratch(4 * batch.size);
    this.chosen = machine.scratch(Math.max(4 * batch.size, centres.count * FOUND_BYTES));
    this.route = centres.count > 1 ? centres.router(machine, batch) : undefined;
    this.sketchQueries = sketches?.encoder(machine, batch);
  }

  /** Offers to the batch's first `count` queries the rows that they need. */
  offerRows(count: number, tolerance: number): void {
    const { machine, batch, homes, chosen } = this;
    const { arena, kernels } = machine;
    if (!this.route) {
      this.scanCell(0, batch.list, count, 0);
      return;
    }
    const routing = this.route(count);
    // An exact search may need most cells: it reads them as they lie, for all its queries at once. An approximate one
    // takes the nearest first, because each tightening of the limit spares it others.
    const byCell = tolerance === EXACT;
    const strays = this.codes.centres.count;
    this.routing = routing;
    for (let query = 0; query < count; query++) {
      const alone = batch.list + 4 * query;
      const home = kernels.nearestCell(routing, query, this.set.metric === 'dot');
      arena.ints[homes / 4 + query] = home;
      this.scanCell(home, alone, 1, 0);
      if (!byCell) this.scanCell(strays, alone, 1, PRODUCTS_PER_CALL);
      const ranked = byCell ? 0 : kernels.rankCells(routing, query, home, tolerance, chosen);
      for (let rank = 0; rank < ranked; rank++) {
        const cell = arena.ints[(chosen + rank * FOUND_BYTES + FOUND_SLOT) / 4];
        if (kernels.needsCell(routing, query, cell, tolerance)) this.scanCell(cell, alone, 1, PRODUCTS_PER_CALL);
      }
    }
    if (!byCell) return;
    this.scanCell(strays, batch.list, count, PRODUCTS_PER_CALL);
    for (let cell = 0; cell < strays; cell++) {
      const needy = kernels.gatherQueries(routing, cell, homes, chosen);
      if (needy > 0) this.scanCell(cell, chosen, needy, PRODUCTS_PER_CALL);
    }
  }

  /** `seen` is about how many tiles the listed queries have met before. */
  private scanCell(cell: number, list: Pointer, count: number, seen: number): void {
    const { centres, filter, layout, sketches } = this.codes;
    const runs = layout.runs[cell];
    if (runs.length === 0) return;
    const mostTiles = Math.ceil(PRODUCTS_PER_CALL / count);
    const sketchCodes = this.sketchQueries?.(count) ?? 0;
    this.machine.kernels.encodeQueries(filter.address, list, count, centres.point(cell), this.queryCodes);
    let rest = 0;
    let failures = 0;
    for (let run = 0; run < runs.length; run += 2) {
      for (let first = runs[run], tiles = 0; first < runs[run + 1]; first += tiles, seen += tiles) {
        // A call tests against the limits that it starts with, and those fall fastest over the first rows.
        tiles = Math.min(mostTiles, Math.ceil((seen + 1) / 4), runs[run + 1] - first);
        const tries = sketches && (first + tiles) * TILE_ROWS <= sketches.end && rest-- <= 0;
        let kept = tries
          ? this.mark(sketches.filter, sketchCodes, first, tiles, list, count)
          : Number.POSITIVE_INFINITY;
        if (kept * SCORING_COST <= tiles * TILE_ROWS * count) failures = 0;
        else {
          if (tries) rest = Math.min(failures++, LONGEST_REST);
          kept = this.mark(filter, this.queryCodes, first, tiles, list, count);
        }
        if (kept > 0) this.score(kept);
      }
    }
  }

  /** Marks the rows of these tiles that a filter cannot rule out, and gives their number. */
  private mark(filter: Filter, codes: Pointer, first: number, tiles: number, list: Pointer, count: number): number {
    const { products, allowed, marks } = this;
    filter.multiply(first, tiles, codes, count, products);
    const { slots } = this.codes.layout;
    return this.machine.kernels.markRows(filter.address, first, tiles, slots, allowed, list, count, products, marks);
  }

  private score(count: number): void {
    const { machine, set, marks } = this;
    const { rows, filter, sketches } = this.codes;
    const sketched = sketches?.filter.address ?? 0;
    for (let done = 0, ready = 0; done < count; done += ready) {
      const first = marks + done * MARK_BYTES;
      ready = rows.fetchListed(machine, set, first + Mark.at.slot, MARK_BYTES, count - done);
      machine.kernels.scoreMarks(filter.address, sketched, first, ready);
    }
  }
}
