import Papa from 'papaparse';
import { describe, invalidData, invalidOption, messageOf } from '../core/errors.js';
import { predictorCheck } from '../core/estimator.js';
import type { Features, Label } from '../core/types.js';
import { type Column, columnNamed, nameFinder, readColumns, recordsOf } from '../csv/columns.js';
import { type Decimal, decimalShownBy, numberOf } from '../csv/numerals.js';
import { readSheet, type Sheet } from '../csv/sheet.js';
import type { Schema } from '../data/schema.js';
import { load } from '../load.js';
import { callFor, classesOf, type Predictor } from '../selection/predictor.js';
import { ownScoringName } from '../selection/scoring.js';
import type { Request } from './arguments.js';
import { checkNotInput, counted, note, type Report, readFile, readInput, writeOutput } from './terminal.js';

/** A spreadsheet would run these as formulas, unless they are plain numbers. */
const FORMULA = /^(?![+-]\d*[.,]?\d+(e[+-]?\d+)?$)[=+\-@\t\r]/i;

function openModel(file: string): { model: Predictor; schema: Schema; names: readonly string[] } {
  const bytes = readFile(file);
  const model = load(bytes.subarray(0, 1).toString() === '{' ? bytes.toString() : bytes) as Predictor;
  const schema = predictorCheck().accepts(model) ? (model.schema as Schema | undefined) : undefined;
  if (schema?.names) return { model, schema, names: schema.names };
  throw invalidData(`${file} is not a classifier or a regressor that was fitted on named columns.`);
}

/** Cells become the values that the model knows, in any letter case. It is told of those that it does not know. */
function matched({ name, values }: Column, known: readonly Label[], decimal: Decimal): Column {
  const placeOf = nameFinder(known.map(String));
  const found = new Map<Label | null, Label | null>([[null, null]]);
  const strangers: Label[] = [];
  for (const cell of new Set(values as string[])) {
    if (cell === null) continue;
    const at = placeOf(typeof known[0] === 'number' ? String(numberOf(cell, decimal) ?? cell) : cell);
    found.set(cell, known[at] ?? cell);
    if (at < 0) strangers.push(cell);
  }
  if (strangers.length > 0)
    note(
      `Column ${describe(name)} has ${counted(strangers.length, 'value')} that training did not see, such as ${describe(strangers[0])}.`,
    );
  return { name, kind: 'text', values: values.map((cell) => found.get(cell) as Label | null) };
}

/** The model's columns may have only whole numbers, and show no mark. */
function decimalOf({ rows, delimiter }: Sheet, found: Decimal): Decimal {
  const shows = (mark: Decimal): boolean =>
    rows.some(({ cells }) => cells.some((cell) => decimalShownBy(cell) === mark));
  return delimiter !== ',' && shows(',') && !shows('.') ? ',' : found;
}

/** The file's own cells, and then the new columns, in the file's own style. */
function toCsv(
  { header, rows, rowLabels, delimiter }: Sheet,
  decimal: Decimal,
  added: readonly Pick<Column, 'name' | 'values'>[],
): string {
  const names = [...(rowLabels ? [''] : []), ...header.cells];
  for (let { name } of added) {
    while (names.includes(name)) name += '_';
    names.push(name);
  }
  const spell = (value: Label | null): string =>
    typeof value === 'number' ? String(value).replace('.', decimal) : String(value);
  const lines = rows.map(({ cells }, row) => [
    ...(rowLabels ? [rowLabels[row]] : []),
    ...cells,
    ...added.map(({ values }) => spell(values[row])),
  ]);
  // Another separator is quoted too, in case the spreadsheet splits by that one.
  const quotes = (cell: string): boolean => /[,;\t]/.test(cell) && numberOf(cell, decimal) === undefined;
  return Papa.unparse([names, ...lines], { delimiter, newline: '\n', quotes, escapeFormulae: FORMULA });
}

function scoreOf(
  model: Predictor,
  features: readonly Column[],
  truth: Column,
): { scoring: string; score: number } | undefined {
  const rows = Array.from(truth.values.keys()).filter((row) => truth.values[row] !== null);
  if (rows.length === 0) {
    note('No row has a target, so there is no score.');
    return undefined;
  }
  const scoring = ownScoringName(model) ?? (model.task === 'classify' ? 'accuracy' : 'r2');
  const score = model.score(recordsOf(features, rows), rows.map((row) => truth.values[row]) as never[]);
  note(`Score (${scoring}) on ${counted(rows.length, 'row')}: ${score.toFixed(4)}`);
  return { scoring, score };
}

function probabilitiesOf(model: Predictor, X: Features): number[][] {
  try {
    return callFor(model, 'predictProba', X).toArray();
  } catch (error) {
    // The library's advice is to call a method, which the command cannot follow.
    if (!messageOf(error).includes("loss: 'log_loss'")) throw error;
    throw invalidOption(`--proba needs an sgd model that was trained with --options '{"loss":"log_loss"}'.`);
  }
}

export async function predict(request: Request): Promise<Report | undefined> {
  const { file, csv, out } = request;
  checkNotInput(out, [file, request.model as string]);
  const { model, schema, names } = openModel(request.model as string);
  const classes = model.task === 'classify' ? classesOf(model) : undefined;
  if (request.proba && !classes) throw invalidOption('--proba needs a classifier.');
  const sheet = readSheet(await readInput(file), csv.delimiter);

  // The model says which columns are categories, and the target is read as one more.
  const levels = [...names.map((_, j) => schema.categories.get(j)?.values), classes];
  const wanted = names.map(nameFinder(sheet.header.cells));
  if (wanted.includes(-1))
    throw invalidData(
      `The model needs the column ${describe(names[wanted.indexOf(-1)])}, which the header on line ${sheet.header.number} lacks.`,
    );
  if (csv.target !== undefined) wanted.push(columnNamed(sheet, 'target', csv.target));
  const verbatim = new Set(wanted.filter((_, j) => levels[j]));
  const { columns, decimal } = readColumns(sheet, { wanted, verbatim, numeric: new Set(wanted), decimal: csv.decimal });
  const typed = columns.map((column, j) => ({
    ...(levels[j] ? matched(column, levels[j], decimal) : column),
    name: names[j],
  }));
  const features = typed.slice(0, names.length);

  const X = recordsOf(features, Array.from(sheet.rows.keys()));
  const predictions = Array.from<Label>(model.predict(X));
  const probabilities = request.proba ? probabilitiesOf(model, X) : undefined;
  const shares =
    (probabilities &&
      classes?.map((label, k) => ({ name: `p(${label})`, values: probabilities.map((row) => row[k]) }))) ??
    [];
  const json = {
    lines: sheet.rows.map(({ number }) => number),
    predictions,
    classes,
    probabilities,
    ...(csv.target === undefined ? {} : scoreOf(model, features, typed[names.length])),
  };
  const text = toCsv(sheet, csv.decimal ?? decimalOf(sheet, decimal), [
    { name: 'prediction', values: predictions },
    ...shares,
  ]);
  if (out === undefined) return { text, json };
  // Without the mark, Excel takes UTF-8 for the local code page.
  writeOutput(out, `${request.json ? JSON.stringify(json) : `${/[^\0-\x7f]/.test(text) ? '\ufeff' : ''}${text}`}\n`);
  return undefined;
}
