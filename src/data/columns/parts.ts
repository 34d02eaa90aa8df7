// Picks and marks the columns of a table without filling in the zeros of its sparse blocks.

import { isSparse } from '../sparse-matrix.js';
import { asListed, type Column } from './column.js';
import type { Columns } from './columns.js';
import { type Part, widthOf } from './partly-sparse.js';

/** Each part, by the index of its first column. */
export function placedParts({ parts }: Columns): Map<number, Part> {
  const placed = new Map<number, Part>();
  let place = 0;
  for (const part of parts) {
    placed.set(place, part);
    place += widthOf(part);
  }
  return placed;
}

/** The columns at `indices`. A block stays sparse if they have all of it, in order. */
export function partsAt(X: Columns, indices: readonly number[]): Part[] {
  if (!X.readSparse) return indices.map((j) => X.columns[j]);
  const placed = placedParts(X);
  const parts: Part[] = [];
  for (let i = 0; i < indices.length; i += widthOf(parts[parts.length - 1])) {
    const first = indices[i];
    const part = placed.get(first);
    let run = 1;
    while (part && run < widthOf(part) && indices[i + run] === first + run) run++;
    parts.push(part && run === widthOf(part) ? part : X.columns[first]);
  }
  return parts;
}

/** The same cells, of which some ordinary columns are read as if `categoricalFeatures` listed them. */
export function withListed(X: Columns, isListed: (index: number, column: Column) => boolean): Columns {
  const parts = Array.from(placedParts(X), ([j, part]) =>
    !isSparse(part) && isListed(j, part) ? asListed(part) : part,
  );
  return X.withParts(parts, X.rows, X.origins);
}

/** An encoder takes any strings for categories, even those that look like ids or numbers. */
export function withStringsListed(X: Columns): Columns {
  return withListed(
    X,
    (_, { form, values }) =>
      form === 'codes' && values.length > 0 && values.every((value) => typeof value === 'string'),
  );
}
