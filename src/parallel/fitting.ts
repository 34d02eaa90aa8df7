// How fits and cross-validations are cut into tasks, and their results put together.

import { readSamples } from '../compose/samples.js';
import { Configured } from '../core/configured.js';
import { invalidOption } from '../core/errors.js';
import type { Estimator } from '../core/estimator.js';
import { Fields } from '../core/saved/fields.js';
import { inParts } from '../core/split-work.js';
import type { Progress, TableLike, Targets } from '../core/types.js';
import { UNCHECKED } from '../data/read.js';
import { readWeights } from '../data/weights.js';
import type { CrossValidateOptions, CrossValidation } from '../selection/cross-validate.js';
import { planFolds } from '../selection/folds.js';
import { spreadOf } from '../selection/scoring.js';
import type { Job } from './job.js';
import { refuseOverrides } from './overrides.js';
import { type PackedTargets, packRows, packTargets, unpackTargets } from './packing.js';
import type { TrainingPayload } from './tasks.js';

/** Training data that has been copied. `rows` is a payload. */
interface Data {
  readonly rows: number;
  readonly targets: PackedTargets | undefined;
  readonly weights: Float64Array | undefined;
}

type Report = ((progress: Progress) => void) | undefined;

function readData(
  job: Job,
  estimator: Estimator,
  X: TableLike,
  y: Targets | undefined,
  sampleWeight: ArrayLike<number> | undefined,
): Data {
  // The workers look at the values, which spares this thread a pass.
  const samples = readSamples(estimator, X, UNCHECKED);
  // Only a TargetEncoder knows what the y of a pipeline of transformers is, and labels keep any values whole.
  const asLabels = estimator.task === 'transform' && y !== undefined && estimator.encodesCategories;
  const targets = packTargets(asLabels ? 'classify' : estimator.task, y, samples.rows);
  const weights = sampleWeight && readWeights(sampleWeight, samples.rows);
  return { rows: job.use(job.payloads.ofRows(X, packRows(samples))), targets, weights };
}

/** The payloads of a task that fits. */
function trainingOf(job: Job, estimator: Estimator, { rows, targets, weights }: Data, shared?: unknown): number[] {
  const { backend } = estimator.options;
  const content: TrainingPayload = { blueprint: estimator.blueprint(), backend, targets, weights, shared };
  return [rows, job.use(job.payloads.of(content))];
}

async function fitInPlace(job: Job, estimator: Estimator, data: Data, report: Report): Promise<void> {
  const { splitFit } = estimator;
  if (!splitFit) {
    const { state } = await job.run({ type: 'fit' }, trainingOf(job, estimator, data), report);
    return estimator.loadState(new Fields(state));
  }
  return splitFit.coordinate({
    workers: job.workers,
    classes: data.targets?.classes,
    targets: () => unpackTargets(data.targets as PackedTargets),
    start(shared) {
      const payloads = trainingOf(job, estimator, data, shared);
      return (part) => job.run({ type: 'fitPart', part }, payloads);
    },
    fit(inner, { rows, reportsProgress }) {
      const own = rows ? { ...data, rows: job.use(job.payloads.of(rows)) } : data;
      return fitInPlace(job, inner as Estimator, own, reportsProgress ? report : undefined);
    },
    report: (progress) => report?.(progress),
  });
}

export async function fitCopy<E extends Estimator>(
  job: Job,
  estimator: E,
  X: TableLike,
  y: Targets | undefined,
  sampleWeight: ArrayLike<number> | undefined,
): Promise<E> {
  refuseOverrides(estimator, 'fit');
  const copy = estimator.clone();
  await fitInPlace(job, copy, readData(job, estimator, X, y, sampleWeight), job.report);
  return copy;
}

export async function crossValidate(
  job: Job,
  estimator: Estimator,
  X: TableLike,
  y: Targets,
  { cv, scoring, sampleWeight }: Required<CrossValidateOptions>,
): Promise<CrossValidation> {
  if (typeof scoring === 'function') throw invalidOption('A scoring function cannot be sent to a worker. Use a name.');
  refuseOverrides(estimator, 'validate');
  if (cv instanceof Configured) refuseOverrides(cv, 'validate');
  const data = readData(job, estimator, X, y, sampleWeight);
  const plan = planFolds(cv, unpackTargets(data.targets as PackedTargets), estimator.task === 'classify');
  const training = trainingOf(job, estimator, data, plan);
  let done = 0;
  const scores = await inParts(
    Array.from({ length: plan.count }, (_, fold) => fold),
    (fold) => job.run({ type: 'scoreFold', fold, scoring }, training),
    () => job.report({ done: ++done, total: plan.count }),
  );
  return { scores, ...spreadOf(scores) };
}
