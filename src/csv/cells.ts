// The cells of one column, held in little room and with their spelling, since only the last row settles what they are.

import { Dictionary } from './dictionary.js';
import { divisorOf, LONG, NO_SHAPE, shapeOf, spell, TAIL, valueWithTail } from './shapes.js';
import { arrayFor, Tape, type WholeArray } from './tape.js';

/** Room for one column of a batch of rows. */
export interface Scratch {
  readonly codes: Int32Array;
  readonly digits: Float64Array;
  readonly tails: Int32Array;
  /** Pairs of a shape and its code, by a hash of the shape. A Map would cost as much as reading the numeral. */
  readonly recent: Int32Array;
  /** The codes of the cells that are one ASCII character, which are most of many tables. */
  readonly singles: Int32Array;
}

const RECENT_BITS = 7;
const ASCII = 128;

export function scratchFor(rows: number): Scratch {
  return {
    codes: new Int32Array(rows),
    digits: new Float64Array(rows),
    tails: new Int32Array(rows),
    singles: new Int32Array(ASCII),
    recent: new Int32Array(2 << RECENT_BITS),
  };
}

/** Additions to one count wait for each other, so a run of four equal codes, as in a column of mostly zeros, takes one. */
function countCodes(codes: WholeArray, counts: Int32Array): void {
  let i = 0;
  for (; i + 3 < codes.length; i += 4) {
    const code = codes[i];
    if (((code ^ codes[i + 1]) | (code ^ codes[i + 2]) | (code ^ codes[i + 3])) === 0) counts[code] += 4;
    else for (let k = i; k < i + 4; k++) counts[codes[k]]++;
  }
  for (; i < codes.length; i++) counts[codes[i]]++;
}

/** Each row has the code of an entry: a distinct cell, or the first of the plain numerals that have one shape. */
export class Cells {
  private dictionary = new Dictionary();
  private codes = new Tape();
  private readonly shapeCodes = new Map<number, number>();
  private digits = new Tape();
  private tails = new Tape();
  /** The long numerals of each batch, joined. */
  private long: string[] = [];
  private tally: Int32Array | undefined;

  /** As the parser gave them, in the order of their first rows. */
  get entries(): readonly string[] {
    return this.dictionary.strings;
  }

  /** How many rows each entry has. */
  get counts(): Int32Array {
    if (this.tally) return this.tally;
    const counts = new Int32Array(this.entries.length);
    for (const page of this.codes.pages) countCodes(page, counts);
    this.tally = counts;
    return counts;
  }

  /** Numerals that `standsAlone` accepts get entries of their own. */
  append(
    rows: readonly (readonly string[])[],
    place: number,
    { codes, digits, tails, recent, singles }: Scratch,
    standsAlone?: (cell: string) => boolean,
  ): void {
    const { dictionary } = this;
    const long: string[] = [];
    let count = 0;
    let most = 0;
    let tailCount = 0;
    recent.fill(NO_SHAPE);
    singles.fill(-1);
    for (let i = 0; i < rows.length; i++) {
      const cell = rows[i][place];
      const single = cell.length === 1 ? cell.charCodeAt(0) : ASCII;
      if (single < ASCII) {
        if (singles[single] < 0) singles[single] = dictionary.codeOf(cell);
        codes[i] = singles[single];
        continue;
      }
      const shape = shapeOf(cell, digits, tails, count);
      if (shape === NO_SHAPE || standsAlone?.(cell)) {
        codes[i] = dictionary.codeOf(cell);
        continue;
      }
      const slot = (Math.imul(shape, 0x9e3779b1) >>> (32 - RECENT_BITS)) << 1;
      if (recent[slot] !== shape) {
        recent[slot] = shape;
        recent[slot + 1] = this.shapeCodes.get(shape) ?? this.addShape(shape, cell);
      }
      codes[i] = recent[slot + 1];
      if (shape & TAIL) tails[tailCount++] = tails[count];
      if (shape & LONG) long.push(cell);
      else if (digits[count++] > most) most = digits[count - 1];
    }
    this.codes.append(codes.subarray(0, rows.length), dictionary.strings.length);
    if (count > 0) this.digits.append(digits.subarray(0, count), most);
    if (tailCount > 0) this.tails.append(tails.subarray(0, tailCount), 9999);
    // The empty item makes the join a copy even of one numeral.
    if (long.length > 0) this.long.push([...long, ''].join('\n'));
  }

  firstRowOf(entry: number): number {
    return this.codes.toArray().indexOf(entry);
  }

  /** Each row's entry, or what `recoded` has for it. */
  toCodes(recoded?: Int32Array): Int32Array {
    const codes = this.codes.copyTo(new Int32Array(this.codes.length));
    if (recoded) for (let row = 0; row < codes.length; row++) codes[row] = recoded[codes[row]];
    return codes;
  }

