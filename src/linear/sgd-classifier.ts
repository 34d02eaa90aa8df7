import { describe, invalidData, invalidOption } from '../core/errors.js';
import { fitRules, isList, resolveFitOptions, resolveOptions } from '../core/options.js';
import type { Features, FitOptions, Label } from '../core/types.js';
import { isLabel, type Levels } from '../data/levels.js';
import type { Matrix } from '../data/matrix.js';
import { checkLabels, learnLabels } from '../data/targets.js';
import { applyClassWeight, readWeights } from '../data/weights.js';
import { checkSeveralClasses, LinearClassifier } from './linear-classifier.js';
import { type LinearModel, outputsFor, type Traits } from './linear-estimator.js';
import { softmaxRows } from './links.js';
import { type SGDClassifierOptions, sgdClassifierRules } from './options.js';
import { trainSgd } from './sgd-training.js';

/** Options of a classifier's `partialFit`. */
export interface PartialFitOptions<L extends Label = Label> extends FitOptions {
  /** Every label that will ever come. Needed on the first call, unless its `y` has them all. */
  classes?: readonly L[];
}

/** Each class's probability against the rest, as a share of their sum. It goes by logarithms, which cannot underflow. */
function shareAgainstRest(scores: Float64Array, classCount: number): Float64Array {
  for (let i = 0; i < scores.length; i++)
    scores[i] = Math.min(scores[i], 0) - Math.log1p(Math.exp(-Math.abs(scores[i])));
  return softmaxRows(scores, classCount);
}

function codesAmong(classes: Levels, y: ArrayLike<Label>, rows: number): Int32Array {
  return Int32Array.from(checkLabels(y, rows, classes.values[0]), (label, row) => {
    if (classes.codeOf(label) >= 0) return classes.codeOf(label);
    throw invalidData(`y is ${describe(label)} in row ${row}, which is not among the classes of the first partialFit.`);
  });
}

/** A linear classifier trained by stochastic gradient descent, one class against the rest. It wants scaled columns. */
export class SGDClassifier<L extends Label = Label> extends LinearClassifier<SGDClassifierOptions, L> {
  readonly kind = 'SGDClassifier';

  constructor(options?: SGDClassifierOptions) {
    super('SGDClassifier', options, sgdClassifierRules());
  }

  /** Runs epochs from the start until the loss stops falling. `X` may be a `SparseMatrix`. */
  fit<M extends Label>(X: Features, y: ArrayLike<M>, options?: FitOptions): SGDClassifier<M> {
    this.train(X, y, resolveFitOptions(this.kind, options), undefined, undefined);
    return this as unknown as SGDClassifier<M>;
  }

  /** Runs one epoch on these rows, going on from the present model if there is one. */
  partialFit(X: Features, y: ArrayLike<L>, options?: PartialFitOptions<L>): this {
    const isLabelList = (value: unknown): boolean =>
      isList(value) &&
      value.length > 1 &&
      Array.from(value).every((label) => isLabel(label) && typeof label === typeof value[0]);
    const { classes, ...rest } = resolveOptions<PartialFitOptions<L>>(`${this.kind}.partialFit`, options, {
      ...fitRules(),
      classes: [undefined, { expected: 'an array of two or more labels of one type', accepts: isLabelList }],
    });
    if (this.options.classWeight === 'balanced') {
      throw invalidOption(
        `${this.kind}.partialFit cannot balance classes that it sees only in part; give classWeight as numbers.`,
      );
    }
    const listed = classes && learnLabels(classes, classes.length).classes;
    const known = this.model?.classes;
    if (listed && known && (listed.size !== known.size || listed.values.some((label) => known.codeOf(label) < 0))) {
      throw invalidOption(`${this.kind}.partialFit: classes differs from those that the model has.`);
    }
    this.train(X, y, rest, this.model ?? null, known ?? listed);
    return this;
  }

  /** Each class's probability, with columns in the order of `classes`. Only with `loss: 'log_loss'`. */
  predictProba(X: Features): Matrix {
    if (!this.normalize) {
      throw invalidOption(
        `${this.kind} has probabilities only with loss: 'log_loss', not '${this.options.loss}'. Use decisionFunction.`,
      );
    }
    return this.asMatrix(this.merits(X), this.classes.length);
  }

  /** @internal */
  protected get normalize(): typeof shareAgainstRest | undefined {
    return this.options.loss === 'log_loss' ? shareAgainstRest : undefined;
  }

  /** @internal */
  protected get traits(): Traits {
    return { penalised: this.options.alpha > 0, takesSparse: true, classifies: true };
  }

  private train(
    X: Features,
    y: ArrayLike<Label>,
    options: FitOptions,
    resume: LinearModel | null | undefined,
    known: Levels | undefined,
  ): void {
    const { sampleWeight, onProgress } = options;
    const { encoding, design } = this.readBatch(X, resume);
    const { classes, codes } = known
      ? { classes: known, codes: codesAmong(known, y, design.rows) }
      : learnLabels(y, design.rows);
    checkSeveralClasses(this.kind, classes, resume === null ? ' Give partialFit the option classes.' : '');
    const weights = readWeights(sampleWeight, design.rows);
    if (this.options.classWeight) applyClassWeight(weights, codes, classes, this.options.classWeight);
    const outputs = outputsFor(classes);
    const signs = new Float64Array(design.rows);
    const targetsOf = (output: number): Float64Array => {
      const positive = outputs > 1 ? output : 1;
      for (let row = 0; row < signs.length; row++) signs[row] = 2 * Number(codes[row] === positive) - 1;
      return signs;
    };
    const trained = trainSgd(this.backend, this.options, {
      owner: this.kind,
      design,
      weights,
      outputs,
      targetsOf,
      resume,
      onProgress,
    });
    this.adopt({ encoding, classes, ...trained }, onProgress, resume === undefined && this.options.tol !== null);
  }
}
