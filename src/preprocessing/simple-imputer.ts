import { invalidOption } from '../core/errors.js';
import { oneOf } from '../core/options.js';
import type { Fields } from '../core/saved/fields.js';
import type { Label } from '../core/types.js';
import type { Levels } from '../data/levels.js';
import type { Schema } from '../data/schema.js';
import type { Table } from '../data/table.js';
import { columnMoments } from './column-summary.js';
import { LARGEST_CELL, type OwnTable, TableTransformer, type TableTransformerOptions } from './table-transformer.js';

/** Options of `SimpleImputer`. */
export interface SimpleImputerOptions extends TableTransformerOptions {
  /** What fills a numeric column. A categorical one gets its most frequent value. Default `'mean'`. */
  strategy?: 'mean' | 'median' | 'most_frequent' | 'constant';
  /** For `'constant'`: a number for the columns of numbers, or a string for those of strings. Default `null`: 0. */
  fillValue?: number | string | null;
}

/** For each column, a number or the code of a category. */
type Fills = { readonly fills: Float64Array };

/** Fills a categorical column that has no values at all. */
const PLACEHOLDER = 'missing_value';

/** The cells of a column that are not missing, ascending. */
function sortedCells({ data, rows, cols }: Table, column: number): Float64Array {
  const cells = new Float64Array(rows);
  let count = 0;
  for (let at = column; at < data.length; at += cols) if (!Number.isNaN(data[at])) cells[count++] = data[at];
  return cells.subarray(0, count).sort();
}

function median(sorted: Float64Array): number {
  return sorted.length === 0 ? 0 : (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** Of equally frequent values, the least. */
function mostFrequent(sorted: Float64Array): number {
  let [best, longest] = [0, 0];
  for (let i = 0, start = 0; i < sorted.length; i++) {
    if (sorted[i] !== sorted[start]) start = i;
    if (i - start >= longest) {
      best = sorted[i];
      longest = i - start + 1;
    }
  }
  return best;
}

/** Fills each column's missing cells with one value, learnt in training. */
export class SimpleImputer extends TableTransformer<SimpleImputerOptions> {
  readonly kind = 'SimpleImputer';

  constructor(options?: SimpleImputerOptions) {
    const isFill = (value: unknown): boolean =>
      value === null || typeof value === 'string' || (typeof value === 'number' && Math.abs(value) <= LARGEST_CELL);
    super('SimpleImputer', options, {
      strategy: ['mean', oneOf('mean', 'median', 'most_frequent', 'constant')],
      fillValue: [null, { expected: 'a finite number, a string or null', accepts: isFill }],
    });
    if (this.options.fillValue !== null && this.options.strategy !== 'constant') {
      throw invalidOption("SimpleImputer: fillValue is used only with strategy: 'constant'.");
    }
  }

  /** The value that fills each column. */
  get statistics(): Label[] {
    const { categories } = this.schema;
    return Array.from(this.state.fills, (fill, j) => categories.get(j)?.values[fill] ?? fill);
  }

  /** @internal */
  learn(table: Table, schema: Schema): Fills {
    const { strategy, fillValue } = this.options;
    const means = strategy === 'mean' ? columnMoments(table, schema).means : undefined;
    const fills = new Float64Array(schema.cols).map((_, j) => {
      const levels = schema.categories.get(j);
      if (levels) return this.categoryFill(table, j, levels);
      if (strategy === 'constant') return typeof fillValue === 'number' ? fillValue : 0;
      return means ? means[j] : (strategy === 'median' ? median : mostFrequent)(sortedCells(table, j));
    });
    return { fills };
  }

  /** @internal */
  protected apply({ data, cols }: OwnTable): void {
    const { fills } = this.state;
    for (let at = 0; at < data.length; at++) if (Number.isNaN(data[at])) data[at] = fills[at % cols];
  }

  /** @internal */
  protected loadLearnt(saved: Fields, { cols, categories }: Schema): Fills {
    const fills = saved.array('fills', [Float64Array], {
      length: cols,
      least: -2 * LARGEST_CELL,
      most: 2 * LARGEST_CELL,
    });
    for (const [j, { values }] of categories)
      saved.check('fills', values[fills[j]] !== undefined, `a category in column ${j}`);
    return { fills };
  }

  private categoryFill(table: Table, column: number, levels: Levels): number {
    const { fillValue } = this.options;
    if (fillValue !== null && levels.values.every((value) => typeof value === typeof fillValue)) {
      return levels.add(fillValue);
    }
    return levels.size === 0 ? levels.add(PLACEHOLDER) : mostFrequent(sortedCells(table, column));
  }
}
