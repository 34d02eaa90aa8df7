import type { Table } from '../../../data/table.js';
import type { Forest } from '../../tree.js';
import type { Machine } from '../machine.js';
import { type PackedForest, packForest } from './pack.js';

/** Rows stream through a window that stays in the second-level cache while every tree reads it. */
const WINDOW_BYTES = 2 ** 18;
/** Walks that advance together. From 256 to 2,048, more was quicker: each tree is fetched less often. */
const WALKS = 2048;
const WALK_BYTES = 16;

export function sumLeaves(machine: Machine, forest: Forest, { data, rows, cols }: Table): Float64Array {
  const { arena, kernels } = machine;
  const { roots, hasCategories } = machine.residents.get<PackedForest>(forest) ?? packForest(machine, forest);
  const outputs = Math.max(forest.classCount, 1);
  const doubles = data instanceof Float64Array;
  const rowBytes = cols * data.BYTES_PER_ELEMENT;
  const windowRows = Math.min(rows, WALKS, Math.ceil(WINDOW_BYTES / (rowBytes + 8 * outputs)));
  const treesPerCall = Math.floor(WALKS / windowRows);
  const window = machine.scratch(windowRows * rowBytes + 16);
  const sums = machine.scratch(8 * windowRows * outputs);
  const work = machine.scratch((windowRows * Math.min(treesPerCall, forest.trees.length) + 8) * WALK_BYTES);

  const result = new Float64Array(rows * outputs);
  for (let first = 0; first < rows; first += windowRows) {
    const count = Math.min(windowRows, rows - first);
    const values = count === rows ? data : data.subarray(first * cols, (first + count) * cols);
    (doubles ? arena.doubles : arena.floats).set(values, window / data.BYTES_PER_ELEMENT);
    const plain = !hasCategories && !kernels.mayHaveMissing(window, count * rowBytes, doubles);
    const sumsAt = sums / 8;
    const memory = arena.doubles;
    for (let i = 0; i < count * outputs; i++) memory[sumsAt + i] = 0;
    for (let tree = 0; tree < forest.trees.length; tree += treesPerCall) {
      const trees = Math.min(treesPerCall, forest.trees.length - tree);
      kernels.addLeaves(roots + 4 * tree, trees, window, count, rowBytes, doubles, plain, sums, outputs, work);
    }
    for (let i = 0; i < count * outputs; i++) result[first * outputs + i] = memory[sumsAt + i];
  }
  return result;
}
