// Columns of text that hold dates.

import { describe, LanewiseError } from '../core/errors.js';
import { warn } from '../core/warnings.js';
import { type DateOrder, looksLikeDate, readDates } from '../csv/dates.js';
import { PYTHON_MARK } from '../csv/missing.js';
import { type Column, numberColumn } from '../data/columns/column.js';
import { DAY } from '../data/iso-dates.js';
import { DATE_PARTS, type DatePart } from '../preprocessing/date-parts.js';
import type { Request } from './arguments.js';
import { type Field, keysOf, relabel, sampleOf, spread } from './fields.js';
import type { InputTable } from './input.js';

/** The order that --date-order gives the column at a place, and whether it names that column. */
export type OrderFinder = (place: number) => { order: DateOrder | undefined; isNamed: boolean };

export function dateOrderFinder(table: Pick<InputTable, 'find'>, { dateOrders }: Request): OrderFinder {
  const orders = new Map(
    dateOrders.map(({ column, order }) => [column === undefined ? -1 : table.find('--date-order', column), order]),
  );
  return (place) => ({ order: orders.get(place) ?? orders.get(-1), isNamed: orders.has(place) });
}

/** Text, or numbers such as 20210425, as dates. `placeOf` names a row, as in "Line 3". */
export function datesIn(
  { name, column }: Field,
  given: DateOrder | undefined,
  placeOf: (row: number) => string,
): { column: Column; order?: DateOrder } {
  if (column.form === 'numbers' && column.isDate) return { column };
  // As a number, 01022021 has lost its first digit.
  const text = relabel(column, (value) =>
    PYTHON_MARK.test(String(value)) ? null : String(value).replace(/^\d{7}$/, '0$&'),
  );
  const placeOfValue = (code: number): string => `${placeOf(text.codes.indexOf(code))}, column ${describe(name)}`;
  const { times, order } = readDates(text.values.map(String), given, placeOfValue);
  return { column: numberColumn(spread(text, times), true), order };
}

export function seemsToHoldDates(column: Column): boolean {
  if (column.form !== 'codes') return false;
  const sample = sampleOf(column);
  return sample.filter((cell) => looksLikeDate(cell)).length > sample.length / 2;
}

/** Dates that nobody asked for, and that cannot be read without a guess, only draw a warning: the other columns are of use. */
export function withDates(
  field: Field,
  orderAt: OrderFinder,
  placeOf: (row: number) => string,
): Field & { order?: DateOrder } {
  const { order, isNamed } = orderAt(field.place);
  if (!isNamed && !seemsToHoldDates(field.column)) return field;
  try {
    return { ...field, ...datesIn(field, order, placeOf) };
  } catch (error) {
    if (!(error instanceof LanewiseError) || order) throw error;
    warn(`${error.message} Until then, the column is not used as dates.`);
    return field;
  }
}

/** The days that dates must span for a part to tell more than their time does. Scaled, such a part's rare values are outliers. */
const LEAST_SPANS: Partial<Record<DatePart, number>> = { year: 366, month: 62 };

/** A part that the file has already, such as "sold.year" beside "sold", is not made again. */
export function datePartsFor(dates: readonly Field[], features: readonly Field[]): DatePart[] {
  const spanOf = ({ column }: Field): number => {
    let [first, last] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
    for (const time of keysOf(column)) {
      if (time < first) first = time;
      if (time > last) last = time;
    }
    return (last - first) / DAY;
  };
  const spans = dates.map(spanOf);
  const names = new Set(features.map(({ name }) => name));
  return DATE_PARTS.filter(
    (part) =>
      spans.some((span) => span >= (LEAST_SPANS[part] ?? Number.NEGATIVE_INFINITY)) &&
      !dates.some(({ name }) => names.has(`${name}.${part}`)),
  );
}
