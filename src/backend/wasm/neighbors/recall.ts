// Finds how remote a cell may be and still be worth a visit, by searching for the index's own rows.
//
// A search visits a cell unless it is too remote for the limit so far, and the limit only falls. So it finds every true
// neighbour whose cell is within the tolerance at the final limit, and the share of those is a floor on its recall.

import { QUERY_BYTES, Query } from '../../../../build/layout/neighbors/query.js';
import { Random } from '../../../core/random.js';
import { liveSlots, type RowSet } from '../../neighbors.js';
import type { Machine } from '../machine.js';
import { Batch } from './batch.js';
import type { Codes } from './codes.js';
import { drawSlots } from './k-means.js';
import { EXACT, Sweep } from './sweep.js';

const TRIALS = 512;
const TRIALS_PER_BATCH = 128;
/** It aims for this share of the misses allowed, to cover the sampling error of the trials. */
const MISSES_KEPT = 0.85;
/** A search goes by the measurement for the largest of these that is at most its k. */
const MEASURED_K = [100, 30, 10, 3, 1];

/** A row is a near copy of a trial if their squared distance is under this share of the cell's mean from its centre. */
const COPY_SQUARE = 0.25;
/** MISSES_KEPT covers this share of near copies among the trials' neighbours. */
const HARMLESS_COPIES = 1 / 16;

/**
 * The remoteness of the cell of each of the k neighbours of some rows, in ascending order. A new query may or may not
 * have near copies, so if the rows do, there is a second list, from searches that pass over them.
 */
function measure(machine: Machine, set: RowSet, codes: Codes, k: number): Float64Array[] {
  const { arena, kernels } = machine;
  const trials = drawSlots(liveSlots(set), TRIALS, new Random(1));
  // One more than k, because a row usually finds itself.
  const batch = new Batch(machine, codes.rows, TRIALS_PER_BATCH, k + 1);
  const sweep = new Sweep(machine, set, codes, batch, 0);
  const copyDistances = new Float64Array(trials.length);
  let copies = 0;
  const run = (skipsCopies: boolean): Float64Array => {
    const values: number[] = [];
    for (let from = 0; from < trials.length; from += batch.size) {
      const some = trials.subarray(from, from + batch.size);
      codes.rows.readPoints(machine, set, some, batch.points);
      batch.open(machine, some.length);
      for (let query = 0; skipsCopies && query < some.length; query++) {
        arena.doubles[(batch.queries + query * QUERY_BYTES + Query.at.least) / 8] = copyDistances[from + query];
      }
      sweep.offerRows(some.length, EXACT);
      // Some trial has little but copies.
      if (batch.close(machine, some.length) < some.length * (k + 1)) continue;
      for (const [query, self] of some.entries()) {
        // Under cosine, any rows will do for a zero vector.
        if (arena.bytes[batch.queries + query * QUERY_BYTES + Query.at.isZero]) continue;
        const home = arena.ints[sweep.homes / 4 + query];
        const square = COPY_SQUARE * codes.centres.spread(machine, home);
        copyDistances[from + query] = set.metric === 'cosine' ? square / 2 : Math.sqrt(square);
        const first = query * (k + 1);
        const end = first + k + Number(!skipsCopies);
        const slots = arena.ints.subarray(batch.slots / 4, batch.slots / 4 + end);
        const distances = arena.doubles.subarray(batch.distances / 8, batch.distances / 8 + end);
        const limit = distances[end - 1];
        for (let entry = first; entry < end; entry++) {
          if (slots[entry] === self) continue;
          if (distances[entry] < copyDistances[from + query]) copies++;
          if (distances[entry] === 0) continue;
          const cell = codes.layout.cellOf(machine, slots[entry]);
          const isAlwaysRead = cell === codes.centres.count || cell === home;
          values.push(isAlwaysRead ? Number.NEGATIVE_INFINITY : kernels.remoteness(sweep.routing, query, cell, limit));
        }
      }
    }
    return Float64Array.from(values).sort();
  };
  const lists = [run(false)];
  // Under an inner product, copies make a cell seem more remote, which errs on the safe side.
  if (set.metric !== 'dot' && copies > HARMLESS_COPIES * k * trials.length) lists.push(run(true));
  return lists;
}

export class Tolerances {
  private readonly measured = new Map<number, Float64Array[]>();
  private changes = 0;

  /** Measures anew once a sixteenth of the rows has changed. */
  notice(changes: number, { count }: RowSet): void {
    this.changes += changes;
    if (this.changes <= count / 16) return;
    this.measured.clear();
    this.changes = 0;
  }

  for(machine: Machine, set: RowSet, codes: Codes, wanted: number, recall: number): number {
    const k = MEASURED_K.find((one) => one <= wanted) as number;
    const lists = this.measured.get(k) ?? machine.borrowScratch(() => measure(machine, set, codes, k));
    this.measured.set(k, lists);
    const share = 1 - MISSES_KEPT * (1 - recall);
    const quantiles = lists.map((values) =>
      values.length < TRIALS / 2 ? EXACT : values[Math.floor(share * (values.length - 1))],
    );
    // A centre within the limit is always worth a visit, which a filter that leaves only distant rows relies on.
    return Math.max(0, ...quantiles);
  }
}
