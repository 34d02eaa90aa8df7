// From a user's X to the numeric design of a linear or naive Bayes model.

import { invalidData, invalidOption } from '../core/errors.js';
import type { Input } from '../core/input.js';
import type { Fields } from '../core/saved/fields.js';
import { type Baselines, oneHot, oneHotNames, oneHotWidth } from './one-hot.js';
import { type CellPolicy, learnTable, readTable } from './read.js';
import { Schema } from './schema.js';
import { type Design, isSparse, readSparse } from './sparse-matrix.js';

/** Weight × value × value, summed over the most rows allowed, stays finite. */
export const LARGEST_VALUE = 1e75;
const CELLS: CellPolicy = { allowMissing: false, largestMagnitude: LARGEST_VALUE };

export interface EncodingOptions {
  readonly categoricalFeatures: readonly (string | number)[];
  readonly fitIntercept: boolean;
  readonly penalised: boolean;
  readonly takesSparse: boolean;
}

export class Encoding {
  readonly schema: Schema;
  readonly width: number;
  private readonly baselines: Baselines;
  private readonly takesSparse: boolean;

  constructor(schema: Schema, { penalised, fitIntercept, takesSparse }: EncodingOptions) {
    this.schema = schema;
    // A column's levels add up to the intercept, which only a penalty can tell apart from them. Without an intercept,
    // the first categorical column stands in for it.
    this.baselines = new Set(penalised ? [] : Array.from(schema.categories.keys()).slice(fitIntercept ? 0 : 1));
    this.width = oneHotWidth(schema, this.baselines);
    this.takesSparse = takesSparse;
  }

  static learn(X: Input, options: EncodingOptions): { encoding: Encoding; design: Design } {
    if (!options.takesSparse || !isSparse(X)) {
      const { table, schema } = learnTable(X, options.categoricalFeatures, CELLS);
      const encoding = new Encoding(schema, options);
      return { encoding, design: oneHot(table, schema, encoding.baselines) };
    }
    const design = readSparse(X, LARGEST_VALUE);
    if (design.rows === 0 || design.cols === 0)
      throw invalidData(`X has no ${design.rows === 0 ? 'rows' : 'columns'}.`);
    if (options.categoricalFeatures.length > 0)
      throw invalidOption('categoricalFeatures cannot be used with a SparseMatrix.');
    return { encoding: new Encoding(new Schema(design.cols, undefined, new Map(), new Set()), options), design };
  }

  static load(saved: Fields, options: EncodingOptions): Encoding {
    return new Encoding(Schema.load(saved.object('schema'), false), options);
  }

  get names(): string[] {
    return oneHotNames(this.schema, this.baselines);
  }

  read(X: Input): Design {
    const { schema } = this;
    if (!this.takesSparse || !isSparse(X)) return oneHot(readTable(X, schema, CELLS), schema, this.baselines);
    if (schema.categories.size > 0) throw invalidData('X is a SparseMatrix, but the model was fitted on categories.');
    const design = readSparse(X, LARGEST_VALUE);
    if (design.cols !== schema.cols)
      throw invalidData(`X has ${design.cols} columns, but the model was fitted on ${schema.cols}.`);
    return design;
  }
}
