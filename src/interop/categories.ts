// For readers of libraries that see a category as its integer code.

import { describe, invalidOption } from '../core/errors.js';
import { didYouMean } from '../core/spelling.js';
import type { Label } from '../core/types.js';
import { indexByName, underscored } from '../data/schema.js';
import type { CategoryFeature, CategoryNames } from './foreign.js';

/** The option `categories`, by column index. */
export function suppliedCategories(
  categories: CategoryNames | undefined,
  names: readonly string[] | undefined,
  cols: number,
): Map<number, readonly Label[]> {
  const index = indexByName(categories && names);
  return new Map(
    Object.entries(categories ?? {}).map(([key, values]) => {
      const column = index.get(key) ?? index.get(underscored(key)) ?? (/^\d+$/.test(key) ? Number(key) : cols);
      if (column < cols) return [column, values];
      const hint = didYouMean(key, names ?? []);
      throw invalidOption(`importModel: categories has ${describe(key)}, which is no column of the model.${hint}`);
    }),
  );
}

/** The feature that is `codes[i]` for a column's category i. */
export function codeFeature(column: number, codes: readonly number[], unseen: number): CategoryFeature {
  return { column, listed: new Map(codes.entries()), unlisted: unseen, unseen, missing: Number.NaN };
}
