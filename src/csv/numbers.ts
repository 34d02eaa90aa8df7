// Columns of numbers: which marks they use, and their values.

import { describe, invalidData, type LanewiseError } from '../core/errors.js';
import { type Amount, amountOf, decimalOf, isDoubtful, type Reading, type Thousands } from './amounts.js';
import type { Entries } from './entries.js';
import { type Decimal, looksNumeric } from './numerals.js';

export interface NumberMarks {
  readonly decimal?: Decimal;
  readonly thousands?: Thousands;
}

/** A column of numbers whose marks are not yet settled. */
export interface Amounts {
  readonly entries: Entries;
  readonly amounts: readonly (Amount | undefined)[];
  /** The decimal mark that most of its cells show, if any does. */
  readonly shown: Decimal | undefined;
}

const other = (mark: Decimal): Decimal => (mark === '.' ? ',' : '.');

export function amountsOf(entries: Entries): Amounts {
  const amounts = entries.texts.map(amountOf);
  const votes = { '.': 0, ',': 0 };
  for (const [index, amount] of amounts.entries()) {
    const decimal = amount && decimalOf(amount);
    if (decimal) votes[decimal] += entries.counts[index];
  }
  return { entries, amounts, shown: votes[','] > votes['.'] ? ',' : votes['.'] > 0 ? '.' : undefined };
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
  { entries, amounts }: Amounts,
  inFile: ReadonlySet<Decimal>,
  given: NumberMarks,
  earlier: Decimal | undefined,
): Decimal | undefined {
  const first = amounts.findIndex((amount) => amount && isDoubtful(amount));
  if (first < 0) return undefined;
  if (earlier && !inFile.has(other(earlier))) return earlier;
  const { unit, '.': underPoint } = amounts[first] as Amount;
  const mark = underPoint?.thousands ? ',' : '.';
  const isUsual = mark === '.' && entries.sheet.delimiter === ',' && (unit === '' || unit === '%');
  const isFraction = given.thousands !== undefined || (!inFile.has(other(mark)) && (inFile.has(mark) || isUsual));
  const clash = isFraction ? amounts.findIndex((amount) => amount?.[mark]?.thousands === other(mark)) : first;
  if (clash >= 0) throw eitherMark(entries, clash);
  return mark;
}

function notANumber(entries: Entries, index: number, decimal: Decimal): LanewiseError {
  const remedy = looksNumeric(entries.texts[index])
    ? `Write it as a plain number with "${decimal}" for decimals, or set the option decimal (--decimal) or thousands (--thousands)`
    : 'Correct the cell, or list it in the option missing (--missing)';
  return invalidData(
    `${entries.quote(index)}, but the column holds numbers. ${remedy}. To learn from it as text, list it as categorical.`,
  );
}

/** Dollars beside euros, or 12% beside 12, are not on one scale. A currency may be left off, and 0 needs no unit. */
function checkOneUnit({ entries, amounts }: Amounts, readings: readonly Reading[]): void {
  const first = amounts.findIndex((amount) => amount?.unit);
  if (first < 0) return;
  const { unit } = amounts[first] as Amount;
  const clash = amounts.findIndex(
    (amount, index) => amount?.unit !== unit && (amount?.unit || unit === '%') && readings[index].value !== 0,
  );
  if (clash < 0) return;
  throw invalidData(
    `${entries.quote(clash)}, but line ${entries.lineOf(first)} has ${describe(entries.texts[first])}. Write them in one unit, or list the column as categorical.`,
  );
}

/** Beside 1234.5, which has no separator, 1,234 may as well be a slip for 1.234. */
function checkGrouping({ entries, amounts }: Amounts, readings: readonly Reading[]): void {
  const grouped = readings.findIndex(({ thousands }) => thousands === '.' || thousands === ',');
  if (grouped < 0 || !readings.some(({ isUngrouped }) => isUngrouped)) return;
  const isShown = readings.some(({ thousands }, index) => thousands && !isDoubtful(amounts[index] as Amount));
  if (!isShown) throw eitherMark(entries, grouped);
}

/**
 * A value for each entry. `inFile` has the decimal marks that the file's columns show, and `earlier` this column's in an
 * earlier file.
 */
export function readNumbers(
  column: Amounts,
  inFile: ReadonlySet<Decimal>,
  given: NumberMarks,
  earlier: Decimal | undefined,
): NumberMarks & { values: Float64Array } {
  const { entries, amounts, shown } = column;
  const stated = statedDecimal(given);
  const settled = stated ?? shown ?? decimalInDoubt(column, inFile, given, earlier);
  const decimal = settled ?? '.';
  let { thousands } = given;
  const readings = amounts.map((amount, index) => {
    const reading = amount?.[decimal];
    thousands ??= reading?.thousands;
    if (!reading || (reading.thousands ?? thousands) !== thousands) throw notANumber(entries, index, decimal);
    return reading;
  });
  checkOneUnit(column, readings);
  if (!stated && !given.thousands) checkGrouping(column, readings);
  return { values: Float64Array.from(readings, ({ value }) => value), decimal: settled, thousands };
}
