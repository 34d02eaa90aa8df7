// A plain numeral as its digits and its shape. The two give back its value and its spelling, and numerals of one shape
// are alike to every rule, so that a column of a million numbers has only a few cells to judge.

const DECIMALS = 15;
const POINT = 16;
const COMMA = 32;
const NEGATIVE = 64;
/** It starts as a number with separators of thousands may: with one to three digits, of which the first is not 0. */
const LEADS_GROUP = 128;
const THOUSAND_OR_MORE = 256;
/** It has an exponent, or more digits than a double holds exactly, and so is kept as text. */
export const LONG = 512;
const PADDING = 1024;
export const NO_SHAPE = -1;

const EXACT_DIGITS = 15;
const LONGEST = 64;

function isSmallExponent(cell: string, from: number, wholeDigits: number): boolean {
  const exponent = cell.slice(from);
  return /^e[+-]?\d{1,3}$/i.test(exponent) && wholeDigits + Number(exponent.slice(1)) <= EXACT_DIGITS;
}

/** Also writes the digits to `digits[index]`. Leading zeros, and numbers that may be past 2⁵³, have no shape. */
export function shapeOf(cell: string, digits: Float64Array, index: number): number {
  const { length } = cell;
  if (length === 0 || length > LONGEST) return NO_SHAPE;
  let at = 0;
  let code = cell.charCodeAt(0);
  while (code === 32 && at + 1 < length) code = cell.charCodeAt(++at);
  let shape = at * PADDING;
  if (code === 45 && at + 1 < length) {
    shape |= NEGATIVE;
    code = cell.charCodeAt(++at);
  }
  if (code < 48 || code > 57) return NO_SHAPE;
  const start = at;
  const startsWithZero = code === 48;
  let value = code - 48;
  let mark = -1;
  for (at++; at < length; at++) {
    code = cell.charCodeAt(at);
    if (code >= 48 && code <= 57) value = value * 10 + (code - 48);
    else if (mark < 0 && (code === 46 || code === 44)) {
      mark = at;
      shape |= code === 46 ? POINT : COMMA;
    } else break;
  }
  const whole = (mark < 0 ? at : mark) - start;
  const decimals = mark < 0 ? 0 : at - mark - 1;
  if (whole > EXACT_DIGITS || (startsWithZero && whole > 1) || mark === at - 1) return NO_SHAPE;
  if (at < length) return (code | 32) === 101 && isSmallExponent(cell, at, whole) ? shape | LONG : NO_SHAPE;
  if (whole + decimals > EXACT_DIGITS) return shape | LONG;
  digits[index] = value;
  return shape | decimals | (whole > 3 ? THOUSAND_OR_MORE : startsWithZero ? 0 : LEADS_GROUP);
}

export function spell(shape: number, digits: number): string {
  const decimals = shape & DECIMALS;
  const all = String(digits).padStart(decimals + 1, '0');
  const body = decimals === 0 ? all : all.slice(0, -decimals) + (shape & POINT ? '.' : ',') + all.slice(-decimals);
  return ' '.repeat(Math.floor(shape / PADDING)) + (shape & NEGATIVE ? '-' : '') + body;
}

const POWERS_OF_TEN = [1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14];

/** Digits and divisor are both exact, so their quotient is the nearest double. The other mark separates thousands. */
export function divisorOf(shape: number, decimal: '.' | ','): number {
  const power = shape & (decimal === '.' ? POINT : COMMA) ? POWERS_OF_TEN[shape & DECIMALS] : 1;
  return shape & NEGATIVE ? -power : power;
}
