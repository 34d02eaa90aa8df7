import { Learner } from './learner.js';

/** What turns one X into another, having learnt how from training rows. */
export abstract class Transformer<Options extends object = object> extends Learner<Options> {
  /** @internal Fits, and gives what `pass` would for the same rows. */
  abstract fitAndPass(X: unknown): unknown;

  /** @internal Transformed rows, as checked `Samples` for the next step of a pipeline. */
  abstract pass(X: unknown): unknown;

  /** @internal What `pass` gave, perhaps for an earlier step's `original` X, as users get it. */
  abstract present(passed: unknown, original: unknown): unknown;

  /** @internal The `Schema` of the fitted X; nothing for text. */
  abstract get schema(): { readonly names: readonly string[] | undefined } | undefined;
}
