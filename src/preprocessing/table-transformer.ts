import { invalidData } from '../core/errors.js';
import { estimatorRules, type Rules } from '../core/options.js';
import type { Fields } from '../core/saved/fields.js';
import { Transformer } from '../core/transformer.js';
import type { Cell, EstimatorOptions, Features, MatrixLike } from '../core/types.js';
import { Encoded, Samples } from '../data/encoded.js';
import { Matrix } from '../data/matrix.js';
import { type CellPolicy, learnTable, readTable } from '../data/read.js';
import { Schema } from '../data/schema.js';
import { openSource, rowReader } from '../data/source.js';
import { type Table, UNSEEN } from '../data/table.js';

/** Options that scalers and the imputer all take. */
export type TableTransformerOptions = Pick<EstimatorOptions, 'categoricalFeatures'>;

/** What a transformer makes of X: records of records, a `Matrix` of numbers, and arrays of arrays that hold words. */
export type Transformed<X> = X extends MatrixLike | readonly ArrayLike<number | null | undefined>[]
  ? Matrix
  : X extends readonly ArrayLike<Cell>[]
    ? Matrix | Cell[][]
    : Record<string, Cell>[];

/** A table that the transformer may change. */
export type OwnTable = Table & { readonly data: Float64Array };

/** Sums and differences of such values stay finite. */
export const LARGEST_CELL = 1e300;
const CELLS: CellPolicy = { allowMissing: true, largestMagnitude: LARGEST_CELL };

/** A transformer that gives each cell of a table a new value. */
export abstract class TableTransformer<
  Options extends TableTransformerOptions,
  State = unknown,
> extends Transformer<Options> {
  private model: { readonly schema: Schema; readonly state: State } | undefined;

  /** @internal */
  constructor(kind: string, options: Options | undefined, rules: Rules<Omit<Options, 'categoricalFeatures'>>) {
    super(kind, options, { ...rules, categoricalFeatures: estimatorRules().categoricalFeatures } as Rules<Options>);
  }

  /** The column names, if it was fitted on records. */
  get featureNames(): readonly string[] | undefined {
    return this.schema.names;
  }

  /** Learns from the rows of `X`. */
  fit(X: Features): this {
    this.learnFrom(X);
    return this;
  }

  /** A changed copy. Keys that training did not see are left out. */
  transform<X extends Features>(X: X): Transformed<X> {
    return this.present(this.pass(X), X) as Transformed<X>;
  }

  /** `fit` and `transform`, reading `X` once. */
  fitTransform<X extends Features>(X: X): Transformed<X> {
    return this.present(this.fitAndPass(X), X) as Transformed<X>;
  }

  /** @internal */
  get schema(): Schema {
    return this.fitted(this.model).schema;
  }

  /** @internal */
  fitAndPass(X: unknown): Encoded {
    return this.changed(X, (table) => this.apply(table, X), this.learnFrom(X));
  }

  /** @internal */
  pass(X: unknown): Encoded {
    return this.changed(X, (table) => this.apply(table, X));
  }

  /** @internal */
  present(passed: unknown, original: unknown): Matrix | Cell[][] | Record<string, Cell>[] {
    const { table, schema } = passed as Encoded;
    const { data, rows, cols } = table as OwnTable;
    const source = openSource(original);
    const { names, categories } = schema;
    const isRecords = source.form === 'records' || (rows === 0 && names !== undefined && Array.isArray(original));
    const hasWords = Array.from(categories.values()).some(({ values }) => values.some((v) => typeof v !== 'number'));
    const readOriginal = rowReader(source, names);
    const cellAt = (row: number, column: number): Cell => {
      const value = data[row * cols + column];
      const levels = categories.get(column);
      if (Number.isNaN(value)) return null;
      if (!levels) return value;
      const cell = value === UNSEEN ? readOriginal(row)[column] : levels.values[value];
      return typeof cell === 'bigint' ? Number(cell) : (cell as Cell);
    };
    if (isRecords || hasWords) {
      const lists = Array.from({ length: rows }, (_, row) => Array.from({ length: cols }, (_, j) => cellAt(row, j)));
      if (!isRecords) return lists;
      return lists.map((cells) => Object.fromEntries((names as string[]).map((name, j) => [name, cells[j]])));
    }
    for (const column of categories.keys()) {
      for (let row = 0; row < rows; row++) {
        const cell = cellAt(row, column) ?? Number.NaN;
        if (typeof cell !== 'number')
          throw invalidData(`Row ${row}, column ${column} is not a number, as in training.`);
        data[row * cols + column] = cell;
      }
    }
    return new Matrix({ data, rows, cols });
  }

  /** @internal It may add to the levels of `schema`, which is its own. */
  protected abstract learn(table: Table, schema: Schema): State;

  /** @internal In place. `X` is for messages. */
  protected abstract apply(table: OwnTable, X: unknown): void;

  /** @internal */
  protected abstract loadLearnt(saved: Fields, schema: Schema): State;

  /** @internal */
  protected get state(): State {
    return this.fitted(this.model).state;
  }

  /** @internal Runs `change` on a copy of X's cells. */
  protected changed(X: unknown, change: (table: OwnTable) => void, table = readTable(X, this.schema, CELLS)): Encoded {
    const { data, rows, cols, borrowed } = table;
    const own = { data: data instanceof Float64Array && !borrowed ? data : new Float64Array(data), rows, cols };
    change(own);
    return new Encoded(own, this.schema, undefined, X instanceof Samples ? X.origins : undefined);
  }

  /** @internal */
  protected saveState(): object {
    return { schema: this.schema.save(), ...this.state };
  }

  /** @internal */
  loadState(saved: Fields): void {
    const schema = Schema.load(saved.object('schema'), true);
    this.model = { schema, state: this.loadLearnt(saved, schema) };
  }

  private learnFrom(X: unknown): Table {
    const { categoricalFeatures } = this.options as Required<TableTransformerOptions>;
    const { table, schema } = learnTable(X, categoricalFeatures, CELLS);
    this.model = { schema, state: this.learn(table, schema) };
    return table;
  }
}
