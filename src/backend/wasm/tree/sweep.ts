// Sums the leaves of small trees by assembly/tree/sweep.ts, once enough rows have come to pay for its program.

import { BLOCK_ROWS, PLANE_BYTES, RUN_TREES } from '../../../../build/layout/tree/sweep.js';
import type { Table } from '../../../data/table.js';
import { type Forest, sumsPerRow } from '../../../ensemble/ensemble.js';
import type { Pointer } from '../kernels.js';
import type { Machine } from '../machine.js';
import { type SweepProgram, sweepProgramOf } from './sweep-program.js';

/** No program was quicker than the walk on fewer rows than this. */
const FEW_ROWS = 8;
/** Writing a program takes about as long as walking this many rows. */
const ROWS_TO_PAY = 1000;
/** Of a block's rows and sums. Past this, the walk's window of a few rows saves memory, and copying takes the time. */
const MOST_BLOCK_BYTES = 2 ** 23;

/** The rows that forests have been walked for so far, and then their program, if they have one. */
const programs = new WeakMap<readonly Forest[], number | SweepProgram | undefined>();

/** The program to sweep this table by, or nothing if it is better walked. */
export function programFor(forests: readonly Forest[], { rows, cols }: Table): SweepProgram | undefined {
  // One tree reads too few cells to make up for ranking them.
  if (rows < FEW_ROWS || forests.length * forests[0].trees.length === 1) return undefined;
  if (8 * BLOCK_ROWS * (cols + sumsPerRow(forests)) > MOST_BLOCK_BYTES) return undefined;
  let known = programs.has(forests) ? programs.get(forests) : 0;
  if (typeof known === 'number') {
    known = known + rows < ROWS_TO_PAY ? known + rows : sweepProgramOf(forests);
    programs.set(forests, known);
  }
  return typeof known === 'object' && rows >= known.leastRows ? known : undefined;
}

export function sweepLeaves(machine: Machine, program: SweepProgram, table: Table, outputs: number): Float64Array {
  const { arena, kernels } = machine;
  const { data, rows, cols } = table;
  const address =
    machine.residents.get<Pointer>(program) ??
    machine.settle(program, { words: program.words.byteLength }, ({ words }) => {
      machine.write(words, program.words);
      return words;
    });
  const doubles = data instanceof Float64Array;
  const rowBytes = cols * data.BYTES_PER_ELEMENT;
  const block = machine.scratch(BLOCK_ROWS * rowBytes);
  const planes = machine.scratch(program.planeCount * PLANE_BYTES);
  const leaves = machine.scratch(BLOCK_ROWS * RUN_TREES);
  const sums = machine.scratch(8 * BLOCK_ROWS * outputs);

  const result = new Float64Array(rows * outputs);
  for (let first = 0; first < rows; first += BLOCK_ROWS) {
    const count = Math.min(BLOCK_ROWS, rows - first);
    const cells = data.subarray(first * cols, (first + count) * cols);
    (doubles ? arena.doubles : arena.floats).set(cells, block / data.BYTES_PER_ELEMENT);
    kernels.sweepBlock(address, block, count, rowBytes, doubles, planes, leaves, sums, outputs);
    result.set(arena.doubles.subarray(sums / 8, sums / 8 + count * outputs), first * outputs);
  }
  return result;
}
