import { describe, invalidOption } from '../core/errors.js';
import { type Input, originalRow, Samples } from '../core/input.js';
import { estimatorRules, type Rules, refuseOptions } from '../core/options.js';
import type { Fields } from '../core/saved/fields.js';
import { Transformer } from '../core/transformer.js';
import type { Label } from '../core/types.js';
import { Encoded } from '../data/encoded.js';
import { isLabel, Levels } from '../data/levels.js';
import { ANY_CELLS, learnTable, readTable } from '../data/read.js';
import { cellLabel, featureName, Schema } from '../data/schema.js';
import { type Table, UNSEEN } from '../data/table.js';
import type { TableTransformerOptions } from './table-transformer.js';

/** Options that both encoders take. */
export interface CategoryEncoderOptions extends TableTransformerOptions {
  /** A list of categories for each encoded column, in which `null` may come last. Default `'auto'`: those of training, sorted. */
  categories?: 'auto' | readonly (readonly (Label | null)[])[];
}

/** @internal For each encoded column, its categories, with `null` last if missing cells are one. */
export type Categories = ReadonlyMap<number, readonly (Label | null)[]>;

/** @internal */
export interface Layout {
  readonly schema: Schema;
  readonly categories: Categories;
}

/** @internal A table, and for each encoded column its cells' positions among the categories, or UNSEEN. */
export interface CodedRows {
  readonly table: Table;
  readonly codes: readonly Int32Array[];
  readonly origins: Int32Array | undefined;
}

type OnUnknown = (message: string) => void;

function isCategoryList(list: unknown): boolean {
  if (!Array.isArray(list) || list.length === 0 || new Set(list).size < list.length) return false;
  return Array.from(list).every((value, i) => isLabel(value) || (value === null && i === list.length - 1));
}

/** Names that would repeat get a number, since a category can spell another column's name. */
function distinct(names: string[]): string[] {
  const [taken, seen] = [new Set(names), new Map<string, number>()];
  return names.map((name) => {
    let count = seen.get(name) ?? 0;
    do count++;
    while (count > 1 && taken.has(`${name}_${count}`));
    seen.set(name, count);
    if (count > 1) taken.add(`${name}_${count}`);
    return count > 1 ? `${name}_${count}` : name;
  });
}

/** @internal A column keeps its name unless it has `suffixes`, and then becomes one column for each. */
export function namesOut(schema: Schema, suffixes: (column: number) => readonly unknown[] | undefined): string[] {
  const names = Array.from({ length: schema.cols }, (_, j) => {
    const name = featureName(schema, j);
    return suffixes(j)?.map((suffix) => `${name}_${suffix}`) ?? name;
  });
  return distinct(names.flat());
}

/** A transformer that turns each categorical column into numbers, and passes the other columns on. */
export abstract class CategoryEncoder<Options extends CategoryEncoderOptions> extends Transformer<Options> {
  /** @internal */
  protected abstract model: (Layout & { readonly names: readonly string[] }) | undefined;

  /** @internal */
  constructor(kind: string, options: Options | undefined, rules: Rules<Omit<Options, keyof CategoryEncoderOptions>>) {
    const check = {
      expected: "'auto', or for each encoded column an array of distinct categories, in which null may come last",
      accepts: (value: unknown) =>
        value === 'auto' || (Array.isArray(value) && Array.from(value).every(isCategoryList)),
    };
    const { categoricalFeatures } = estimatorRules();
    super(kind, options, { ...rules, categories: ['auto', check], categoricalFeatures } as unknown as Rules<Options>);
  }

  /** The column names, if it was fitted on named columns. */
  get featureNames(): readonly string[] | undefined {
    return this.schema.names;
  }

  /** The categories of each encoded column, sorted. `null` comes last if the column had missing cells. */
  get categories(): (Label | null)[][] {
    return Array.from(this.fitted(this.model).categories.values(), (list) => list.slice());
  }

  /** The name of each column of the result. */
  getFeatureNamesOut(): string[] {
    refuseOptions('getFeatureNamesOut', arguments, 0, this);
    return this.fitted(this.model).names.slice();
  }

  /** @internal */
  override get takesColumns(): boolean {
    return true;
  }

  /** @internal */
  override get encodesCategories(): boolean {
    return true;
  }

  /** @internal */
  get version(): readonly unknown[] {
    return [this.model];
  }

  /** @internal */
  get schema(): Schema {
    return this.fitted(this.model).schema;
  }

