// Columns of numbers: which marks they use, and their values.

import { describe, invalidData, type LanewiseError } from '../core/errors.js';
import { type Amount, amountOf, decimalOf, isDoubtful, type Reading, THOUSANDS, type Thousands } from './amounts.js';
import type { Entries } from './entries.js';
import { type Decimal, looksNumeric } from './numerals.js';

export interface NumberMarks {
  readonly decimal?: Decimal;
  readonly thousands?: Thousands;
}

/** A column of numbers whose marks are not yet settled. */
export interface Amounts {
  readonly entries: Entries;
  /** Each entry's value under either decimal mark. */
  readonly values: Readonly<Record<Decimal, Float64Array>>;
  /** The first entry of each style, which stands for all of them. A column may have millions of entries. */
  readonly firsts: readonly number[];
  readonly amounts: readonly (Amount | undefined)[];
  /** The decimal mark that most of its cells show, if any does. */
  readonly shown: Decimal | undefined;
}

const other = (mark: Decimal): Decimal => (mark === '.' ? ',' : '.');

/** All that the rules ask of a reading. */
function readingStyle(reading: Reading | undefined): number {
  if (!reading) return 0;
  const separator = reading.thousands ? THOUSANDS.indexOf(reading.thousands) + 1 : 0;
  return 1 + 2 * Number(reading.value === 0) + 4 * Number(reading.isUngrouped) + 8 * separator;
}

function styleOf(amount: Amount | undefined): string {
  if (!amount) return '';
  return (readingStyle(amount['.']) * 64 + readingStyle(amount[','])) * 2 + Number(amount.hasMark) + amount.unit;
}

export function amountsOf(entries: Entries): Amounts {
  const { texts, counts } = entries;
  const values = { '.': new Float64Array(texts.length), ',': new Float64Array(texts.length) };
  const votes = { '.': 0, ',': 0 };
  const styles = new Map<string, number>();
  for (let index = 0; index < texts.length; index++) {
    const amount = amountOf(texts[index]);
    const style = styleOf(amount);
    if (!styles.has(style)) styles.set(style, index);
    const decimal = amount && decimalOf(amount);
    if (decimal) votes[decimal] += counts[index];
    values['.'][index] = amount?.['.']?.value ?? Number.NaN;
    values[','][index] = amount?.[',']?.value ?? Number.NaN;
  }
  const firsts = Array.from(styles.values());
  const shown = votes[','] > votes['.'] ? ',' : votes['.'] > 0 ? '.' : undefined;
  return { entries, values, firsts, amounts: firsts.map((index) => amountOf(texts[index])), shown };
}

/** What the options say, or imply. */
export function statedDecimal({ decimal, thousands }: NumberMarks): Decimal | undefined {
  return decimal ?? (thousands === '.' || thousands === ',' ? other(thousands) : undefined);
}

function eitherMark(entries: Entries, index: number): LanewiseError {
  const mark = entries.texts[index].includes(',') ? '","' : '"."';
  return invalidData(
    `${entries.quote(index)}, which may have a decimal mark or a thousands separator. ` +
      `Set the option decimal (--decimal) or the option thousands (--thousands) to ${mark}.`,
  );
}

/** The decimal mark of a column that shows none, and has cells that need one. Only a fraction is taken on trust. */
function decimalInDoubt(
  { entries, amounts, firsts }: Amounts,
  inFile: ReadonlySet<Decimal>,
  given: NumberMarks,
  earlier: Decimal | undefined,
): Decimal | undefined {
  const first = amounts.findIndex((amount) => amount && isDoubtful(amount));
  if (first < 0) return undefined;
  if (earlier && !inFile.has(other(earlier))) return earlier;
  const mark = amounts[first]?.['.']?.thousands ? ',' : '.';
  const isMoney = amounts.some((amount) => amount && isDoubtful(amount) && amount.unit !== '' && amount.unit !== '%');
  const isUsual = mark === '.' && entries.sheet.delimiter === ',' && !isMoney;
  const isFraction = given.thousands !== undefined || (!inFile.has(other(mark)) && (inFile.has(mark) || isUsual));
  const clash = isFraction ? amounts.findIndex((amount) => amount?.[mark]?.thousands === other(mark)) : first;
  if (clash >= 0) throw eitherMark(entries, firsts[clash]);
  return mark;
}

function notANumber(entries: Entries, index: number, decimal: Decimal, mayBeText: boolean): LanewiseError {
  const { hasHeader, header } = entries.sheet;
  const mayBeName = !hasHeader && entries.lineOf(index) === header.number && !looksNumeric(entries.texts[index]);
  const remedy = looksNumeric(entries.texts[index])
    ? `Write it as a plain number with "${decimal}" for decimals, or set the option decimal (--decimal) or thousands (--thousands)`
    : 'Correct the cell, or list it in the option missing (--missing)';
  return invalidData(
    `${entries.quote(index)}, but the column holds numbers. ${remedy}.` +
      (mayBeName ? ' If that line is the header, set header: true (--header).' : '') +
      (mayBeText ? ' To learn from it as text, list it as categorical.' : ''),
  );
}

/** Dollars beside euros, or 12% beside 12, are not on one scale. A currency may be left off, and 0 needs no unit. */
function checkOneUnit({ entries, amounts, firsts }: Amounts, readings: readonly Reading[]): void {
  const first = amounts.findIndex((amount) => amount?.unit);
  if (first < 0) return;
  const { unit } = amounts[first] as Amount;
  const clash = amounts.findIndex(
    (amount, index) => amount?.unit !== unit && (amount?.unit || unit === '%') && readings[index].value !== 0,
  );
  if (clash < 0) return;
  throw invalidData(
    `${entries.quote(firsts[clash])}, but line ${entries.lineOf(firsts[first])} has ${describe(entries.texts[firsts[first]])}. Write them in one unit, or list the column as categorical.`,
  );
}

/** Beside 1234.5, which has no separator, 1,234 may as well be a slip for 1.234. */
function checkGrouping({ entries, amounts, firsts }: Amounts, readings: readonly Reading[]): void {
  const grouped = readings.findIndex(({ thousands }) => thousands === '.' || thousands === ',');
  if (grouped < 0 || !readings.some(({ isUngrouped }) => isUngrouped)) return;
  const isShown = readings.some(({ thousands }, index) => thousands && !isDoubtful(amounts[index] as Amount));
  if (!isShown) throw eitherMark(entries, firsts[grouped]);
}

/**
 * A value for each entry. `inFile` has the decimal marks that the file's columns show. `earlier` is what an earlier file
 * settled of this column.
 */
export function readNumbers(
  column: Amounts,
  inFile: ReadonlySet<Decimal>,
  given: NumberMarks,
  earlier: { readonly kind?: string; readonly decimal?: Decimal },
): NumberMarks & { values: Float64Array } {
  const { entries, amounts, firsts, shown } = column;
  const stated = statedDecimal(given);
  const settled = stated ?? shown ?? decimalInDoubt(column, inFile, given, earlier.decimal);
  const decimal = settled ?? '.';
  let { thousands } = given;
  const readings = amounts.map((amount, index) => {
    const reading = amount?.[decimal];
    thousands ??= reading?.thousands;
    if (!reading || (reading.thousands ?? thousands) !== thousands)
      throw notANumber(entries, firsts[index], decimal, earlier.kind !== 'number');
    return reading;
  });
  checkOneUnit(column, readings);
  if (!stated && !given.thousands) checkGrouping(column, readings);
  return { values: column.values[decimal], decimal: settled, thousands };
}
