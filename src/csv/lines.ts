// From text to rows of cells, by Papa Parse, a block of whole lines at a time.

import Papa from 'papaparse';
import { invalidData, type LanewiseError } from '../core/errors.js';

export type Delimiter = ',' | ';' | '\t' | '|' | ' ';

/** A row's cells, trimmed, and the line of the file on which it starts, counted from 1. */
export interface Line {
  readonly number: number;
  readonly cells: readonly string[];
}

/** Rows as the parser gives them, the line on which each starts, and what is left for the next block. */
export interface Block {
  readonly rows: string[][];
  readonly numbers: number[];
  readonly rest: string;
  readonly nextLine: number;
  /** The last line that has more than spaces, or 0. */
  readonly lastWritten: number;
}

/** Stands for quotes, of which the parser keeps no trace. Text that holds it is refused beforehand. */
export const QUOTED = '\0';

export function asWritten(cell: string): string {
  return cell[0] === QUOTED ? cell.slice(1) : cell;
}

export function tidy(cell: string): string {
  const trimmed = asWritten(cell).trim();
  return /[\u0300-\uffff]/.test(trimmed) ? trimmed.normalize() : trimmed;
}

export function isBlank(cell: string): boolean {
  if (cell === '') return true;
  const first = cell.charCodeAt(0);
  return (first <= 32 || first > 126) && asWritten(cell).trim() === '';
}

/** Whether the cell starts or ends with a space inside its quotes, where that is no padding. */
export function hasQuotedSpace(cell: string): boolean {
  return cell[0] === QUOTED;
}

export function countLineEnds(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

/** A quote after a space does not open a cell for the parser, but does for the person who typed it. */
function prepareQuotes(text: string, delimiter: Delimiter, isLast: boolean): string {
  const start = `(?:^|[${delimiter}])`;
  const spacedQuote = `"(?:(?<=${start}[ \u00a0]+")|(?<=${start}")\\s|(?<=\\s")(?:[\\s${delimiter}]|$))`;
  if (!new RegExp(spacedQuote, 'm').test(text)) return text;
  const stillOpen = isLast ? '' : '(?:"[^"]*")*"[^"]*(?![^])|';
  return text.replace(
    new RegExp(`(${start})[ \u00a0]*(${stillOpen}(?:"[^"]*")+)`, 'gm'),
    (_, before: string, cell: string) =>
      /\s/.test(cell[1] + cell[cell.length - 2]) ? `${before}"${QUOTED}${cell.slice(1)}` : before + cell,
  );
}

/** Spaces that line columns up separate them once. */
function squeezeSpaces(text: string): string {
  return text.replace(/("[^"]*")|^[ \t]+|[ \t]+$|([ \t]{2,}|\t)/gm, (_, quoted, run) => quoted ?? (run ? ' ' : ''));
}

export function openQuote(line: number): LanewiseError {
  return invalidData(
    `Line ${line} has a quote that is not closed, or text after one. Write a quote within a cell as "".`,
  );
}

/** `Papa.parse` makes a parser for each call, which keeps that call's text and cells alive until a full collection. */
const parsers = new Map<string, Papa.Parser>();
/** The parser's fast mode, for text without quotes, is the faster one only from about this many cells in a row. */
const WIDE_ROW = 20;

function parse(text: string, delimiter: Delimiter, hasQuotes: boolean): Papa.ParseResult<string[]> {
  const fastMode = !hasQuotes && text.split('\n', 1)[0].split(delimiter, WIDE_ROW).length === WIDE_ROW;
  const parser = parsers.get(delimiter + fastMode) ?? new Papa.Parser({ delimiter, newline: '\n', fastMode });
  parsers.set(delimiter + fastMode, parser);
  return parser.parse(text, 0, false);
}

function afterLines(text: string, count: number): string {
  let at = 0;
  for (let line = 0; line < count; line++) at = text.indexOf('\n', at) + 1;
  return text.slice(at);
}

/** Unless the text is the file's last, a row that it does not finish is left. */
export function parseBlock(text: string, delimiter: Delimiter, firstLine: number, isLast: boolean): Block {
  const end = isLast ? text.length : text.lastIndexOf('\n') + 1;
  const lines = delimiter === ' ' ? squeezeSpaces(text.slice(0, end)) : text.slice(0, end);
  const hasQuotes = lines.includes('"');
  const prepared = hasQuotes ? prepareQuotes(lines, delimiter, isLast) : lines;
  const { data: rows, errors } = parse(prepared, delimiter, hasQuotes);
  const [error] = errors;
  const hasLongRows = hasQuotes && countLineEnds(lines) >= rows.length;
  const numbers: number[] = [];
  let line = firstLine;
  for (const row of rows) {
    numbers.push(line++);
    if (hasLongRows) for (const cell of row) line += countLineEnds(cell);
  }
  if (error && (isLast || error.code !== 'MissingQuotes')) throw openQuote(numbers[error.row as number]);
  const written = lines.trimEnd().length;
  const lastWritten = written > 0 ? line - 1 - countLineEnds(lines.slice(written)) : 0;
  if (isLast) return { rows, numbers, rest: '', nextLine: line, lastWritten };
  // The last row is the empty one after the line end, or the one whose quote is open.
  rows.pop();
  const nextLine = numbers.pop() ?? firstLine;
  return {
    rows,
    numbers,
    rest: error ? afterLines(text, nextLine - firstLine) : text.slice(end),
    nextLine,
    lastWritten,
  };
}
