// A column's distinct cells, which are what the rules judge.

import { describe } from '../core/errors.js';
import type { Cells } from './cells.js';
import { tidy } from './lines.js';
import type { Sheet } from './sheet.js';

/** The entries that are not missing, in the order of their first rows. */
export class Entries {
  readonly sheet: Sheet;
  readonly place: number;
  readonly cells: Cells;
  /** Trimmed. Two may be the same. */
  readonly texts: string[] = [];
  readonly counts: Int32Array;
  /** The index of each among the entries of `cells`. */
  private readonly codes: Int32Array;
  private readonly isMissing: (text: string) => boolean;

  constructor(sheet: Sheet, place: number, isMissing: (text: string) => boolean) {
    this.sheet = sheet;
    this.place = place;
    this.cells = sheet.cells[place] as Cells;
    this.isMissing = isMissing;
    const { entries, counts } = this.cells;
    const codes = new Int32Array(entries.length);
    for (let code = 0; code < entries.length; code++) {
      const text = tidy(entries[code]);
      if (!isMissing(text)) codes[this.texts.push(text) - 1] = code;
    }
    this.codes = codes.subarray(0, this.texts.length);
    this.counts = this.codes.map((code) => counts[code]);
  }

  get name(): string {
    return this.sheet.header.cells[this.place];
  }

  /** The rows that are not missing. */
  get total(): number {
    return this.counts.reduce((sum, count) => sum + count, 0);
  }

  /** With an entry for each distinct numeral too. This one is then out of date. */
  spelledOut(): Entries {
    const before = this.cells.entries;
    return this.cells.spellOut().entries === before ? this : new Entries(this.sheet, this.place, this.isMissing);
  }

  without(mark: RegExp): Entries {
    if (!this.texts.some((text) => mark.test(text))) return this;
    return new Entries(this.sheet, this.place, (text) => this.isMissing(text) || mark.test(text));
  }

  /** Whether more than `count` distinct cells that are not missing pass the test. */
  hasMore(count: number, test: (text: string) => boolean): boolean {
    const [seen, passed] = [new Set<string>(), new Set<string>()];
    return !this.cells.every((cell) => {
      if (seen.has(cell)) return true;
      seen.add(cell);
      if (!this.isMissing(tidy(cell)) && test(tidy(cell))) passed.add(tidy(cell));
      return passed.size <= count;
    });
  }

  /** As the parser gave it. */
  raw(index: number): string {
    return this.cells.entries[this.codes[index]];
  }

  lineOf(index: number): number {
    return this.sheet.lineOf(this.cells.firstRowOf(this.codes[index]));
  }

  placeOf(index: number): string {
    return `Line ${this.lineOf(index)}, column ${describe(this.name)}`;
  }

  quote(index: number): string {
    return `${this.placeOf(index)} is ${describe(this.texts[index])}`;
  }

  /** Each row's code, given one for each entry. */
  toCodes(codeOf: (index: number) => number): Int32Array {
    const recoded = new Int32Array(this.cells.entries.length).fill(-1);
    for (let index = 0; index < this.codes.length; index++) recoded[this.codes[index]] = codeOf(index);
    return this.cells.toCodes(recoded);
  }

  toNumbers(values: ArrayLike<number>, decimal: '.' | ','): ReturnType<Cells['toNumbers']> {
    const all = new Float64Array(this.cells.entries.length).fill(Number.NaN);
    for (let index = 0; index < this.codes.length; index++) all[this.codes[index]] = values[index];
    return this.cells.toNumbers(all, decimal);
  }
}
