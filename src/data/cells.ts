// Dates and bigints are cells too, and stand for numbers.

import { describe, invalidData, typeNameOf } from '../core/errors.js';
import type { Label } from '../core/types.js';
import { isLabel } from './levels.js';
import { badCell, cellLabel } from './schema.js';
import type { Names } from './sources/types.js';

/** Also for a date from another realm. */
export function isDate(value: unknown): value is Date {
  return value instanceof Date || (typeof value === 'object' && typeNameOf(value) === 'Date');
}

/** The number that a date or a bigint stands for. Any other value, and one that no number equals, stays as it is. */
export function asNumber(value: unknown): unknown {
  if (typeof value === 'bigint') {
    const number = Number(value);
    return Number.isSafeInteger(number) || (Number.isFinite(number) && BigInt(number) === value) ? number : value;
  }
  return isDate(value) && !Number.isNaN(value.getTime()) ? value.getTime() : value;
}

/** A cell that is not missing, as a number, string or boolean. A category too large for a number becomes its digits. */
export function plainCell(value: unknown, isCategory: boolean, names: Names, row: number, column: number): Label {
  const cell = asNumber(value);
  if (isLabel(cell)) return cell;
  if (typeof cell !== 'bigint') throw badCell(names, row, column, cell);
  if (isCategory) return String(cell);
  throw invalidData(
    `${cellLabel(names, row, column)} is ${describe(cell)}, which float64 cannot hold exactly. Convert it with ` +
      'Number() or, if it is an id, list the column in categoricalFeatures.',
  );
}
