// What LightGBM makes of each column before its trees see it.

import { invalidModel, invalidOption } from '../../core/errors.js';
import type { Label } from '../../core/types.js';
import { columnLabel } from '../../data/schema.js';
import { codeFeature, suppliedCategories } from '../categories.js';
import type { CategoryNames, ForeignColumn, ForeignFeature, ForeignModel } from '../foreign.js';
import { newTally, type Tally } from '../limits.js';
import { type ColumnInfo, placeLists, readPandasLists } from './pandas.js';
import { parseNumber, type Section } from './sections.js';
import type { ColumnUse } from './trees.js';

/** LightGBM reads any smaller magnitude as 0. It is 1e-35 in float32. */
const ZERO = 1.0000000180025095e-35;

function flushed(cell: number): number {
  return Math.abs(cell) <= ZERO ? 0 : cell;
}

interface Info extends ColumnInfo {
  /** Of a categorical feature, in ascending order. */
  readonly codes: readonly number[];
}

/** The word is `none`, a range such as `[0:9.5]`, or categories such as `-1:2:0:1`, where -1 stands for the rest. */
function readInfo(word: string, use: ColumnUse | undefined, tally: Tally): Info {
  if (!use?.codes && word === 'none') return { kind: use ? 'numbers' : 'unused', leastSize: 0, codes: [] };
  if (!use?.codes && word.startsWith('[')) {
    const [least, most] = word.slice(1, -1).split(':', 2).map(parseNumber);
    const couldBeCodes = Number.isInteger(least) && Number.isInteger(most) && least >= 0;
    return { kind: 'numbers', leastSize: couldBeCodes ? most + 1 : Number.POSITIVE_INFINITY, codes: [] };
  }
  for (let at = 0; at >= 0; at = word.indexOf(':', at + 1)) tally('category entries', 1);
  const seen = word.split(':').map(parseNumber);
  const all = new Set([...seen.filter((code) => Number.isInteger(code) && code >= 0), ...(use?.codes ?? [])]);
  const codes = Array.from(Float64Array.from(all).sort());
  return { kind: 'categories', leastSize: (codes.at(-1) ?? -1) + 1, codes };
}

function describeColumn(
  column: number,
  { kind, codes }: Info,
  use: ColumnUse | undefined,
  categories: readonly Label[] | undefined,
): [ForeignColumn, ForeignFeature] {
  const isOptional = !use || use.hasNanMissing || use.hasZeroMissing;
  if (categories) {
    // pandas gives an unseen category the code of a missing cell.
    const values = categories.map((_, code) => (code === 0 && use?.hasZeroMissing ? Number.NaN : code));
    return [{ categories, isOptional }, codeFeature(column, values, Number.NaN)];
  }
  if (kind === 'categories')
    return [{ categories: codes, rounding: 'trunc', isOptional }, codeFeature(column, codes, -1)];
  const missingRange = use?.hasZeroMissing ? ([-ZERO, ZERO] as const) : undefined;
  return [
    { isOptional, missingRange },
    { column, ofNumber: flushed, missing: Number.NaN },
  ];
}

export function readColumns(
  header: Section,
  footer: string,
  cols: number,
  uses: ReadonlyMap<number, ColumnUse>,
  given: CategoryNames | undefined,
): Pick<ForeignModel, 'names' | 'columns' | 'features'> {
  const written = header.words('feature_names', cols);
  const names = written.every((name, j) => name === `Column_${j}`) ? undefined : written;
  const tally = newTally();
  const infos = header.words('feature_infos', cols).map((word, j) => readInfo(word, uses.get(j), tally));
  const supplied = suppliedCategories(given, written, cols);
  const placed = placeLists(readPandasLists(footer), infos, supplied, names);
  const described = infos.map((info, j) => {
    const [use, own] = [uses.get(j), supplied.get(j)];
    // A zero would have to be missing for some splits, and a number for others.
    if (use?.hasZeroMissing && (use.hasNanMissing || use.codes)) {
      throw invalidModel(
        `only some of its trees take 0 for missing in ${columnLabel(names, j)}; that is not supported.`,
      );
    }
    if (own && info.kind === 'categories' && own.length < info.leastSize) {
      throw invalidOption(
        `importModel: categories has ${own.length} for ${columnLabel(names, j)}, whose codes reach ${info.leastSize - 1}.`,
      );
    }
    const categories = own ?? placed.get(j);
    tally('category entries', categories?.length ?? 0);
    return describeColumn(j, info, use, categories);
  });
  return { names, columns: described.map(([column]) => column), features: described.map(([, feature]) => feature) };
}
