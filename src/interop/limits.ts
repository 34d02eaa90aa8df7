import { limitExceeded } from '../core/errors.js';
import { count } from '../data/limits.js';

const LIMITS = {
  bytes: 268_435_456,
  columns: 1_048_576,
  features: 1_048_576,
  steps: 4_194_304,
  classes: 10_000,
  trees: 262_144,
  nodes: 8_388_608,
  /** The strings, lists and objects of XGBoost's JSON; in its UBJSON, every value outside a list of numbers. */
  fields: 8_388_608,
  /** In all the columns, splits, leaves of class shares and linear terms together. */
  'category entries': 16_777_216,
  /** Categories looked at while folding, whether or not they make an entry. */
  'category tests': 67_108_864,
};

export type Limited = keyof typeof LIMITS;

/** Call it before allocating for `size`. */
export function checkLimit(what: Limited, size: number): void {
  if (size > LIMITS[what])
    throw limitExceeded(`The model has over ${count(LIMITS[what])} ${what}, which is the limit.`);
}

/** Counts towards a limit. */
export type Tally = (what: Limited, more: number) => void;

export function newTally(): Tally {
  const totals: Partial<Record<Limited, number>> = {};
  return (what, more) => {
    totals[what] = (totals[what] ?? 0) + more;
    checkLimit(what, totals[what]);
  };
}