  /** `values` has each entry's value, and is not read for those that stand for a shape. */
  toNumbers(values: Float64Array, decimal: '.' | ','): WholeArray {
    // 0 for an entry of its own, and NaN where a division is not enough.
    const divisors = new Float64Array(values.length);
    for (const [shape, code] of this.shapeCodes)
      divisors[code] = shape & (LONG | TAIL) ? Number.NaN : divisorOf(shape, decimal);
    const Type = this.narrowestFor(values, divisors);
    // The digits wait at the end, where no row overtakes them.
    const numbers = this.digits.copyTo(new Type(this.codes.length));
    const nextLong = this.longReader();
    const [shapes, tails] = [this.shapes, this.tails.toArray()];
    let next = numbers.length - this.digits.length;
    let nextTail = 0;
    let row = 0;
    for (const page of this.codes.pages) {
      for (let i = 0; i < page.length; i++) {
        const divisor = divisors[page[i]];
        if (divisor === 0) numbers[row++] = values[page[i]];
        else if (!Number.isNaN(divisor)) numbers[row++] = numbers[next++] / divisor;
        else if (shapes[page[i]] & TAIL)
          numbers[row++] = valueWithTail(shapes[page[i]], numbers[next++], tails[nextTail++]);
        else numbers[row++] = Number(decimal === '.' ? nextLong() : nextLong().replace(',', '.'));
      }
    }
    return numbers;
  }

  /** Calls `visit` with each row's cell, for as long as it gives `true`. */
  every(visit: (cell: string) => boolean): boolean {
    const { entries, shapes } = this;
    const [digits, tails] = [this.digits.toArray(), this.tails.toArray()];
    const nextLong = this.longReader();
    let [next, nextTail] = [0, 0];
    return this.codes.pages.every((page) =>
      page.every((code) => {
        const shape = shapes[code];
        if (shape === NO_SHAPE) return visit(entries[code]);
        return visit(shape & LONG ? nextLong() : spell(shape, digits[next++], shape & TAIL ? tails[nextTail++] : 0));
      }),
    );
  }

  /** Gives every distinct cell an entry of its own. */
  spellOut(): this {
    if (this.shapeCodes.size === 0) return this;
    const dictionary = new Dictionary();
    const codes = new Int32Array(this.codes.length);
    let row = 0;
    this.every((cell) => {
      codes[row++] = dictionary.codeOf(cell);
      return true;
    });
    this.clear();
    this.dictionary = dictionary;
    this.codes.append(codes, dictionary.strings.length);
    return this;
  }

  clear(): void {
    this.dictionary = new Dictionary();
    this.codes = new Tape();
    this.digits = new Tape();
    this.tails = new Tape();
    this.long = [];
    this.shapeCodes.clear();
    this.tally = undefined;
  }

  /** Whether every cell is a whole number above the one before, as row numbers usually are. */
  ascends(): boolean {
    if (!this.entries.every((cell) => /^ *\d{1,15}$/.test(cell))) return false;
    const numbers = this.toNumbers(Float64Array.from(this.entries, Number), '.');
    return numbers.every((value, row) => row === 0 || value > numbers[row - 1]);
  }

  /** Each entry's. */
  private get shapes(): Int32Array {
    const shapes = new Int32Array(this.entries.length).fill(NO_SHAPE);
    for (const [shape, code] of this.shapeCodes) shapes[code] = shape;
    return shapes;
  }

  private addShape(shape: number, cell: string): number {
    const code = this.dictionary.add(cell);
    this.shapeCodes.set(shape, code);
    return code;
  }

  /** A digit and a comma take two bytes, so as doubles they would take four times the room of the file. */
  private narrowestFor(values: Float64Array, divisors: Float64Array): new (length: number) => WholeArray {
    let most = this.digits.most;
    for (const [entry, divisor] of divisors.entries()) {
      const value = divisor === 0 ? values[entry] : divisor;
      // An array of integers has no -0.
      const mayBeNegativeZero = divisor === 0 ? Object.is(value, -0) : /^ *-0/.test(this.entries[entry]);
      if (!Number.isInteger(value) || Math.abs(divisor) > 1 || mayBeNegativeZero) return Float64Array;
      most = Math.max(most, Math.abs(value), value < 0 ? 2 ** 16 : 0);
    }
    return arrayFor(most);
  }

  private longReader(): () => string {
    let [batch, from] = [0, 0];
    return () => {
      if (from === this.long[batch].length) [batch, from] = [batch + 1, 0];
      const start = from;
      from = this.long[batch].indexOf('\n', start) + 1;
      return this.long[batch].slice(start, from - 1);
    };
  }
}
