// One table's memory, for jobs that are done with their table when they return. Fresh memory costs a page fault for
// every 4 KB, which for a cheap model is a large part of the job.

import type { Table } from './table.js';

/** 8 MiB is the most that stays allocated. */
const MOST_CELLS = 2 ** 20;

let spare = new Float64Array(0);
let lent: Table | undefined;

/** Its cells hold anything. Memory that was not given back is never lent again, so jobs can nest or throw. */
export function borrowTable(rows: number, cols: number): Table {
  const cells = rows * cols;
  if (cells > MOST_CELLS) return { data: new Float64Array(cells), rows, cols, borrowed: false };
  if (lent || spare.length < cells) spare = new Float64Array(cells);
  lent = { data: spare.subarray(0, cells), rows, cols, borrowed: false };
  return lent;
}

/** Nothing may read the table afterwards. One that `borrowTable` did not give is ignored. */
export function giveBack(table: Table): void {
  if (table === lent) lent = undefined;
}
