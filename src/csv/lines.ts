// From a file's text to lines of cells: the separator, and quotes.

import Papa from 'papaparse';
import { invalidData } from '../core/errors.js';

export type Delimiter = ',' | ';' | '\t' | '|';

/** A row's cells, trimmed, and the line of the file on which it starts, counted from 1. */
export interface Line {
  readonly number: number;
  readonly cells: readonly string[];
  /** The cells before trimming, if any differs. `writtenCell` reads them. */
  readonly raw?: readonly string[];
}

/** Of equally good ones the first is taken, since a comma is the likeliest to be part of a cell. */
export const DELIMITERS: readonly Delimiter[] = ['\t', ';', '|', ','];
const SAMPLE_CHARACTERS = 2 ** 20;
const SAMPLE_LINES = 200;
/** Stands for quotes, of which the parser keeps no trace. Text that holds it is refused beforehand. */
const QUOTED = '\0';
const QUOTED_UNDER_ANY_DELIMITER = /(^|[,;\t|])[ \u00a0]*(?:"[^"]*")+(?=[ \u00a0]*(?:[,;\t|]|$))/gm;

/** A quote after a space does not open a cell for the parser, but does for the person who typed it. */
function prepareQuotes(text: string, delimiter: Delimiter): string {
  return text.replace(
    new RegExp(`(^|[${delimiter}])[ \u00a0]*((?:"[^"]*")+)`, 'gm'),
    (_, before: string, cell: string) =>
      /\s/.test(cell[1] + cell[cell.length - 2]) ? `${before}"${QUOTED}${cell.slice(1)}` : before + cell,
  );
}

function unmarked(cell: string): string {
  return cell[0] === QUOTED ? cell.slice(1) : cell;
}

export function writtenCell({ cells, raw = cells }: Line, column: number): string {
  return unmarked(raw[column]);
}

/** Whether the cell starts or ends with a space inside its quotes, where that is no padding. */
export function hasQuotedSpace({ raw }: Line, column: number): boolean {
  return raw?.[column][0] === QUOTED;
}

/** `empty` has the numbers of the lines without a value, but for blank ones at the end. */
export function parseLines(text: string, delimiter: Delimiter): { lines: Line[]; empty: number[] } {
  const { data, errors } = Papa.parse<string[]>(prepareQuotes(text, delimiter), { delimiter, newline: '\n' });
  const lines: Line[] = [];
  const empty: number[] = [];
  let number = 1;
  for (const [row, raw] of data.entries()) {
    if (row === errors[0]?.row) {
      throw invalidData(
        `Line ${number} has a quote that is not closed, or text after one. Write a quote within a cell as "".`,
      );
    }
    const cells = raw.map((cell) => unmarked(cell).trim().normalize());
    if (!cells.some(Boolean)) empty.push(number);
    else lines.push(raw.every((cell, j) => cell === cells[j]) ? { number, cells } : { number, cells, raw });
    number++;
    for (const cell of raw) if (cell.includes('\n')) number += cell.split('\n').length - 1;
  }
  const ending = text.slice(text.trimEnd().length).split('\n');
  const lastLine = number - ending.length + ending.findLastIndex((line, i) => i === 0 || line.includes(delimiter));
  return { lines, empty: empty.filter((line) => line <= lastLine) };
}

/** How many lines have the commonest number of cells, if that is above one. Quotes within a cell break a tie. */
function fitOf(lines: readonly string[], delimiter: Delimiter): number {
  const widths = new Map<number, number>();
  let [counted, hasStrayQuotes] = [0, false];
  for (const line of lines) {
    const cells = line.split(delimiter).map((cell) => cell.trim());
    if (!cells.some(Boolean)) continue;
    widths.set(cells.length, (widths.get(cells.length) ?? 0) + 1);
    hasStrayQuotes ||= cells.some((cell) => cell !== QUOTED && cell.includes(QUOTED));
    if (++counted === SAMPLE_LINES) break;
  }
  const [width, count] = Array.from(widths).sort((a, b) => b[1] - a[1] || b[0] - a[0])[0] ?? [1, 0];
  return width > 1 ? count - Number(hasStrayQuotes) / 2 : 0;
}

/** The one that gives the most lines the same number of cells. What stands in quotes separates nothing. */
export function guessDelimiter(text: string): Delimiter {
  const sample = text.slice(0, SAMPLE_CHARACTERS);
  // One column with decimal commas, as Excel saves it where the separator would be a semicolon.
  const [first, ...rest] = sample.trim().split('\n');
  if (!/[,;\t|]/.test(first) && sample.includes(',') && rest.every((line) => /^(-?\d+(,\d+)?)?$/.test(line)))
    return ';';
  const lines = sample.replace(QUOTED_UNDER_ANY_DELIMITER, `$1${QUOTED}`).split('\n');
  const fits = DELIMITERS.map((delimiter) => fitOf(lines, delimiter));
  return fits.some(Boolean) ? DELIMITERS[fits.indexOf(Math.max(...fits))] : ',';
}