  /** @internal Settles which columns are encoded, and their categories. */
  protected learnCodes(X: Input, onUnknown?: OnUnknown): { layout: Layout; rows: CodedRows } {
    const { categoricalFeatures, categories: given } = this.options as Required<CategoryEncoderOptions>;
    const policy = { ...ANY_CELLS, encodesStrings: true };
    let { table, schema } = learnTable(X, categoricalFeatures, policy);
    // An encoder with nothing to encode must have been given codes.
    if (schema.categories.size === 0) {
      ({ table, schema } = learnTable(X, Array.from(new Array(schema.cols).keys()), policy));
    }
    const { data, cols } = table;
    const origins = X instanceof Samples ? X.origins : undefined;
    if (given === 'auto') {
      const layout = layoutOf(schema, (j) => {
        for (let at = j; at < data.length; at += cols) if (Number.isNaN(data[at])) return true;
        return false;
      });
      return { layout, rows: codeRows(table, layout, origins) };
    }
    this.checkOnePerColumn('categories', given, schema);
    const levels = Array.from(schema.categories.keys(), (j, k): [number, Levels] => [
      j,
      new Levels(given[k].filter(isLabel)),
    ]);
    const own = new Schema(cols, schema.names?.slice(), new Map(levels), schema.optional);
    const layout = layoutOf(own, (_, k) => given[k].includes(null));
    return { layout, rows: this.readCodes(new Encoded(table, schema, undefined, origins), layout, onUnknown) };
  }

  /** @internal */
  protected readCodes(X: Input, layout: Layout, onUnknown?: OnUnknown): CodedRows {
    const { schema } = layout;
    const report = (value: Label | null, row: number, column: number): number => {
      onUnknown?.(`${cellLabel(schema.names, row, column)} is ${describe(value)}, which is not among its categories.`);
      return UNSEEN;
    };
    const table = readTable(X, schema, {
      ...ANY_CELLS,
      onUnseen: (_, value, row, column) => report(value, X instanceof Encoded ? originalRow(X, row) : row, column),
    });
    const origins = X instanceof Samples ? X.origins : undefined;
    return codeRows(table, layout, origins, (row, column) => report(null, originalRow(X, row), column));
  }

  /** @internal */
  protected checkOnePerColumn(option: string, { length }: readonly unknown[], schema: Schema): void {
    const { size } = schema.categories;
    if (length === size) return;
    const names = Array.from(schema.categories.keys(), (j) => featureName(schema, j)).slice(0, 20);
    throw invalidOption(
      `${this.kind}: ${option} has ${length} entries, but needs one for each of the ${size} encoded columns: ${names.join(', ')}.`,
    );
  }

  /** @internal `learnt` has what else to save of each encoded column. */
  protected saveColumns(learnt: readonly object[]): object {
    const { schema, categories } = this.fitted(this.model);
    const columns = Array.from(categories.values(), (list, k) => ({ hasMissing: list.at(-1) === null, ...learnt[k] }));
    return { schema: schema.save(), columns };
  }

  /** @internal */
  protected loadColumns(saved: Fields): { layout: Layout; columns: Fields[] } {
    const schema = Schema.load(saved.object('schema'), true);
    const columns = saved.objects('columns');
    const { size } = schema.categories;
    saved.check('columns', size > 0 && columns.length === size, 'one for each categorical column');
    const layout = layoutOf(schema, (_, k) => columns[k].flag('hasMissing'));
    const areFilled = Array.from(layout.categories.values()).every(({ length }) => length > 0);
    saved.check('columns', areFilled, 'a list of columns that have categories');
    return { layout, columns };
  }
}

function layoutOf(schema: Schema, hasMissing: (column: number, position: number) => boolean): Layout {
  const lists = Array.from(schema.categories, ([j, { values }], k): [number, (Label | null)[]] => [
    j,
    hasMissing(j, k) ? [...values, null] : values,
  ]);
  return { schema, categories: new Map(lists) };
}

function codeRows(
  table: Table,
  { categories }: Layout,
  origins: Int32Array | undefined,
  onUnseenMissing?: (row: number, column: number) => void,
): CodedRows {
  const { data, rows, cols } = table;
  const codes = Array.from(categories, ([j, list]) => {
    const missing = list.at(-1) === null ? list.length - 1 : UNSEEN;
    const own = new Int32Array(rows);
    for (let row = 0; row < rows; row++) {
      const cell = data[row * cols + j];
      own[row] = Number.isNaN(cell) ? missing : cell;
      if (missing === UNSEEN && Number.isNaN(cell)) onUnseenMissing?.(row, j);
    }
    return own;
  });
  return { table, codes, origins };
}
