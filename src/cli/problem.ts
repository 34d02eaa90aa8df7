// What a file asks to be learnt: its task, and the columns and rows that are of use.

import { describe, invalidData } from '../core/errors.js';
import { plainText } from '../core/text.js';
import type { Label } from '../core/types.js';
import { type Column, type CsvRecord, columnNamed, recordsOf } from '../csv/columns.js';
import { readTypedSheet } from '../csv/read-csv.js';
import type { Request } from './arguments.js';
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

function reasonToLeaveOut(column: Column): string | undefined {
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

function taskOf(target: Column, mostClasses: number): Outline['task'] {
  const values = presentValues(target);
  const distinct = new Set(values).size;
  const areCodes = distinct <= Math.min(mostClasses, values.length / 2) && values.every(Number.isInteger);
  return target.kind !== 'number' || areCodes ? 'classification' : 'regression';
}

/** A summary has no imputer, and no model of more than two classes. */
export async function readProblem(request: Request): Promise<Problem> {
  const isSummary = request.command === 'summary';
  const { sheet, ...typed } = readTypedSheet(await readInput(request.file), request.csv);
  const target = typed.target as Column;
  const kept = new Set(request.keep.map((name) => sheet.header.cells[columnNamed(sheet, '--keep', name)]));
  const reasons = typed.features.map((column) => (kept.has(column.name) ? undefined : reasonToLeaveOut(column)));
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
  const rows = Array.from(sheet.rows.keys()).filter((row) => needed.every(({ values }) => values[row] !== null));
  if (rows.length === 0)
    throw invalidData(
      `No row has ${isSummary && target.values.some((value) => value !== null) ? 'every cell. --drop the columns that have most gaps' : 'a target'}.`,
    );
  const y = rows.map((row) => target.values[row] as Label);
  const task = request.task ?? taskOf(target, isSummary ? 2 : MOST_NUMBERED_CLASSES);
  const distinct = new Set(y).size;
  if (task === 'regression' && target.kind !== 'number')
    throw invalidData(`Regression needs numbers, but ${describe(target.name)} has ${describe(y[0])}.`);
  if (distinct < 2) throw invalidData(`The target, ${describe(target.name)}, is ${describe(y[0])} in every row.`);
  if (task === 'classification' && distinct >= FEWEST_IDS && distinct > y.length / 2) {
    throw invalidData(
      `The target, ${describe(target.name)}, has ${distinct} classes in ${y.length} rows, so it seems to be free text or an id.`,
    );
  }
  const outline = {
    target: target.name,
    task,
    classes: task === 'classification' ? distinct : undefined,
    rows: rows.length,
    rowsLeftOut: sheet.rows.length - rows.length,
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
