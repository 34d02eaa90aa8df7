// Least squares and Newton's method multiply values by values and weights. Below these limits the products underflow.

import { limitExceeded } from '../core/errors.js';
import type { Encoding } from '../data/encoding.js';
import { type Design, isSparse } from '../data/sparse-matrix.js';
import type { Observations } from '../numeric/centring.js';

const SMALLEST = 1e-75;

/** Whether every `step`th value from `first` is below the limit, and some are not 0. It mostly ends at the first. */
function vanishes(values: ArrayLike<number>, first = 0, step = 1): boolean {
  let hasAny = false;
  for (let at = first; at < values.length; at += step) {
    if (Math.abs(values[at]) >= SMALLEST) return false;
    hasAny ||= values[at] !== 0;
  }
  return hasAny;
}

function vanishingColumn(design: Design): number {
  const { data, cols } = design;
  if (!isSparse(design)) return Array.from({ length: cols }).findIndex((_, j) => vanishes(data, j, cols));
  const largest = new Float64Array(cols);
  for (let at = 0; at < data.length; at++)
    largest[design.indices[at]] = Math.max(largest[design.indices[at]], Math.abs(data[at]));
  return largest.findIndex((size) => size > 0 && size < SMALLEST);
}

export function checkScales(encoding: Encoding, { design, weights, targets }: Observations): void {
  const column = vanishingColumn(design);
  const culprit =
    column >= 0
      ? `column ${JSON.stringify(encoding.names[column])}`
      : vanishes(targets)
        ? 'y'
        : vanishes(weights)
          ? 'sampleWeight'
          : undefined;
  if (culprit)
    throw limitExceeded(`Every value of ${culprit} is below ${SMALLEST}, where its squares underflow. Scale it up.`);
}
