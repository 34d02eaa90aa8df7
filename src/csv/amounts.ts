// One number with its dress: a sign or brackets, a currency or a percent sign, and separators of thousands.

import type { Decimal } from './numerals.js';

export type Thousands = ',' | '.' | ' ' | "'";
export const THOUSANDS: readonly Thousands[] = [',', '.', ' ', "'"];

/** A number as it reads under one decimal mark. */
export interface Reading {
  readonly value: number;
  readonly thousands: Thousands | undefined;
  /** Whether it has four or more whole digits with no separator. */
  readonly isUngrouped: boolean;
}

export interface Amount {
  /** A currency sign, "%", or nothing. */
  readonly unit: string;
  /** Whether it has a point or a comma. */
  readonly hasMark: boolean;
  readonly '.': Reading | undefined;
  readonly ',': Reading | undefined;
}

const PARTS =
  /^([(+\-−]?)(?:([A-Z]{0,2}\p{Sc})\s?)?([(+\-−]?)([\d.,](?:[\d.,'’\s]*[\d.,])?)(?:e([+-]?\d+))?(\)?)(?:\s?([%\p{Sc}]))?([)-]?)$/iu;
/** In threes or, as in India, in twos before the last three. */
const GROUPED = /^[1-9](?:\d{0,2}([., '])\d{3}(?:\1\d{3})*|\d?(,)(?:\d\d,)+\d{3})$/;
const LONGEST = 400;

function readingOf(body: string, decimal: Decimal, sign: string, exponent: number): Reading | undefined {
  const mark = body.indexOf(decimal);
  const whole = mark < 0 ? body : body.slice(0, mark);
  const fraction = mark < 0 ? '' : body.slice(mark + 1);
  if (body === decimal || /\D/.test(fraction)) return undefined;
  const grouped = /^\d*$/.test(whole) ? undefined : GROUPED.exec(whole);
  if (grouped === null) return undefined;
  const value = Number(`${sign}${grouped ? whole.replace(/\D/g, '') : whole}.${fraction}e${exponent}`);
  if (!Number.isFinite(value)) return undefined;
  const thousands = (grouped?.[1] ?? grouped?.[2]) as Thousands | undefined;
  return { value, thousands, isUngrouped: !grouped && whole.length > 3 };
}

/** Nothing, if the cell is no number under either decimal mark. */
export function amountOf(cell: string): Amount | undefined {
  const parts = cell.length > LONGEST && /[^\d.,e+\-−]/i.test(cell) ? null : PARTS.exec(cell);
  if (!parts) return undefined;
  const [, outer, before = '', inner, digits, power, closing, after = '', last] = parts;
  const signs = outer + inner + closing + last;
  if (!/^(|[+\-−]|\(\))$/.test(signs) || (before && after)) return undefined;
  const sign = signs === '' || signs === '+' ? '' : '-';
  // Past this every number is 0 or infinite.
  const exponent = Math.max(-1e9, Math.min(1e9, Number(power ?? 0))) - (after === '%' ? 2 : 0);
  const body = digits.replace(/\s/g, ' ').replaceAll('’', "'");
  const [point, comma] = (['.', ','] as const).map((decimal) => {
    const reading = readingOf(body, decimal, sign, exponent);
    return reading?.thousands && power !== undefined ? undefined : reading;
  });
  if (!point && !comma) return undefined;
  const amount = { unit: (before || after).toUpperCase(), hasMark: /[.,]/.test(body), '.': point, ',': comma };
  // What is dressed is never an id, and to round it would merge two amounts unseen.
  const isDressed = amount.unit !== '' || signs === '()' || last === '-' || (point ?? comma)?.thousands;
  const isTooLong = power === undefined && Math.abs((point ?? (comma as Reading)).value) > Number.MAX_SAFE_INTEGER;
  return isDressed && isTooLong ? undefined : amount;
}

/** The decimal mark, if the amount reads under one alone. */
export function decimalOf(amount: Amount): Decimal | undefined {
  return amount['.'] && amount[','] ? undefined : amount['.'] ? '.' : ',';
}

/** As 1.234 and 1,234 are, which are thousands in one place and fractions in another. */
export function isDoubtful(amount: Amount): boolean {
  return amount.hasMark && decimalOf(amount) === undefined;
}
