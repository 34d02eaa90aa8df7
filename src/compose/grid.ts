// The candidates of a grid search.

import { limitExceeded } from '../core/errors.js';
import { type Check, isPlainRecord } from '../core/options.js';

/** For each option, the values to try. Every combination is a candidate. */
export type ParamGrid = Readonly<Record<string, readonly unknown[]>>;

/** One value for each option of a grid. */
export type Params = Readonly<Record<string, unknown>>;

const MAX_CANDIDATES = 10_000;

export function gridCheck(): Check {
  const isFilledArray = (value: unknown): value is unknown[] =>
    Array.isArray(value) && value.length > 0 && !value.includes(undefined);
  const isGrid = (value: unknown): boolean => isPlainRecord(value) && Object.values(value).every(isFilledArray);
  return {
    expected:
      'a record that gives each option an array of one or more values (none undefined), or an array of such records',
    accepts: (value) => isGrid(value) || (isFilledArray(value) && Array.from(value).every(isGrid)),
  };
}

/** In scikit-learn's order: names sorted, with the last one changing fastest. */
export function candidatesOf(paramGrid: ParamGrid | readonly ParamGrid[]): Params[] {
  const grids = [paramGrid].flat();
  const count = grids.reduce(
    (sum, grid) => sum + Object.values(grid).reduce((size, { length }) => size * length, 1),
    0,
  );
  if (count > MAX_CANDIDATES) throw limitExceeded(`paramGrid has ${count} candidates; the limit is ${MAX_CANDIDATES}.`);
  return grids.flatMap((grid) => {
    let candidates: Params[] = [{}];
    for (const name of Object.keys(grid).sort()) {
      candidates = candidates.flatMap((params) => grid[name].map((value) => ({ ...params, [name]: value })));
    }
    return candidates;
  });
}
