import { linearBackend } from '../backend/select.js';
import { invalidData } from '../core/errors.js';
import { refuseOptions } from '../core/options.js';
import type { Label, TableLike, Targets } from '../core/types.js';
import { warn } from '../core/warnings.js';
import type { Matrix } from '../data/matrix.js';
import { takeColumns } from '../data/table.js';
import { learnLabels } from '../data/targets.js';
import { readWeights } from '../data/weights.js';
import { solveBasic } from '../linear/least-squares.js';
import { checkWeightedClasses, LogisticRegression } from '../linear/logistic-regression.js';
import { checkScales } from '../linear/scale-limits.js';
import { solve } from '../linear/solvers.js';
import { binaryLogLoss } from '../loss/log-loss.js';
import { centreRows, weightedMean } from '../numeric/centring.js';
import { dot, scatter } from '../numeric/dense.js';
import { logistic, softplus } from '../numeric/links.js';
import { checkFactorable, reduceByQr } from '../numeric/rank.js';
import { constantColumn } from './constant.js';
import { covarianceOf, type InferenceOptions, readInput, type Term, termsOf } from './inference.js';
import { figure, termLines } from './table.js';

/** An unpenalised logistic regression with its Wald inference. */
export interface LogitResult<L extends Label = Label> {
  /** For the log odds of the second of the model's `classes`. The intercept comes first. */
  terms: Term[];
  /** The inverse of the information matrix, in the order of `terms`. */
  covariance: Matrix;
  /** −2 × the log-likelihood. */
  deviance: number;
  /** The deviance with a constant alone. With no intercept, and no columns that make up a constant, that of even odds. */
  nullDeviance: number;
  /** The total weight, less the rank. */
  dfResidual: number;
  /** The number of terms that are not aliased. */
  rank: number;
  aic: number;
  /** The columns predict some or all rows perfectly, so some coefficients have no finite estimate and no valid test. */
  separated: boolean;
  /** The fit, to predict with or to save. */
  model: LogisticRegression<L>;
  /** The table, as text. */
  toString(): string;
}

const TOLERANCE = 1e-12;
const MAX_STEPS = 100;
/** At a true optimum one more Newton step moves no score. Under separation it moves some by about 1, for ever. */
const STILL_MOVING = 0.1;
/** Keeps the weighted rows finite where a probability has reached 0 or 1. */
const LEAST_CURVATURE = 1e-100;

const SEPARATED =
  'The classes are separated: the columns predict some rows perfectly, so some coefficients grow without limit and ' +
  'their tests mean nothing. Drop or merge the columns responsible, or use LogisticRegression with a finite C.';

/** Logistic regression of two classes by maximum likelihood, with standard errors, tests and intervals. */
export function logit<L extends Label>(X: TableLike, y: Targets<L>, options?: InferenceOptions): LogitResult<L> {
  const { options: resolved, encoding, design } = readInput('logit', X, options);
  const { fitIntercept, level, categoricalFeatures } = resolved;
  const backend = linearBackend(resolved.backend);
  const { classes, codes } = learnLabels(y, design.rows);
  if (classes.size !== 2) throw invalidData(`logit needs exactly 2 classes, but y has ${classes.size}.`);
  const weights = readWeights(resolved.sampleWeight, design.rows);
  checkWeightedClasses(classes, codes, weights);
  checkFactorable(design.cols + 1, 'logit', 'Use LogisticRegression.');
  const targets = new Float64Array(codes);
  checkScales(encoding, { design, weights, targets });

  const { kept, aliased } = reduceByQr(backend, centreRows(backend, { design, targets, weights }, fitIntercept), 0);
  const rows = centreRows(
    backend,
    { design: aliased.length > 0 ? takeColumns(design, kept) : design, targets, weights },
    fitIntercept,
  );
  const settings = {
    owner: 'logit',
    solver: 'newton',
    learningRate: null,
    maxIter: MAX_STEPS,
    tol: TOLERANCE,
  } as const;
  const { planes, lossCurve } = solve(backend, { rows, loss: binaryLogLoss, outputs: 1, penalty: 0 }, settings);
  const scores = backend.linearScores(rows.design, planes);

  // The next Newton step is a least-squares problem, whose factor is also that of the information matrix.
  const against = scores.map((score, i) => (1 - 2 * targets[i]) * score);
  const curvatures = scores.map((score) => Math.max(logistic(score) * logistic(-score), LEAST_CURVATURE));
  const working = against.map((margin, i) => ((2 * targets[i] - 1) * logistic(margin)) / curvatures[i]);
  const step = solveBasic(
    backend,
    { design, targets: working, weights: weights.map((weight, i) => weight * curvatures[i]) },
    fitIntercept,
  );
  const moves = backend.linearScores(design, { coef: step.coef, intercept: Float64Array.of(step.intercept) });
  const separated =
    step.reduced.kept.length < kept.length || moves.some((move, i) => weights[i] > 0 && Math.abs(move) > STILL_MOVING);
  if (separated) warn(`logit: ${SEPARATED}`);

  const coef = scatter(planes.coef, kept, design.cols);
  const model = new LogisticRegression<L>({
    C: Number.POSITIVE_INFINITY,
    fitIntercept,
    categoricalFeatures,
    backend: resolved.backend,
  });
  model.adopt(
    { encoding, classes, planes: { coef, intercept: planes.intercept }, lossCurve, converged: !separated },
    undefined,
    false,
  );
  const covariance = covarianceOf(step, 1);
  const terms = termsOf(
    { ...step, reduced: { ...step.reduced, aliased }, coef, intercept: planes.intercept[0] },
    encoding,
    covariance,
    level,
    Number.POSITIVE_INFINITY,
  );
  const deviance = 2 * dot(weights, against.map(softplus));
  const hasConstant = fitIntercept || constantColumn(backend, { design, targets, weights }) >= 0;
  const share = hasConstant ? weightedMean(targets, weights) : 0.5;
  const nullDeviance =
    -2 *
    dot(
      weights,
      targets.map((target) => (target ? Math.log(share) : Math.log1p(-share))),
    );
  const rank = kept.length + Number(fitIntercept);
  const dfResidual = rows.totalWeight - rank;
  const aic = deviance + 2 * rank;
  const summary = `Deviance: ${figure(deviance, 6)} on ${dfResidual} degrees of freedom; null: ${figure(nullDeviance, 6)}; AIC: ${figure(aic, 6)}`;
  function text(): string {
    refuseOptions('toString', arguments, 0);
    return [...termLines(terms, 'z', level), '', summary, ...(separated ? [SEPARATED] : [])].join('\n');
  }
  return { terms, covariance, deviance, nullDeviance, dfResidual, rank, aic, separated, model, toString: text };
}
