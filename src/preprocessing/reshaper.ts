import type { Samples } from '../core/input.js';
import { refuseOptions } from '../core/options.js';
import { Transformer } from '../core/transformer.js';
import type { TableLike } from '../core/types.js';
import type { Columns } from '../data/columns/columns.js';
import { presentColumns } from '../data/columns/present.js';
import type { Schema } from '../data/schema.js';

/** @internal The columns that go in, and a distinct name for each that comes out. */
export interface Shape {
  readonly schema: Schema;
  readonly namesOut: readonly string[];
}

/** A transformer that reads cells with their own types, and gives other columns than it gets. */
export abstract class Reshaper<Options extends object> extends Transformer<Options> {
  /** @internal */
  protected abstract model: Shape | undefined;

  /** The names of all the columns of training, if they had names. */
  get featureNames(): readonly string[] | undefined {
    return this.schema.names;
  }

  /** A distinct name for each column of the result. Columns without names count as `x0`, `x1` and so on. */
  getFeatureNamesOut(): string[] {
    refuseOptions('getFeatureNamesOut', arguments, 0, this);
    return this.fitted(this.model).namesOut.slice();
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
  present(passed: Samples, original: TableLike): TableLike {
    return presentColumns(passed as Columns, original);
  }
}
