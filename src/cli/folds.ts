// The folds that models are scored on: shuffled, by group or by time.

import { invalidData } from '../core/errors.js';
import { Random } from '../core/random.js';
import type { Label } from '../core/types.js';
import { learnLabels } from '../data/targets.js';
import { type FoldRows, foldRows } from '../selection/folds.js';
import { KFold, StratifiedKFold } from '../selection/splitters.js';
import { counted } from './terminal.js';

/** What decides the folds. Rows with equal numbers in `groups` are one group. */
export interface Rows {
  readonly y: ArrayLike<Label>;
  readonly classifies: boolean;
  readonly groups?: ArrayLike<number>;
  readonly times?: ArrayLike<number>;
}

function listed(plan: { folds: Int32Array; count: number }): FoldRows[] {
  return Array.from({ length: plan.count }, (_, fold) => foldRows(plan, fold));
}

function membersOf(groups: ArrayLike<number>): number[][] {
  const members = new Map<number, number[]>();
  for (let row = 0; row < groups.length; row++) {
    if (!members.get(groups[row])?.push(row)) members.set(groups[row], [row]);
  }
  return Array.from(members.values());
}

/** The largest group goes first, each to the fold that so far has the least share of its classes. */
function groupFolds({ y, classifies }: Rows, groups: ArrayLike<number>, count: number, seed: number): FoldRows[] {
  const members = membersOf(groups);
  if (members.length < count)
    throw invalidData(`${count} folds need as many groups, but --group gives ${members.length}.`);
  const codes = classifies ? learnLabels(y, y.length).codes : new Int32Array(y.length);
  const totals: number[] = [];
  for (const code of codes) totals[code] = (totals[code] ?? 0) + 1;
  const held = Array.from({ length: count }, () => ({ rows: 0, classes: new Int32Array(totals.length) }));
  const folds = new Int32Array(y.length);
  const shuffled = Array.from(new Random(seed).permutation(members.length), (group) => members[group]);
  for (const rows of shuffled.sort((a, b) => b.length - a.length)) {
    const costs = held.map(({ classes }) =>
      rows.reduce((sum, row) => sum + classes[codes[row]] / totals[codes[row]], 0),
    );
    const fold = costs.reduce(
      (best, cost, f) => ((cost - costs[best] || held[f].rows - held[best].rows) < 0 ? f : best),
      0,
    );
    held[fold].rows += rows.length;
    for (const row of rows) {
      folds[row] = fold;
      held[fold].classes[codes[row]]++;
    }
  }
  return listed({ folds, count });
}

/** The first time of each period but the earliest. Periods are about equal in rows, and never part those of one time. */
function periodStarts(times: ArrayLike<number>, count: number): number[] {
  const sorted = Float64Array.from(times).sort();
  const steps: number[] = [];
  for (let i = 1; i < sorted.length; i++) if (sorted[i] > sorted[i - 1]) steps.push(i);
  if (steps.length < count) {
    throw invalidData(
      `Testing on ${counted(count, 'later period')} needs ${count + 1} distinct times, but --time gives ${steps.length + 1}.`,
    );
  }
  let at = -1;
  return Array.from({ length: count }, (_, fold) => {
    const ideal = (sorted.length * (fold + 1)) / (count + 1);
    const last = steps.length - (count - fold);
    at++;
    while (at < last && Math.abs(steps[at + 1] - ideal) < Math.abs(steps[at] - ideal)) at++;
    return sorted[steps[at]];
  });
}

/** Tests on the rows from `start` up to `end`, and trains on the earlier ones of other groups. */
function timeFold({ groups }: Rows, times: ArrayLike<number>, start: number, end: number): FoldRows {
  const all = new Int32Array(times.length).map((_, row) => row);
  const test = all.filter((row) => times[row] >= start && times[row] < end);
  const tested = groups && new Set(Array.from(test, (row) => groups[row]));
  const train = all.filter((row) => times[row] < start && !(groups && tested?.has(groups[row])));
  if (train.length > 0) return { train, test };
  throw invalidData(
    'Every earlier row is of a group that is tested later, so none is left to train on. Give only one of --group and --time.',
  );
}

export function makeFolds(rows: Rows, count: number, seed: number): FoldRows[] {
  const { y, classifies, groups, times } = rows;
  if (times) {
    const starts = periodStarts(times, count);
    return starts.map((start, fold) => timeFold(rows, times, start, starts[fold + 1] ?? Number.POSITIVE_INFINITY));
  }
  if (groups) return groupFolds(rows, groups, count, seed);
  // Shuffled, because files are so often sorted.
  const splitter = new (classifies ? StratifiedKFold : KFold)({ nSplits: count, shuffle: true, randomState: seed });
  return listed(splitter.deal(y.length, y));
}

/** Holds out about a fifth of the rows, or more if there are too few groups or times for that. */
export function holdOut(rows: Rows, seed: number): FoldRows {
  const { groups, times } = rows;
  const most = (keys: ArrayLike<number> | undefined): number => {
    const seen = new Set<number>();
    for (let row = 0; keys && row < keys.length && seen.size < 5; row++) seen.add(keys[row]);
    return keys ? Math.max(seen.size, 2) : 5;
  };
  if (!times) return makeFolds(rows, most(groups), seed)[0];
  return timeFold(rows, times, periodStarts(times, most(times) - 1).at(-1) as number, Number.POSITIVE_INFINITY);
}
