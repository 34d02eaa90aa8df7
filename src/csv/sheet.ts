// From a file's text to a header and rows of text. What the cells mean is left to columns.ts.

import Papa from 'papaparse';
import { describe, invalidData, limitExceeded } from '../core/errors.js';
import { warn } from '../core/warnings.js';
import { looksNumeric } from './numerals.js';

export type Delimiter = ',' | ';' | '\t' | '|';

/** A row's cells, trimmed, and the line of the file on which it starts, counted from 1. */
export interface Line {
  readonly number: number;
  readonly cells: readonly string[];
}

export interface Sheet {
  readonly delimiter: Delimiter;
  readonly header: Line;
  readonly rows: readonly Line[];
  /** A first column without a name. */
  readonly rowLabels: readonly string[] | undefined;
}

/** Records take about ten times the room of their text. */
const MAX_CSV_BYTES = 2 ** 27;
/** Of equally good ones the first is taken, since a comma is the likeliest to be part of a cell. */
export const DELIMITERS: readonly Delimiter[] = ['\t', ';', '|', ','];
const SAMPLE_CHARACTERS = 2 ** 20;
const TOTAL = /^(grand |sub)?(totals?|sum|average|mean):?$/i;

export function checkCsvSize(size: number): void {
  if (size > MAX_CSV_BYTES) throw limitExceeded(`The CSV has ${Math.ceil(size / 2 ** 20)} MiB; the limit is 128 MiB.`);
}

function decode(input: string | Uint8Array): string {
  checkCsvSize(input.length);
  const text = (typeof input === 'string' ? input : new TextDecoder().decode(input))
    .replace(/^\ufeff/, '')
    .replace(/\r\n?/g, '\n');
  const at = text.search(/[\0\ufffd]/);
  if (at < 0) return text;
  const line = text.slice(0, at).split('\n').length;
  throw invalidData(`Line ${line} has bytes that are not UTF-8 text. Save the file as "CSV UTF-8".`);
}

/** A quote after a space does not open a cell for the parser, but does for the person who typed it. */
function unpadQuotes(text: string, delimiter: Delimiter): string {
  return text.replace(new RegExp(`(^|[${delimiter}])[ \u00a0]*((?:"[^"]*")+)`, 'gm'), '$1$2');
}

function parse(text: string, delimiter: Delimiter): { lines: Line[]; badQuoteAt: number | undefined } {
  const { data, errors } = Papa.parse<string[]>(unpadQuotes(text, delimiter), { delimiter, newline: '\n' });
  const lines: Line[] = [];
  let badQuoteAt: number | undefined;
  let number = 1;
  for (const [row, raw] of data.entries()) {
    if (row === errors[0]?.row) badQuoteAt = number;
    const cells = raw.map((cell) => cell.trim().normalize());
    if (cells.some(Boolean)) lines.push({ number, cells });
    number++;
    for (const cell of raw) if (cell.includes('\n')) number += cell.split('\n').length - 1;
  }
  return { lines, badQuoteAt };
}

/** The one that gives the most lines the same number of cells, above one. */
function guessDelimiter(text: string): Delimiter {
  // One column with decimal commas, as Excel saves it where the separator would be a semicolon.
  const [first, ...rest] = text.slice(0, SAMPLE_CHARACTERS).trim().split('\n');
  if (!/[,;\t|]/.test(first) && rest.every((line) => /^(-?\d+(,\d+)?)?$/.test(line))) return ';';
  const scores = DELIMITERS.map((delimiter) => {
    const widths = new Map<number, number>();
    for (const { cells } of parse(text.slice(0, SAMPLE_CHARACTERS), delimiter).lines.slice(0, 200)) {
      widths.set(cells.length, (widths.get(cells.length) ?? 0) + 1);
    }
    const [width, lines] = Array.from(widths).sort((a, b) => b[1] - a[1] || b[0] - a[0])[0] ?? [1, 0];
    return width > 1 ? lines : 0;
  });
  return scores.some(Boolean) ? DELIMITERS[scores.indexOf(Math.max(...scores))] : ',';
}

function filled({ cells }: Line): number {
  return cells.reduce((count, cell) => count + Number(cell !== ''), 0);
}

