import type { ColumnSet, Ranks } from '../../tree.js';

export function columnRanks({ table: { data, rows, cols } }: ColumnSet, column: number): Ranks {
  // Adding 0 turns -0 into 0. A typed array sorts NaN last, and a Map finds it.
  const values = Float64Array.from({ length: rows }, (_, row) => data[row * cols + column] + 0);
  const rankOf = new Map(Array.from(Float64Array.from(new Set(values)).sort(), (value, rank) => [value, rank]));
  return { ranks: Int32Array.from(values, (value) => rankOf.get(value) as number), distinct: rankOf.size };
}
