// Formats results, and merges them into the generated tables of docs/performance.md.

import { readFileSync, writeFileSync } from 'node:fs';

const PAGE = new URL('../docs/performance.md', import.meta.url);

function rounded(value) {
  return value.toLocaleString('en-US', { maximumSignificantDigits: 3 });
}

export function duration(ms) {
  if (ms >= 1000) return `${rounded(ms / 1000)} s`;
  return ms >= 0.1 ? `${rounded(ms)} ms` : `${rounded(1000 * ms)} µs`;
}

export function comparisonHolds({ ours, theirs, must = 0, answers }) {
  return answers.ok && theirs / ours >= must;
}

export function budgetHolds({ value, most = Number.POSITIVE_INFINITY }) {
  return value <= most;
}

export function comparisonCells(result) {
  const { row, peer, ours, theirs, must, answers } = result;
  const target = `${must ? `${must}×` : ''}${comparisonHolds(result) ? '' : ' (missed)'}`;
  return [row, peer, duration(theirs), duration(ours), `**${rounded(theirs / ours)}×**`, target, answers.text];
}

export function budgetCells(budget) {
  const { what, value, most, unit } = budget;
  return [what, rounded(value) + unit, most ? `${most}${unit}${budgetHolds(budget) ? '' : ' (missed)'}` : ''];
}

const POOL_MUST = 1.6;

export function poolHolds({ one, two, isSame }) {
  return isSame && one / two >= POOL_MUST;
}

export function poolCells(result) {
  const { row, one, two, peerOne, peerTwo } = result;
  const peer = peerTwo
    ? [duration(peerOne), duration(peerTwo), `${rounded(peerOne / peerTwo)}×`, `${rounded(peerTwo / two)}×`]
    : ['', '', '', ''];
  return [
    row,
    duration(one),
    duration(two),
    `**${rounded(one / two)}×**`,
    `${POOL_MUST}×${poolHolds(result) ? '' : ' (missed)'}`,
    ...peer,
  ];
}

export function shapeHolds({ cells }) {
  return cells.every(({ ok }) => ok);
}

export function shapeCells({ name, cells }) {
  const figure = (ratio) => ratio.toLocaleString('en-US', { maximumSignificantDigits: 2 });
  return [name, ...cells.map(({ ratio, ok }) => `${figure(ratio)}×${ok ? '' : ' (answers differ)'}`)];
}

const RECALLS = [0.9, 0.95, 0.99];

export function recallHolds({ found }) {
  return found.every((recall, i) => recall >= RECALLS[i] - 0.02);
}

export function recallCells(result) {
  return [result.what, ...result.found.map((recall) => recall.toFixed(3) + (recallHolds(result) ? '' : ' (missed)'))];
}

export function tableLine(cells) {
  return `| ${cells.join(' | ')} |`;
}

/** Rewrites what stands between `<!-- name -->` and `<!-- end -->`. Tells whether the page has such a section. */
export function rewriteSection(name, rewrite) {
  const page = readFileSync(PAGE, 'utf8');
  const opening = `<!-- ${name} -->\n`;
  if (!page.includes(opening)) return false;
  const start = page.indexOf(opening) + opening.length;
  const end = page.indexOf('<!-- end -->', start);
  const lines = rewrite(page.slice(start, end).split('\n').filter(Boolean));
  writeFileSync(PAGE, `${page.slice(0, start)}${lines.join('\n')}\n${page.slice(end)}`);
  return true;
}

/** Replaces the lines whose first `keyCells` cells match, and appends the rest, so a filtered run keeps the others. */
export function mergeTable(name, keyCells, rows) {
  const keyOf = (line) =>
    line
      .split('|', keyCells + 1)
      .join('|')
      .replace(/fastest: .*/, 'fastest');
  return rewriteSection(name, (lines) => {
    const merged = new Map([...lines, ...rows.map(tableLine)].map((line) => [keyOf(line), line]));
    return Array.from(merged.values());
  });
}
