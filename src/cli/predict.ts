import Papa from 'papaparse';
import { Pipeline } from '../compose/pipeline.js';
import { describe, invalidData, invalidOption } from '../core/errors.js';
import { predictorCheck } from '../core/estimator.js';
import type { Label } from '../core/types.js';
import { warn } from '../core/warnings.js';
import { readColumns } from '../csv/columns.js';
import { nameFinder } from '../csv/names.js';
import { type Decimal, decimalShownBy, numberOf } from '../csv/numerals.js';
import { columnNamed, readSheet, type Sheet } from '../csv/sheet.js';
import { MISSING_MARK } from '../data/column-kinds.js';
import type { Schema } from '../data/schema.js';
import { SGDClassifier } from '../linear/sgd-classifier.js';
import { load } from '../load.js';
import { GridSearchCV } from '../selection/grid-search.js';
import { callFor, classesOf, type Predictor } from '../selection/predictor.js';
import { ownScoringName } from '../selection/scoring.js';
import type { Request } from './arguments.js';
import { type Column, listed, recordsOf, textOf } from './listed.js';
import { writeOutput } from './output.js';
import { checkNotInput, counted, note, type Report, readFile, readInput } from './terminal.js';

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
function matched(sheet: Sheet, column: Column, known: readonly Label[], decimal: Decimal): Column {
  const { name, place } = column;
  const exact = new Set(known);
  const placeOf = nameFinder(known.map((label) => String(label).trim().normalize()));
  // A spreadsheet that opens the file turns 01 into 1.
  const numbers = known.map((label) => (typeof label === 'number' ? label : numberOf(String(label), decimal)));
  const byNumber = new Map(numbers.map((value, k) => [value, known[k]]));
  const areNumbers = typeof known[0] === 'number';
  const areCodes = byNumber.size === known.length && numbers.every(Number.isSafeInteger);
  const strangers: string[] = [];
  const labelOf = (written: string): Label | null => {
    const cell = written.trim().normalize();
    if (cell === '') return null;
    if (exact.has(written)) return written;
    if (exact.has(cell)) return cell;
    if (MISSING_MARK.test(cell)) return null;
    const value = areNumbers || areCodes ? numberOf(cell, decimal) : undefined;
    const label = value === undefined ? known[placeOf(cell)] : byNumber.get(value);
    if (label === undefined) strangers.push(cell);
    return label ?? cell;
  };
  const cells = textOf(sheet.cells[place], 'written');
  const found = new Map(Array.from(new Set(cells), (cell) => [cell, labelOf(cell)]));
  if (strangers.length > 0)
    note(
      `Column ${describe(name)} has ${counted(strangers.length, 'value')} that training did not see, such as ${describe(strangers[0])}.`,
    );
  return { name, place, kind: 'text', values: cells.map((cell) => found.get(cell) as Label | null) };
}

/** The model's columns may have only whole numbers, and show no mark. */
function decimalOf({ cells, delimiter }: Sheet, found: Decimal): Decimal {
  const shows = (mark: Decimal): boolean =>
    cells.some((column) => column?.entries.some((cell) => decimalShownBy(cell.trim()) === mark));
  return delimiter !== ',' && shows(',') && !shows('.') ? ',' : found;
}

