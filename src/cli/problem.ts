// What a file asks to be learnt: its task, and the columns and rows that are of use.

import { describe, invalidData } from '../core/errors.js';
import { plainText } from '../core/text.js';
import type { Label } from '../core/types.js';
import { warnOfLeadingZeros } from '../csv/columns.js';
import { hasLeadingZero } from '../csv/numerals.js';
import { resolveCsvOptions } from '../csv/options.js';
import { columnNamed, readSheet, type Sheet } from '../csv/sheet.js';
import { sheetOptionsOf, typeSheet } from '../csv/typed-sheet.js';
import type { Request } from './arguments.js';
import { type Column, type CsvRecord, listed, recordsOf, textOf } from './listed.js';
import { counted, readInput } from './terminal.js';

export interface Problem {
  readonly X: CsvRecord[];
  readonly y: Label[];
  readonly features: readonly Column[];
  readonly outline: Outline;
}

/** What every report starts with. */
export interface Outline {
  readonly target: string;
  readonly task: 'classification' | 'regression';
  readonly classes: number | undefined;
  readonly rows: number;
  readonly rowsLeftOut: number;
  readonly columns: readonly string[];
  readonly columnsLeftOut: readonly { readonly column: string; readonly reason: string }[];
}

/** Whole numbers are taken for classes if there are at most this many, and each comes twice on average. */
const MOST_NUMBERED_CLASSES = 10;
/** With fewer distinct values, nothing can be told from their being distinct. */
const FEWEST_IDS = 10;
const MOST_CATEGORIES = 1000;

function presentValues({ values }: Column): Label[] {
  return values.filter((value) => value !== null);
}

/** What pandas, readr and R's data sets call a column of row numbers that was read back and saved again. */
const ROW_NUMBERS = /^(Unnamed: 0(\.\d+)*(_[xy])?|\.\.\.1|row[._ ]?names|__index_level_0__)$/i;
/** The same, for names that a measurement may have too. */
const INDEX = /^(index(_[xy])?|level_0|row([._ ]?(n|no|nr|num|number|index))?|rowid)$/i;
/** R's names for a column without one. They are also those of a coordinate, or of the first of a series. */
const NAMELESS = /^(X(\.\d+)?|[XV]1|\.\.\.\d+)$/;

/** Filtering leaves gaps in row numbers and shuffling takes away their order, so the name has to tell. */
function isRowNumbers(
  { name, place, values }: Column,
  features: readonly Column[],
  header: readonly string[],
): boolean {
  const mayBe = ROW_NUMBERS.test(name) || INDEX.test(name) || NAMELESS.test(name);
  if (!mayBe || !values.every((value) => Number.isInteger(value) && (value as number) >= 0)) return false;
  if (ROW_NUMBERS.test(name)) return true;
  if (features.length === 1 || values.length < FEWEST_IDS || new Set(values).size < values.length) return false;
  if (INDEX.test(name)) return true;
  const sibling = name === 'X' ? 'Y' : name.replace(/^([XV])1$/, '$12');
  const isLeading = features.every(
    (other) => other.place >= place || NAMELESS.test(other.name) || ROW_NUMBERS.test(other.name),
  );
  if (!isLeading || header.indexOf(sibling) <= place) return isLeading;
  // Y is also a common name for a target, and then only the order is left to tell.
  const ascends = values.every((value, i) => i === 0 || (value as number) > (values[i - 1] as number));
  return sibling === 'Y' && ascends && !features.some((other) => other.name === sibling);
}

function reasonToLeaveOut(column: Column, features: readonly Column[], header: readonly string[]): string | undefined {
  if (isRowNumbers(column, features, header)) return 'an id';
  const values = presentValues(column);
  const distinct = new Set(values).size;
  if (distinct === 0) return 'empty';
  if (distinct < FEWEST_IDS) return undefined;
  if (column.kind === 'text')
    return distinct > Math.min(values.length / 2, MOST_CATEGORIES) ? 'free text or an id' : undefined;
  if (distinct < values.length || !values.every(Number.isInteger)) return undefined;
  const sorted = Float64Array.from(values as number[]).sort();
  const isNamedId = /(^|[^a-z])id$/i.test(column.name) || /[a-z]I[dD]$/.test(column.name);
  return isNamedId || (sorted[0] <= 1 && sorted[distinct - 1] - sorted[0] === distinct - 1) ? 'an id' : undefined;
}

