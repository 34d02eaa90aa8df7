// The command's model files: an ordinary saved model, with a field beside it that says how its table was read.

import { invalidData } from '../core/errors.js';
import { predictorCheck } from '../core/estimator.js';
import type { Learner } from '../core/learner.js';
import type { Fields } from '../core/saved/fields.js';
import { openSaved, toBytes } from '../core/saved/format.js';
import { THOUSANDS, type Thousands } from '../csv/amounts.js';
import { type DateOrder, ORDERS } from '../csv/date-spellings.js';
import { DELIMITERS } from '../csv/delimiter.js';
import type { Delimiter } from '../csv/lines.js';
import type { Decimal } from '../csv/numerals.js';
import type { Schema } from '../data/schema.js';
import { ImportedModel } from '../imported/imported-model.js';
import { importModel } from '../interop/import-model.js';
import { load } from '../load.js';
import type { Predictor } from '../selection/predictor.js';
import { readFile } from './terminal.js';

/** How a CSV file was written. */
export interface CsvStyle {
  readonly header: boolean | undefined;
  /** All its columns, if it had no header. */
  readonly names: readonly string[] | undefined;
  readonly encoding: string | undefined;
  readonly delimiter: Delimiter;
  readonly isDelimiterGiven: boolean;
  readonly thousands: Thousands | undefined;
  readonly decimals: readonly { readonly column: string; readonly decimal: Decimal }[];
}

export interface Reading {
  readonly csv: CsvStyle | undefined;
  readonly missing: readonly string[] | undefined;
  readonly target: string;
  readonly dates: readonly { readonly column: string; readonly order: DateOrder | undefined }[];
  readonly texts: readonly string[];
}

export interface ModelFile {
  readonly model: Predictor;
  readonly names: readonly string[];
  /** Absent if a program or an earlier release saved the model. */
  readonly reading: Reading | undefined;
}

export function saveWithReading(model: Predictor, reading: Reading): Uint8Array {
  // The round trip drops what is undefined.
  const snapshot = { ...model.snapshot(), reading: JSON.parse(JSON.stringify(reading)) };
  return toBytes(snapshot, model.formatVersion);
}

function text(saved: Fields, name: string): string {
  saved.check(name, typeof saved.values[name] === 'string', 'a string');
  return saved.values[name] as string;
}

function texts(saved: Fields, name: string): string[] {
  const list = saved.list(name);
  saved.check(
    name,
    list.every((item) => typeof item === 'string'),
    'a list of strings',
  );
  return list as string[];
}

function among<Value>(saved: Fields, name: string, values: readonly Value[]): Value {
  saved.check(name, values.includes(saved.values[name] as Value), 'a known value');
  return saved.values[name] as Value;
}

function loadStyle(saved: Fields): CsvStyle {
  return {
    header: among(saved, 'header', [true, false, undefined]),
    names: saved.has('names') ? texts(saved, 'names') : undefined,
    encoding: saved.has('encoding') ? text(saved, 'encoding') : undefined,
    delimiter: among(saved, 'delimiter', DELIMITERS),
    isDelimiterGiven: saved.flag('isDelimiterGiven'),
    thousands: among(saved, 'thousands', [...THOUSANDS, undefined]),
    decimals: saved
      .objects('decimals')
      .map((own) => ({ column: text(own, 'column'), decimal: among<Decimal>(own, 'decimal', ['.', ',']) })),
  };
}

function loadReading(saved: Fields): Reading {
  return {
    csv: saved.has('csv') ? loadStyle(saved.object('csv')) : undefined,
    missing: saved.has('missing') ? texts(saved, 'missing') : undefined,
    target: text(saved, 'target'),
    dates: saved
      .objects('dates')
      .map((own) => ({ column: text(own, 'column'), order: among(own, 'order', [...ORDERS, undefined]) })),
    texts: texts(saved, 'texts'),
  };
}

function isOurs(bytes: Buffer): boolean {
  const head = bytes.subarray(0, 4).toString();
  return head === 'LANE' || (head[0] === '{' && /"format"\s*:\s*"lanewise"/.test(bytes.toString()));
}

/** A model that Lanewise saved, or one straight from another library's file. */
export function readModel(file: string): { model: Learner; reading: Reading | undefined } {
  const bytes = readFile(file);
  if (!isOurs(bytes)) return { model: importModel(bytes), reading: undefined };
  const saved = bytes.subarray(0, 1).toString() === '{' ? bytes.toString() : bytes;
  const model = load(saved);
  const fields = openSaved(saved);
  return { model, reading: fields.has('reading') ? loadReading(fields.object('reading')) : undefined };
}

export function openModel(file: string): ModelFile {
  const { model, reading } = readModel(file) as Pick<ModelFile, 'model' | 'reading'>;
  const schema = predictorCheck().accepts(model) ? (model.schema as Schema | undefined) : undefined;
  // Models from Python are often fitted on bare arrays.
  if (model instanceof ImportedModel && schema && !schema.names) {
    return { model, names: Array.from({ length: schema.cols }, (_, j) => `c${j + 1}`), reading };
  }
  if (!schema?.names) throw invalidData(`${file} is not a classifier or a regressor that was fitted on named columns.`);
  return { model, names: schema.names, reading };
}
