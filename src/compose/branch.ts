// One entry of a fitted ColumnTransformer: some columns, and the steps that they go through.

import { LanewiseError, withContext } from '../core/errors.js';
import type { Samples } from '../core/input.js';
import type { Supervision, Transformer } from '../core/transformer.js';
import { Columns } from '../data/columns/columns.js';
import { type Part, sideBySide } from '../data/columns/partly-sparse.js';
import { partsAt } from '../data/columns/parts.js';
import { columnsOfEncoded } from '../data/columns/read-columns.js';
import type { Encoded } from '../data/encoded.js';
import { columnLabel, featureName, type Schema } from '../data/schema.js';
import { isSparse } from '../data/sparse-matrix.js';
import { documentsIn } from '../text/text-column.js';
import type { Vectorizer } from '../text/vectorizer.js';
import { fitInTurn, passThrough } from './steps.js';

export class Branch {
  /** The indices of its columns, and their names. */
  readonly columns: readonly number[];
  readonly names: readonly string[];
  /** Where each of those indices stands in `columns`. */
  readonly places: ReadonlyMap<number, number>;
  /** None, if the columns pass through. */
  readonly steps: readonly Transformer[];
  private readonly hasOwnNames: boolean;

  constructor(schema: Schema, columns: readonly number[], steps: readonly Transformer[]) {
    this.columns = columns;
    this.names = columns.map((j) => featureName(schema, j));
    this.places = new Map(columns.map((j, place) => [j, place]));
    this.hasOwnNames = schema.names !== undefined;
    this.steps = columns.length > 0 ? steps : [];
  }

  fitAndPass(X: Columns, supervision: Supervision): readonly Part[] {
    return this.run(X, (rows) => {
      const fit = (): Samples => fitInTurn(this.steps, rows, supervision, true);
      return this.takesText ? withContext(`The text of ${columnLabel(this.names, 0)}`, fit) : fit();
    });
  }

  pass(X: Columns): readonly Part[] {
    return this.run(X, (rows) => passThrough(this.steps, rows) as Samples);
  }

  /** The names of the columns that it gives, which is what its steps call them. `empty` is a table without rows. */
  namesOut(empty: Columns): readonly string[] {
    if (this.takesText) {
      return (this.steps[0] as Vectorizer<object>).getFeatureNamesOut().map((term) => `${this.names[0]}:${term}`);
    }
    return asColumns(passThrough(this.steps, this.rowsIn(empty)) as Samples).names as string[];
  }

  /** Whether its steps were fitted on its own columns, as those of a saved model may not have been. */
  get isWhole(): boolean {
    const { names, steps } = this;
    return steps.length === 0 || this.takesText || JSON.stringify(steps[0].schema?.names) === JSON.stringify(names);
  }

  private get takesText(): boolean {
    return this.steps[0]?.takesText ?? false;
  }

  /** The steps know an unnamed column as `x3`, and the user as 3. */
  private run(X: Columns, work: (rows: Samples) => Samples): readonly Part[] {
    try {
      const passed = work(this.rowsIn(X));
      return isSparse(passed) ? [passed] : asColumns(passed).parts;
    } catch (error) {
      if (this.hasOwnNames || !(error instanceof LanewiseError)) throw error;
      throw new LanewiseError(error.code, error.message.replace(/column "x(\d+)"/g, 'column $1'), { cause: error });
    }
  }

  private rowsIn(X: Columns): Samples {
    const own = sideBySide(this.names, partsAt(X, this.columns), X.rows, X.origins);
    return this.takesText ? documentsIn(own) : own;
  }
}

function asColumns(passed: Samples): Columns {
  return passed instanceof Columns ? passed : columnsOfEncoded(passed as Encoded);
}
