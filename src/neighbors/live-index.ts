// Users' rows in, stored rows out: the schema, the encoding of categories, and changes that happen whole or not at all.

import type { Input } from '../core/input.js';
import type { Fields } from '../core/saved/fields.js';
import { warn } from '../core/warnings.js';
import { listedColumns } from '../data/column-kinds.js';
import { MAX_ROWS } from '../data/limits.js';
import { movedColumns, oneHot, oneHotWidth } from '../data/one-hot.js';
import { type CellPolicy, learnTable, readTable } from '../data/read.js';
import { Schema, strangeCategory } from '../data/schema.js';
import type { Table } from '../data/table.js';
import type { NearestNeighborsOptions } from './options.js';
import { MAX_IDS, ownValues, RowStore } from './row-store.js';

type Options = Required<NearestNeighborsOptions>;

/** Checks y against the number of rows, and gives each row's number. It is the last step that may throw. */
export type TargetReader = (rows: number) => Float64Array;

/** Up to this magnitude, a sum of squared differences over the most columns allowed stays finite. */
const LARGEST_VALUE = 1e150;
const POLICY: CellPolicy = { allowMissing: false, largestMagnitude: LARGEST_VALUE };

/** Hamming distance compares the codes of categories; the other metrics need them one-hot encoded. */
function encode(table: Table, schema: Schema, { metric }: Options): Table {
  return metric === 'hamming' ? table : oneHot(table, schema);
}

function byteSize(bytes: number): string {
  if (bytes < 1e3) return `${bytes} bytes`;
  return bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

export class LiveIndex {
  readonly schema: Schema;
  readonly store: RowStore;
  private readonly options: Options;

  private constructor(options: Options, schema: Schema, store: RowStore) {
    this.options = options;
    this.schema = schema;
    this.store = store;
  }

  static learn(X: Input, readTargets: TargetReader, options: Options): LiveIndex {
    const { table, schema } = learnTable(X, options.categoricalFeatures, POLICY);
    const encoded = encode(table, schema, options);
    const targets = readTargets(table.rows);
    const ids = new Int32Array(table.rows);
    for (let i = 0; i < ids.length; i++) ids[i] = i;
    const rows = { data: ownValues(encoded), ids, targets, nextId: table.rows };
    return new LiveIndex(options, schema, new RowStore(options, encoded.cols, rows));
  }

  static load(saved: Fields, readTargets: TargetReader, options: Options): LiveIndex {
    const schema = Schema.load(saved.object('schema'), false);
    const cols = options.metric === 'hamming' ? schema.cols : oneHotWidth(schema);
    const nextId = saved.integer('nextId', 1, MAX_IDS);
    const ids = saved.array('ids', [Int32Array], { least: 0, most: nextId - 1 });
    const ascending = ids.every((id, i) => i === 0 || id > ids[i - 1]);
    saved.check('ids', ascending && ids.length <= MAX_ROWS, 'a list of ascending ids');
    const range = { length: ids.length * cols, least: -LARGEST_VALUE, most: LARGEST_VALUE };
    const data = saved.array('data', [Float32Array, Float64Array], range);
    for (const [column, { values }] of options.metric === 'hamming' ? schema.categories : []) {
      const areCodes = ids.every((_, row) => values[data[row * cols + column]] !== undefined);
      saved.check('data', areCodes, `made of category codes in column ${column}`);
    }
    const rows = { data, ids, targets: readTargets(ids.length), nextId };
    return new LiveIndex(options, schema, new RowStore(options, cols, rows));
  }

  save(): { state: object; targets: Float64Array } {
    const { targets, ...rows } = this.store.contents();
    return { state: { schema: this.schema.save(), ...rows }, targets };
  }

  readQueries(X: Input): Table {
    return encode(readTable(X, this.schema, POLICY), this.schema, this.options);
  }

  add(X: Input, readTargets: TargetReader): number[] {
    const { table, targets } = this.admit(X, true, readTargets);
    return this.noticingGrowth(() => this.store.append(table, targets));
  }

  /** Without `readTargets`, the row keeps its target. */
  update(id: number, X: Input, readTargets: TargetReader | undefined): void {
    const slot = this.store.slotOf(id);
    const { table, targets } = this.admit(X, false, readTargets ?? (() => this.store.targets.slice(slot, slot + 1)));
    this.noticingGrowth(() => this.store.overwrite(slot, table, targets[0]));
  }

  remove(ids: Iterable<number>): void {
    this.store.remove(new Set(Array.from(ids, (id) => this.store.slotOf(id))));
  }

  /** Makes a change, and warns if it turned the stored rows from float32 to float64. */
  private noticingGrowth<Result>(change: () => Result): Result {
    const { store } = this;
    const hadFloats = store.size > 0 && store.data instanceof Float32Array;
    const result = change();
    if (hadFloats && store.data instanceof Float64Array) {
      const values = store.size * store.cols;
      warn(
        `A new value does not fit float32, so the index holds all its ${store.size} rows as float64 until the next fit: ` +
          `${byteSize(8 * values)} in place of ${byteSize(4 * values)}, in memory and when saved. ` +
          'To keep float32, give rows as Float32Array, or round them with Math.fround.',
      );
    }
    return result;
  }

  /** Reads rows to be stored, taking in their new categories. If anything is wrong, those are forgotten again. */
  private admit(X: Input, areNew: boolean, readTargets: TargetReader): { table: Table; targets: Float64Array } {
    const { schema, store } = this;
    const sizes = new Map(Array.from(schema.categories, ([column, { size }]) => [column, size]));
    try {
      const table = encode(readTable(X, schema, this.growingPolicy()), schema, this.options);
      store.checkRoom(table, areNew ? table.rows : 0);
      const targets = readTargets(table.rows);
      if (table.cols > store.cols) store.spreadColumns(movedColumns(schema, sizes), table.cols);
      return { table, targets };
    } catch (error) {
      for (const [column, levels] of schema.categories) levels.truncate(sizes.get(column) as number);
      throw error;
    }
  }

  private growingPolicy(): CellPolicy {
    const { names, cols } = this.schema;
    return {
      ...POLICY,
      onUnseen: (levels, value, row, column) => {
        const type = typeof levels.values[0];
        if (typeof value === type || listedColumns(this.options.categoricalFeatures, names, cols).has(column)) {
          return levels.add(value);
        }
        throw strangeCategory(this.schema, row, column, value, type);
      },
    };
  }
}
