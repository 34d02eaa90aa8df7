// One entry of a fitted ColumnTransformer: some columns, and the steps that they go through.

import { withContext } from '../core/errors.js';
import type { Samples } from '../core/input.js';
import type { Supervision, Transformer } from '../core/transformer.js';
import type { Column } from '../data/columns/column.js';
import { Columns } from '../data/columns/columns.js';
import type { Part } from '../data/columns/partly-sparse.js';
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
  /** None, if the columns pass through. */
  readonly steps: readonly Transformer[];

  constructor(schema: Schema, columns: readonly number[], steps: readonly Transformer[]) {
    this.columns = columns;
    this.names = columns.map((j) => featureName(schema, j));
    this.steps = columns.length > 0 ? steps : [];
  }

  fitAndPass(X: Columns, supervision: Supervision): readonly Part[] {
    const rows = this.rowsIn(X);
    const fit = (): Samples => fitInTurn(this.steps, rows, supervision, true);
    return partsOf(this.takesText ? withContext(`The text of ${columnLabel(this.names, 0)}`, fit) : fit());
  }

  pass(X: Columns): readonly Part[] {
    return partsOf(passThrough(this.steps, this.rowsIn(X)) as Samples);
  }

  /** The names of the columns that it gives, which is what its steps call them. `empty` is a table without rows. */
  namesOut(empty: Columns): readonly string[] {
    if (this.takesText) {
      return (this.steps[0] as Vectorizer<object>).getFeatureNamesOut().map((term) => `${this.names[0]}:${term}`);
    }
    const passed = asColumns(passThrough(this.steps, this.rowsIn(empty)) as Samples);
    return passed.names ?? Array.from({ length: passed.cols }, (_, j) => `x${j}`);
  }

  /** Whether its steps were fitted on its own columns, as those of a saved model may not have been. */
  get isWhole(): boolean {
    const { names, steps } = this;
    return steps.length === 0 || this.takesText || JSON.stringify(steps[0].schema?.names) === JSON.stringify(names);
  }

  private get takesText(): boolean {
    return this.steps[0]?.takesText ?? false;
  }

  private rowsIn({ columns, rows, origins }: Columns): Samples {
    const own = new Columns(
      this.names,
      this.columns.map((j): Column => columns[j]),
      rows,
      origins,
    );
    return this.takesText ? documentsIn(own) : own;
  }
}

function asColumns(passed: Samples): Columns {
  return passed instanceof Columns ? passed : columnsOfEncoded(passed as Encoded);
}

function partsOf(passed: Samples): readonly Part[] {
  return isSparse(passed) ? [passed] : asColumns(passed).parts;
}
