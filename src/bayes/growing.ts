// A later piece of a partial fit may bring new categories. They take the places that one fit would have given them.

import type { Input } from '../core/input.js';
import type { Label } from '../core/types.js';
import { Levels } from '../data/levels.js';
import { ANY_CELLS, readTable } from '../data/read.js';
import { Schema, strangeCategory } from '../data/schema.js';
import { UNSEEN } from '../data/table.js';

/** `schema` with what `X` adds to it. Only the `listed` columns may mix types. */
export function grownSchema(schema: Schema, X: Input, listed: ReadonlySet<number>): Schema {
  const { cols, names, categories } = schema;
  if (categories.size === 0) return schema;
  const arrivals = new Map(Array.from(categories.keys(), (column) => [column, new Set<Label>()]));
  const onUnseen = (levels: Levels, value: Label, row: number, column: number): number => {
    const type = typeof (levels.values[0] ?? value);
    if (typeof value !== type && !listed.has(column)) {
      throw strangeCategory(schema, row, column, value, type);
    }
    arrivals.get(column)?.add(value);
    return UNSEEN;
  };
  // In training, an absent key is a missing cell.
  const lenient = new Schema(cols, names?.slice(), categories, new Set(names?.keys()));
  const { data } = readTable(X, lenient, { ...ANY_CELLS, onUnseen });
  const optional = new Set(schema.optional);
  for (let at = 0; names && at < data.length; at++) if (Number.isNaN(data[at])) optional.add(at % cols);
  const grown = Array.from(categories, ([column, { values }]): [number, Levels] => [
    column,
    Levels.sorted(values.concat(Array.from(arrivals.get(column) ?? []))),
  ]);
  return new Schema(cols, names?.slice(), new Map(grown), new Set(Int32Array.from(optional).sort()));
}

/** Moves rows over the one-hot columns of `from` to those of `to`, with zeros for the new ones. */
export function widened(values: Float64Array, rows: number, from: Schema, to: Schema): Float64Array {
  const places: number[] = [];
  let width = 0;
  for (let j = 0; j < to.cols; j++) {
    const levels = to.categories.get(j);
    if (!levels) places.push(width);
    else for (const value of from.categories.get(j)?.values ?? []) places.push(width + levels.codeOf(value));
    width += levels?.size ?? 1;
  }
  if (width === places.length) return values;
  const moved = new Float64Array(rows * width);
  for (let row = 0; row < rows; row++) {
    for (let j = 0; j < places.length; j++) moved[row * width + places[j]] = values[row * places.length + j];
  }
  return moved;
}
