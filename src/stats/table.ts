import { plainText } from '../core/text.js';
import type { Term } from './inference.js';

export function figure(value: number, digits = 4): string {
  if (value === 0 || !Number.isFinite(value)) return String(value);
  const magnitude = Math.abs(value);
  if (magnitude < 1e-4 || magnitude >= 1e9) return value.toExponential(digits - 1);
  return magnitude >= 10 ** (digits - 1) ? value.toFixed(0) : value.toPrecision(digits);
}

export function probability(value: number): string {
  return value < 2e-16 ? '<2e-16' : figure(value, 3);
}

function stars(pValue: number): string {
  return pValue < 0.001 ? '***' : pValue < 0.01 ? '**' : pValue < 0.05 ? '*' : pValue < 0.1 ? '.' : '';
}

/** The terms in aligned columns. `letter` names the statistic. */
export function termLines(terms: readonly Term[], letter: 't' | 'z', level: number): string[] {
  const percent = (share: number): string => `${Number((100 * share).toPrecision(6))}%`;
  const header = [
    '',
    'Estimate',
    'Std. Error',
    `${letter} value`,
    `Pr(>|${letter}|)`,
    percent((1 - level) / 2),
    percent((1 + level) / 2),
  ];
  const rows = terms.map(({ name, coef, stdError, statistic, pValue, lower, upper, aliased }) => {
    const numbers = [
      figure(coef, 5),
      figure(stdError),
      figure(statistic),
      probability(pValue),
      figure(lower),
      figure(upper),
    ];
    return [plainText(name), ...(aliased ? ['aliased'] : numbers)];
  });
  const widths = header.map((title, j) =>
    rows.reduce((most, cells) => Math.max(most, cells[j]?.length ?? 0), title.length),
  );
  const align = (cells: string[]): string =>
    cells.map((cell, j) => (j === 0 ? cell.padEnd(widths[j]) : cell.padStart(widths[j]))).join('  ');
  return [
    align(header),
    ...rows.map((cells, i) => `${align(cells)} ${stars(terms[i].pValue)}`.trimEnd()),
    '---',
    'p below: *** 0.001, ** 0.01, * 0.05, . 0.1',
  ];
}
