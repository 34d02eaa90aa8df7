// Where each row's codes lie. A cell has whole tiles, in runs; a row that changes leaves its position empty, and takes a
// new one in whichever cell is then nearest.

import { TILE_ROWS } from '../../../../build/layout/neighbors/tiles.js';
import type { Pointer } from '../kernels.js';
import type { Machine } from '../machine.js';

const EMPTY = -1;

type Region = 'slots' | 'positions';

export class CellLayout {
  /** Each position's slot, or EMPTY. */
  readonly slots: Pointer;
  /** Each slot's position, or EMPTY. */
  readonly positions: Pointer;
  /** For each cell, the first tile of a run and the tile after it, then those of the next run. */
  readonly runs: number[][];
  /** The positions in the tiles that have been given out. */
  end = 0;
  /** The rows that have been given a position. */
  placed = 0;

  /** Each cell's next position. At the start of a tile, it has none. */
  private readonly next: Int32Array;
  private readonly cellOfTile: Int32Array;

  /** Room for `rows` to be placed: each cell may leave most of its last tile empty. */
  static positionsFor(rows: number, cells: number): number {
    return TILE_ROWS * (Math.ceil(rows / TILE_ROWS) + cells);
  }

  constructor(at: Record<Region, Pointer>, rows: number, cells: number) {
    this.slots = at.slots;
    this.positions = at.positions;
    this.runs = Array.from({ length: cells }, () => []);
    this.next = new Int32Array(cells);
    this.cellOfTile = new Int32Array(CellLayout.positionsFor(rows, cells) / TILE_ROWS);
  }

  positionOf({ arena }: Machine, slot: number): number {
    return arena.ints[this.positions / 4 + slot];
  }

  cellOf(machine: Machine, slot: number): number {
    return this.cellOfTile[Math.floor(this.positionOf(machine, slot) / TILE_ROWS)];
  }

  /** Starts new slots with no position. */
  admit({ arena }: Machine, from: number, to: number): void {
    arena.ints.fill(EMPTY, this.positions / 4 + from, this.positions / 4 + to);
  }

  vacate(machine: Machine, slot: number): void {
    const position = this.positionOf(machine, slot);
    if (position !== EMPTY) machine.arena.ints[this.slots / 4 + position] = EMPTY;
    machine.arena.ints[this.positions / 4 + slot] = EMPTY;
  }

  /** Gives each slot a position in its cell. A cell's new tiles follow one another. */
  place(machine: Machine, slots: Int32Array, cells: Int32Array): void {
    const { next } = this;
    const { ints } = machine.arena;
    const waiting = new Int32Array(next.length);
    for (let i = 0; i < cells.length; i++) waiting[cells[i]]++;
    for (let i = 0; i < slots.length; i++) {
      const cell = cells[i];
      const isFull = next[cell] % TILE_ROWS === 0 && next[cell] >= TILE_ROWS * (this.runs[cell].at(-1) ?? 0);
      if (isFull) this.extend(machine, cell, Math.ceil(waiting[cell] / TILE_ROWS));
      waiting[cell]--;
      ints[this.positions / 4 + slots[i]] = next[cell];
      ints[this.slots / 4 + next[cell]++] = slots[i];
    }
    this.placed += slots.length;
  }

  private extend({ arena }: Machine, cell: number, tiles: number): void {
    const runs = this.runs[cell];
    const first = this.end / TILE_ROWS;
    if (runs.at(-1) === first) runs[runs.length - 1] += tiles;
    else runs.push(first, first + tiles);
    this.cellOfTile.fill(cell, first, first + tiles);
    this.next[cell] = this.end;
    this.end += tiles * TILE_ROWS;
    arena.ints.fill(EMPTY, this.slots / 4 + this.next[cell], this.slots / 4 + this.end);
  }
}
