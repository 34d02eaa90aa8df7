// What XGBoost makes of each column before its trees see it.

import { invalidModel, invalidOption } from '../../core/errors.js';
import type { Fields } from '../../core/saved/fields.js';
import type { Label } from '../../core/types.js';
import { columnLabel } from '../../data/schema.js';
import { codeFeature, suppliedCategories } from '../categories.js';
import { foldThreshold } from '../fold-threshold.js';
import type { CategoryNames, ForeignColumn, ForeignFeature, ForeignModel, ForeignTree } from '../foreign.js';
import { checkLimit, newTally } from '../limits.js';
import { countOf, numbersOf } from './json.js';

/** A code that is in no set. */
const UNSEEN = -1;
/** XGBoost's numbers for two types of list that UBJSON lacks, and that it writes as signed. */
const [UINT16, UINT32] = [12, 14];

/** For each column that is split by categories, the codes that its sets hold. */
function codesInUse(trees: readonly ForeignTree[]): Map<number, Set<number>> {
  const used = new Map<number, Set<number>>();
  for (const { sets, feature } of trees) {
    for (const [node, set] of sets ?? []) {
      const codes = used.get(feature[node]) ?? new Set<number>();
      for (let i = 0; i < set.length; i++) codes.add(set[i]);
      used.set(feature[node], codes);
    }
  }
  return used;
}

/** An entry of `cats` is a list of integers, or UTF-8 text with the offset of each name. It is empty for numbers. */
function storedCategories(entry: Fields, column: string, release: number): Label[] {
  const values = numbersOf(entry, 'values');
  if (!entry.has('offsets')) {
    checkLimit('category entries', values.length);
    const integers = Array.from(values);
    entry.check('values', integers.every(Number.isSafeInteger), 'a list of integers below 2^53');
    const { type } = entry.values;
    return integers.map((value) => (type === UINT16 ? value & 0xffff : type === UINT32 ? value >>> 0 : value));
  }
  const [bytes, offsets] = [new Uint8Array(values), numbersOf(entry, 'offsets')];
  checkLimit('category entries', offsets.length);
  const damaged = (reason: string): Error =>
    invalidModel(`the category names of ${column} are damaged${reason}. Give them as categories.`);
  // Those releases measured pandas' names in characters, and so cut the bytes in the wrong places, and short.
  if (release < 304 && bytes.some((byte) => byte > 127)) throw damaged(', as XGBoost before 3.4 does beyond ASCII');
  const decoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });
  return Array.from({ length: offsets.length - 1 }, (_, k) => {
    if (!(offsets[k] >= 0 && offsets[k] <= offsets[k + 1] && offsets[k + 1] <= bytes.length)) throw damaged('');
    try {
      return decoder.decode(bytes.subarray(offsets[k], offsets[k + 1]));
    } catch {
      throw damaged('');
    }
  });
}

/** The doubles that round to this float32. */
function cellsThatRoundTo(value: number): [number, number] {
  const lastUpTo = (most: number): number => foldThreshold((cell) => Math.fround(cell) <= most, most);
  return [-lastUpTo(-value), lastUpTo(value)];
}

/** A list with an item for each column, or none. */
function perColumn(fields: Fields, name: string, cols: number): unknown[] | undefined {
  const list = fields.list(name);
  fields.check(name, list.length === 0 || list.length === cols, 'a list with an item for each column');
  return list.length > 0 ? list : undefined;
}

export function readColumns(
  { learner, model, wrapper, release }: { learner: Fields; model: Fields; wrapper: Fields; release: number },
  trees: readonly ForeignTree[],
  given: CategoryNames | undefined,
): Pick<ForeignModel, 'names' | 'columns' | 'features'> {
  const cols = countOf(learner.object('learner_model_param'), 'num_feature');
  checkLimit('columns', cols);
  const names = perColumn(learner, 'feature_names', cols) as string[] | undefined;
  learner.check('feature_names', !names?.some((name) => typeof name !== 'string'), 'a list of strings');
  const types = perColumn(learner, 'feature_types', cols);
  const cats = model.has('cats') ? model.object('cats') : undefined;
  const entries = cats && perColumn(cats, 'enc', cols) && cats.objects('enc');
  const [supplied, used, tally] = [suppliedCategories(given, names, cols), codesInUse(trees), newTally()];
  const marker = wrapper.has('missing') ? Math.fround(wrapper.number('missing', -Infinity, Infinity)) : Number.NaN;
  const missingRange = Number.isFinite(marker) ? cellsThatRoundTo(marker) : undefined;
  const marked = (code: number): number => (code === marker ? Number.NaN : code);

  const described = Array.from({ length: cols }, (_, column): [ForeignColumn, ForeignFeature] => {
    const codes = used.get(column) ?? (types?.[column] === 'c' ? new Set([0]) : undefined);
    const own = supplied.get(column);
    const categories = own ?? (entries && storedCategories(entries[column], columnLabel(names, column), release));
    if (categories?.length) {
      tally('category entries', categories.length);
      const last = Array.from(codes ?? []).reduce((most, code) => Math.max(most, code), 0);
      if (last >= categories.length) {
        const problem = `has ${categories.length} for ${columnLabel(names, column)}, whose codes reach ${last}.`;
        throw own ? invalidOption(`importModel: categories ${problem}`) : invalidModel(`its list of names ${problem}`);
      }
      // Where the model took the codes for numbers, a new category has no number.
      const values = categories.map((_, code) => marked(code));
      return [{ categories }, codeFeature(column, values, codes ? UNSEEN : Number.NaN)];
    }
    if (!codes) return [{ missingRange }, { column, ofNumber: Math.fround, missing: Number.NaN }];
    if (missingRange) codes.add(marker);
    const known = Array.from(Float64Array.from(codes).sort());
    return [{ categories: known, rounding: 'floor32' }, codeFeature(column, known.map(marked), UNSEEN)];
  });
  return { names, columns: described.map(([column]) => column), features: described.map(([, feature]) => feature) };
}
