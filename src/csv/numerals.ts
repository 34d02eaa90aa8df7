// Numbers as people and spreadsheets write them.

import { NUMERAL } from '../data/column-kinds.js';

export type Decimal = '.' | ',';

/** 1.234 and 1,234, which are thousands in one place and fractions in another. */
const ONE_GROUP = /^[+\-−]?[1-9]\d{0,2}[.,]\d{3}$/;
const DIGITS = String.raw`(\d{1,3}([.,'’\s]\d{2,3})*[.,'’\s]\d{3}([.,]\d+)?|\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?`;
/** With separators of thousands, a currency, a percent sign, or a spreadsheet's marks for text and for debts. */
const DRESSED = new RegExp(
  String.raw`^(="|['(])?[+\-−]?([A-Z]{0,2}\p{Sc}\s?)?[+\-−]?${DIGITS}(\s?[%\p{Sc}])?[-")]?$`,
  'iu',
);

/** The cell's value, or nothing if it is not a plain finite number with this decimal mark. */
export function numberOf(cell: string, decimal: Decimal): number | undefined {
  if (decimal === ',' && cell.includes('.')) return undefined;
  const plain = cell.replace('−', '-').replace(decimal, '.');
  return NUMERAL.test(plain) && Number.isFinite(Number(plain)) ? Number(plain) : undefined;
}

export function looksNumeric(cell: string): boolean {
  return cell.length <= 400 && DRESSED.test(cell);
}

/** What a cell shows of the file's decimal mark: that, nothing, or that it matters. */
export function decimalShownBy(cell: string): Decimal | 'either' | undefined {
  const mark = cell.includes(',') ? ',' : cell.includes('.') ? '.' : undefined;
  if (!mark || numberOf(cell, mark) === undefined) return undefined;
  return ONE_GROUP.test(cell) ? 'either' : mark;
}

/** A column of numbers with up to this share of words, or with up to this many distinct ones, has strays. */
const STRAY_SHARE = 0.1;
const STRAY_WORDS = 3;

/**
 * `cells` are a column's, without the missing ones, and `counts` the rows that each stands for. `hasMoreNumbers` tells
 * whether there are more distinct numbers than a count, where `cells` do not show them all.
 */
export function areMeantAsNumbers(
  cells: readonly string[],
  counts?: ArrayLike<number>,
  hasMoreNumbers?: (than: number) => boolean,
): boolean {
  const [numbers, words] = [new Set<string>(), new Set<string>()];
  let [wordCount, total] = [0, 0];
  for (let i = 0; i < cells.length; i++) total += counts?.[i] ?? 1;
  for (const [i, cell] of cells.entries()) {
    const isNumber = looksNumeric(cell);
    const seen = isNumber ? numbers : words;
    if (seen.size <= STRAY_WORDS) seen.add(cell);
    if (!isNumber) wordCount += counts?.[i] ?? 1;
    if (wordCount > STRAY_SHARE * total && words.size > STRAY_WORDS) return false;
  }
  if (wordCount <= STRAY_SHARE * total || numbers.size > words.size) return true;
  return numbers.size > 0 && (hasMoreNumbers?.(words.size) ?? false);
}

export function hasLeadingZero(cell: string): boolean {
  return /^[+\-−]?0\d/.test(cell);
}

/** With either decimal mark. */
function nearestDouble(cell: string): number {
  return Number(cell) || Number(cell.replace('−', '-').replace(',', '.'));
}

export function isPastSafe(cell: string): boolean {
  return (cell.length > 15 || /e/i.test(cell)) && Math.abs(nearestDouble(cell)) > Number.MAX_SAFE_INTEGER;
}

function significantDigits(numeral: string): string {
  return /[1-9](\d*[1-9])?/.exec(numeral.replace(/e.*|\D/gi, ''))?.[0] ?? '';
}

/** The places of the first two cells that are different numbers past 2⁵³, and round to the same double. */
export function firstMerged(cells: readonly string[]): [number, number] | undefined {
  const firsts = new Map<number, number>();
  for (const [at, cell] of cells.entries()) {
    const value = nearestDouble(cell);
    if (!Number.isFinite(value) || Math.abs(value) <= Number.MAX_SAFE_INTEGER) continue;
    const first = firsts.get(value) ?? at;
    firsts.set(value, first);
    if (significantDigits(cells[first]) !== significantDigits(cell)) return [first, at];
  }
  return undefined;
}

/** Whole numbers that doubles would spoil. One with an exponent is a measurement, unless it would become another. */
export function areLongIds(cells: readonly string[]): boolean {
  if (cells.every((cell) => /^\d+$/.test(cell))) return !cells.map(Number).every(Number.isSafeInteger);
  if (!cells.every((cell) => Number.isInteger(nearestDouble(cell)))) return false;
  const long = cells.filter((cell) => !Number.isSafeInteger(nearestDouble(cell)));
  const isRounded = (cell: string): boolean => {
    const value = nearestDouble(cell);
    const spellings = [String(value), String(BigInt(value))];
    return !/e/i.test(cell) && !spellings.map(significantDigits).includes(significantDigits(cell));
  };
  return long.some(isRounded) || firstMerged(long) !== undefined;
}
