// How fits and cross-validations are cut into tasks, and their results put together.

import { Pipeline } from '../compose/pipeline.js';
import { readSamples } from '../compose/samples.js';
import { Configured } from '../core/configured.js';
import { invalidOption } from '../core/errors.js';
import type { Estimator } from '../core/estimator.js';
import { Fields } from '../core/saved/fields.js';
import type { EstimatorOptions, Features, Label, Progress } from '../core/types.js';
import { Levels } from '../data/levels.js';
import { UNCHECKED } from '../data/read.js';
import { readWeights } from '../data/weights.js';
import type { ForestOptions } from '../ensemble/options.js';
import { RandomForestBase } from '../ensemble/random-forest-base.js';
import type { CrossValidateOptions, CrossValidation } from '../selection/cross-validate.js';
import { type CrossValidator, type FoldPlan, planFolds } from '../selection/folds.js';
import { GridSearchCV } from '../selection/grid-search.js';
import { spreadOf } from '../selection/scoring.js';
import { inParts, type Job, rangesOf } from './job.js';
import { refuseOverrides } from './overrides.js';
import { type PackedTargets, packRows, packTargets, unpackSchema, unpackTargets } from './packing.js';
import type { TrainingParcel } from './tasks.js';

/** Training data that has been copied. `rows` is a parcel. */
interface Data {
  readonly rows: number;
  readonly targets: PackedTargets | undefined;
  readonly weights: Float64Array | undefined;
}

type AnyForest = RandomForestBase<EstimatorOptions & ForestOptions>;
type Report = ((progress: Progress) => void) | undefined;

/** Enough that no worker waits long for the last of another, and few enough that messages cost little. */
const TASKS_PER_WORKER = 16;
/** In one task, between which progress is reported and queries get their turn. */
const MOST_TREES = 8;

function readData(
  job: Job,
  estimator: Estimator,
  X: Features,
  y: ArrayLike<Label> | undefined,
  sampleWeight: ArrayLike<number> | undefined,
): Data {
  // The workers look at the values, which spares this thread a pass.
  const samples = readSamples(estimator, X, UNCHECKED);
  const targets = packTargets(estimator.task, y, samples.rows);
  const weights = sampleWeight && readWeights(sampleWeight, samples.rows);
  return { rows: job.use(job.parcels.ofRows(X, packRows(samples))), targets, weights };
}

function trainingOf(
  job: Job,
  estimator: Estimator,
  { rows, targets, weights }: Data,
  plan?: FoldPlan,
): { rows: number; training: number } {
  const content: TrainingParcel = {
    blueprint: estimator.blueprint(),
    backend: estimator.options.backend,
    targets,
    weights,
    plan,
  };
  return { rows, training: job.use(job.parcels.of(content)) };
}

function planFor({ targets }: Data, cv: CrossValidator): FoldPlan {
  return planFolds(cv, unpackTargets(targets as PackedTargets), targets?.classes !== undefined);
}

async function fitForest(job: Job, forest: AnyForest, data: Data, report: Report): Promise<void> {
  const training = trainingOf(job, forest, data);
  const total = forest.options.nEstimators;
  let done = 0;
  const parts = await inParts(
    rangesOf(total, Math.max(TASKS_PER_WORKER * job.workers, total / MOST_TREES)),
    (range) => job.run({ type: 'growTrees', ...training, range }),
    ([from, to]) => {
      done += to - from;
      report?.({ done, total });
    },
  );
  const grown = parts.flatMap(({ trees }) => trees);
  const { trees, ...evaluation } = forest.needsEvaluation
    ? await job.run({ type: 'evaluateTrees', ...training, trees: grown })
    : { trees: grown };
  const classes = data.targets?.classes && new Levels(data.targets.classes);
  forest.adopt({ schema: unpackSchema(parts[0].schema as object), classes }, trees, evaluation);
}

async function fitSearch(job: Job, search: GridSearchCV, data: Data, report: Report): Promise<void> {
  const plan = planFor(data, search.options.cv);
  const training = trainingOf(job, search, data, plan);
  const { length } = search.candidates;
  const ranges = rangesOf(length, (TASKS_PER_WORKER * job.workers) / plan.count);
  const parts = Array.from({ length: plan.count }, (_, fold) => ranges.map((range) => ({ fold, range }))).flat();
  const total = length * plan.count + 1;
  let done = 0;
  const byFold = await inParts(
    parts,
    (part) => job.run({ type: 'scoreCandidates', ...training, ...part }),
    ({ range: [from, to] }) => {
      done += to - from;
      report?.({ done, total });
    },
  );
  const all = byFold.flat();
  const scores = search.candidates.map((_, i) =>
    Array.from({ length: plan.count }, (_, fold) => all[fold * length + i]),
  );
  const best = search.winnerBy(scores);
  await fitInPlace(job, best, data, undefined);
  search.adopt(scores, best);
  report?.({ done: total, total });
}

async function fitPipeline(job: Job, pipeline: Pipeline, data: Data, report: Report): Promise<void> {
  const { states, rows } = await job.run({ type: 'fitTransformers', ...trainingOf(job, pipeline, data) });
  for (const [i, state] of states.entries()) pipeline.steps[i].loadState(new Fields(state));
  await fitInPlace(job, pipeline.inner as Estimator, { ...data, rows: job.use(job.parcels.of(rows)) }, report);
}

function isDivisible(model: object): boolean {
  return model instanceof RandomForestBase || model instanceof GridSearchCV;
}

async function fitInPlace(job: Job, estimator: Estimator, data: Data, report: Report): Promise<void> {
  if (estimator instanceof RandomForestBase) return fitForest(job, estimator as AnyForest, data, report);
  if (estimator instanceof GridSearchCV) return fitSearch(job, estimator, data, report);
  if (estimator instanceof Pipeline && isDivisible(estimator.inner)) {
    return estimator.steps.length > 1
      ? fitPipeline(job, estimator, data, report)
      : fitInPlace(job, estimator.inner as Estimator, data, report);
  }
  const { state } = await job.run({ type: 'fit', ...trainingOf(job, estimator, data) }, report);
  estimator.loadState(new Fields(state));
}

export async function fitCopy<E extends Estimator>(
  job: Job,
  estimator: E,
  X: Features,
  y: ArrayLike<Label> | undefined,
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
  X: Features,
  y: ArrayLike<Label>,
  { cv, scoring, sampleWeight }: Required<CrossValidateOptions>,
): Promise<CrossValidation> {
  if (typeof scoring === 'function') throw invalidOption('A scoring function cannot be sent to a worker. Use a name.');
  refuseOverrides(estimator, 'validate');
  if (cv instanceof Configured) refuseOverrides(cv, 'validate');
  const data = readData(job, estimator, X, y, sampleWeight);
  const plan = planFor(data, cv);
  const training = trainingOf(job, estimator, data, plan);
  let done = 0;
  const scores = await inParts(
    Array.from({ length: plan.count }, (_, fold) => fold),
    (fold) => job.run({ type: 'scoreFold', ...training, fold, scoring }),
    () => job.report({ done: ++done, total: plan.count }),
  );
  return { scores, ...spreadOf(scores) };
}
