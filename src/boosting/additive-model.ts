import type { TreeBackend } from '../backend/tree.js';
import type { Input } from '../core/input.js';
import type { Levels } from '../data/levels.js';
import { checkTableSize } from '../data/limits.js';
import { ANY_CELLS, readTable } from '../data/read.js';
import type { Schema } from '../data/schema.js';
import type { Table } from '../data/table.js';
import type { Forest } from '../ensemble/ensemble.js';
import type { Domain } from '../tree/tree-model.js';
import { walkOnce } from '../tree/walk.js';

/** Sums of trees, one to a round in each forest. The forests' outputs stand side by side, in a row for each row. */
export class AdditiveModel implements Domain {
  readonly schema: Schema;
  readonly classes: Levels | undefined;
  readonly forests: readonly Forest[];
  readonly rounds: number;
  private readonly outputs: number;

  constructor({ schema, classes }: Domain, forests: readonly Forest[]) {
    this.schema = schema;
    this.classes = classes;
    if (classes) Object.freeze(classes.values);
    this.forests = forests;
    this.rounds = forests[0].trees.length;
    this.outputs = forests.length * Math.max(forests[0].classCount, 1);
  }

  read(X: Input): Table {
    const table = readTable(X, this.schema, ANY_CELLS);
    checkTableSize('The result', table.rows, 1, 8 * this.outputs);
    return table;
  }

  sums(backend: TreeBackend, table: Table): Float64Array {
    return this.added(undefined, table, (forest) => backend.sumLeaves(forest, table));
  }

  /** The sums after each round, each in its own array. The last are those of `sums`. */
  *stages(backend: TreeBackend, table: Table): Generator<Float64Array> {
    let sums: Float64Array | undefined;
    for (let t = 0; t < this.rounds; t++) {
      sums = this.added(sums, table, ({ trees, weights, classCount }) =>
        walkOnce(backend, trees[t], table, classCount, weights[t]),
      );
      yield sums.slice();
    }
  }

  private added(earlier: Float64Array | undefined, table: Table, walk: (forest: Forest) => Float64Array): Float64Array {
    const { forests } = this;
    if (table.rows === 0) return new Float64Array(0);
    if (!earlier && forests.length === 1) return walk(forests[0]);
    const sums = earlier ?? new Float64Array(table.rows * this.outputs);
    for (const [k, forest] of forests.entries()) {
      const part = walk(forest);
      for (let i = 0; i < part.length; i++) sums[i * forests.length + k] += part[i];
    }
    return sums;
  }
}
