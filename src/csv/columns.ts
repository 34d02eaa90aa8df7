// What the cells of a sheet mean: numbers, dates, booleans or text, column by column.

import { describe, invalidData } from '../core/errors.js';
import { warn } from '../core/warnings.js';
import { type CodedColumn, type Column, numberColumn } from '../data/columns/column.js';
import type { Cells } from './cells.js';
import { type DateOrder, looksLikeDate, readDates } from './dates.js';
import { Entries } from './entries.js';
import { asWritten, tidy } from './lines.js';
import { missingTest, PYTHON_MARK } from './missing.js';
import { warnOfNearMiss } from './near-misses.js';
import { type Amounts, amountsOf, type NumberMarks, readNumbers } from './numbers.js';
import {
  areLongIds,
  areMeantAsNumbers,
  type Decimal,
  firstMerged,
  hasLeadingZero,
  isPastSafe,
  looksNumeric,
} from './numerals.js';
import type { Sheet } from './sheet.js';
import { readBooleans, readVerbatim, readWords } from './words.js';

/** A column's values, and the marks with which they were read, where its cells or the options settled any. */
export interface TypedColumn extends NumberMarks {
  readonly name: string;
  /** Its place in the sheet. */
  readonly place: number;
  readonly kind: 'number' | 'date' | 'boolean' | 'text';
  readonly column: Column;
  readonly dateOrder?: DateOrder;
  /** The first number whose leading zeros were lost, with its line. */
  readonly leadingZero?: string;
}

/** What is known of a column beforehand. */
export interface ColumnRule {
  /** Numbers or dates, however many cells are not; or text exactly as written. Left out, the cells decide. */
  readonly kind?: 'number' | 'date' | 'verbatim';
  /** Whether it is dates if most of its cells look like dates. */
  readonly mayBeDates?: boolean;
  readonly dateOrder?: DateOrder;
  /** Its decimal mark in an earlier file, which counts only where this file does not show the other. */
  readonly decimal?: Decimal;
}

export interface Reading extends NumberMarks {
  readonly wanted: readonly number[];
  readonly ruleOf: (place: number) => ColumnRule;
  readonly missing?: readonly string[];
  /** Empties the sheet's columns as they are read, so that the two are not held at once. */
  readonly consumes?: boolean;
}

/** Each row's cell as text, for a column whose spelling matters. No cell is missing, and two values may be the same. */
export function spellings(cells: Cells, form: 'trimmed' | 'written'): CodedColumn & { values: string[] } {
  const values = cells.spellOut().entries.map(form === 'trimmed' ? tidy : asWritten);
  return { form: 'codes', codes: cells.toCodes(), values, isCategorical: true };
}

export function warnOfLeadingZeros({ leadingZero }: Pick<TypedColumn, 'leadingZero'>): void {
  if (!leadingZero) return;
  warn(
    `${leadingZero}, which is read as a number, without its leading zeros. If it is a code, list the column as categorical.`,
  );
}

function areMostlyDates({ texts, counts, total }: Entries): boolean {
  let [dates, others] = [0, 0];
  for (let index = 0; 2 * dates <= total && 2 * others < total; index++) {
    if (looksLikeDate(texts[index])) dates += counts[index];
    else others += counts[index];
  }
  return 2 * dates > total;
}

function checkStayDistinct(entries: Entries): void {
  const [first, second] = firstMerged(entries.texts) ?? [];
  if (first === undefined || second === undefined) return;
  throw invalidData(
    `${entries.quote(second)} and line ${entries.lineOf(first)} has ${describe(entries.texts[first])}, which a number cannot tell apart. ` +
      'Round them or, if they are ids, list the column as categorical.',
  );
}

type Judged = { kind: 'number'; amounts: Amounts } | { kind: 'date' | 'verbatim' | 'words'; entries: Entries };

function judge(sheet: Sheet, place: number, rule: ColumnRule, marks: readonly string[] | undefined): Judged {
  const { kind } = rule;
  let entries = new Entries(sheet, place, missingTest(kind === 'verbatim' ? (marks ?? []) : marks));
  if (kind === 'verbatim') return { kind, entries };
  const values = (all: Entries): Entries => (marks ? all : all.without(PYTHON_MARK));
  if (kind === 'number') return { kind, amounts: amountsOf(values(entries)) };
  if (kind === 'date' || (rule.mayBeDates && areMostlyDates(values(entries))))
    return { kind: 'date', entries: values(entries) };
  if (!areMeantAsNumbers(entries.texts, entries.counts, (than) => entries.hasMore(than, looksNumeric)))
    return { kind: 'words', entries };
  if (entries.texts.some(isPastSafe)) {
    entries = entries.spelledOut();
    if (areLongIds(values(entries).texts)) return { kind: 'words', entries: values(entries) };
    checkStayDistinct(entries);
  }
  return { kind: 'number', amounts: amountsOf(values(entries)) };
}

type Values = Omit<TypedColumn, 'name' | 'place'>;

function readText(kind: 'date' | 'verbatim' | 'words', entries: Entries, rule: ColumnRule): Values {
  if (kind === 'verbatim') return { kind: 'text', column: readVerbatim(entries) };
  if (kind === 'date') {
    const { times, order } = readDates(entries.texts, rule.dateOrder, (index) => entries.placeOf(index));
    const column = numberColumn(Float64Array.from(entries.toNumbers(times, '.')), true);
    return { kind, column, dateOrder: order ?? rule.dateOrder };
  }
  const booleans = readBooleans(entries);
  if (booleans) return { kind: 'boolean', column: booleans };
  warnOfNearMiss(entries);
  return { kind: 'text', column: readWords(entries) };
}

export function readColumns(sheet: Sheet, reading: Reading): TypedColumn[] {
  const { wanted, ruleOf } = reading;
  const judged: (Judged | undefined)[] = wanted.map((place) => judge(sheet, place, ruleOf(place), reading.missing));
  const inFile = new Set(judged.flatMap((column) => (column?.kind === 'number' && column.amounts.shown) || []));
  const numbersOf = (amounts: Amounts, rule: ColumnRule): Values => {
    const { values, ...marks } = readNumbers(amounts, inFile, reading, rule.decimal);
    const padded = amounts.entries.texts.findIndex(hasLeadingZero);
    const leadingZero = padded < 0 ? undefined : amounts.entries.quote(padded);
    return { kind: 'number', column: numberColumn(values), leadingZero, ...marks };
  };
  const done = new Set<number>();
  return wanted.map((place, j) => {
    // Reading a column may spell out its cells, so one that is wanted twice is judged twice.
    const column = done.has(place) ? judge(sheet, place, ruleOf(place), reading.missing) : (judged[j] as Judged);
    judged[j] = undefined;
    done.add(place);
    const values =
      column.kind === 'number'
        ? numbersOf(column.amounts, ruleOf(place))
        : readText(column.kind, column.entries.spelledOut(), ruleOf(place));
    if (reading.consumes) sheet.cells[place]?.clear();
    return { name: sheet.header.cells[place], place, ...values };
  });
}

/** The order of a record's keys, and so of a model's features: JavaScript puts names such as "2023" first. */
export function inKeyOrder<Named extends { name: string }>(columns: readonly Named[]): Named[] {
  return Object.values(Object.fromEntries(columns.map((column) => [column.name, column])));
}
