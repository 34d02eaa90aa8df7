// From a column of dates to columns of numbers.

import { describe, invalidData } from '../core/errors.js';
import { originalRow } from '../core/input.js';
import { asNumber, isDate } from '../data/cells.js';
import type { CellCheck } from '../data/check-input.js';
import { type Column, cellIn, numberColumn } from '../data/columns/column.js';
import type { Columns } from '../data/columns/columns.js';
import { DAY, endOfClock, HOUR, isIsoDate, isoTime } from '../data/iso-dates.js';
import { cellLabel } from '../data/schema.js';
import { KEPT_DAYS, type TimeZone } from './time-zone.js';

/** A number that `DateFeatures` makes of a date. */
export type DatePart = 'time' | 'year' | 'month' | 'day' | 'weekday' | 'hour';

export const DATE_PARTS: readonly DatePart[] = ['time', 'year', 'month', 'day', 'weekday', 'hour'];

/** The starts of the years 0 and 10000. A number outside them is probably in the wrong unit. */
const EARLIEST = -62_167_219_200_000;
const LATEST = 253_402_300_800_000;

/**
 * Every fold keeps the whole column's `isDate` and `values`, so all get the same answer. Half is enough, so that a
 * stray cell is an error and does not turn the dates into categories.
 */
export function holdsDates(column: Column): boolean {
  if (column.form === 'numbers') return column.isDate;
  let wanted = column.values.length / 2;
  return column.values.some((value) => (isIsoDate(value) || isDate(value)) && --wanted <= 0);
}

/** Whether plain numbers all fall within months of 1970, as seconds and scaled times do. */
export function looksRescaled(column: Column): boolean {
  if (column.form === 'codes' || column.isDate) return false;
  return !column.values.some((value) => Math.abs(value) > 1e10) && column.values.some(Boolean);
}

/** NaN for what is no date. Finer units are dropped, as a `Date` drops them, so that every form of X agrees. */
function timeOf(cell: unknown): number {
  const time = typeof cell === 'number' ? cell : asNumber(cell);
  if (typeof time === 'number') return time >= EARLIEST && time < LATEST ? Math.floor(time) : Number.NaN;
  return isIsoDate(cell) ? isoTime(cell) : Number.NaN;
}

export const checkDate: CellCheck = (cell) => (Number.isNaN(timeOf(cell)) ? 'wrong type' : undefined);

function notADate(X: Columns, row: number, j: number, cell: unknown): Error {
  const shown = isDate(cell) ? `a Date of ${cell.getTime()} milliseconds` : describe(cell);
  return invalidData(
    `${cellLabel(X.names, originalRow(X, row), j)} is ${shown}, which is not a date in the years 0 to 9999. Give a ` +
      'Date, milliseconds since 1970, an ISO 8601 string such as "2021-04-25T14:30", or null for a missing cell.',
  );
}

type CalendarDay = Readonly<Record<'year' | 'month' | 'day' | 'weekday', number>>;

/** A `Date` is slow to give its fields, and many rows share a day. */
function addDay(calendar: Map<number, CalendarDay>, daysSince1970: number): CalendarDay {
  const date = new Date(daysSince1970 * DAY);
  const weekday = (date.getUTCDay() + 6) % 7;
  const fields = { year: date.getUTCFullYear(), month: date.getUTCMonth() + 1, day: date.getUTCDate(), weekday };
  if (calendar.size === KEPT_DAYS) calendar.clear();
  calendar.set(daysSince1970, fields);
  return fields;
}

/** The `parts` of `column`, which is number `j` in `X`. Text with no offset is what the clocks of `zone` showed. */
export function partsOf(X: Columns, j: number, column: Column, parts: readonly DatePart[], zone: TimeZone): Column[] {
  const { rows } = X;
  const codes = column.form === 'codes' ? column.codes : undefined;
  const time = new Float64Array(rows);
  // Small whole numbers are exact in half the room.
  const [year, month, day, weekday, hour] = Array.from({ length: 5 }, () => new Float32Array(rows));
  const calendar = new Map<number, CalendarDay>();
  for (let row = 0; row < rows; row++) {
    const cell = codes ? (codes[row] < 0 ? Number.NaN : column.values[codes[row]]) : column.values[row];
    const read = timeOf(cell);
    if (Number.isNaN(read)) {
      if (!Number.isNaN(cell)) throw notADate(X, row, j, cellIn(column, row));
      time[row] = year[row] = month[row] = day[row] = weekday[row] = hour[row] = Number.NaN;
      continue;
    }
    const isWallClock = typeof cell === 'string' && endOfClock(cell) === cell.length;
    time[row] = isWallClock ? zone.instantOf(read) : read;
    const wall = isWallClock ? read : read + zone.offsetAt(read);
    const days = Math.floor(wall / DAY) | 0;
    const date = calendar.get(days) ?? addDay(calendar, days);
    year[row] = date.year;
    month[row] = date.month;
    day[row] = date.day;
    weekday[row] = date.weekday;
    hour[row] = Math.floor((wall - days * DAY) / HOUR);
  }
  const all = { time, year, month, day, weekday, hour };
  return parts.map((part) => numberColumn(all[part]));
}
