// The options of a ColumnTransformer.

import { invalidOption } from '../core/errors.js';
import type { Learner } from '../core/learner.js';
import {
  checkValue,
  isPlainRecord,
  isRecord,
  listOf,
  oneOf,
  type Rules,
  resolveOptions,
  wholeNumber,
} from '../core/options.js';
import { Transformer } from '../core/transformer.js';
import { Pipeline } from './pipeline.js';
import { ANYTHING, cloneSteps, stepRules } from './steps.js';

/** Some columns, and what becomes of them. */
export interface ColumnTransformerEntry {
  /** A name or an index, or a list of them. A vectoriser takes one. */
  columns: string | number | readonly (string | number)[];
  /** A transformer, a pipeline of transformers, `'drop'` or `'passthrough'`. */
  transformer: Learner | 'drop' | 'passthrough';
}

/** Options of `ColumnTransformer`. */
export interface ColumnTransformerOptions {
  /** Their results stand side by side, in this order. A column may be in several. */
  transformers?: readonly ColumnTransformerEntry[];
  /** What becomes of the columns that no entry lists. Default `'passthrough'`: they come last, as they are. */
  remainder?: 'passthrough' | 'drop';
  /** Changes an option of a transformer in the entries, named as `'TfidfVectorizer.minDf'`. */
  [stepOption: `${string}.${string}`]: unknown;
}

export function rulesWith(steps: readonly Learner[]): Rules<ColumnTransformerOptions> {
  return {
    transformers: [[], listOf('an array of { columns, transformer }', isPlainRecord)],
    remainder: ['passthrough', oneOf('passthrough', 'drop')],
    ...stepRules(steps),
  };
}

function isColumn(key: unknown): boolean {
  return typeof key === 'string' || wholeNumber(0).accepts(key);
}

function checkEntry(entry: ColumnTransformerEntry, index: number): void {
  const owner = `ColumnTransformer: transformers[${index}]`;
  const { columns, transformer } = resolveOptions(owner, entry, {
    columns: [0, ANYTHING],
    transformer: ['drop', ANYTHING],
  });
  const keys = Array.isArray(columns) ? Array.from(columns) : [entry.columns];
  checkValue(owner, 'columns', entry.columns, {
    expected: 'a name, an index, or an array of distinct ones',
    accepts: () => keys.every(isColumn) && new Set(keys).size === keys.length,
  });
  checkValue(owner, 'transformer', entry.transformer, {
    expected: "a transformer made with new, a pipeline of transformers, 'drop' or 'passthrough'",
    accepts: (value) =>
      value instanceof Pipeline
        ? value.task === 'transform'
        : value instanceof Transformer || value === 'drop' || value === 'passthrough',
  });
  if (typeof transformer !== 'string' && transformer.takesText && keys.length > 1) {
    throw invalidOption(`${owner}: a vectoriser takes one column, not ${keys.length}. Give each its own entry.`);
  }
}

export function stepsOf({ transformer }: ColumnTransformerEntry): readonly Transformer[] {
  if (typeof transformer === 'string') return [];
  return (transformer instanceof Pipeline ? transformer.steps : [transformer]) as Transformer[];
}

/** The entries with other steps, given as one list. */
export function withSteps(entries: readonly ColumnTransformerEntry[], steps: Learner[]): ColumnTransformerEntry[] {
  let next = 0;
  return entries.map((entry) => {
    const { columns, transformer } = entry;
    const own = stepsOf(entry).map(() => steps[next++]);
    return { columns, transformer: transformer instanceof Pipeline ? new Pipeline(own) : (own[0] ?? transformer) };
  });
}

/** The checked options, with those that name a step made part of the entries. */
export function resolveEntries(given: ColumnTransformerOptions | undefined): Required<ColumnTransformerOptions> {
  const own = isRecord(given) ? ({ transformers: given.transformers } as ColumnTransformerOptions) : given;
  const { transformers } = resolveOptions<ColumnTransformerOptions>('ColumnTransformer', own, rulesWith([]));
  transformers.forEach(checkEntry);
  const steps = transformers.flatMap(stepsOf);
  const { remainder } = resolveOptions('ColumnTransformer', given, rulesWith(steps));
  const changesSteps = Object.keys(given ?? {}).some((name) => name.includes('.'));
  return {
    transformers: changesSteps ? withSteps(transformers, cloneSteps(steps, given as object)) : transformers,
    remainder,
  };
}
