// Checks each row against the header, and hands its cells to their columns.

import { describe, invalidData, type LanewiseError } from '../core/errors.js';
import { checkTableSize } from '../data/limits.js';
import { Cells, type Scratch, scratchFor } from './cells.js';
import { repeatsHeader } from './header.js';
import { checkWidth, filled, type Layout, type SheetOptions, widthOf, wrongWidth } from './layout.js';
import { checkDistinctCount } from './limits.js';
import { type Block, type Delimiter, isBlank, tidy } from './lines.js';
import { numeralMarkTest } from './missing.js';
import { nameFinder } from './names.js';
import { looksNumeric } from './numerals.js';
import type { Sheet } from './sheet.js';
import { Tape, type WholeArray } from './tape.js';

const TOTAL = /^[\0\s]*(grand |sub)?(totals?|sum|average|mean):?\s*$/i;
/** With fewer rows in a batch, a wide file's time goes to changing columns. */
const FEWEST_ROWS = 32;
const EMPTY_LINES_NAMED = 10;

export class RowCollector {
  readonly named: Pick<Sheet, 'header' | 'hasHeader'>;
  private readonly layout: Layout;
  private readonly delimiter: Delimiter;
  /** By the place in a row, unnamed columns included. */
  private readonly columns: (Cells | undefined)[];
  private readonly isMark: ((cell: string) => boolean) | undefined;
  /** Text that a row which repeats the header must have in a cell. It rules out nearly every row at once. */
  private readonly probe: { place: number; text: string } | undefined;
  private batch: string[][] = [];
  private batchLines: number[] = [];
  private scratch: Scratch = scratchFor(0);
  /** How far each row's line is ahead of the row's number. */
  private readonly leads = new Tape();
  private last: readonly string[] = [];
  private loneCells = 0;
  /** How often the columns that are not kept have each word for a total. */
  private readonly totals = new Map<string, number>();
  private readonly emptyLines: number[] = [];
  private emptyCount = 0;
  /** Blank lines at the end do not count. */
  private emptyBeforeEnd = 0;

  constructor(layout: Layout, delimiter: Delimiter, { drop = [], missing }: SheetOptions) {
    const { header, written } = layout;
    const dropped = new Set(drop.map(nameFinder(header.cells)));
    this.named = { header: { ...header, cells: header.cells.filter(Boolean) }, hasHeader: written !== undefined };
    this.layout = layout;
    this.delimiter = delimiter;
    this.columns = header.cells.map((name, j) => ((name ? !dropped.has(j) : j === 0) ? new Cells() : undefined));
    this.isMark = numeralMarkTest(missing);
    if (written && widthOf(written) > 1) {
      const place = written.cells.findIndex(Boolean);
      this.probe = { place, text: /^[ -~]*/.exec(written.cells[place])?.[0] ?? '' };
    }
  }

  add({ rows, numbers, lastWritten }: Block): void {
    const { header, written } = this.layout;
    const firstLine = header.number + (written ? 1 : 0);
    const { probe } = this;
    for (let i = 0; i < rows.length; i++) {
      const row = rows[i];
      if (numbers[i] < firstLine) continue;
      const isPlain = row.length === header.cells.length && !isBlank(row[0]) && (row.length < 2 || !isBlank(row[1]));
      if (!isPlain && !this.admit(row, numbers[i], lastWritten)) continue;
      if (probe && row[probe.place].includes(probe.text)) this.checkIsNoHeader(row, numbers[i]);
      this.emptyBeforeEnd = this.emptyCount;
      this.batch.push(row);
      this.batchLines.push(numbers[i]);
    }
    if (this.batch.length >= FEWEST_ROWS) this.flush();
  }

  finish(): Sheet {
    this.flush();
    const { columns, leads } = this;
    const names = this.layout.header.cells;
    let lines: WholeArray | undefined;
    const lineOf = (row: number): number => {
      lines ??= leads.toArray();
      return row + lines[row];
    };
    if (leads.length > 0) this.checkLastRow(lineOf(leads.length - 1));
    const hasLabels = names[0] === '' && !columns[0]?.entries.every(isBlank);
    if (hasLabels) this.checkLabels(columns[0] as Cells, lineOf(0));
    return {
      ...this.named,
      delimiter: this.delimiter,
      rows: leads.length,
      cells: columns.filter((_, j) => names[j] !== ''),
      rowLabels: hasLabels ? columns[0] : undefined,
      emptyLines: { count: this.emptyBeforeEnd, first: this.emptyLines.slice(0, this.emptyBeforeEnd) },
      lineOf,
    };
  }

