// The option `cv`, and the folds that it stands for.

import { describe, invalidOption } from '../core/errors.js';
import { type Check, isList, wholeNumber } from '../core/options.js';
import type { Targets } from '../core/types.js';
import { KFold, rowsWhere, Splitter, StratifiedKFold } from './splitters.js';

/** A number of folds, stratified for a classifier; a splitter; or the folds themselves, as numbers of rows. */
export type CrossValidator = number | Splitter | readonly { train: ArrayLike<number>; test: ArrayLike<number> }[];

export interface FoldRows {
  readonly train: Int32Array;
  readonly test: Int32Array;
}

/** The fold in which each row is tested, or folds that a user listed. Plain data. */
export type FoldPlan = { readonly count: number } & (
  | { readonly folds: Int32Array }
  | { readonly listed: readonly FoldRows[] }
);

export function cvCheck(): Check {
  const isFold = (fold: Partial<FoldRows> | null): boolean =>
    [fold?.train, fold?.test].every((rows) => isList(rows) && rows.length > 0);
  return {
    expected: 'a whole number of at least 2, a splitter, or an array of { train, test } that each list some rows',
    accepts: (value) =>
      wholeNumber(2).accepts(value) ||
      value instanceof Splitter ||
      (Array.isArray(value) && value.length > 0 && Array.from(value).every(isFold)),
  };
}

function checkedRows(given: ArrayLike<number>, rows: number, fold: number): Int32Array {
  return Int32Array.from(given, (row) => {
    if (Number.isInteger(row) && row >= 0 && row < rows) return row;
    throw invalidOption(`Fold ${fold} of cv lists the row ${describe(row)}, but rows are numbered 0 to ${rows - 1}.`);
  });
}

export function planFolds(cv: CrossValidator, y: Targets, classifies: boolean): FoldPlan {
  const rows = y.length;
  if (typeof cv === 'number') return new (classifies ? StratifiedKFold : KFold)({ nSplits: cv }).deal(rows, y);
  if (cv instanceof Splitter) return cv.deal(rows, y);
  const listed = cv.map(({ train, test }, i) => ({
    train: checkedRows(train, rows, i),
    test: checkedRows(test, rows, i),
  }));
  return { count: listed.length, listed };
}

export function foldRows(plan: FoldPlan, fold: number): FoldRows {
  if ('listed' in plan) return plan.listed[fold];
  return { train: rowsWhere(plan.folds, fold, false), test: rowsWhere(plan.folds, fold, true) };
}
