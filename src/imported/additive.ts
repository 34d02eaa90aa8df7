// An imported linear model, with its imputers, scalers and encoders folded in: a sum of one term for each column.

import { limitExceeded } from '../core/errors.js';
import type { Schema } from '../data/schema.js';
import type { Table } from '../data/table.js';

// A column's slots. A numeric one has the first two, and adds weight × (cell − offset).
export const MISSING_SLOT = 0;
export const WEIGHT_SLOT = 1;
export const UNSEEN_SLOT = 1;
export const FIRST_CODE_SLOT = 2;

export interface Additive {
  /** Each column's first slot, and then the number of slots. */
  readonly starts: Int32Array;
  /** For each slot, a number for each output. */
  readonly terms: Float64Array;
  /** For each column. */
  readonly offsets: Float64Array;
  /** For each output. */
  readonly intercepts: Float64Array;
}

export function slotStarts({ cols, categories }: Schema): Int32Array {
  const starts = new Int32Array(cols + 1);
  for (let j = 0; j < cols; j++) starts[j + 1] = starts[j] + FIRST_CODE_SLOT + (categories.get(j)?.size ?? 0);
  return starts;
}

/** `rowNumber` is for a message. */
export function additiveScores(
  { starts, terms, offsets, intercepts }: Additive,
  { lookup: { numeric } }: Schema,
  { data, rows, cols }: Table,
  rowNumber: (row: number) => number,
): Float64Array {
  const outputs = intercepts.length;
  const scores = new Float64Array(rows * outputs);
  for (let row = 0; row < rows; row++) {
    for (let k = 0; k < outputs; k++) {
      let sum = 0;
      for (let j = 0; j < cols; j++) {
        const cell = data[row * cols + j];
        const at = starts[j] * outputs + k;
        if (Number.isNaN(cell)) sum += terms[at];
        else if (numeric[j]) sum += terms[at + outputs] * (cell - offsets[j]);
        else sum += terms[at + (FIRST_CODE_SLOT + cell) * outputs];
      }
      // The link's scale must not overflow it.
      if (!(Math.abs(sum) < 1e200)) throw limitExceeded(`Row ${rowNumber(row)} has cells too large for this model.`);
      scores[row * outputs + k] = sum + intercepts[k];
    }
  }
  return scores;
}
