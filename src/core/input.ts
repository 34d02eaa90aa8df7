import type { TableLike } from './types.js';

/** Rows that Lanewise has checked, and that folds, pipeline steps and workers pass on in place of a user's X. */
export abstract class Checked {
  abstract readonly rows: number;
  /** Keeps a user's matrix from passing for one of these in the types. */
  declare protected readonly isChecked: true;
}

/** X, inside the library. Only the readers in src/data tell the two apart. */
export type Input = TableLike | Checked;

/** Checked rows of any form, from which parts can be taken. */
export abstract class Samples extends Checked {
  /** Each row's number in the user's X, unless that is its own. A field's initialiser is slow in a base of many classes. */
  declare readonly origins: Int32Array | undefined;

  constructor(origins: Int32Array | undefined) {
    super();
    this.origins = origins;
  }

  abstract take(rows: Int32Array): Samples;

  protected originsOf(rows: Int32Array): Int32Array {
    const { origins } = this;
    return origins ? rows.map((row) => origins[row]) : rows;
  }
}

/** The number that a message should give a row. */
export function originalRow(X: unknown, row: number): number {
  return X instanceof Samples && X.origins ? X.origins[row] : row;
}
