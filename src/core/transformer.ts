import type { Task } from './estimator.js';
import type { Input, Samples } from './input.js';
import { Learner } from './learner.js';
import type { TableLike, Targets } from './types.js';

/** What a pipeline tells its steps of the targets, which few of them use. `y` has not been checked. */
export interface Supervision {
  readonly y: Targets | undefined;
  /** That of the pipeline's last step. */
  readonly task: Task;
  /** Whether an encoder comes later, perhaps in a pipeline around this one. */
  readonly beforeEncoder?: boolean;
  /** The names that later steps list in `categoricalFeatures`, of which some may be of columns that this one makes. */
  readonly listed?: readonly string[];
}

/** What turns one X into another, having learnt how from training rows. */
export abstract class Transformer<Options extends object = object> extends Learner<Options> {
  /** @internal Fits, and gives the training rows as the next step should learn from them. */
  abstract fitAndPass(X: Input, supervision?: Supervision): Samples;

  /** @internal Transformed rows, as checked `Samples` for the next step of a pipeline. */
  abstract pass(X: Input): Samples;

  /** @internal What `pass` gave, perhaps for an earlier step's `original` X, as users get it. */
  abstract present(passed: Samples, original: TableLike): unknown;

  /** @internal The `Schema` of the fitted X; nothing for text. */
  abstract get schema(): { readonly names: readonly string[] | undefined } | undefined;
}
