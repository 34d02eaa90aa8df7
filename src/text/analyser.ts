// From documents to counts of their terms.

import { limitExceeded } from '../core/errors.js';
import { MAX_TABLE_BYTES } from '../data/limits.js';
import type { SparseRows } from '../data/sparse-matrix.js';
import { resized } from '../data/table.js';
import type { CountVectorizerOptions } from './options.js';
import { TermTable } from './term-table.js';
import { compileTokenPattern, PatternTermTable } from './token-pattern.js';

/** A column for each term met, counted or not, in order of first appearance. */
export interface TermCounts {
  readonly terms: readonly string[];
  readonly counts: SparseRows;
}

type Options = Required<
  Pick<CountVectorizerOptions, 'lowercase' | 'stripAccents' | 'tokenPattern' | 'stopWords' | 'ngramRange'>
>;

export class Analyser {
  /** Analysers with the same key give the same terms. */
  readonly key: string;
  private readonly options: Options;
  private readonly stopWords: ReadonlySet<string>;
  private readonly pattern: RegExp | null;

  constructor(options: Options) {
    const { lowercase, stripAccents, tokenPattern, stopWords, ngramRange } = options;
    this.options = options;
    this.pattern = tokenPattern === null ? null : compileTokenPattern(tokenPattern);
    this.key = JSON.stringify([lowercase, stripAccents, String(this.pattern), stopWords, ngramRange]);
    this.stopWords = new Set(stopWords?.map((word) => this.prepare(word)));
  }

  count(texts: readonly string[]): TermCounts {
    const table = this.pattern ? new PatternTermTable(this.pattern) : new TermTable();
    /** For each term, its latest entry. */
    const latest: number[] = [];
    const indptr = new Int32Array(texts.length + 1);
    let indices = new Int32Array(16);
    let data = new Float64Array(16);
    let size = 0;
    for (let row = 0; row < texts.length; row++) {
      const ids = this.termsOf(texts[row], table);
      while (latest.length < table.terms.length) latest.push(-1);
      if (size + ids.length > data.length) {
        // Room for the rest at the rate so far, but not for more than a few times what has come.
        const room = Math.ceil((size + ids.length) * Math.min(4, (1.1 * texts.length) / (row + 1)));
        [indices, data] = [resized(indices, room), resized(data, room)];
      }
      for (let i = 0, first = size; i < ids.length; i++) {
        if (latest[ids[i]] < first) {
          indices[size] = ids[i];
          latest[ids[i]] = size++;
        }
        data[latest[ids[i]]]++;
      }
      if (12 * size > MAX_TABLE_BYTES) throw limitExceeded(`The counts of the documents pass 2 GiB at row ${row}.`);
      indptr[row + 1] = size;
    }
    const entries = { data: data.subarray(0, size), indices: indices.subarray(0, size), indptr };
    return { terms: table.terms, counts: { ...entries, rows: texts.length, cols: table.terms.length } };
  }

  private prepare(text: string): string {
    const cased = this.options.lowercase ? text.toLowerCase() : text;
    return this.options.stripAccents ? cased.normalize('NFKD').replace(/\p{Mn}/gu, '') : cased;
  }

  private termsOf(document: string, table: TermTable): readonly number[] {
    let words = table.wordsOf(this.prepare(document));
    if (this.stopWords.size > 0) words = words.filter((word) => !this.stopWords.has(table.terms[word]));
    const [fewest, most] = this.options.ngramRange;
    if (most === 1) return words;
    const terms: number[] = [];
    for (let first = 0; first + fewest <= words.length; first++) {
      for (let n = 1, term = words[first]; n <= most && first + n <= words.length; n++) {
        if (n > 1) term = table.phraseOf(term, words[first + n - 1]);
        if (n >= fewest) terms.push(term);
      }
    }
    return terms;
  }
}
