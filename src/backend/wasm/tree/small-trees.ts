// Sums the leaves of small trees without walking them: blocks of rows by a sweep, and a few rows by masks. Each is
// prepared once enough rows have come to pay for it.

import { GROUP_WORDS } from '../../../../build/layout/leaves/masks.js';
import { BLOCK_ROWS, PLANE_BYTES, RUN_TREES } from '../../../../build/layout/leaves/sweep.js';
import type { Table } from '../../../data/table.js';
import { type Forest, sumsPerRow } from '../../../ensemble/ensemble.js';
import type { Machine } from '../machine.js';
import { COST, walkCost } from './costs.js';
import { addressOf } from './image.js';
import { isSmall } from './leaf-order.js';
import { type Masks, masksOf } from './mask-tables.js';
import { type SweepProgram, sweepProgramOf } from './sweep-program.js';

/** A sweep pays for a whole block's steps, so it does not gain on fewer rows than this. */
const FEW_ROWS = 16;
/** Preparing a sweep takes about as long as walking this many rows: 3.5 ms for 100 trees of 31 leaves. Masks take longer. */
const ROWS_TO_PAY = 3000;
/** Of a block's rows and sums. Past this, the walk's window of a few rows saves memory, and copying takes the time. */
const MOST_BLOCK_BYTES = 2 ** 23;

/** Made when the rows that asked for it reach ROWS_TO_PAY. */
class Deferred<Value> {
  value: Value | undefined;
  private rows = 0;
  private readonly make: () => Value | undefined;

  constructor(make: () => Value | undefined) {
    this.make = make;
  }

  after(rows: number): Value | undefined {
    if (this.rows < ROWS_TO_PAY) {
      this.rows += rows;
      if (this.rows >= ROWS_TO_PAY) this.value = this.make();
    }
    return this.value;
  }
}

const engines = new WeakMap<readonly Forest[], { sweep: Deferred<SweepProgram>; masks: Deferred<Masks> }>();

function ifSmall<Value>(
  forests: readonly Forest[],
  prepare: (forests: readonly Forest[], walking: number) => Value | undefined,
): Deferred<Value> {
  return new Deferred(() => {
    const all = forests.flatMap(({ trees }) => trees);
    if (!all.every(isSmall)) return undefined;
    const walking = walkCost(all);
    // Judged first, because a leaf is about to take a value for every class.
    return COST.value * forests[0].classCount * all.length < walking ? prepare(forests, walking) : undefined;
  });
}

/** What to sum this table by, or nothing if it is better walked. */
export function engineFor(forests: readonly Forest[], { rows, cols }: Table): SweepProgram | Masks | undefined {
  // One tree reads too few cells to make up for ranking them.
  if (forests.length * forests[0].trees.length === 1) return undefined;
  let own = engines.get(forests);
  if (!own) {
    own = { sweep: ifSmall(forests, sweepProgramOf), masks: ifSmall(forests, masksOf) };
    engines.set(forests, own);
  }
  if (rows >= FEW_ROWS && 8 * BLOCK_ROWS * (cols + sumsPerRow(forests)) <= MOST_BLOCK_BYTES) {
    const program = own.sweep.after(rows);
    if (!program) return undefined;
    const cost = program.cost + (program.stepCost * BLOCK_ROWS) / Math.min(rows, BLOCK_ROWS);
    if (rows >= BLOCK_ROWS || cost < (own.masks.after(rows)?.cost ?? program.walking)) return program;
    return own.masks.value;
  }
  return own.masks.after(rows);
}

function sweep(machine: Machine, program: SweepProgram, table: Table, outputs: number): Float64Array {
  const { arena, kernels } = machine;
  const { data, rows, cols } = table;
  const address = addressOf(machine, program.image);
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

function mask(machine: Machine, masks: Masks, { data, rows, cols }: Table, outputs: number): Float64Array {
  const address = addressOf(machine, masks.image);
  const cells = machine.scratch(8 * cols);
  const found = machine.scratch(4 * masks.columnCount);
  const words = machine.scratch(4 * GROUP_WORDS * masks.groupCount);
  const sums = machine.scratch(8 * outputs);
  const { doubles } = machine.arena;
  const cellsAt = cells >>> 3;
  const sumsAt = sums >>> 3;

  const result = new Float64Array(rows * outputs);
  for (let row = 0; row < rows; row++) {
    for (let j = 0; j < cols; j++) doubles[cellsAt + j] = data[row * cols + j];
    machine.kernels.sumByMasks(address, cells, found, words, sums, outputs);
    for (let k = 0; k < outputs; k++) result[row * outputs + k] = doubles[sumsAt + k];
  }
  return result;
}

export function sumSmallTrees(
  machine: Machine,
  engine: SweepProgram | Masks,
  table: Table,
  outputs: number,
): Float64Array {
  return 'groupCount' in engine ? mask(machine, engine, table, outputs) : sweep(machine, engine, table, outputs);
}