function taskOf(target: Column, isSummary: boolean): Outline['task'] {
  if (target.kind !== 'number') return 'classification';
  const values = presentValues(target);
  const distinct = new Set(values).size;
  const recur = distinct <= values.length / 2;
  const isPadded = !isSummary && target.leadingZero !== undefined;
  const areCodes = isPadded
    ? recur || distinct < FEWEST_IDS
    : recur && distinct <= (isSummary ? 2 : MOST_NUMBERED_CLASSES);
  return areCodes && values.every(Number.isInteger) ? 'classification' : 'regression';
}

/** Classes such as 01, 1.10 or 2E3 are codes, which a number would misspell. +1 and 1.0 are plainly 1. */
function asClasses(sheet: Sheet, target: Column): Column {
  if (target.kind !== 'number') return target;
  const cells = textOf(sheet.cells[target.place]).map((cell, i) => (target.values[i] === null ? null : cell));
  const isCode = (cell: string | null): boolean =>
    cell !== null && (hasLeadingZero(cell) || /e|[.,]\d*[1-9]0+$/i.test(cell));
  return cells.some(isCode) ? { ...target, kind: 'text', values: cells, leadingZero: undefined } : target;
}

/** A summary has no imputer, and no model of more than two classes. */
export async function readProblem(request: Request): Promise<Problem> {
  const isSummary = request.command === 'summary';
  const options = resolveCsvOptions('readCsv', request.csv);
  const sheet = readSheet(await readInput(request.file), sheetOptionsOf(options));
  const read = typeSheet(sheet, options);
  const typed = { features: read.features.map(listed) };
  const found = listed(read.target as NonNullable<typeof read.target>);
  const task = request.task ?? taskOf(found, isSummary);
  const target = task === 'classification' ? asClasses(sheet, found) : found;
  const kept = new Set(request.keep.map((name) => sheet.header.cells[columnNamed(sheet, '--keep', name)]));
  const reasons = typed.features.map((column) =>
    kept.has(column.name) ? undefined : reasonToLeaveOut(column, typed.features, sheet.header.cells),
  );
  const features = typed.features.filter((_, j) => !reasons[j]);
  const columnsLeftOut = typed.features.flatMap(({ name }, j) =>
    reasons[j] ? [{ column: name, reason: reasons[j] }] : [],
  );
  if (features.length === 0) {
    throw invalidData(
      `No column is left to predict from.${columnsLeftOut.map(({ column, reason }) => ` ${describe(column)} is ${reason}; --keep would use it.`).join('')}`,
    );
  }
  const needed = isSummary ? [target, ...features] : [target];
  const rows = Array.from(target.values.keys()).filter((row) => needed.every(({ values }) => values[row] !== null));
  if (rows.length === 0)
    throw invalidData(
      `No row has ${isSummary && target.values.some((value) => value !== null) ? 'every cell. --drop the columns that have most gaps' : 'a target'}.`,
    );
  const y = rows.map((row) => target.values[row] as Label);
  const distinct = new Set(y).size;
  if (task === 'regression' && target.kind !== 'number')
    throw invalidData(`Regression needs numbers, but ${describe(target.name)} has ${describe(y[0])}.`);
  if (distinct < 2) throw invalidData(`The target, ${describe(target.name)}, is ${describe(y[0])} in every row.`);
  if (task === 'classification' && distinct >= FEWEST_IDS && distinct > y.length / 2) {
    throw invalidData(
      `The target, ${describe(target.name)}, has ${distinct} classes in ${y.length} rows, so it seems to be free text or an id.`,
    );
  }
  for (const column of [...features, target]) warnOfLeadingZeros(column);
  const outline = {
    target: target.name,
    task,
    classes: task === 'classification' ? distinct : undefined,
    rows: rows.length,
    rowsLeftOut: sheet.rows - rows.length,
    columns: features.map(({ name }) => name),
    columnsLeftOut,
  };
  return { X: recordsOf(features, rows), y, features, outline };
}

/** `gap` says what the rows that were left out lack. */
export function outlineLines(
  { target, classes, rows, rowsLeftOut, columns, columnsLeftOut }: Outline,
  gap = 'no target',
): string[] {
  const leftOut = columnsLeftOut.map(({ column, reason }) => `${plainText(column)} (${reason})`);
  return [
    `Target: ${plainText(target)} (${classes ? `${classes} classes` : 'a number'}), from ${counted(columns.length, 'column')} and ${counted(rows, 'row')}`,
    ...(leftOut.length > 0 ? [`Left out: ${leftOut.join(', ')}`] : []),
    ...(rowsLeftOut > 0 ? [`Left out: ${counted(rowsLeftOut, 'row')} with ${gap}`] : []),
  ];
}
