// From a file's text to a header and rows of text. What the cells mean is left to columns.ts.

import { describe, invalidData, limitExceeded } from '../core/errors.js';
import { warn } from '../core/warnings.js';
import { checkHasHeader, checkIsTitle, repeatsHeader } from './header.js';
import { type Delimiter, guessDelimiter, type Line, parseLines } from './lines.js';
import { nameFinder } from './names.js';
import { looksNumeric } from './numerals.js';

export interface Sheet {
  readonly delimiter: Delimiter;
  readonly header: Line;
  readonly rows: readonly Line[];
  /** A first column without a name. */
  readonly rowLabels: readonly string[] | undefined;
  /** The lines below the header that were left out for having no value. */
  readonly emptyLines: readonly number[];
}

/** Records take about ten times the room of their text. */
const MAX_CSV_BYTES = 2 ** 27;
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

function filled({ cells }: Line): number {
  return cells.reduce((count, cell) => count + Number(cell !== ''), 0);
}

/** A title is a line with one cell above a wider table. pandas leaves its first name empty, and that is no title. */
function headerIndex(lines: readonly Line[]): number {
  const index = lines.findIndex((line) => filled(line) > 1 || (line.cells.length === 2 && line.cells[0] === ''));
  const looksLikeNames = index > 0 && !lines[index].cells.some(looksNumeric);
  return looksLikeNames && index < lines.length - 1 ? index : 0;
}

function checkWidths(header: Line, rows: readonly Line[]): void {
  const names = header.cells;
  const width = names.findLastIndex(Boolean) + 1;
  for (const { number, cells } of rows) {
    if (cells.length < width || cells.findLastIndex(Boolean) >= names.length) {
      throw invalidData(
        `Line ${number} has ${cells.length === 1 ? '1 cell' : `${cells.length} cells`}, but the header on line ${header.number} has ${width}. ` +
          'Delete any title or note, and put quotes around a cell that holds the separator, or set the option delimiter (--delimiter).',
      );
    }
  }
}

function checkRows(header: Line, rows: readonly Line[]): void {
  const repeat = header.cells.findLastIndex(Boolean) > 0 && rows.find((row) => repeatsHeader(header, row));
  if (repeat) {
    throw invalidData(
      `Line ${repeat.number} repeats the header. Delete it or, if both lines are data and the file has no header, add one.`,
    );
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

/** `knownNames` are names that the caller expects, which are therefore no sign of a missing header. */
export function readSheet(
  input: string | Uint8Array,
  given: Delimiter | undefined,
  knownNames: readonly string[],
): Sheet {
  const whole = decode(input);
  // Excel reads, and some programs write, a first line that names the separator.
  const declared = /^"?sep=([,;\t|])"?(?=\n)/i.exec(whole);
  const text = whole.slice(declared?.[0].length);
  const stated = given ?? (declared?.[1] as Delimiter | undefined);
  const delimiter = stated ?? guessDelimiter(text);
  const { lines, empty } = parseLines(text, delimiter);
  if (lines.length < 2) throw invalidData(`The CSV has ${lines.length === 0 ? 'no text' : 'a header, but no rows'}.`);
  const at = headerIndex(lines);
  const [header, rows] = [lines[at], lines.slice(at + 1)];
  if (at > 0 && !stated) checkIsTitle(lines, at, delimiter, text);
  checkWidths(header, rows);
  const known = new Set(knownNames.map(nameFinder(header.cells)));
  checkHasHeader(header, rows, (column) => known.has(column));
  checkRows(header, rows);
  const columns = namedColumns(header, rows);
  if (at > 0) warn(`The header is taken to be line ${header.number}, and what stands above it to be a title.`);
  const hasLabels = columns[0] > 0 && rows.some(({ cells }) => cells[0] !== '');
  const pick = (cells: readonly string[]): string[] => columns.map((j) => cells[j]);
  const narrowed = (line: Line): Line =>
    columns.length === line.cells.length
      ? line
      : { number: line.number, cells: pick(line.cells), raw: line.raw && pick(line.raw) };
  return {
    delimiter,
    header: narrowed(header),
    rows: rows.map(narrowed),
    rowLabels: hasLabels ? rows.map(({ cells }) => cells[0]) : undefined,
    emptyLines: empty.filter((number) => number > header.number),
  };
}
