import { Pipeline } from '../../compose/pipeline.js';
import { describe, invalidOption } from '../../core/errors.js';
import { Learner } from '../../core/learner.js';
import { refuseOptions } from '../../core/options.js';
import type { Label } from '../../core/types.js';
import { layoutOf } from '../../data/one-hot.js';
import type { Schema } from '../../data/schema.js';
import type { TreeEnsemble } from '../../ensemble/ensemble.js';
import { LinearEstimator } from '../../linear/linear-estimator.js';
import { SGDClassifier } from '../../linear/sgd-classifier.js';
import { classNamed } from '../../load.js';
import { Scaler } from '../../preprocessing/scaler.js';
import { SimpleImputer } from '../../preprocessing/simple-imputer.js';
import { GridSearchCV } from '../../selection/grid-search.js';
import { type Cells, readColumns, type Step } from './columns.js';
import type { Graph } from './graph.js';
import { linearScores } from './linear.js';
import { refusal } from './messages.js';
import { type OutputLink, writeOutputs } from './outputs.js';
import { treeScores } from './trees.js';

/** The last step of a model. */
interface Predictor {
  readonly schema: Schema;
  readonly classes: readonly Label[] | undefined;
  readonly link: OutputLink;
  scores(graph: Graph, cells: Cells): string;
}

const ANSWERING = ['predict', 'predictOne', 'predictProba', 'predictLogProba', 'decisionFunction', 'transform'];

function refuseOwnCode(model: Learner): void {
  const library = (classNamed(model.kind) as { prototype: object } | undefined)?.prototype;
  if (!library) throw refusal(`${describe(model.kind)} is not a kind of model that Lanewise has.`);
  const name = ANSWERING.find((key) => key in library && Reflect.get(model, key) !== Reflect.get(library, key));
  if (name) throw refusal(`this ${model.kind} overrides ${name}, and the file cannot hold that code.`);
}

/** The fitted steps that a row passes, with each search's best model in its place. */
function stepsOf(model: Learner): Learner[] {
  refuseOwnCode(model);
  if (model instanceof GridSearchCV) return stepsOf(model.bestEstimator);
  return model instanceof Pipeline ? model.steps.flatMap(stepsOf) : [model];
}

function transformerOf(step: Learner): Step {
  if (step instanceof SimpleImputer) return { schema: step.schema, fills: step.statistics };
  if (step instanceof Scaler) return { schema: step.schema, scaling: step.scaling };
  throw refusal(`${step.kind} is not supported. A pipeline may have SimpleImputer, StandardScaler and MinMaxScaler.`);
}

function linkOf(model: Learner, outputs: number): OutputLink {
  const isSgd = model instanceof SGDClassifier;
  if (isSgd && model.options.loss !== 'log_loss') return 'margin';
  if (outputs === 1) return 'logistic';
  return isSgd ? 'shares' : 'softmax';
}

function predictorOf(model: Learner): Predictor {
  if (model instanceof LinearEstimator) {
    const { encoding, planes, classes } = model.fittedModel;
    return {
      schema: encoding.schema,
      classes: classes?.values,
      link: classes ? linkOf(model, planes.intercept.length) : 'identity',
      scores: (graph, cells) => linearScores(graph, cells, planes, layoutOf(encoding.schema, encoding.baselines)),
    };
  }
  const { ensemble } = model as { ensemble?: TreeEnsemble };
  if (!ensemble) {
    throw refusal(`${model.kind} is not supported. A model must end in a tree, a forest, boosting or a linear model.`);
  }
  const { schema, classes, link } = ensemble;
  return { schema, classes: classes?.values, link, scores: (graph, cells) => treeScores(graph, cells, ensemble) };
}

/**
 * A fitted model as an ONNX file: a tree, a forest, a boosted or a linear model, alone or after imputers and scalers.
 * Numbers go in as float64 and categories as strings. The prediction comes out first, and then any probabilities.
 */
export function toOnnx(model: Learner): Uint8Array<ArrayBuffer> {
  refuseOptions('toOnnx', arguments, 1);
  if (!(model instanceof Learner)) throw invalidOption(`toOnnx needs a fitted model; got ${describe(model)}.`);
  const steps = stepsOf(model);
  const last = steps.pop() as Learner;
  const { schema, classes, link, scores } = predictorOf(last);
  const { graph, cells } = readColumns(steps.map(transformerOf), schema);
  writeOutputs(graph, scores(graph, cells), link, classes);
  return graph.finish(last.kind, classes ? { classes: JSON.stringify(classes) } : {});
}
