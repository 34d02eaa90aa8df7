// The file is a header, a section for each tree, and a footer. The first two are lines of key=value.

import { describe, invalidModel } from '../../core/errors.js';
import { checkLimit } from '../limits.js';

const END_OF_TREES = '\nend of trees';
const TREE = '\nTree=';

export function parseNumber(word: string): number {
  if (word === 'inf') return Number.POSITIVE_INFINITY;
  if (word === '-inf') return Number.NEGATIVE_INFINITY;
  return word === '' ? Number.NaN : Number(word);
}

export class Section {
  readonly name: string;
  private readonly lines: string;

  /** `lines` has a line feed before each key. */
  constructor(name: string, lines: string) {
    this.name = name;
    this.lines = lines;
  }

  has(key: string): boolean {
    return this.lines.includes(`\n${key}`);
  }

  text(key: string): string {
    const { lines } = this;
    const at = lines.indexOf(`\n${key}=`);
    if (at < 0) throw invalidModel(`${this.name} has no ${key}.`);
    let end = lines.indexOf('\n', at + 1);
    if (end < 0) end = lines.length;
    while (lines[end - 1] === '\r' || lines[end - 1] === ' ') end--;
    return lines.slice(at + key.length + 2, end);
  }

  integer(key: string, least: number): number {
    const text = this.text(key);
    const value = parseNumber(text);
    if (Number.isInteger(value) && value >= least) return value;
    throw invalidModel(`${key} in ${this.name} is ${describe(text)}, not a whole number of at least ${least}.`);
  }

  words(key: string, length: number): string[] {
    const text = this.text(key);
    const words = text === '' ? [] : text.split(' ', length + 1);
    if (words.length !== length) throw invalidModel(`${key} in ${this.name} does not have ${length} values.`);
    return words;
  }

  numbers(key: string, length: number): number[] {
    return this.words(key, length).map(parseNumber);
  }

  /** From `least` up to, but not including, `end`. */
  integers(key: string, length: number, least: number, end: number): number[] {
    const values = this.numbers(key, length);
    if (values.every((value) => Number.isInteger(value) && value >= least && value < end)) return values;
    throw invalidModel(`${key} in ${this.name} has a value that is out of range.`);
  }
}

export function splitSections(text: string): { header: Section; trees: Section[]; footer: string } {
  const end = text.indexOf(END_OF_TREES);
  if (end < 0) throw invalidModel('it is cut short: the line "end of trees" is lacking.');
  const starts: number[] = [];
  for (let at = text.indexOf(TREE); at >= 0 && at < end; at = text.indexOf(TREE, at + 1)) {
    checkLimit('trees', starts.push(at));
  }
  const header = new Section('its header', text.slice(0, starts[0] ?? end));
  // The sizes themselves change with the line ends, but their number shows a tree that was lost.
  if (header.has('tree_sizes=')) header.words('tree_sizes', starts.length);
  const trees = starts.map((start, t) => new Section(`tree ${t}`, text.slice(start, starts[t + 1] ?? end)));
  return { header, trees, footer: text.slice(end) };
}
