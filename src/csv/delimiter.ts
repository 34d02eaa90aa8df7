import { type Delimiter, QUOTED } from './lines.js';

/** Of equally good ones the first is taken, since a comma is the likeliest to be part of a cell. */
const GUESSED: readonly Delimiter[] = ['\t', ';', '|', ','];
/** A space is never guessed, since one column of words would fit it. */
export const DELIMITERS: readonly Delimiter[] = [...GUESSED, ' '];
const SAMPLE_LINES = 200;
const QUOTED_UNDER_ANY_DELIMITER = /(^|[,;\t|])[ \u00a0]*(?:"[^"]*")+(?=[ \u00a0]*(?:[,;\t|]|$))/gm;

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
export function guessDelimiter(sample: string): Delimiter {
  // One column with decimal commas, as Excel saves it where the separator would be a semicolon.
  const [first, ...rest] = sample.trim().split('\n');
  if (!/[,;\t|]/.test(first) && sample.includes(',') && rest.every((line) => /^(-?\d+(,\d+)?)?$/.test(line)))
    return ';';
  const lines = sample.replace(QUOTED_UNDER_ANY_DELIMITER, `$1${QUOTED}`).split('\n');
  const fits = GUESSED.map((delimiter) => fitOf(lines, delimiter));
  return fits.some(Boolean) ? GUESSED[fits.indexOf(Math.max(...fits))] : ',';
}
