// A task is plain data, and `runTask` turns it into a result that is plain data. What many tasks need comes in parcels,
// which a task names by number. Nothing here knows how any of it travels.

import type { Tree } from '../backend/tree.js';
import type { Pipeline } from '../compose/pipeline.js';
import { type Blueprint, classOf } from '../core/configured.js';
import type { Estimator } from '../core/estimator.js';
import { Fields } from '../core/saved/fields.js';
import type { EstimatorOptions, Label, Progress } from '../core/types.js';
import type { Samples } from '../data/encoded.js';
import { Levels } from '../data/levels.js';
import type { Schema } from '../data/schema.js';
import type { Evaluation, ForestGrowth, RandomForestBase } from '../ensemble/random-forest-base.js';
import { classNamed } from '../load.js';
import { NeighborsBase } from '../neighbors/neighbors-base.js';
import { applyChanges, type RowChanges } from '../neighbors/row-changes.js';
import type { NeighborTable } from '../neighbors/search.js';
import { type FoldedData, foldScorer, inFold } from '../selection/folded-data.js';
import type { FoldPlan } from '../selection/folds.js';
import type { GridSearchCV } from '../selection/grid-search.js';
import { asFeatures, callFor, type Predictor } from '../selection/predictor.js';
import type { ScoringName } from '../selection/scoring.js';
import { type PackedRows, type PackedTargets, packRows, unpackRows, unpackTargets } from './packing.js';

export interface EstimatorParcel {
  readonly blueprint: Blueprint;
  readonly backend: EstimatorOptions['backend'];
}

/** The parcel of a fitted model. */
export interface ModelParcel extends EstimatorParcel {
  readonly state: object;
}

/** The parcel of what a fit needs beside its rows. */
export interface TrainingParcel extends EstimatorParcel {
  readonly targets: PackedTargets | undefined;
  readonly weights: Float64Array | undefined;
  readonly plan: FoldPlan | undefined;
}

type Training = { readonly rows: number; readonly training: number };
type Query = { readonly model: number; readonly queries: PackedRows };
type Range = readonly [from: number, to: number];

/** For each type of task, what it is given and what it gives. */
interface Signatures {
  fit: [Training, { state: object }];
  fitTransformers: [Training, { states: object[]; rows: PackedRows }];
  growTrees: [Training & { range: Range }, { trees: Tree[]; schema?: object }];
  evaluateTrees: [Training & { trees: Tree[] }, Evaluation & { trees: Tree[] }];
  scoreFold: [Training & { fold: number; scoring: ScoringName | null }, number];
  scoreCandidates: [Training & { fold: number; range: Range }, number[]];
  predict: [Query, Label[] | Float64Array];
  predictProba: [Query, Float64Array];
  kneighbors: [Query & { k: number }, NeighborTable];
}

export type TaskType = keyof Signatures;
export type Task<Type extends TaskType = TaskType> = { [T in Type]: { readonly type: T } & Signatures[T][0] }[Type];
export type ResultOf<Type extends TaskType> = Signatures[Type][1];

interface Held {
  readonly content: unknown;
  /** What has been made of it. */
  samples?: Samples;
  model?: Estimator;
  y?: ArrayLike<Label>;
  growth?: ForestGrowth;
  changes: RowChanges[];
  ownsRows?: boolean;
}

/** The parcels that one runner of tasks holds. */
export class Shelf {
  private readonly held = new Map<number, Held>();

  put(id: number, content: unknown): void {
    this.held.set(id, { content, changes: [] });
  }

  /** Changes to the k-NN index of a model, to be made before its next use. */
  amend(id: number, changes: RowChanges): void {
    this.get(id).changes.push(changes);
  }

  drop(id: number): void {
    this.held.get(id)?.growth?.release();
    this.held.delete(id);
  }

  get(id: number): Held {
    return this.held.get(id) as Held;
  }
}

/** The k-NN model that `model` is, or ends in. */
export function indexIn(model: object): NeighborsBase<object> | undefined {
  return model instanceof NeighborsBase ? model : 'inner' in model ? indexIn(model.inner as object) : undefined;
}

function unfitted({ blueprint, backend }: EstimatorParcel): Estimator {
  const saved = new Fields(blueprint);
  return classOf(saved, classNamed).rebuild(saved, backend, classNamed) as Estimator;
}

function openModel(held: Held): Estimator {
  if (!held.model) {
    const parcel = held.content as ModelParcel;
    const model = unfitted(parcel);
    model.loadState(new Fields(parcel.state));
    held.model = model;
  }
  for (const changes of held.changes.splice(0)) {
    const { store } = indexIn(held.model) as NeighborsBase<object>;
    // Until now its rows were those of the parcel, which other workers may share.
    if (!held.ownsRows) store.reserve(store.count);
    held.ownsRows = true;
    applyChanges(store, changes);
  }
  return held.model;
}

function answer(task: Task<'predict' | 'predictProba' | 'kneighbors'>, shelf: Shelf): unknown {
  const model = openModel(shelf.get(task.model));
  const X = asFeatures(unpackRows(task.queries, model.schema as Schema | undefined));
  if (task.type === 'predict') return (model as Predictor).predict(X);
  if (task.type === 'predictProba') return callFor(model, 'predictProba', X).data;
  return (model as NeighborsBase<object>).kneighbors(X, task.k);
}

export function runTask<Type extends TaskType>(
  task: Task<Type>,
  shelf: Shelf,
  onProgress: (progress: Progress) => void,
): ResultOf<Type>;
export function runTask(task: Task, shelf: Shelf, onProgress: (progress: Progress) => void): unknown {
  if ('model' in task) return answer(task, shelf);
  const [rows, held] = [shelf.get(task.rows), shelf.get(task.training)];
  const { targets, weights, plan } = held.content as TrainingParcel;
  rows.samples ??= unpackRows(rows.content as PackedRows);
  held.y ??= targets && unpackTargets(targets);
  held.model ??= unfitted(held.content as TrainingParcel);
  const [samples, y, estimator] = [rows.samples, held.y as ArrayLike<Label>, held.model];

  if (task.type === 'fit') {
    return {
      state: estimator.clone().fit(asFeatures(samples), y, { sampleWeight: weights, onProgress }).snapshot().state,
    };
  }
  if (task.type === 'fitTransformers') {
    const fitted = (estimator as Pipeline).fitTransformers(samples);
    return {
      states: fitted.steps.slice(0, -1).map((step) => step.snapshot().state),
      rows: packRows(fitted.rows as Samples),
    };
  }
  if (task.type === 'scoreFold' || task.type === 'scoreCandidates') {
    const folded = {
      samples,
      y,
      weights,
      plan,
      classes: targets?.classes && new Levels(targets.classes),
    } as FoldedData;
    if (task.type === 'scoreCandidates')
      return (estimator as GridSearchCV).scoreFold(folded, task.fold, task.range, () => undefined);
    return inFold(folded, task.fold, (split) =>
      foldScorer(folded, task.scoring)(split.fit(estimator.clone() as Predictor), split),
    );
  }
  held.growth ??= (estimator as RandomForestBase<object>).startGrowth(samples, y, weights);
  const { growth } = held;
  if (task.type === 'evaluateTrees') return { ...growth.evaluate(task.trees), trees: task.trees };
  const [from, to] = task.range;
  return {
    trees: Array.from({ length: to - from }, (_, i) => growth.grow(from + i)),
    schema: from === 0 ? growth.domain.schema.save() : undefined,
  };
}
