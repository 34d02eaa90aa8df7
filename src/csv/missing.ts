// The marks for a missing cell.

import { MISSING_MARK, NUMERAL } from '../data/column-kinds.js';
import { tidy } from './lines.js';

type CellTest = (cell: string) => boolean;

/** What Python and pandas print. "None" is also a common category, so these are missing only among numbers and dates. */
export const PYTHON_MARK = /^(none|<na>|nat)$/i;

/** A mark such as -999 is also -999.0. Gives nothing if no mark is a number. */
export function numeralMarkTest(marks: readonly string[] | undefined): CellTest | undefined {
  const numerals = marks?.map(tidy).filter((mark) => NUMERAL.test(mark.replace(',', '.'))) ?? [];
  if (numerals.length === 0) return undefined;
  const values = new Set(numerals.filter((mark) => NUMERAL.test(mark)).map(Number));
  const spellings = new Set(numerals);
  return (cell) => (values.has(Number(cell)) && NUMERAL.test(cell.trim())) || spellings.has(cell.trim());
}

/** For tidy cells. An empty one is missing whatever the marks. */
export function missingTest(marks: readonly string[] | undefined): CellTest {
  if (!marks) return (cell) => cell.length <= 4 && MISSING_MARK.test(cell);
  const words = new Set(['', ...marks.map((mark) => tidy(mark).toLowerCase())]);
  const isNumeral = numeralMarkTest(marks);
  return (cell) => words.has(cell.toLowerCase()) || (isNumeral?.(cell) ?? false);
}