/** A title is a line with one cell above a wider table. pandas leaves its first name empty, and that is no title. */
function headerIndex(lines: readonly Line[]): number {
  const index = lines.findIndex((line) => filled(line) > 1 || (line.cells.length === 2 && line.cells[0] === ''));
  const looksLikeNames = index > 0 && !lines[index].cells.some(looksNumeric);
  return looksLikeNames && index < lines.length - 1 ? index : 0;
}

function checkRows(header: Line, rows: readonly Line[]): void {
  const names = header.cells;
  const width = names.findLastIndex(Boolean) + 1;
  for (const line of rows) {
    const { number, cells } = line;
    if (cells.length < width || cells.findLastIndex(Boolean) >= names.length) {
      throw invalidData(
        `Line ${number} has ${cells.length === 1 ? '1 cell' : `${cells.length} cells`}, but the header on line ${header.number} has ${width}. ` +
          'Delete any title or note, and put quotes around a cell that holds the separator.',
      );
    }
    if (width > 1 && names.every((name, j) => name === (cells[j] ?? '')))
      throw invalidData(`Line ${number} repeats the header. Delete it.`);
  }
  const last = rows[rows.length - 1];
  const first = last.cells.find(Boolean) as string;
  const isTotal = TOTAL.test(first) && !rows.some((row) => row !== last && row.cells.includes(first));
  const isAlone = filled(header) > 2 && filled(last) === 1 && rows.every((row) => row === last || filled(row) > 1);
  if (isTotal || (isAlone && !looksNumeric(first))) {
    throw invalidData(
      `Line ${last.number} starts with ${describe(first)}, and seems to be a total or a note. Delete it or, if it is data, move it up.`,
    );
  }
}

/** Columns without a name are left out if they are empty, or are the row labels that R and pandas write first. */
function namedColumns(header: Line, rows: readonly Line[]): number[] {
  const places = new Map<string, number>();
  for (const [j, name] of header.cells.entries()) {
    if (places.has(name)) {
      throw invalidData(
        `Columns ${(places.get(name) as number) + 1} and ${j + 1} on line ${header.number} are both named ${describe(name)}. Rename one.`,
      );
    }
    if (name !== '') places.set(name, j);
    else if (
      rows.some(({ cells }) => cells[j]) &&
      (j > 0 || new Set(rows.map(({ cells }) => cells[0])).size < rows.length)
    ) {
      throw invalidData(
        `Column ${j + 1} has values, but no name on line ${header.number}. Name it or, if that line is a title, delete the line.`,
      );
    }
  }
  return Array.from(places.values());
}

export function readSheet(input: string | Uint8Array, given?: Delimiter): Sheet {
  const whole = decode(input);
  // Excel reads, and some programs write, a first line that names the separator.
  const declared = /^"?sep=([,;\t|])"?(?=\n)/i.exec(whole);
  const text = whole.slice(declared?.[0].length);
  const delimiter = given ?? (declared?.[1] as Delimiter | undefined) ?? guessDelimiter(text);
  const { lines, badQuoteAt } = parse(text, delimiter);
  if (badQuoteAt)
    throw invalidData(
      `Line ${badQuoteAt} has a quote that is not closed, or text after one. Write a quote within a cell as "".`,
    );
  if (lines.length < 2) throw invalidData(`The CSV has ${lines.length === 0 ? 'no text' : 'a header, but no rows'}.`);
  const at = headerIndex(lines);
  const [header, rows] = [lines[at], lines.slice(at + 1)];
  checkRows(header, rows);
  const columns = namedColumns(header, rows);
  if (at > 0) warn(`The header is taken to be line ${header.number}, and what stands above it to be a title.`);
  const hasLabels = columns[0] > 0 && rows.some(({ cells }) => cells[0] !== '');
  const narrowed = (line: Line): Line =>
    columns.length === line.cells.length ? line : { ...line, cells: columns.map((j) => line.cells[j]) };
  return {
    delimiter,
    header: narrowed(header),
    rows: rows.map(narrowed),
    rowLabels: hasLabels ? rows.map(({ cells }) => cells[0]) : undefined,
  };
}
