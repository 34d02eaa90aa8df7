// Whether the target is classes or a number, and whether it can be learnt at all.

import { describe, invalidData } from '../core/errors.js';
import type { Label } from '../core/types.js';
import { hasLeadingZero } from '../csv/numerals.js';
import type { Request } from './arguments.js';
import { asCategories, type Field, keysOf } from './fields.js';
import { fieldNamed, type InputTable } from './input.js';
import type { Outline } from './outline.js';
import { FEWEST_IDS } from './roles.js';

/** Whole numbers are taken for classes if there are at most this many, and each comes twice on average. */
const MOST_NUMBERED_CLASSES = 10;

function countDistinct(values: Float64Array): number {
  return values.toSorted().reduce((count, value, i, sorted) => count + Number(value !== sorted[i - 1]), 0);
}

/** Classes such as 01, 1.10 or 2E3 are codes, which a number would misspell. +1 and 1.0 are plainly 1. */
function isCode(cell: string): boolean {
  return hasLeadingZero(cell) || /e|[.,]\d*[1-9]0+$/i.test(cell);
}

export function readTarget(table: InputTable, request: Request): { task: Outline['task']; target: Field } {
  const target = fieldNamed(table, 'target', request.csv.target as string);
  const { column } = target;
  if (column.form === 'codes') return { task: request.task ?? 'classification', target };
  // As in a CSV file, where they are text.
  if (column.isDate && request.task !== 'regression')
    return { task: 'classification', target: { ...target, column: asCategories(column) } };
  const values = keysOf(column).filter((value) => !Number.isNaN(value));
  if (request.task === 'regression' || (!request.task && !values.every(Number.isInteger)))
    return { task: 'regression', target };

  const isSummary = request.command === 'summary';
  const distinct = countDistinct(values);
  const recur = distinct <= values.length / 2;
  if (!request.task && !recur && distinct >= FEWEST_IDS) return { task: 'regression', target };
  const written = table.spellingsOf(target);
  const spellings = (written?.values ?? []) as string[];
  const areClasses =
    !isSummary && spellings.some(hasLeadingZero)
      ? recur || distinct < FEWEST_IDS
      : recur && distinct <= (isSummary ? 2 : MOST_NUMBERED_CLASSES);
  if (!request.task && !areClasses) return { task: 'regression', target };
  return {
    task: 'classification',
    target: written && spellings.some(isCode) ? { ...target, column: written } : target,
  };
}

/** Gives the number of classes, if they are that. */
export function checkTargets(name: string, y: Label[] | Float64Array, classifies: boolean): number | undefined {
  if (!classifies && Array.isArray(y))
    throw invalidData(`Regression needs numbers, but ${describe(name)} has ${describe(y[0])}.`);
  if (y.every((label) => label === y[0]))
    throw invalidData(`The target, ${describe(name)}, is ${describe(y[0])} in every row.`);
  if (!classifies) return undefined;
  const distinct = Array.isArray(y) ? new Set(y).size : countDistinct(y);
  if (distinct < FEWEST_IDS || distinct <= y.length / 2) return distinct;
  throw invalidData(
    `The target, ${describe(name)}, has ${distinct} classes in ${y.length} rows, so it seems to be free text or an id.`,
  );
}
