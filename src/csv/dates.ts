// Reads a column of dates. The whole column, not each cell, settles the order of day and month.

import { describe, invalidData, type LanewiseError } from '../core/errors.js';
import { isIsoDate, isoTime } from '../data/iso-dates.js';
import { type DateOrder, type Day, dayOf, fieldsIn, midnightOf, ORDERS, splitDate } from './date-spellings.js';

export type { DateOrder };

/** A distinct day of the column, and the first cell that has it. */
type Sighting = { readonly day: Day; readonly text: string; readonly index: number };
type Blame = (index: number, problem: string) => LanewiseError;

const ORDER_NAMES = { dmy: 'day first', mdy: 'month first', ymd: 'year first' };
const REMEDY = 'Correct the cell, or list it in the option missing (--missing).';
const IMPOSSIBLE = `is a day or a time that does not exist. ${REMEDY}`;

/** By its shape, so 30 February passes. What may be a number, a version or an id does not. */
export function looksLikeDate(cell: string): boolean {
  if (isIsoDate(cell) && !Number.isNaN(isoTime(cell))) return true;
  const [text] = splitDate(cell);
  const day = dayOf(text);
  if (!day || (day.isDoubtful && !/\d:\d\d|\dT\d{4}/i.test(cell))) return false;
  return ORDERS.some((order) => fieldsIn(day, day.order ?? order));
}

/**
 * 25/04/21 could be 21 April 2025, but few write it so. That is a real doubt only with hyphens, or if the last field
 * varies more than the first, as days do more than years.
 */
function mayStartWithYear(open: readonly Sighting[]): boolean {
  const variety = (field: number): number => new Set(open.map(({ day }) => Number(day.fields[field]))).size;
  return open[0].text.includes('-') || variety(2) > variety(0);
}

/** The one order that fits every day that needs one. There is none to give if all that fit agree, as on 1/1/2020. */
function orderShownBy(open: readonly Sighting[], blame: Blame): { fitting: DateOrder; shown: DateOrder | undefined } {
  const misfits = ORDERS.map((order) => open.find(({ day }) => Number.isNaN(midnightOf(day, order))));
  let fits = ORDERS.filter((_, k) => !misfits[k]);
  if (fits.length === 0) {
    const last = (misfits as Sighting[]).reduce((a, b) => (b.index > a.index ? b : a));
    const order = ORDER_NAMES[ORDERS[misfits.indexOf(last)]];
    throw blame(last.index, `cannot be read ${order}, as the dates before it are. Write them all in one order.`);
  }
  if (fits.length > 1 && !mayStartWithYear(open)) fits = fits.filter((order) => order !== 'ymd');
  const doubt = open.find(({ day }) => fits.some((order) => midnightOf(day, order) !== midnightOf(day, fits[0])));
  if (!doubt) return { fitting: fits[0], shown: fits.length === 1 ? fits[0] : undefined };
  throw blame(
    doubt.index,
    `could be ${fits.map((order) => ORDER_NAMES[order]).join(' or ')}, and no date in the column settles it. Give ` +
      `the order, ${fits.map((order) => `'${order}'`).join(' or ')}, as dates: { column: '${fits[0]}' } or, in the ` +
      `command, --date-order ${fits[0]}.`,
  );
}

/**
 * Milliseconds since 1970 for each cell, in UTC where it has no offset. `order` is for dates such as 03/04/05; one
 * that starts with its whole year needs none. The order given back is that one, or else the one that such dates showed.
 */
export function readDates(
  cells: readonly string[],
  order: DateOrder | undefined,
  placeOf: (index: number) => string,
): { times: Float64Array; order: DateOrder | undefined } {
  const blame: Blame = (index, problem) => invalidData(`${placeOf(index)}: ${describe(cells[index])} ${problem}`);
  const times = new Float64Array(cells.length);
  // Many times share a day, so each day is put to the calendar once.
  const days: Sighting[] = [];
  const codeOfDay = new Map<string, number>();
  const codes = new Int32Array(cells.length).fill(-1);

  const learnDay = (text: string, index: number): number => {
    const day = dayOf(text, order);
    if (!day) throw blame(index, `is not a date such as 2021-04-25, 25/04/2021 or 25 Apr 2021 14:30 +02:00. ${REMEDY}`);
    const fits = ORDERS.filter((each) => !Number.isNaN(midnightOf(day, each)));
    if (fits.length === 0) throw blame(index, IMPOSSIBLE);
    if (order && !fits.includes(order)) {
      throw blame(
        index,
        `cannot be read ${ORDER_NAMES[order]}, which is the order given ('${order}'). The option dates (--date-order) sets it.`,
      );
    }
    codeOfDay.set(text, days.length);
    return days.push({ day, text, index }) - 1;
  };

  for (let index = 0; index < cells.length; index++) {
    const cell = cells[index];
    if (isIsoDate(cell)) times[index] = isoTime(cell);
    else {
      const [text, time] = splitDate(cell);
      codes[index] = codeOfDay.get(text) ?? learnDay(text, index);
      times[index] = time;
    }
    if (Number.isNaN(times[index])) throw blame(index, IMPOSSIBLE);
  }

  const open = days.filter(({ day }) => !day.order);
  const { fitting, shown } =
    order || open.length === 0 ? { fitting: order ?? 'ymd', shown: order } : orderShownBy(open, blame);
  const midnights = days.map(({ day }) => midnightOf(day, fitting));
  for (let index = 0; index < cells.length; index++) if (codes[index] >= 0) times[index] += midnights[codes[index]];
  return { times, order: shown };
}
