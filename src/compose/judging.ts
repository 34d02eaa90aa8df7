// Follows each of a user's columns through the steps, to whichever reads it last.

import type { Input } from '../core/input.js';
import type { Learner } from '../core/learner.js';
import { isRecord } from '../core/options.js';
import { Transformer } from '../core/transformer.js';
import type { MatrixLike } from '../core/types.js';
import { type CellCheck, categoryCheck, checkNumber, type Judge, type LaterChecks } from '../data/check-input.js';
import { type Column, codedColumn } from '../data/columns/column.js';
import { asLazyTable } from '../data/columns/column-table.js';
import { Columns } from '../data/columns/columns.js';
import { readColumns, sparseColumns } from '../data/columns/read-columns.js';
import { featureName, Schema } from '../data/schema.js';
import { columnNamesOf } from '../data/sources/matrix.js';

type Step = Learner & Partial<Judge> & { readonly schema?: unknown };

/** For a column that the user gets back. */
const anyCell: CellCheck = () => undefined;

const checkText: CellCheck = (cell) => (typeof cell === 'string' ? undefined : 'wrong type');

export function checkOf(step: Step, column: number, later: LaterChecks): CellCheck | undefined {
  if (step.takesText) return checkText;
  if (step.checkOf) return step.checkOf(column, later);
  const schema = step.schema as Schema;
  const levels = schema.categories.get(column);
  // A scaler or an imputer passes on the categories that it does not know.
  const next = step instanceof Transformer && !step.takesColumns ? later(featureName(schema, column)) : anyCell;
  if (!next || !levels) return next && checkNumber;
  return next === anyCell ? categoryCheck(levels) : next;
}

/** Where a column that is passed on stands for the `next` step. Without names, it has not moved. */
function placeOf(name: string, next: Step): number | undefined {
  const { names, index } = (next.schema as Schema).lookup;
  return names ? index.get(name) : Number(name.slice(1));
}

/** As `checkOf`, for steps in turn. */
export function checkThrough(
  [step, ...rest]: readonly Learner[],
  column: number,
  last: LaterChecks,
): CellCheck | undefined {
  return checkOf(step, column, (name) => {
    if (rest.length === 0) return last(name);
    const place = placeOf(name, rest[0]);
    return place === undefined ? undefined : checkThrough(rest, place, last);
  });
}

/** The check of each of a fitted model's columns; nothing for those that it never reads. */
export function checksOf(model: Step): (CellCheck | undefined)[] {
  return Array.from({ length: (model.schema as Schema).cols }, (_, j) => checkOf(model, j, () => anyCell));
}

interface Usage {
  readonly version: readonly unknown[];
  /** The columns that are read, and their schema. */
  readonly places: readonly number[];
  readonly used: Schema;
}

const usages = new WeakMap<Learner, Usage>();

function usageOf(model: Learner, { names, optional }: Schema): Usage {
  const { version } = model;
  let usage = usages.get(model);
  if (usage?.version.every((item, i) => item === version[i])) return usage;
  const places = checksOf(model).flatMap((check, j) => (check ? [j] : []));
  const mayLack = new Set(places.flatMap((j, k) => (optional.has(j) ? [k] : [])));
  usage = {
    version,
    places,
    used: new Schema(places.length, names && places.map((j) => names[j]), new Map(), mayLack),
  };
  usages.set(model, usage);
  return usage;
}

function hasNames(X: Input): boolean {
  if (Array.isArray(X)) return isRecord(X[0]);
  if (X instanceof Columns) return X.names !== undefined;
  return asLazyTable(X) !== undefined || (isRecord(X) && columnNamesOf(X as unknown as MatrixLike) !== undefined);
}

/** The columns of `X` for a fitted model that `takesColumns`. Those that it never reads need not be there. */
export function readUsedColumns(model: Step, X: Input): Columns {
  const schema = model.schema as Schema;
  if (X instanceof Columns && X.names && X.names === schema.names) return X;
  const { places, used } = usageOf(model, schema);
  if (used.cols === schema.cols || sparseColumns(X, schema) || !schema.names || !hasNames(X))
    return readColumns(X, schema);
  const { columns, rows, origins } = readColumns(X, used);
  const all = new Array<Column>(schema.cols).fill(codedColumn(new Int32Array(rows).fill(-1), []));
  for (let k = 0; k < places.length; k++) all[places[k]] = columns[k];
  return new Columns(schema.names, all, rows, origins);
}
