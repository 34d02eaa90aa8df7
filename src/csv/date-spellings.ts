// The ways in which people write a day and a time.

import { parseISO } from 'date-fns/parseISO';
import { timeOfDay, utcOffset } from '../data/iso-dates.js';

/** The order of day, month and year in a date such as 03/04/05. */
export type DateOrder = 'dmy' | 'mdy' | 'ymd';

export const ORDERS: readonly DateOrder[] = ['dmy', 'mdy', 'ymd'];

/** A day as it is written. */
export interface Day {
  /** Three numerals. A month's name has become its number. */
  readonly fields: readonly string[];
  /** Their order, if the spelling settles it. */
  readonly order?: DateOrder;
  /** Whether a number, a version or an id may be written so too. */
  readonly isDoubtful?: boolean;
}

const LONGEST_DATE = 100;
const MONTHS = 'january february march april may june july august september october november december'.split(' ');

const CLOCK = String.raw`(\d\d?)(?::(\d\d)(?::(\d\d)(?:[.,](\d+))?)?|(?=\s?[ap]))(?:\s?([ap])\.?m\.?)?`;
const ZONE = String.raw`(?:\s?(?:Z|UTC?|GMT)|\s?(?:UTC|GMT)?([+\-−])(\d\d?)(?::?(\d\d))?(?: UTC| \([a-z ]+\))?)?`;
const DAY_AND_TIME = new RegExp(String.raw`^(.{5,}?)(?:T|,?\s+(?:at )?|[:_])${CLOCK}${ZONE}$`, 'i');
const COMPACT_TIME = new RegExp(String.raw`^(\d{8})T(\d\d)(\d\d)(?:(\d\d)(?:[.,](\d+))?)?()${ZONE}$`, 'i');
/** Its groups are numbered as those above. Without a colon or a space, -0100 would be the end of an id. */
const DAY_AND_ZONE = /^(.{5,}?)()()()()()(?:\s?(?:Z|UTC|GMT)|(?:\s|(?=...:))([+\-−])(\d\d):?(\d\d))$/i;

const WEEKDAY = /^(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tues?|wed|thu(?:rs?)?|fri|sat|sun)\.?,?\s+/i;
const NUMERALS = /^(\d{4}|\d\d?)([-/.]|\. )(\d\d?)\2(\d{4}|\d\d?)$/;
const MONTH_SECOND = /^(\d{4}|\d\d?)(?:st|nd|rd|th|\.)?(?: of |[-/\s]?)([a-z]{3,9})\.?,?[-/\s]?(\d{4}|\d\d?)$/i;
const MONTH_FIRST = /^([a-z]{3,9})\.?[-/\s](?:\s?(\d\d?)(?:st|nd|rd|th)?(?:,\s?|[-/\s])(\d{4}|\d\d)|(\d{4}))$/i;

/** A cell's day, as text, and the milliseconds from the start of that day in UTC: NaN if there is no such time. */
export function splitDate(cell: string): [day: string, time: number] {
  const text = cell.trim();
  if (text.length > LONGEST_DATE) return ['', 0];
  const match = DAY_AND_TIME.exec(text) ?? COMPACT_TIME.exec(text) ?? DAY_AND_ZONE.exec(text);
  if (!match) return [text, 0];
  const [, day, hours, minutes = 0, seconds = 0, fraction = '', half, sign, zoneHours, zoneMinutes = 0] = match;
  let hour = Number(hours);
  if (half) hour = hour > 12 ? Number.NaN : (hour % 12) + (half.toLowerCase() === 'p' ? 12 : 0);
  const time = timeOfDay(hour, Number(minutes), Number(seconds), Number(fraction.slice(0, 3).padEnd(3, '0')));
  return [day, sign ? time - utcOffset(sign, Number(zoneHours), Number(zoneMinutes)) : time];
}

function monthNamed(word: string): string | undefined {
  const name = word.toLowerCase();
  const index = MONTHS.findIndex((month) => month === name || month.slice(0, 3) === name);
  return name === 'sept' ? '9' : index < 0 ? undefined : String(index + 1);
}

function namedDay(text: string, order: DateOrder | undefined): Day | undefined {
  const second = MONTH_SECOND.exec(text);
  if (second) {
    const [, first, name, last] = second;
    const month = monthNamed(name);
    const isYearFirst = first.length === 4 || (order === 'ymd' && last.length < 4);
    const isDoubtful = /^[a-z\d]{5,7}$/i.test(text);
    return month ? { fields: [first, month, last], order: isYearFirst ? 'ymd' : 'dmy', isDoubtful } : undefined;
  }
  const [, name = '', day = '1', year, yearAlone] = MONTH_FIRST.exec(text) ?? [];
  const month = monthNamed(name);
  return month ? { fields: [month, day, year ?? yearAlone], order: 'mdy' } : undefined;
}

/** `order` is the user's. It cuts up eight digits, and says which end of 21-Apr-25 is the year. */
export function dayOf(written: string, order?: DateOrder): Day | undefined {
  const text = written.replace(WEEKDAY, '');
  const numerals = NUMERALS.exec(text);
  if (numerals) {
    const [, first, mark, second, last] = numerals;
    const isYearFirst = first.length === 4;
    // A version, such as 10.12.14, is not padded with zeros.
    const isPadded = text.length === 8 && /\b0/.test(text);
    const isDoubtful = mark === '.' && (isYearFirst ? text.length < 10 : last.length < 4 && !isPadded);
    return { fields: [first, second, last], order: isYearFirst ? 'ymd' : undefined, isDoubtful };
  }
  const digits = (order && order !== 'ymd' ? /^(\d\d)(\d\d)([12]\d{3})$/ : /^(\d{4})(\d\d)(\d\d)$/).exec(text);
  if (digits) return { fields: digits.slice(1), order: order ?? 'ymd', isDoubtful: true };
  if (/^\d{4}-\d\d$/.test(text)) return { fields: [...text.split('-'), '1'], order: 'ymd', isDoubtful: true };
  return namedDay(text, order);
}

/** Year, month and day, if each has the size of one. */
export function fieldsIn({ fields }: Day, order: DateOrder): string[] | undefined {
  const [year, month, day] = ['y', 'm', 'd'].map((field) => fields[order.indexOf(field)]);
  const isUpTo = (field: string, most: number): boolean => field.length <= 2 && +field >= 1 && +field <= most;
  return year.length > 1 && isUpTo(month, 12) && isUpTo(day, 31) ? [year, month, day] : undefined;
}

/** The start of the day in UTC, or NaN if there is no such day. As in POSIX, years of two digits run from 1969 to 2068. */
export function midnightOf(written: Day, order: DateOrder): number {
  const fields = fieldsIn(written, written.order ?? order);
  if (!fields) return Number.NaN;
  const [year, month, day] = fields.map((field) => field.padStart(2, '0'));
  // The Z keeps date-fns out of the machine's zone, which may have skipped this hour or this day.
  return parseISO(`${year.padStart(4, +year < 69 ? '20' : '19')}-${month}-${day}T00:00Z`).getTime();
}
