// An input file as typed columns, whatever its format.

import { describe, invalidData } from '../core/errors.js';
import type { Cells } from '../csv/cells.js';
import { type PackedColumn, spellings, type TypedColumn, unpacked, warnOfLeadingZeros } from '../csv/columns.js';
import { nameFinder } from '../csv/names.js';
import { statedDecimal } from '../csv/numbers.js';
import { resolveCsvOptions } from '../csv/options.js';
import { columnNamed, type Sheet } from '../csv/sheet.js';
import { checkSheet, sheetOptionsOf } from '../csv/typed-sheet.js';
import type { CodedColumn } from '../data/columns/column.js';
import type { Request } from './arguments.js';
import { asCategories, type Field, isMissingAt, relabel } from './fields.js';
import { columnarPlace, type InputFile, openInput, readColumnarFile, sheetOf } from './files.js';
import type { CsvStyle } from './model-file.js';

export interface InputTable {
  readonly header: readonly string[];
  readonly rows: number;
  /** The columns that were read. */
  readonly fields: readonly Field[];
  /** The columns of types that no model can use. */
  readonly unusable: readonly string[];
  /** Whether `compare` may sample its rows, and `train` choose a quicker model, without being asked. */
  readonly allowsShortcuts: boolean;
  /** Only of a CSV file. */
  readonly style?: CsvStyle;
  /** The place of the column that an option names. */
  readonly find: (option: string, name: string) => number;
  /** A row as messages name it. */
  readonly placeOf: (row: number) => string;
  /** A column of numbers as the file spells them, if it is text. */
  readonly spellingsOf: (field: Field) => CodedColumn | undefined;
  readonly warnOfLeadingZeros: (field: Field) => void;
}

/** Scripts rely on a CSV file up to this size getting all its rows compared, and a forest. */
const MOST_BYTES_WITHOUT_SHORTCUTS = 2 ** 27;

export function fieldNamed(table: InputTable, option: string, name: string): Field {
  const place = table.find(option, name);
  const field = table.fields.find((own) => own.place === place);
  if (field) return field;
  throw invalidData(
    `${option} is ${describe(name)}, but ${describe(table.header[place])} is not numbers, dates or text.`,
  );
}

function styleOf(sheet: Sheet, columns: readonly TypedColumn[], { csv }: Request): CsvStyle {
  // A column of whole numbers shows no mark, but would have had that of the others.
  const shown = new Set(columns.flatMap(({ decimal }) => decimal ?? []));
  const usual = statedDecimal(csv) ?? (shown.size === 1 ? Array.from(shown)[0] : undefined);
  return {
    header: csv.header,
    names: sheet.hasHeader ? undefined : sheet.header.cells,
    encoding: csv.encoding,
    delimiter: sheet.delimiter,
    isDelimiterGiven: csv.delimiter !== undefined,
    thousands: csv.thousands,
    decimals: columns.flatMap(({ name, kind, decimal = usual }) =>
      kind === 'number' && decimal ? [{ column: name, decimal }] : [],
    ),
  };
}

async function readCsvFile(file: InputFile, request: Request, drop: readonly string[]): Promise<InputTable> {
  const options = resolveCsvOptions('The command', { ...request.csv, drop });
  const sheet = await sheetOf(file, sheetOptionsOf(options));
  const { features, target } = checkSheet(sheet, options);
  const columns = [...features, target as PackedColumn].map(unpacked);
  const byPlace = new Map(columns.map((column) => [column.place, column]));
  return {
    header: sheet.header.cells,
    rows: sheet.rows,
    fields: columns.map(({ name, place, column }) => ({ name, place, column })),
    unusable: [],
    allowsShortcuts: file.bytes.length > MOST_BYTES_WITHOUT_SHORTCUTS,
    style: styleOf(sheet, columns, request),
    find: (option, name) => columnNamed(sheet, option, name),
    placeOf: (row) => `Line ${sheet.lineOf(row)}`,
    spellingsOf: ({ place, column }) =>
      relabel(spellings(sheet.cells[place] as Cells, 'trimmed'), (cell, row) =>
        isMissingAt(column, row) ? null : cell,
      ),
    warnOfLeadingZeros({ place, column }) {
      if (column.form === 'numbers' && !column.isDate) warnOfLeadingZeros(byPlace.get(place) as TypedColumn);
    },
  };
}

async function readTypedFile(file: InputFile, request: Request, drop: readonly string[]): Promise<InputTable> {
  const { names, rows, columns } = await readColumnarFile(file, request, drop, request.csv.missing);
  const find = (option: string, name: string): number => columnarPlace(names, option, name);
  const listed = new Set(request.csv.categorical?.map((name) => find('categorical', name)));
  const dropped = new Set(request.csv.drop?.map((name) => find('drop', name)));
  return {
    header: names,
    rows,
    fields: columns.flatMap((column, place) =>
      column ? [{ name: names[place], place, column: listed.has(place) ? asCategories(column) : column }] : [],
    ),
    unusable: names.filter((_, place) => !columns[place] && !dropped.has(place)),
    allowsShortcuts: true,
    find,
    placeOf: (row) => `Row ${row}`,
    spellingsOf: () => undefined,
    warnOfLeadingZeros() {},
  };
}

/** The target, the groups and the time are read even if --drop lists them. */
export async function readTable(request: Request): Promise<InputTable> {
  const { csv, group, time } = request;
  const needed = [csv.target, group, time].filter((name) => name !== undefined);
  const drop = (csv.drop ?? []).filter((name) => !needed.some((own) => nameFinder([own.trim()])(name) === 0));
  const file = await openInput(request.file);
  return (file.format ? readTypedFile : readCsvFile)(file, request, drop);
}