  /** Whether the row has a value. One that stops short of unnamed columns is filled up. */
  private admit(row: string[], number: number, lastWritten: number): boolean {
    const first = row.findIndex((cell) => !isBlank(cell));
    if (first < 0) {
      if (this.emptyCount++ < EMPTY_LINES_NAMED) this.emptyLines.push(number);
      if (row.length > 1 || number <= lastWritten) this.emptyBeforeEnd = this.emptyCount;
      return false;
    }
    const width = this.columns.length;
    if (row.length !== width) checkWidth(this.layout, { number, cells: row.map(tidy) });
    while (row.length < width) row.push('');
    if (!row.some((cell, j) => j > first && !isBlank(cell))) this.loneCells++;
    return true;
  }

  private checkIsNoHeader(row: readonly string[], number: number): void {
    const { written } = this.layout;
    const { place } = this.probe as { place: number };
    if (!written || tidy(row[place]) !== written.cells[place]) return;
    if (!repeatsHeader(written, { number, cells: row.map(tidy) })) return;
    throw invalidData(
      `Line ${number} repeats the header. Delete it or, if both lines are data and the file has no header, set header: false (--no-header).`,
    );
  }

  private flush(): void {
    const { batch, batchLines, leads } = this;
    if (batch.length === 0) return;
    if (this.scratch.codes.length < batch.length) this.scratch = scratchFor(2 * batch.length);
    let [kept, distinct] = [0, 0];
    for (const [place, cells] of this.columns.entries()) {
      if (cells) cells.append(batch, place, this.scratch, this.isMark);
      else this.skip(place);
      kept += cells ? 1 : 0;
      distinct += cells?.entries.length ?? 0;
    }
    const ahead = this.scratch.codes.subarray(0, batch.length);
    for (let i = 0; i < batch.length; i++) ahead[i] = batchLines[i] - leads.length - i;
    leads.append(ahead, ahead[batch.length - 1]);
    checkDistinctCount(distinct);
    checkTableSize('The CSV', leads.length, kept, 0);
    this.last = batch[batch.length - 1];
    this.batch = [];
    this.batchLines = [];
  }

  private skip(place: number): void {
    const isNamed = this.layout.header.cells[place] !== '';
    for (const row of this.batch) {
      const cell = row[place];
      if (!isNamed && !isBlank(cell)) throw this.unnamed(place);
      if (TOTAL.test(cell)) this.totals.set(tidy(cell), (this.totals.get(tidy(cell)) ?? 0) + 1);
    }
  }

  private unnamed(place: number): LanewiseError {
    return invalidData(
      `Column ${place + 1} has values, but no name on line ${this.layout.header.number}. Name it or, if that line is a title, delete the line.`,
    );
  }

  /** A first column without a name is the row labels that R and pandas write, if no two are the same. */
  private checkLabels(labels: Cells, firstLine: number): void {
    if (labels.ascends()) return;
    if (new Set(labels.spellOut().entries.map(tidy)).size === this.leads.length) return;
    throw this.layout.isShort ? wrongWidth(this.layout, firstLine, this.columns.length) : this.unnamed(0);
  }

  private timesOf(word: string): number {
    let times = this.totals.get(word) ?? 0;
    for (const cells of this.columns) {
      for (const [entry, cell] of cells?.entries.entries() ?? []) {
        if (tidy(cell) === word) times += (cells as Cells).counts[entry];
      }
    }
    return times;
  }

  private checkLastRow(number: number): void {
    const last = this.last.map(tidy);
    const first = last.find(Boolean) as string;
    const isTotal = TOTAL.test(first) && this.timesOf(first) === last.filter((cell) => cell === first).length;
    const isAlone = filled(this.layout.header.cells) > 2 && filled(last) === 1 && this.loneCells === 1;
    if (isTotal || (isAlone && !looksNumeric(first))) {
      throw invalidData(
        `Line ${number} starts with ${describe(first)}, and seems to be a total or a note. Delete it or, if it is data, move it up.`,
      );
    }
  }
}
