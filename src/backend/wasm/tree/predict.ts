import { MAX_WALKS, Terrain, WALK_TABLE_BYTES } from '../../../../build/layout/leaves/predict.js';
import type { Table } from '../../../data/table.js';
import { type Forest, sumsPerRow } from '../../../ensemble/ensemble.js';
import type { Pointer } from '../kernels.js';
import type { Machine } from '../machine.js';
import { type PackedForest, packForests } from './pack.js';
import { engineFor, sumSmallTrees } from './small-trees.js';

/** Rows stream through a window that stays in the second-level cache while every tree reads it. */
const WINDOW_BYTES = 2 ** 18;
/** From this many sums on, a call into the engine clears or copies them sooner than a loop does. */
const BULK_SUMS = 64;

/** Walks a table down a forest, a window of rows at a time. */
export class Walker {
  readonly windowRows: number;
  readonly treesPerCall: number;
  private readonly machine: Machine;
  readonly packed: PackedForest;
  private readonly table: Table;
  private readonly rowBytes: number;
  private readonly window: Pointer;
  private readonly walks: Pointer;
  private count = 0;
  private terrain: number = Terrain.Plain;

  /** `outputBytes` of each row share the cache with the window. */
  constructor(machine: Machine, forests: readonly Forest[], table: Table, outputBytes: number, mostRows: number) {
    this.machine = machine;
    this.packed = machine.residents.get<PackedForest>(forests) ?? packForests(machine, forests);
    this.table = table;
    this.rowBytes = table.cols * table.data.BYTES_PER_ELEMENT;
    this.windowRows = Math.min(mostRows, MAX_WALKS, Math.ceil(WINDOW_BYTES / (this.rowBytes + outputBytes)));
    this.treesPerCall = Math.floor(MAX_WALKS / this.windowRows);
    this.window = machine.scratch(this.windowRows * this.rowBytes + 64);
    this.walks = machine.scratch(WALK_TABLE_BYTES);
  }

  /** Fills the window from row `first` on, and gives the number of rows in it. */
  load(first: number): number {
    const { arena, kernels } = this.machine;
    const { data, rows, cols } = this.table;
    const doubles = data instanceof Float64Array;
    const count = Math.min(this.windowRows, rows - first);
    const values = count === rows ? data : data.subarray(first * cols, (first + count) * cols);
    (doubles ? arena.doubles : arena.floats).set(values, this.window / data.BYTES_PER_ELEMENT);
    if (this.packed.hasCategories) this.terrain = Terrain.Categories;
    else
      this.terrain = kernels.mayHaveMissing(this.window, count * this.rowBytes, doubles)
        ? Terrain.Missing
        : Terrain.Plain;
    this.count = count;
    return count;
  }

  /** Writes to `leaves` where the window's rows end in `trees` trees from `first` on: all, or `count` that are listed. */
  walk(first: number, trees: number, leaves: Pointer, chosen: Pointer = 0, count = this.count): void {
    const { packed, window, rowBytes, terrain, walks } = this;
    const doubles = this.table.data instanceof Float64Array;
    const roots = packed.roots + 4 * first;
    this.machine.kernels.findLeaves(
      roots,
      trees,
      packed.depth,
      window,
      chosen,
      count,
      rowBytes,
      doubles,
      terrain,
      leaves,
      walks,
    );
  }
}

export function sumLeaves(machine: Machine, forests: readonly Forest[], table: Table): Float64Array {
  const { arena, kernels } = machine;
  const outputs = sumsPerRow(forests);
  const engine = engineFor(forests, table);
  if (engine) return sumSmallTrees(machine, engine, table, outputs);
  const walker = new Walker(machine, forests, table, 8 * outputs, table.rows);
  const { windowRows, treesPerCall } = walker;
  const sums = machine.scratch(8 * windowRows * outputs);
  const leaves = machine.scratch(4 * windowRows * treesPerCall);

  const result = new Float64Array(table.rows * outputs);
  for (let first = 0; first < table.rows; first += windowRows) {
    const count = walker.load(first);
    const sumsAt = sums / 8;
    const memory = arena.doubles;
    const size = count * outputs;
    if (size >= BULK_SUMS) memory.fill(0, sumsAt, sumsAt + size);
    else for (let i = 0; i < size; i++) memory[sumsAt + i] = 0;
    for (let tree = 0; tree < walker.packed.treeCount; tree += treesPerCall) {
      const trees = Math.min(treesPerCall, walker.packed.treeCount - tree);
      walker.walk(tree, trees, leaves);
      kernels.addLeaves(leaves, trees, 0, count, sums, outputs);
    }
    if (size >= BULK_SUMS) result.set(memory.subarray(sumsAt, sumsAt + size), first * outputs);
    else for (let i = 0; i < size; i++) result[first * outputs + i] = memory[sumsAt + i];
  }
  return result;
}
