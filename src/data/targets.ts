import { describe, invalidData, limitExceeded } from '../core/errors.js';
import { isList } from '../core/options.js';
import type { Fields } from '../core/saved/fields.js';
import type { Label, Targets } from '../core/types.js';
import { warn } from '../core/warnings.js';
import { asNumber, isDate } from './cells.js';
import { isArrowVector, readArrowVector } from './columns/arrow.js';
import { cellsIn } from './columns/column.js';
import { isLabel, isMissing, Levels } from './levels.js';
import { sumOfMagnitudes } from './table.js';

/** An Arrow vector as a list, and bigints and dates as numbers. Anything else stays as it is, to be judged later. */
export function targetList<Value>(y: Targets<Value>, name = 'y'): ArrayLike<Value> {
  if (isList(y)) return (typeof y[0] === 'bigint' || isDate(y[0]) ? Array.from(y, asNumber) : y) as ArrayLike<Value>;
  if (!isArrowVector(y)) return y;
  const column = readArrowVector(y, name);
  return (column.form === 'numbers' ? column.values : cellsIn(column).map(asNumber)) as ArrayLike<Value>;
}

function openTargets(given: unknown, rows: number, name: string): ArrayLike<unknown> {
  const y: unknown = targetList(given as Targets, name);
  if (!isList(y)) throw invalidData(`${name} must be an array, a typed array or an Arrow vector; got ${describe(y)}.`);
  if (y.length !== rows) throw invalidData(`X has ${rows} rows, but ${name} has ${y.length} values.`);
  return y;
}

function badTarget(name: string, row: number, value: unknown, expected: string): Error {
  return invalidData(
    isMissing(value)
      ? `${name} is missing in row ${row}; every row needs a target.`
      : `${name} is ${describe(value)} in row ${row}; it must be ${expected}.`,
  );
}

/** Checks that `y` has a label for each row, all of one type: that of `known`, if it is given. */
export function checkLabels<L extends Label>(given: Targets<L>, rows: number, known?: L, name = 'y'): ArrayLike<L> {
  const y = openTargets(given, rows, name) as ArrayLike<L>;
  const example = known ?? y[0];
  for (let i = 0; i < rows; i++) {
    if (!isLabel(y[i])) throw badTarget(name, i, y[i], 'a finite number, a string or a boolean');
    if (typeof y[i] !== typeof example) {
      throw badTarget(name, i, y[i], `a ${typeof example}, as the label ${describe(example)} is`);
    }
  }
  return y;
}

function withoutMarks(label: Label): string {
  return String(label)
    .toLowerCase()
    .replace(/^[\s"']+|[\s"'.,;]+$/g, '');
}

/** Checks labels that a fitted classifier is to be judged by. Another spelling of its classes would just score badly. */
export function checkHeldOutLabels<L extends Label>(
  given: Targets<L>,
  rows: number,
  classes: readonly L[],
): ArrayLike<L> {
  const y = checkLabels(given, rows, classes[0]);
  const unknown = new Set<L>();
  for (let i = 0; i < rows; i++) unknown.add(y[i]);
  const distinct = unknown.size;
  for (const label of classes) unknown.delete(label);
  if (unknown.size === 0) return y;
  const byStem = new Map(classes.map((label) => [withoutMarks(label), label]));
  const respelt = Array.from(unknown).find((label) => byStem.has(withoutMarks(label)));
  if (unknown.size === distinct) {
    const known = classes.slice(0, 5).map(describe).join(', ') + (classes.length > 5 ? ', …' : '');
    warn(`No label of y is known to the model: y has ${describe(y[0])}, and the classes are ${known}.`);
  } else if (respelt !== undefined) {
    const twin = describe(byStem.get(withoutMarks(respelt)));
    warn(`y has the label ${describe(respelt)}, which the model does not know. Is it the class ${twin}?`);
  }
  return y;
}

/** The sorted classes, and each row's index among them. */
export function learnLabels<L extends Label>(
  given: Targets<L>,
  rows: number,
  name = 'y',
): { classes: Levels<L>; codes: Int32Array } {
  const y = checkLabels(given, rows, undefined, name);
  const distinct = new Set<L>();
  for (let i = 0; i < rows; i++) distinct.add(y[i]);
  const classes = Levels.sorted(distinct);
  const codes = new Int32Array(rows);
  for (let i = 0; i < rows; i++) codes[i] = classes.codeOf(y[i]);
  return { classes, codes };
}

/** Work grows with rows × classes, so a numeric target taken for labels would run for hours. */
const MAX_CLASSES = 10_000;

export function checkClassCount(kind: string, { size }: Levels): void {
  if (size > MAX_CLASSES) {
    throw limitExceeded(`y has ${size} classes, and ${kind} takes at most ${MAX_CLASSES}. Is it a regression target?`);
  }
}

export function checkSeveralClasses(kind: string, classes: Levels, hint = ''): void {
  if (classes.size < 2) {
    throw invalidData(`${kind} needs two or more classes, but y has only ${describe(classes.values[0])}.${hint}`);
  }
  checkClassCount(kind, classes);
}

/** Two classes share one output. */
export function outputsFor(classes: Levels | undefined): number {
  return classes && classes.size > 2 ? classes.size : 1;
}

export function loadClasses(saved: Fields, name: string): Levels {
  const classes = Levels.load(saved, name);
  const types = new Set(classes.values.map((label) => typeof label));
  saved.check(name, types.size === 1, 'a list of labels of one type');
  return classes;
}

/** Sums of squares of such targets stay finite. */
export const LARGEST_TARGET = 1e140;

/** A copy of a regression target. */
export function readTargets(y: unknown, rows: number, largest = LARGEST_TARGET, name = 'y'): Float64Array {
  const given = openTargets(y, rows, name);
  // One sum clears a typed array, which then needs no look at each value.
  if (given instanceof Float64Array && sumOfMagnitudes(given, 0, rows) <= largest) return given.slice();
  const targets = new Float64Array(rows);
  for (let i = 0; i < rows; i++) {
    const value = given[i];
    if (typeof value !== 'number' || !Number.isFinite(value)) throw badTarget(name, i, value, 'a finite number');
    if (Math.abs(value) > largest)
      throw limitExceeded(`${name} is ${value} in row ${i}; the limit is a magnitude of ${largest}.`);
    targets[i] = value;
  }
  return targets;
}
