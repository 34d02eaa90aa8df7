// Moments and scores. Rows stream through scratch a block at a time, so memory stays flat.

import { type Design, isSparse } from '../../../data/sparse-matrix.js';
import type { ClassMoments, Gaussians, LabelledRows } from '../../bayes.js';
import type { Pointer } from '../kernels.js';
import type { Machine } from '../machine.js';

/** A block stays in the second-level cache between the copy and the kernel. */
const BLOCK_VALUES = 2 ** 14;
const MOST_ROWS = 1024;

type Dense = [values: Pointer, doubles: boolean, rows: number, cols: number];
type Sparse = [values: Pointer, indices: Pointer, starts: Pointer, rows: number, cols: number];
/** How a block of rows is given to a kernel. */
type RowBlock = { dense: Dense; sparse?: undefined } | { sparse: Sparse; dense?: undefined };

/** Scratch that `visit` takes lasts for its block. */
function forEachBlock(
  machine: Machine,
  design: Design,
  visit: (block: RowBlock, first: number, end: number) => void,
): void {
  const { rows, cols, data } = design;
  const step = Math.min(MOST_ROWS, Math.ceil((BLOCK_VALUES * rows) / Math.max(data.length, 1)));
  for (let first = 0; first < rows; first += step) {
    const end = Math.min(first + step, rows);
    machine.borrowScratch(() => {
      if (isSparse(design)) {
        const starts = design.indptr.subarray(first, end + 1);
        const [values, indices] = [data, design.indices].map((all) =>
          machine.upload(all.subarray(starts[0], starts.at(-1))),
        );
        visit({ sparse: [values, indices, machine.upload(starts), end - first, cols] }, first, end);
      } else {
        const values = machine.upload(data.subarray(first * cols, end * cols));
        visit({ dense: [values, data instanceof Float64Array, end - first, cols] }, first, end);
      }
    });
  }
}

/** Pointers of 0 leave their part out. */
function addUp(machine: Machine, rows: LabelledRows, sums: Pointer, squares = 0, origins = 0, stored = 0): void {
  forEachBlock(machine, rows.design, ({ dense, sparse }, first, end) => {
    const [codes, weights] = [rows.codes, rows.weights].map((all) => machine.upload(all.subarray(first, end)));
    if (dense) machine.kernels.addClassRows(...dense, codes, weights, sums, squares, origins);
    else machine.kernels.addClassEntries(...sparse, codes, weights, sums, squares, origins, stored);
  });
}

export function classSums(machine: Machine, rows: LabelledRows): Float64Array {
  const size = rows.classCount * rows.design.cols;
  const sums = machine.zeros(8 * size);
  addUp(machine, rows, sums);
  return machine.readDoubles(sums, size);
}

export function classMoments(machine: Machine, rows: LabelledRows, origins: Float64Array): ClassMoments {
  const { design, codes, weights } = rows;
  const totals = [0, 1].map(() => machine.zeros(origins.byteLength));
  const stored = isSparse(design) ? machine.zeros(origins.byteLength) : 0;
  addUp(machine, rows, totals[0], totals[1], machine.upload(origins), stored);
  const [sums, squares] = totals.map((address) => machine.readDoubles(address, origins.length));
  if (!stored) return { sums, squares };
  // Added in the kernel's order, so that a column without zeros leaves exactly no weight for them.
  const classWeights = new Float64Array(rows.classCount);
  for (let row = 0; row < design.rows; row++) classWeights[codes[row]] += weights[row];
  for (let at = 0; at < origins.length; at++) {
    const zeros = classWeights[Math.floor(at / design.cols)] - machine.arena.doubles[stored / 8 + at];
    sums[at] -= zeros * origins[at];
    squares[at] += zeros * origins[at] ** 2;
  }
  return { sums, squares };
}

type Placed = Record<keyof Gaussians | 'atZero', Pointer>;

function place(machine: Machine, gaussians: Gaussians): Placed {
  const { means, constants } = gaussians;
  const sizes = { means: means.byteLength, factors: means.byteLength, constants: constants.byteLength };
  return machine.settle(gaussians, { ...sizes, atZero: 2 * constants.byteLength }, (at) => {
    for (const part of ['means', 'factors', 'constants'] as const) machine.write(at[part], gaussians[part]);
    machine.kernels.sumAtZero(means.length / constants.length, constants.length, at.means, at.factors, at.atZero);
    return at;
  });
}

export function gaussianScores(machine: Machine, design: Design, gaussians: Gaussians): Float64Array {
  const classes = gaussians.constants.length;
  const { means, factors, constants, atZero } = machine.residents.get<Placed>(gaussians) ?? place(machine, gaussians);
  const result = new Float64Array(design.rows * classes);
  forEachBlock(machine, design, ({ dense, sparse }, first, end) => {
    const size = (end - first) * classes;
    const scores = machine.scratch(8 * size);
    if (dense) machine.kernels.scoreGaussianRows(...dense, classes, means, factors, constants, scores);
    else machine.kernels.scoreGaussianEntries(...sparse, classes, means, factors, constants, scores, atZero);
    result.set(machine.arena.doubles.subarray(scores / 8, scores / 8 + size), first * classes);
  });
  return result;
}
