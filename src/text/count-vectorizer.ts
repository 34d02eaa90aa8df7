import { Levels } from '../data/levels.js';
import type { SparseRows } from '../data/sparse-matrix.js';
import { type CountVectorizerOptions, countRules } from './options.js';
import { Vectorizer } from './vectorizer.js';

/** Turns documents into counts of their words and n-grams. */
export class CountVectorizer extends Vectorizer<CountVectorizerOptions> {
  readonly kind = 'CountVectorizer';

  constructor(options?: CountVectorizerOptions) {
    super('CountVectorizer', options, countRules());
    // With its terms given, there is nothing left to learn.
    if (this.options.vocabulary) this.terms = new Levels(this.options.vocabulary);
  }

  /** @internal */
  protected learnWeights(): void {
    // Every term weighs 1.
  }

  /** @internal */
  protected weigh(counts: SparseRows): SparseRows {
    return counts;
  }
}
