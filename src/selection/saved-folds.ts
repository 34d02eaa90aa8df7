// Listed folds in a saved search. As lists of numbers they would outweigh most models.

import type { Fields } from '../core/saved/fields.js';
import type { Fold } from './splitters.js';

/** A `train` that is left out is made from the other folds, so this bounds how far a small file can expand. */
const MOST_FOLDS_TO_DERIVE = 32;
const BYTES = { least: 0, most: 255 };

/** A bit for each row if the rows ascend and that is shorter; otherwise each number in the fewest whole bytes. */
function packRows(rows: readonly number[]): object {
  const largest = rows.reduce((most, row) => Math.max(most, row), 0);
  const width = Math.max(1, Math.ceil((32 - Math.clz32(largest)) / 8));
  if (largest / 8 < rows.length * width && rows.every((row, i) => i === 0 || row > rows[i - 1])) {
    const mask = new Uint8Array((largest >> 3) + 1);
    for (const row of rows) mask[row >> 3] |= 1 << (row & 7);
    return { mask };
  }
  const bytes = new Uint8Array(rows.length * width).map((_, at) => rows[Math.floor(at / width)] >> (8 * (at % width)));
  return { width, bytes };
}

function unpackRows(saved: Fields): number[] {
  const rows: number[] = [];
  if (saved.has('mask')) {
    const mask = saved.array('mask', [Uint8Array], BYTES);
    for (let row = 0; row < 8 * mask.length; row++) if (mask[row >> 3] & (1 << (row & 7))) rows.push(row);
    return rows;
  }
  const [width, bytes] = [saved.integer('width', 1, 4), saved.array('bytes', [Uint8Array], BYTES)];
  saved.check('bytes', bytes.length % width === 0, `a multiple of ${width} in length`);
  for (let at = 0; at < bytes.length; at += width) {
    rows.push(bytes.subarray(at, at + width).reduceRight((row, byte) => row * 256 + byte, 0));
  }
  return rows;
}

/** The rows that the other folds test. */
function otherRows(tests: readonly number[][], fold: number, isSorted: boolean): number[] {
  const rows = tests.filter((_, i) => i !== fold).flat();
  return isSorted ? Array.from(Int32Array.from(rows).sort()) : rows;
}

/** Folds that list something other than row numbers stay as they are, for `fit` to refuse. */
export function packFolds(folds: readonly Fold[]): object {
  const isRow = (row: number): boolean => row === (row | 0) && row >= 0;
  if (!folds.every(({ train, test }) => train.every(isRow) && test.every(isRow))) return folds;
  const tests = folds.map(({ test }) => test);
  const packTrain = (train: readonly number[], fold: number): object | string => {
    for (const form of folds.length <= MOST_FOLDS_TO_DERIVE ? ['others', 'sorted'] : []) {
      const rows = otherRows(tests, fold, form === 'sorted');
      if (rows.length === train.length && rows.every((row, i) => row === train[i])) return form;
    }
    return packRows(train);
  };
  return { folds: folds.map(({ train, test }, fold) => ({ train: packTrain(train, fold), test: packRows(test) })) };
}

export function unpackFolds(saved: Fields): Fold[] {
  const folds = saved.objects('folds');
  const tests = folds.map((fold) => unpackRows(fold.object('test')));
  return folds.map((fold, i) => {
    const { train: form } = fold.values;
    const isDerived = (form === 'others' || form === 'sorted') && folds.length <= MOST_FOLDS_TO_DERIVE;
    const train = isDerived ? otherRows(tests, i, form === 'sorted') : unpackRows(fold.object('train'));
    return { train, test: tests[i] };
  });
}
