// The file's preprocessing: a list of steps, each a function of one value.

import { describe, invalidModel, limitExceeded } from '../../core/errors.js';
import type { Fields } from '../../core/saved/fields.js';
import type { Label } from '../../core/types.js';
import { isLabel } from '../../data/levels.js';
import { checkLimit } from '../limits.js';

/** Bounds the work of folding each threshold. */
const LONGEST_CHAIN = 64;

/** Any value that no step names. */
export const UNKNOWN = /* @__PURE__ */ Symbol();
/** What a step gives where scikit-learn raises. */
export const RAISES = /* @__PURE__ */ Symbol();

/** NaN is a missing cell. A symbol is one of the two above. */
export type Cell = Label | symbol;

type Operation =
  | { readonly op: 'add' | 'multiply' | 'divide'; readonly value: number }
  | { readonly op: 'clip'; readonly min: number; readonly max: number }
  | { readonly op: 'require' }
  | { readonly op: 'equals'; readonly value: Label }
  | { readonly op: 'replace'; readonly value: Label; readonly by: Label }
  | {
      readonly op: 'encode';
      readonly labels: readonly Label[];
      readonly codes: ReadonlyMap<Cell, number>;
      readonly unknown: Cell;
    };

/** Values are numbered with the columns first, and then one for each step. */
export type Step = Operation & { readonly of: number };

export interface Origin {
  readonly column: number;
  /** The value is the cell itself, unless it was imputed. */
  readonly isRaw: boolean;
  readonly depth: number;
}

/** Python's True equals 1. */
export function keyOf(cell: Cell): Cell {
  return typeof cell === 'boolean' ? Number(cell) : cell;
}

function isSame(a: Cell, b: Cell): boolean {
  return keyOf(a) === keyOf(b) || Object.is(a, b);
}

export function asNumber(cell: Cell): number | typeof RAISES {
  const key = keyOf(cell);
  return typeof key === 'number' ? key : RAISES;
}

export function applyStep(step: Step, cell: Cell): Cell {
  if (cell === RAISES) return cell;
  if (step.op === 'require') return Number.isNaN(cell) ? RAISES : cell;
  if (step.op === 'equals') return Number(isSame(cell, step.value));
  if (step.op === 'replace') return isSame(cell, step.value) ? step.by : cell;
  if (step.op === 'encode') return step.codes.get(keyOf(cell)) ?? step.unknown;
  const number = asNumber(cell);
  if (number === RAISES) return number;
  if (step.op === 'clip') return Math.min(Math.max(number, step.min), step.max);
  return step.op === 'add' ? number + step.value : step.op === 'multiply' ? number * step.value : number / step.value;
}

/** JSON has no NaN, so null stands for it. */
function labelOf(step: Fields, name: string, value = step.values[name]): Label {
  step.check(name, value === null || isLabel(value), 'a string, a number, a boolean or null');
  return (value ?? Number.NaN) as Label;
}

function numberOf(step: Fields, name: string, value = step.values[name]): number {
  step.check(name, value === null || Number.isFinite(value), 'a number or null');
  return (value ?? Number.NaN) as number;
}

function readOperation(step: Fields): Operation {
  const { op } = step.values;
  switch (op) {
    case 'add':
    case 'multiply':
    case 'divide':
      step.check('value', op !== 'divide' || step.values.value !== 0, 'a divisor');
      return { op, value: numberOf(step, 'value') };
    case 'clip': {
      const min = step.number('min', -Number.MAX_VALUE, Number.MAX_VALUE);
      return { op, min, max: step.number('max', min, Number.MAX_VALUE) };
    }
    case 'require':
      return { op };
    case 'equals':
      return { op, value: labelOf(step, 'value') };
    case 'replace':
      return { op, value: labelOf(step, 'value'), by: labelOf(step, 'by') };
    case 'encode': {
      const [categories, given] = [step.list('categories'), step.list('codes')];
      checkLimit('category entries', categories.length);
      step.check('codes', given.length === categories.length, 'as long as its categories');
      const labels = categories.map((category) => labelOf(step, 'categories', category));
      const codes = new Map(labels.map((label, i) => [keyOf(label), numberOf(step, 'codes', given[i])]));
      step.check('categories', codes.size === labels.length, 'free of repeats');
      return { op, labels, codes, unknown: step.values.unknown === 'error' ? RAISES : numberOf(step, 'unknown') };
    }
    default:
      throw invalidModel(`it has a step of the kind ${describe(op)}, which is not supported.`);
  }
}

/** Gives an origin for each value. */
export function readSteps(file: Fields, cols: number): { steps: Step[]; origins: Origin[] } {
  checkLimit('steps', file.list('steps').length);
  const origins = Array.from({ length: cols }, (_, column): Origin => ({ column, isRaw: true, depth: 0 }));
  const steps = file.objects('steps').map((fields): Step => {
    const step = { ...readOperation(fields), of: fields.integer('of', 0, origins.length - 1) };
    const { column, isRaw, depth } = origins[step.of];
    if (depth === LONGEST_CHAIN) {
      throw limitExceeded(`The model puts a column through over ${LONGEST_CHAIN} steps, which is the limit.`);
    }
    origins.push({ column, isRaw: isRaw && (step.op === 'replace' || step.op === 'require'), depth: depth + 1 });
    return step;
  });
  return { steps, origins };
}
