// What an objective makes of the summed leaves, and where their sum starts.

import { describe, invalidModel } from '../../core/errors.js';
import type { Fields } from '../../core/saved/fields.js';
import type { Label } from '../../core/types.js';
import type { ImportedLink } from '../../imported/links.js';
import type { ForeignModel } from '../foreign.js';
import { checkLimit } from '../limits.js';
import { countOf, parseJson, textOf, toFloat32 } from './json.js';

const OBJECTIVES: readonly (readonly [RegExp, ImportedLink])[] = [
  [/^reg:(linear|(squared|squaredlog|pseudohuber|absolute|quantile|expectile)error)$/, 'identity'],
  [/^(rank:(pairwise|ndcg|map)|binary:logitraw)$/, 'identity'],
  [/^(reg:(gamma|tweedie)|count:poisson|survival:(cox|aft))$/, 'log'],
  [/^reg:logistic$/, 'sigmoid'],
  [/^binary:logistic$/, 'logistic'],
  [/^binary:hinge$/, 'hinge'],
  [/^multi:soft(max|prob)$/, 'softmax'],
];

/** From release 3.2, a base score is kept this far from 0 and 1. */
const LEAST_PROBABILITY = Math.fround(1e-6);

/** In float32, as XGBoost has it: near 1, doubles would give a margin that differs in the third digit. */
function logOdds(probability: number, release: number): number {
  if (probability < 0 || probability > 1) return Number.NaN;
  const least = release >= 302 ? LEAST_PROBABILITY : 0;
  const within = Math.min(Math.max(probability, least), Math.fround(1 - least));
  return -Math.log(Math.fround(Math.fround(1 / within) - 1));
}

/** `base_score` is one number for all the outputs or a list, on the scale of the predictions but for softmax. */
function readBaseline(parameters: Fields, link: ImportedLink, outputs: number, release: number): number[] {
  const given = [parseJson(textOf(parameters, 'base_score'))].flat();
  const fits = (given.length === 1 || given.length === outputs) && given.every((score) => typeof score === 'number');
  parameters.check('base_score', fits, 'a number for each output');
  return Array.from({ length: outputs }, (_, k) => {
    const score = toFloat32(given[k % given.length] as number);
    if (link === 'logistic' || link === 'sigmoid') return logOdds(score, release);
    return link === 'log' ? Math.log(score) : score;
  });
}

/** `wrapper` is what a scikit-learn estimator has noted of itself. */
export function readObjective(
  learner: Fields,
  wrapper: Fields,
  release: number,
): Pick<ForeignModel, 'outputs' | 'baseline' | 'link' | 'classes'> {
  const name = textOf(learner.object('objective'), 'name');
  let link = OBJECTIVES.find(([names]) => names.test(name))?.[1];
  if (!link) throw invalidModel(`its objective is ${describe(name)}, which is not supported.`);
  const parameters = learner.object('learner_model_param');
  const outputs = Math.max(countOf(parameters, 'num_class'), 1);
  const targets = Math.max(countOf(parameters, 'num_target'), link === 'softmax' ? 1 : outputs);
  if (targets > 1) throw invalidModel(`it has ${targets} targets, labels or quantiles; only one is supported.`);
  checkLimit('classes', outputs);
  // The two logistic objectives compute the same, and the estimator decides whether that is a label's probability.
  const type = wrapper.values._estimator_type;
  if (link === 'logistic' && type === 'regressor') link = 'sigmoid';
  if (link === 'sigmoid' && type === 'classifier') link = 'logistic';
  const count = link === 'softmax' ? outputs : link === 'logistic' || link === 'hinge' ? 2 : undefined;
  const labels = wrapper.has('classes_') ? (wrapper.list('classes_') as Label[]) : undefined;
  const classes = labels?.length === count ? labels : count;
  return { outputs, link, classes, baseline: readBaseline(parameters, link, outputs, release) };
}
