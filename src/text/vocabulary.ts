// Which terms get a column, and counts laid out in those columns.

import { invalidData, limitExceeded } from '../core/errors.js';
import type { Levels } from '../data/levels.js';
import { MAX_COLUMNS } from '../data/limits.js';
import type { SparseRows } from '../data/sparse-matrix.js';
import type { TermCounts } from './analyser.js';
import type { CountVectorizerOptions } from './options.js';

/** The number of rows in which each column has a value. */
export function documentFrequencies({ indices, cols }: SparseRows): Float64Array {
  const frequencies = new Float64Array(cols);
  for (let at = 0; at < indices.length; at++) frequencies[indices[at]]++;
  return frequencies;
}

/** Surrogates moved above the other code units, so that strings compare by code point, as Python's do. */
function sortKey(term: string): string {
  return term.replace(/[\ud800-\uffff]/g, (unit) => {
    const code = unit.charCodeAt(0);
    return String.fromCharCode(code < 0xe000 ? code + 0x2000 : code - 0x800);
  });
}

export function chooseTerms({ terms, counts }: TermCounts, options: Required<CountVectorizerOptions>): string[] {
  const { minDf, maxDf, maxFeatures, binary } = options;
  const documents = (limit: number | 'all'): number =>
    limit === 'all' ? counts.rows : limit < 1 ? limit * counts.rows : limit;
  const [fewest, most] = [Math.max(documents(minDf), 1), documents(maxDf)];
  const frequencies = documentFrequencies(counts);
  let chosen = Array.from(terms.keys()).filter((id) => frequencies[id] >= fewest && frequencies[id] <= most);
  if (chosen.length === 0) {
    const word = options.tokenPattern ? 'a match of tokenPattern' : 'two or more letters or digits';
    throw invalidData(
      counts.data.length === 0
        ? `The documents have no terms. A word is ${word}, and not a stop word.`
        : `No term is in at least ${fewest} and at most ${most} documents. Lower minDf, or raise maxDf.`,
    );
  }
  const columns = Math.min(chosen.length, maxFeatures ?? chosen.length);
  if (columns > MAX_COLUMNS) {
    throw limitExceeded(`The vocabulary has ${columns} terms; the limit is ${MAX_COLUMNS}. Set minDf or maxFeatures.`);
  }
  const keys = terms.map(sortKey);
  const alphabetical = (a: number, b: number): number => (keys[a] < keys[b] ? -1 : 1);
  if (columns < chosen.length) {
    const totals = new Float64Array(terms.length);
    for (let at = 0; at < counts.data.length; at++) totals[counts.indices[at]] += binary ? 1 : counts.data[at];
    chosen = chosen.sort((a, b) => totals[b] - totals[a] || alphabetical(a, b)).slice(0, columns);
  }
  return chosen.sort(alphabetical).map((id) => terms[id]);
}

/** One row's counts, by column. It is kept, so that one document costs nothing for each term of the vocabulary. */
let rowCounts: Int32Array | undefined;

/** The counts of the vocabulary's terms, in new arrays, with each row's columns ascending. */
export function inVocabulary({ terms, counts }: TermCounts, vocabulary: Levels<string>): SparseRows {
  const { rows } = counts;
  const columnOf = new Int32Array(terms.map((term) => vocabulary.codeOf(term)));
  const indptr = new Int32Array(rows + 1);
  const [data, indices] = [new Float64Array(counts.data.length), new Int32Array(counts.data.length)];
  if (!rowCounts || rowCounts.length < vocabulary.size) rowCounts = new Int32Array(vocabulary.size);
  const countOf = rowCounts;
  let size = 0;
  for (let row = 0; row < rows; row++) {
    for (let at = counts.indptr[row]; at < counts.indptr[row + 1]; at++) {
      const column = columnOf[counts.indices[at]];
      if (column < 0) continue;
      indices[size++] = column;
      countOf[column] = counts.data[at];
    }
    indices.subarray(indptr[row], size).sort();
    for (let at = indptr[row]; at < size; at++) data[at] = countOf[indices[at]];
    indptr[row + 1] = size;
  }
  return { data: data.subarray(0, size), indices: indices.subarray(0, size), indptr, rows, cols: vocabulary.size };
}
