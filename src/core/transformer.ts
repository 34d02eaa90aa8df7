import type { Input, Samples } from './input.js';
import { Learner } from './learner.js';
import type { TableLike } from './types.js';

/** What turns one X into another, having learnt how from training rows. */
export abstract class Transformer<Options extends object = object> extends Learner<Options> {
  /** @internal Fits, and gives what `pass` would for the same rows. */
  abstract fitAndPass(X: Input): Samples;

  /** @internal Transformed rows, as checked `Samples` for the next step of a pipeline. */
  abstract pass(X: Input): Samples;

  /** @internal What `pass` gave, perhaps for an earlier step's `original` X, as users get it. */
  abstract present(passed: Samples, original: TableLike): unknown;

  /** @internal The `Schema` of the fitted X; nothing for text. */
  abstract get schema(): { readonly names: readonly string[] | undefined } | undefined;
}