/** The file's own cells, and then the new columns, in the file's own style. */
function toCsv(
  { header, rows, cells, rowLabels, delimiter }: Sheet,
  decimal: Decimal,
  verbatim: readonly Column[],
  added: readonly Pick<Column, 'name' | 'values'>[],
): string {
  const names = [...(rowLabels ? [''] : []), ...header.cells];
  for (let { name } of added) {
    while (names.includes(name)) name += '_';
    names.push(name);
  }
  const spell = (value: Label | null): string =>
    typeof value === 'number' ? String(value).replace('.', decimal) : String(value);
  const written = new Map(verbatim.map(({ place, values }) => [place, values]));
  const labels = rowLabels && textOf(rowLabels);
  const texts = cells.map((column) => textOf(column));
  const lines = Array.from({ length: rows }, (_, row) => [
    ...(labels ? [labels[row]] : []),
    ...texts.map((column, j) => written.get(j)?.[row] ?? column[row]),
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

function finalEstimator(model: object): object {
  if (model instanceof Pipeline) return finalEstimator(model.steps[model.steps.length - 1]);
  return model instanceof GridSearchCV ? finalEstimator(model.bestEstimator) : model;
}

/** The library's own advice is to call a method, which the command cannot follow. */
function checkHasProbabilities(model: Predictor): void {
  if (model.task !== 'classify') throw invalidOption('--proba needs a classifier.');
  const final = finalEstimator(model);
  if (final instanceof SGDClassifier && final.options.loss !== 'log_loss')
    throw invalidOption(`--proba needs an sgd model that was trained with --options '{"loss":"log_loss"}'.`);
}

/** Whoever pastes the predictions beside the file's rows needs to know that they do not line up. */
function warnOfEmptyLines({ emptyLines: { count, first } }: Sheet): void {
  if (count === 0) return;
  const rest = count > first.length ? ` and ${count - first.length} more` : '';
  warn(
    count === 1
      ? `Line ${first[0]} has no values, and is left out.`
      : `Lines ${first.join(', ')}${rest} have no values, and are left out.`,
  );
}

export async function predict(request: Request): Promise<Report | undefined> {
  const { file, csv, out } = request;
  checkNotInput(out, [file, request.model as string]);
  const { model, schema, names } = openModel(request.model as string);
  const classes = model.task === 'classify' ? classesOf(model) : undefined;
  if (request.proba) checkHasProbabilities(model);
  const sheet = readSheet(await readInput(file), { delimiter: csv.delimiter, knownNames: names });
  warnOfEmptyLines(sheet);

  // The model says which columns are categories, and the target is read as one more.
  const levels = [...names.map((_, j) => schema.categories.get(j)?.values), classes];
  const wanted = names.map(nameFinder(sheet.header.cells));
  if (wanted.includes(-1))
    throw invalidData(
      `The model needs the column ${describe(names[wanted.indexOf(-1)])}, which the header on line ${sheet.header.number} lacks.`,
    );
  if (csv.target !== undefined) wanted.push(columnNamed(sheet, 'target', csv.target));
  const verbatim = new Set(wanted.filter((_, j) => levels[j]));
  const columns = readColumns(sheet, {
    wanted,
    ruleOf: (place) => ({ kind: verbatim.has(place) ? 'verbatim' : 'number' }),
    decimal: csv.decimal,
  }).map(listed);
  const decimal = csv.decimal ?? columns.find((column) => column.decimal)?.decimal ?? '.';
  const typed = columns.map((column, j) => ({
    ...(levels[j] ? matched(sheet, column, levels[j], decimal) : column),
    name: names[j],
  }));
  const features = typed.slice(0, names.length);

  const rows = Array.from({ length: sheet.rows }, (_, row) => row);
  const X = recordsOf(features, rows);
  const predictions = Array.from<Label>(model.predict(X));
  const probabilities = request.proba ? callFor(model, 'predictProba', X).toArray() : undefined;
  const shares =
    (probabilities &&
      classes?.map((label, k) => ({ name: `p(${label})`, values: probabilities.map((row) => row[k]) }))) ??
    [];
  const json = {
    lines: rows.map(sheet.lineOf),
    predictions,
    classes,
    probabilities,
    ...(csv.target === undefined ? {} : scoreOf(model, features, typed[names.length])),
  };
  const text = toCsv(
    sheet,
    csv.decimal ?? decimalOf(sheet, decimal),
    columns.filter(({ kind }) => kind === 'text'),
    [{ name: 'prediction', values: predictions }, ...shares],
  );
  if (out === undefined) return { text, json };
  // Without the mark, Excel takes UTF-8 for the local code page.
  await writeOutput(
    out,
    `${request.json ? JSON.stringify(json) : `${/[^\0-\x7f]/.test(text) ? '\ufeff' : ''}${text}`}\n`,
  );
  return undefined;
}
