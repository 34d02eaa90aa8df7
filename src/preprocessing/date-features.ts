import { describe, invalidData } from '../core/errors.js';
import type { Input, Samples } from '../core/input.js';
import { either, estimatorRules, listOf, oneOf, refuseOptions } from '../core/options.js';
import type { Fields } from '../core/saved/fields.js';
import { Transformer } from '../core/transformer.js';
import type { TableLike } from '../core/types.js';
import { warn } from '../core/warnings.js';
import type { CellCheck, LaterChecks } from '../data/check-input.js';
import { listedColumns } from '../data/column-kinds.js';
import { Columns } from '../data/columns/columns.js';
import { presentColumns } from '../data/columns/present.js';
import { readColumns, schemaOf } from '../data/columns/read-columns.js';
import { checkTableSize } from '../data/limits.js';
import { featureName, Schema } from '../data/schema.js';
import { checkDate, DATE_PARTS, type DatePart, holdsDates, partsOf } from './date-parts.js';
import type { Transformed } from './table-transformer.js';
import { isTimeZone, TimeZone } from './time-zone.js';

/** Options of `DateFeatures`. */
export interface DateFeaturesOptions {
  /** Names or indices. Default `null`: every column of `Date`s, Arrow timestamps or ISO 8601 strings. */
  columns?: readonly (string | number)[] | null;
  /** The columns to make of each date, in order. Default `['time', 'year', 'month', 'day', 'weekday', 'hour']`. */
  parts?: readonly DatePart[];
  /** The IANA zone whose calendar and clock give the parts, such as `'Europe/Paris'`. Default `'UTC'`. */
  timeZone?: string;
}

interface Model {
  readonly schema: Schema;
  /** The indices of the date columns. */
  readonly dates: ReadonlySet<number>;
  readonly namesOut: readonly string[];
}

/** Replaces each column of dates with its time, year, month, day, weekday and hour. Other columns pass through. */
export class DateFeatures extends Transformer<DateFeaturesOptions> {
  readonly kind = 'DateFeatures';
  private readonly zone: TimeZone;
  private model: Model | undefined;

  constructor(options?: DateFeaturesOptions) {
    const part = oneOf(...DATE_PARTS);
    const list = listOf(`an array of one or more of ${part.expected}, each once`, part.accepts);
    const areParts = (value: unknown): boolean =>
      list.accepts(value) && new Set(value as []).size === Math.max((value as []).length, 1);
    super('DateFeatures', options, {
      columns: [null, either(estimatorRules().categoricalFeatures[1], oneOf(null))],
      parts: [DATE_PARTS, { ...list, accepts: areParts }],
      timeZone: ['UTC', { expected: "the name of a time zone, such as 'UTC' or 'Europe/Paris'", accepts: isTimeZone }],
    });
    this.zone = new TimeZone(this.options.timeZone);
  }

  /** The column names, if it was fitted on named columns. */
  get featureNames(): readonly string[] | undefined {
    return this.schema.names;
  }

  /** The names of the columns that `transform` gives. Columns without names count as `x0`, `x1` and so on. */
  getFeatureNamesOut(): string[] {
    refuseOptions('getFeatureNamesOut', arguments, 0, this);
    return this.fitted(this.model).namesOut.slice();
  }

  /** Finds the columns of dates, and checks their cells. */
  fit(X: TableLike): this {
    refuseOptions('fit', arguments, 1, this);
    this.fitAndPass(X);
    return this;
  }

  /** `X` with parts in place of its dates. Keys that training did not see are left out. */
  transform<X extends TableLike>(X: X): Transformed<X> {
    refuseOptions('transform', arguments, 1, this);
    return this.present(this.pass(X), X) as Transformed<X>;
  }

  /** `fit` and `transform`, reading `X` once. */
  fitTransform<X extends TableLike>(X: X): Transformed<X> {
    refuseOptions('fitTransform', arguments, 1, this);
    return this.present(this.fitAndPass(X), X) as Transformed<X>;
  }

  /** @internal */
  override get takesColumns(): boolean {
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

  /** @internal */
  fitAndPass(X: Input): Columns {
    const table = readColumns(X);
    const { columns: listed } = this.options;
    const dates = listed
      ? listedColumns(listed, table.names, table.columns.length, 'DateFeatures: columns')
      : new Set(table.columns.flatMap((column, j) => (holdsDates(column) ? [j] : [])));
    const model = this.modelOf(schemaOf(table), dates, (name) =>
      invalidData(`DateFeatures would make a column ${describe(name)}, which X already has. Rename that column.`),
    );
    const passed = this.expand(table, model);
    if (!listed && dates.size === 0) {
      warn(
        'DateFeatures found no column of Dates or ISO 8601 strings, so it changes nothing. Put it first in its ' +
          "pipeline, list a column of milliseconds in columns, or read other spellings with readCsv's dates.",
      );
    }
    this.model = model;
    return passed;
  }

  /** @internal */
  pass(X: Input): Columns {
    return this.expand(readColumns(X, this.schema), this.fitted(this.model));
  }

  /** @internal */
  present(passed: Samples, original: TableLike): unknown {
    return presentColumns(passed as Columns, original);
  }

  /** @internal */
  checkOf(column: number, later: LaterChecks): CellCheck | undefined {
    return this.fitted(this.model).dates.has(column) ? checkDate : later(featureName(this.schema, column));
  }

  /** @internal */
  protected saveState(): object {
    return { schema: this.schema.save(), dates: Int32Array.from(this.fitted(this.model).dates).sort() };
  }

  /** @internal */
  loadState(saved: Fields): void {
    const schema = Schema.load(saved.object('schema'), true);
    saved.check('schema', schema.categories.size === 0, 'without categories');
    const listed = saved.array('dates', [Int32Array], { least: 0, most: schema.cols - 1 });
    const dates = new Set(listed);
    saved.check('dates', dates.size === listed.length, 'a list of distinct columns');
    this.model = this.modelOf(schema, dates, () => saved.refusal('dates', 'a list of columns whose parts are new'));
  }

  private modelOf(schema: Schema, dates: ReadonlySet<number>, clash: (name: string) => Error): Model {
    const names = new Set<string>();
    for (let j = 0; j < schema.cols; j++) {
      const own = featureName(schema, j);
      for (const name of dates.has(j) ? this.options.parts.map((part) => `${own}.${part}`) : [own]) {
        if (names.size === names.add(name).size) throw clash(name);
      }
    }
    return { schema, dates, namesOut: Array.from(names) };
  }

  private expand(X: Columns, { schema, dates, namesOut }: Model): Columns {
    checkTableSize('X with the parts of its dates', X.rows, namesOut.length, 4);
    const columns = X.columns.flatMap((column, j) =>
      dates.has(j) ? partsOf(X, j, this.options.parts, this.zone) : [column],
    );
    return new Columns(schema.names && namesOut, columns, X.rows, X.origins);
  }
}
