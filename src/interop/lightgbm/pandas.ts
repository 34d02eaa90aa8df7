// The footer lists the categories of each pandas column of that type, in the frame's order, but does not name the
// columns. They need not be the categorical features: an ordered column is split as numbers, a constant one is dropped,
// and a column of integers may have been declared categorical.

import { invalidModel } from '../../core/errors.js';
import type { Label } from '../../core/types.js';
import { columnLabel } from '../../data/schema.js';
import { checkLimit, newTally } from '../limits.js';

/** What training saw of a column. */
export interface ColumnInfo {
  readonly kind: 'categories' | 'numbers' | 'unused';
  /** The fewest categories that its cells could be codes of. Infinite if they cannot be codes. */
  readonly leastSize: number;
}

type Lists = readonly (readonly Label[])[];

const KEY = '\npandas_categorical:';

export function readPandasLists(footer: string): Lists {
  const at = footer.lastIndexOf(KEY);
  if (at < 0) {
    // Only Python writes the line, so a file may end with the parameters, or with a whole line before them.
    const isCut = footer.includes('\nparameters:') && !footer.trimEnd().endsWith('\nend of parameters');
    if (isCut) throw invalidModel('it is cut short after its trees, where the names of categories are kept.');
    return [];
  }
  try {
    const lists: unknown = JSON.parse(footer.slice(at + KEY.length)) ?? [];
    if (Array.isArray(lists) && lists.every(Array.isArray)) return lists;
  } catch {
    // Refused below.
  }
  throw invalidModel('its pandas_categorical is not a list of lists of categories.');
}

function hasStrings(list: readonly Label[]): boolean {
  return list.some((value) => typeof value === 'string');
}

/** Such as 0, 1, 2, or false, true. A column reads them alike with the list and without. */
function areOwnCodes(list: readonly Label[]): boolean {
  return list.every((value, code) => typeof value !== 'string' && Number(value) === code);
}

/**
 * The list of each column that has one. Of the ways to deal the lists out in order, it takes the one that agrees with
 * most `supplied` lists, and then gives most lists of strings to categorical features. If two ways tie, it refuses.
 * Such a guess is safe for strings, since if it is wrong they reach a column that refuses them. Numbers would be misread.
 */
export function placeLists(
  lists: Lists,
  infos: readonly ColumnInfo[],
  supplied: ReadonlyMap<number, readonly Label[]>,
  names: readonly string[] | undefined,
): Map<number, readonly Label[]> {
  const placed = new Map<number, readonly Label[]>();
  if (lists.length === 0) return placed;
  const longest = lists.reduce((most, { length }) => Math.max(most, length), 0);
  const categorical = Array.from(infos.keys()).filter((j) => infos[j].kind === 'categories');
  const isPlain =
    categorical.length === lists.length && categorical.every((j, i) => infos[j].leastSize <= lists[i].length);
  const isSafe = lists.every((list) => hasStrings(list) || areOwnCodes(list));
  if (isPlain && isSafe && supplied.size === 0) return new Map(categorical.map((j, i) => [j, lists[i]]));

  const columns = Array.from(infos.keys()).filter((j) => infos[j].leastSize <= longest);
  // List i can go only to columns[i + skip], with `skip` below this.
  const width = columns.length - lists.length + 1;
  const misfit = (): Error => invalidModel('its pandas_categorical does not fit its columns.');
  if (width < 1) throw misfit();
  checkLimit('category entries', 4 * width * lists.length);
  const texts = lists.map((list) => list.every((value) => typeof value !== 'object') && JSON.stringify(list));
  const suppliedTexts = new Map(Array.from(supplied, ([j, list]) => [j, JSON.stringify(list)]));
  const mayGuess = lists.map((list) => isSafe || hasStrings(list));
  const worth = (i: number, skip: number): number => {
    const j = columns[i + skip];
    if (infos[j].leastSize > lists[i].length) return Number.NEGATIVE_INFINITY;
    return (
      Number(infos[j].kind === 'categories' || !mayGuess[i]) + (suppliedTexts.get(j) === texts[i] ? infos.length : 0)
    );
  };
  // after[i][skip] is the best worth of the lists from i on, once at least `skip` columns have been passed over.
  const after = new Float64Array((lists.length + 1) * width);
  for (let i = lists.length - 1; i >= 0; i--) {
    for (let skip = width - 1, best = Number.NEGATIVE_INFINITY; skip >= 0; skip--) {
      best = Math.max(best, worth(i, skip) + after[(i + 1) * width + skip]);
      after[i * width + skip] = best;
    }
  }
  if (after[0] < 0) throw misfit();
  const tally = newTally();
  const before = new Float64Array(width);
  for (const [i, list] of lists.entries()) {
    const takers: number[] = [];
    for (let skip = 0, best = Number.NEGATIVE_INFINITY; skip < width; skip++) {
      const own = before[skip] + worth(i, skip);
      if (own + after[(i + 1) * width + skip] === after[0]) takers.push(columns[i + skip]);
      best = Math.max(best, own);
      before[skip] = best;
    }
    if (takers.length > 1 && areOwnCodes(list)) continue;
    // Among columns that no tree reads, the choice changes nothing.
    if (takers.length > 1 && takers.some((j) => infos[j].kind !== 'unused')) {
      // The likeliest owner is named first.
      const likeliest = takers.find((j) => infos[j].kind === 'categories') ?? takers[0];
      const [first, second] = [likeliest, ...takers.filter((j) => j !== likeliest)].map((j) => columnLabel(names, j));
      const start = texts[i] ? (texts[i] as string).slice(0, 60) : `number ${i}`;
      throw invalidModel(
        `it does not say whether the categories ${start} are those of ${first} or of ${second}. ` +
          'Give the list to importModel as categories: { column: [...] }.',
      );
    }
    for (const j of takers) {
      // Such a column must accept whichever list was its own.
      const earlier = placed.get(j);
      if (earlier) tally('category entries', earlier.length + list.length);
      placed.set(j, earlier ? Array.from(new Set([...earlier, ...list])) : list);
    }
  }
  return placed;
}
