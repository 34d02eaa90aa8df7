import type { Table } from '../../../data/table.js';
import type { Forest } from '../../tree.js';
import type { Machine } from '../machine.js';
import { type PackedForest, packForest } from './pack.js';

/** Rows stream through a window that stays in the second-level cache while every tree reads it. */
const WINDOW_BYTES = 2 ** 18;
// Terrain, in assembly/tree/predict.ts.
const PLAIN = 0;
const MISSING = 1;
const CATEGORIES = 2;

export function sumLeaves(machine: Machine, forest: Forest, { data, rows, cols }: Table): Float64Array {
  const { arena, kernels } = machine;
  const { roots, depth, hasCategories } = machine.residents.get<PackedForest>(forest) ?? packForest(machine, forest);
  const outputs = Math.max(forest.classCount, 1);
  const doubles = data instanceof Float64Array;
  const rowBytes = cols * data.BYTES_PER_ELEMENT;
  const mostWalks = kernels.MAX_WALKS.value;
  const windowRows = Math.min(rows, mostWalks, Math.ceil(WINDOW_BYTES / (rowBytes + 8 * outputs)));
  const treesPerCall = Math.floor(mostWalks / windowRows);
  const window = machine.scratch(windowRows * rowBytes + 16);
  const sums = machine.scratch(8 * windowRows * outputs);
  const walks = machine.scratch(kernels.WALK_TABLE_BYTES.value);

  const result = new Float64Array(rows * outputs);
  for (let first = 0; first < rows; first += windowRows) {
    const count = Math.min(windowRows, rows - first);
    const values = count === rows ? data : data.subarray(first * cols, (first + count) * cols);
    (doubles ? arena.doubles : arena.floats).set(values, window / data.BYTES_PER_ELEMENT);
    const terrain = hasCategories
      ? CATEGORIES
      : kernels.mayHaveMissing(window, count * rowBytes, doubles)
        ? MISSING
        : PLAIN;
    const sumsAt = sums / 8;
    const memory = arena.doubles;
    for (let i = 0; i < count * outputs; i++) memory[sumsAt + i] = 0;
    for (let tree = 0; tree < forest.trees.length; tree += treesPerCall) {
      const trees = Math.min(treesPerCall, forest.trees.length - tree);
      kernels.addLeaves(
        roots + 4 * tree,
        trees,
        depth,
        window,
        count,
        rowBytes,
        doubles,
        terrain,
        sums,
        outputs,
        walks,
      );
    }
    for (let i = 0; i < count * outputs; i++) result[first * outputs + i] = memory[sumsAt + i];
  }
  return result;
}
