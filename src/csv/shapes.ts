// A plain numeral as its digits and its shape. The two give back its value and its spelling, and numerals of one shape
// are alike to every rule, so that a column of a million numbers has only a few cells to judge.

const DECIMALS = 31;
const POINT = 32;
const COMMA = 64;
const NEGATIVE = 128;
/** It starts as a number with separators of thousands may: with one to three digits, of which the first is not 0. */
const LEADS_GROUP = 256;
const THOUSAND_OR_MORE = 512;
/** It has an exponent, or too many digits, and so is kept as text. */
export const LONG = 1024;
/** How many digits follow those that a double holds exactly. They are kept as a second number. */
const TAIL_SHIFT = 11;
export const TAIL = 7 << TAIL_SHIFT;
const PADDING_SHIFT = 14;
export const NO_SHAPE = -1;

const EXACT_DIGITS = 15;
const LONGEST_TAIL = 4;
const LONGEST = 64;
/** Those that a double holds exactly. */
const POWERS_OF_TEN = Float64Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));

function isSmallExponent(cell: string, from: number, wholeDigits: number): boolean {
  const start = cell[from] === '-' || cell[from] === '+' ? from + 1 : from;
  let exponent = 0;
  for (let at = start; at < cell.length; at++) {
    const digit = cell.charCodeAt(at) - 48;
    if (digit < 0 || digit > 9) return false;
    exponent = exponent * 10 + digit;
  }
  return start < cell.length && (cell[from] === '-' || wholeDigits + exponent <= EXACT_DIGITS);
}

/**
 * Also writes the digits to `digits[index]`, and the tail to `tails[index]`. Leading zeros, and numbers that may be past
 * 2⁵³, have no shape.
 */
export function shapeOf(cell: string, digits: Float64Array, tails: Int32Array, index: number): number {
  const { length } = cell;
  if (length === 0 || length > LONGEST) return NO_SHAPE;
  let code = cell.charCodeAt(0);
  if (code > 57) return NO_SHAPE;
  let at = 0;
  while (code === 32 && at + 1 < length) code = cell.charCodeAt(++at);
  let shape = at << PADDING_SHIFT;
  if (code === 45 && at + 1 < length) {
    shape |= NEGATIVE;
    code = cell.charCodeAt(++at);
  }
  if (code < 48 || code > 57) return NO_SHAPE;
  const start = at;
  const startsWithZero = code === 48;
  let value = code - 48;
  let tail = 0;
  let tailLength = 0;
  let mark = -1;
  for (at++; at < length; at++) {
    code = cell.charCodeAt(at);
    if (code >= 48 && code <= 57) {
      if (value < 1e14) value = value * 10 + (code - 48);
      else if (tailLength++ < LONGEST_TAIL) tail = tail * 10 + (code - 48);
    } else if (mark < 0 && (code === 46 || code === 44)) {
      mark = at;
      shape |= code === 46 ? POINT : COMMA;
    } else break;
  }
  const whole = (mark < 0 ? at : mark) - start;
  const decimals = mark < 0 ? 0 : at - mark - 1;
  if (whole > EXACT_DIGITS || (startsWithZero && whole > 1) || mark === at - 1) return NO_SHAPE;
  if (at < length) return (code | 32) === 101 && isSmallExponent(cell, at + 1, whole) ? shape | LONG : NO_SHAPE;
  shape |= whole > 3 ? THOUSAND_OR_MORE : startsWithZero ? 0 : LEADS_GROUP;
  if (tailLength > LONGEST_TAIL || decimals >= POWERS_OF_TEN.length) return shape | LONG | DECIMALS;
  digits[index] = value;
  tails[index] = tail;
  return shape | decimals | (tailLength << TAIL_SHIFT);
}

const tailLengthOf = (shape: number): number => (shape & TAIL) >> TAIL_SHIFT;

export function spell(shape: number, digits: number, tail: number): string {
  const decimals = shape & DECIMALS;
  const last = shape & TAIL ? String(tail).padStart(tailLengthOf(shape), '0') : '';
  const all = `${digits}${last}`.padStart(decimals + 1, '0');
  const body = decimals === 0 ? all : all.slice(0, -decimals) + (shape & POINT ? '.' : ',') + all.slice(-decimals);
  return ' '.repeat(shape >> PADDING_SHIFT) + (shape & NEGATIVE ? '-' : '') + body;
}

/** Digits and divisor are both exact, so their quotient is the nearest double. The other mark separates thousands. */
export function divisorOf(shape: number, decimal: '.' | ','): number {
  const power = shape & (decimal === '.' ? POINT : COMMA) ? POWERS_OF_TEN[shape & DECIMALS] : 1;
  return shape & NEGATIVE ? -power : power;
}

/** What rounding took from `a * b`, exactly, by Dekker's product of halves. */
function productError(a: number, b: number): number {
  const aSplit = a * 134217729;
  const bSplit = b * 134217729;
  const aHigh = aSplit - (aSplit - a);
  const bHigh = bSplit - (bSplit - b);
  const aLow = a - aHigh;
  const bLow = b - bHigh;
  return aHigh * bHigh - a * b + aHigh * bLow + aLow * bHigh + aLow * bLow;
}

/**
 * The nearest double to a numeral with a tail, as programs print doubles. The quotient is corrected by its remainder,
 * whose own error is far below `doubt`. Only a value that close to a tie is left to `Number`, which is ten times slower.
 */
export function valueWithTail(shape: number, digits: number, tail: number): number {
  const scale = POWERS_OF_TEN[tailLengthOf(shape)];
  const divisor = POWERS_OF_TEN[shape & DECIMALS];
  const high = digits * scale;
  const quotient = high / divisor;
  const remainder = high - quotient * divisor - productError(quotient, divisor) + (productError(digits, scale) + tail);
  const correction = remainder / divisor;
  const doubt = quotient * 1e-24;
  const value = quotient + (correction - doubt);
  if (value !== quotient + (correction + doubt)) return Number(spell(shape, digits, tail).replace(',', '.'));
  return shape & NEGATIVE ? -value : value;
}
