// The one road from a user's X to numbers: every cell is checked here.

import { describe, invalidData, limitExceeded } from '../core/errors.js';
import { didYouMean } from '../core/spelling.js';
import type { Label } from '../core/types.js';
import { Encoded, type OnUnseen, originalRow } from './encoded.js';
import { badCell, inferSchema } from './infer.js';
import { isLabel, isMissing, Levels } from './levels.js';
import { checkTableSize } from './limits.js';
import { cellLabel, Schema } from './schema.js';
import { cellOf, isSinglePrecision, openSource, type RecordRow, rowReader, type Source } from './source.js';
import { type FloatArray, sumOfMagnitudes, type Table, UNSEEN } from './table.js';

/** What a kind of model can take. */
export interface CellPolicy {
  readonly allowMissing: boolean;
  readonly largestMagnitude: number;
  /** Without this, a category that training did not see has the code UNSEEN. */
  readonly onUnseen?: OnUnseen;
}

/** Every finite number, and missing cells. */
export const ANY_CELLS: CellPolicy = { allowMissing: true, largestMagnitude: Number.MAX_VALUE };

/** Even Infinity, so that the values need no pass. */
export const UNCHECKED: CellPolicy = { allowMissing: true, largestMagnitude: Number.POSITIVE_INFINITY };

function readNumber(schema: Schema, row: number, column: number, value: unknown): number {
  if (isMissing(value)) return Number.NaN;
  if (!isLabel(value)) throw badCell(schema.names, row, column, value);
  throw invalidData(`${cellLabel(schema.names, row, column)} is ${describe(value)}, but the column is numeric.`);
}

function readCategory(schema: Schema, policy: CellPolicy, row: number, column: number, value: unknown): number {
  if (isMissing(value)) return Number.NaN;
  if (!isLabel(value)) throw badCell(schema.names, row, column, value);
  return policy.onUnseen?.(schema.categories.get(column) as Levels, value, row, column) ?? UNSEEN;
}

function exactNumbers(schema: Schema, row: number, cells: BigInt64Array | BigUint64Array): number[] {
  return Array.from(cells, (value: bigint, column) => {
    if (BigInt(Number(value)) === value) return Number(value);
    throw invalidData(`${cellLabel(schema.names, row, column)} is ${value}, which float64 cannot hold exactly.`);
  });
}

function isBigInts(list: unknown): list is BigInt64Array | BigUint64Array {
  return typeof (list as ArrayLike<unknown>)[0] === 'bigint';
}

/** An absent key is probably a typo, unless that column had missing cells in training. */
function checkKeyPresent(schema: Schema, record: RecordRow, row: number, column: number): void {
  const names = schema.names as readonly string[];
  const name = names[column];
  if (schema.optional.has(column) || Object.hasOwn(record, name) || cellOf(record, name) !== undefined) return;
  const strangers = Object.keys(record).filter((key) => !names.includes(key));
  const hint = didYouMean(name, strangers).replace('Did you mean', 'Is it misspelt as');
  throw invalidData(`Row ${row} has no key ${describe(name)}, which every training row had.${hint}`);
}

function copyCells(source: Source, schema: Schema, policy: CellPolicy, data: FloatArray): void {
  const { cols, categories } = schema;
  const read = rowReader(source, schema.names);
  const allNumeric = categories.size === 0;
  for (let i = 0, at = 0; i < source.rows; i++, at += cols) {
    let cells = read(i);
    if (ArrayBuffer.isView(cells)) {
      if (isBigInts(cells)) cells = exactNumbers(schema, i, cells);
      if (allNumeric) {
        data.set(cells as ArrayLike<number>, at);
        continue;
      }
    }
    for (let j = 0; j < cols; j++) {
      const value = cells[j];
      if (value === undefined && source.form === 'records') checkKeyPresent(schema, source.records[i], i, j);
      const levels = allNumeric ? undefined : categories.get(j);
      if (levels) {
        const code = levels.codeOf(value);
        data[at + j] = code >= 0 ? code : readCategory(schema, policy, i, j, value);
      } else {
        data[at + j] = typeof value === 'number' ? value : readNumber(schema, i, j, value);
      }
    }
  }
}

const CHECK_BLOCK = 4096;

