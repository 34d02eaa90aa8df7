// A user's pattern for words. Saved, it is a string in the form that scikit-learn takes.

import { describe, invalidOption, messageOf } from '../core/errors.js';
import { patternText } from '../core/options.js';
import { TermTable } from './term-table.js';

/** With the underscore inside, so that a hyphen beside these cannot make a range. */
const WORD = '\\p{L}_\\p{N}';
/** JavaScript's own escapes know only ASCII, even under the flag u. These are Python's. */
const IN_CLASS: Record<string, string> = { w: WORD, W: '\\P{Any}', d: '\\p{Nd}', D: '\\P{Nd}' };

/** A function, because bundlers keep a template at the top level even where nothing uses it. */
function outsideClass(): Record<string, string> {
  const [afterWord, afterOther] = [`(?<=[${WORD}])`, `(?<![${WORD}])`];
  return {
    ...IN_CLASS,
    w: `[${WORD}]`,
    W: `[^${WORD}]`,
    b: `(?:${afterOther}(?=[${WORD}])|${afterWord}(?![${WORD}]))`,
    B: `(?:${afterWord}(?=[${WORD}])|${afterOther}(?![${WORD}]))`,
  };
}

/** The flag u refuses needless escapes such as \', which people write all the same. */
function translateEscape(character: string, meanings: Record<string, string>): string {
  if (/[a-z\d]/i.test(character)) return meanings[character] ?? `\\${character}`;
  return `\\u{${character.codePointAt(0)?.toString(16)}}`;
}

/** A class cannot hold a negated one, so \W is left out of it and tested by a lookahead. */
function translateClass(negation: string, members: string): string {
  let hasNonWord = false;
  const rest = members.replace(/\\(.)/gsu, (_, character) => {
    hasNonWord ||= character === 'W';
    return translateEscape(character, IN_CLASS);
  });
  if (!hasNonWord) return `[${negation}${rest}]`;
  const neither = `(?=[${WORD}])[^${rest}]`;
  return negation ? `(?:${neither})` : `(?:(?!${neither})[^])`;
}

export function compileTokenPattern(given: string | RegExp): RegExp {
  const text = patternText(given);
  const refusal = (problem: string): Error => invalidOption(`tokenPattern ${describe(text)} ${problem}.`);
  const [prefix, flags] = /^\(\?([a-z]+)\)/.exec(text) ?? ['', ''];
  if (/[^imsu]/.test(flags)) throw refusal('may have only the flags i, m, s and u');
  const source = text
    .slice(prefix.length)
    .replace(/\\(.)|\[(\^?)((?:\\.|[^\\\]])*)\]/gsu, (_, character, negation, members) =>
      character ? translateEscape(character, outsideClass()) : translateClass(negation, members),
    );
  let pattern: RegExp;
  let groups: number;
  try {
    pattern = new RegExp(source, Array.from(new Set(`${flags}gu`)).join(''));
    groups = (new RegExp(`|${source}`, 'u').exec('') as string[]).length - 1;
  } catch (error) {
    throw refusal(`is not a regular expression: ${messageOf(error).split(': ').at(-1)}`);
  }
  if (groups > 1) throw refusal('has more than one capturing group. Write the others as (?:…)');
  return pattern;
}

/** Terms whose words a pattern finds. Such a word may hold a space, and so be the same term as a phrase. */
export class PatternTermTable extends TermTable {
  private readonly pattern: RegExp;
  private readonly ids = new Map<string, number>();

  constructor(pattern: RegExp) {
    super();
    this.pattern = pattern;
  }

  /** Each match, or its group if the pattern has one. An empty one is no word. */
  override wordsOf(text: string): number[] {
    const words: number[] = [];
    for (const match of text.matchAll(this.pattern)) {
      const word = match[match.length - 1];
      if (word) words.push(this.add(word));
    }
    return words;
  }

  protected override add(term: string): number {
    let id = this.ids.get(term);
    if (id === undefined) {
      // A bare match would keep its whole document in memory.
      id = super.add(` ${term}`.slice(1));
      this.ids.set(this.terms[id], id);
    }
    return id;
  }
}
