import { describe, invalidData } from '../../core/errors.js';
import { isList } from '../../core/options.js';
import type { NumericArray } from '../../core/types.js';
import { warn } from '../../core/warnings.js';
import type { CellWriter, Names, Source } from './types.js';

export function columnCount(count: number): string {
  return count === 1 ? '1 column' : `${count} columns`;
}

export function fitsFloat32(list: ArrayLike<unknown>): boolean {
  if (!ArrayBuffer.isView(list)) return false;
  const typed = list as unknown as NumericArray;
  return typed.BYTES_PER_ELEMENT < 4 || typed[Symbol.toStringTag] === 'Float32Array';
}

export function isBigInts(list: ArrayLike<unknown>): list is BigInt64Array | BigUint64Array {
  return typeof list[0] === 'bigint' && ArrayBuffer.isView(list);
}

/** The names of models that have been warned of. */
const doubted = new WeakSet<object>();

/** A record lists keys such as "2023" first, wherever they were written, so the order may not be the one expected. */
function warnOfMovedNames(names: readonly string[]): void {
  const isIndex = (name: string): boolean => /^(0|[1-9]\d{0,8})$/.test(name);
  if (!isIndex(names[0]) || isIndex(names[names.length - 1]) || doubted.has(names)) return;
  doubted.add(names);
  warn(
    `An array is read in the order of featureNames, which starts with ${describe(names[0])}: JavaScript puts names ` +
      'that are whole numbers first, wherever they stood. Pass records, which are matched by name.',
  );
}

/** An array of arrays or typed arrays. */
export class ListSource implements Source {
  readonly form = 'lists';
  readonly rows: number;
  private readonly lists: readonly ArrayLike<unknown>[];

  constructor(lists: readonly ArrayLike<unknown>[]) {
    this.lists = lists;
    this.rows = lists.length;
  }

  get isSinglePrecision(): boolean {
    return this.lists.every(fitsFloat32);
  }

  header(): { cols: number; names: Names } {
    const cols = this.lists[0]?.length ?? 0;
    this.checkWidth(cols, 'row 0 has');
    return { cols, names: undefined };
  }

  match(cols: number, names: Names): undefined {
    this.checkWidth(cols, 'the model was fitted on');
    if (names && this.rows > 0) warnOfMovedNames(names);
  }

  write(writer: CellWriter): boolean {
    const { cols, data, numeric } = writer;
    for (let row = 0, at = 0; row < this.rows; row++, at += cols) {
      const cells = this.lists[row];
      if (writer.allNumeric && ArrayBuffer.isView(cells) && typeof cells[0] === 'number') {
        data.set(cells as ArrayLike<number>, at);
        continue;
      }
      for (let j = 0; j < cols; j++) {
        const value = cells[j];
        data[at + j] = typeof value === 'number' && numeric[j] === 1 ? value : writer.encode(value, row, j);
      }
    }
    return true;
  }

  private checkWidth(cols: number, whose: string): void {
    const { lists } = this;
    for (let i = 0; i < lists.length; i++) {
      if (!isList(lists[i])) throw invalidData(`Row ${i} is ${describe(lists[i])}, but row 0 is an array.`);
      if (lists[i].length !== cols) {
        throw invalidData(`Row ${i} has ${columnCount(lists[i].length)}, but ${whose} ${cols}.`);
      }
    }
  }
}
