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