/** One sum clears a whole block; only a block that fails is looked at cell by cell. */
function checkValues(
  data: FloatArray,
  schema: Schema,
  { allowMissing, largestMagnitude }: CellPolicy,
  X?: Encoded,
): void {
  if (allowMissing && largestMagnitude === Number.POSITIVE_INFINITY) return;
  for (let start = 0; start < data.length; start += CHECK_BLOCK) {
    const end = Math.min(start + CHECK_BLOCK, data.length);
    if (sumOfMagnitudes(data, start, end) <= largestMagnitude) continue;
    for (let at = start; at < end; at++) {
      const value = data[at];
      if (Math.abs(value) <= largestMagnitude || (allowMissing && Number.isNaN(value))) continue;
      const row = originalRow(X, Math.floor(at / schema.cols));
      const cell = cellLabel(schema.names, row, at % schema.cols);
      if (Number.isNaN(value)) {
        throw invalidData(
          `${cell} is missing (null, undefined or NaN), and this model needs every value. ` +
            'Drop the row, or fill the cell first: makePipeline(new SimpleImputer(), model).',
        );
      }
      if (!Number.isFinite(value)) throw badCell(schema.names, row, at % schema.cols, value);
      throw limitExceeded(`${cell} is ${value}; this model takes magnitudes up to ${largestMagnitude}.`);
    }
  }
}

function readSource(source: Source, schema: Schema, policy: CellPolicy): Table {
  const { rows } = source;
  const { cols } = schema;
  // Codes of categories are exact in float32 only up to 2^24.
  const single = isSinglePrecision(source) && schema.categories.size === 0;
  checkTableSize('X', rows, cols, single ? 4 : 8);
  const whole = source.form === 'matrix' && schema.categories.size === 0 ? source.data : undefined;
  const borrowed = whole instanceof Float32Array || whole instanceof Float64Array;
  const data = borrowed ? whole : new (single ? Float32Array : Float64Array)(rows * cols);
  if (!whole || isBigInts(whole)) copyCells(source, schema, policy, data);
  else if (!borrowed) data.set(whole);
  checkValues(data, schema, policy);
  return { data, rows, cols, borrowed };
}

function readEncoded(X: Encoded, schema: Schema, policy: CellPolicy): Table {
  const table = X.tableFor(schema, policy.onUnseen);
  const isKnownToFit =
    X.extent && X.extent.largest <= policy.largestMagnitude && (policy.allowMissing || !X.extent.hasMissing);
  if (!isKnownToFit) checkValues(table.data, schema, policy, X);
  return table;
}

/** Reads training data, and settles its columns. */
export function learnTable(
  X: unknown,
  categoricalFeatures: readonly (string | number)[],
  policy: CellPolicy,
): { table: Table; schema: Schema } {
  if (X instanceof Encoded) {
    const schema = X.ownSchema(categoricalFeatures);
    return { table: readEncoded(X, schema, policy), schema };
  }
  const source = openSource(X);
  const schema = inferSchema(source, categoricalFeatures);
  return { table: readSource(source, schema, policy), schema };
}

/** Reads data for a fitted model. */
export function readTable(X: unknown, schema: Schema, policy: CellPolicy): Table {
  if (X instanceof Encoded) return readEncoded(X, schema, policy);
  return readSource(openSource(X, schema.cols), schema, policy);
}

/** As readTable, but categories that training did not see get codes in a copy of the schema: a later step may know them. */
export function readKeepingUnseen(X: unknown, schema: Schema, policy: CellPolicy): { table: Table; schema: Schema } {
  let grown: Map<number, Levels> | undefined;
  const onUnseen = (levels: Levels, value: Label, _: number, column: number): number => {
    grown ??= new Map(schema.categories);
    if (grown.get(column) === levels) grown.set(column, new Levels(levels.values));
    return (grown.get(column) as Levels).add(value);
  };
  const table = readTable(X, schema, { ...policy, onUnseen });
  return { table, schema: grown ? new Schema(schema.cols, schema.names?.slice(), grown, schema.optional) : schema };
}

/** The argument of `predictOne` and its kin, as an X. */
export function singleRow(row: unknown): [object] {
  if (typeof row !== 'object' || row === null) {
    throw invalidData(`A row must be an array, a typed array or a record; got ${describe(row)}.`);
  }
  return [row];
}
