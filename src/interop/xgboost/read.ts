// XGBoost's save_model JSON and UBJSON, of releases 1.7 to 3.

import { describe, invalidModel } from '../../core/errors.js';
import { Fields } from '../../core/saved/fields.js';
import type { CategoryNames, ForeignModel, Reader } from '../foreign.js';
import type { ModelFile } from '../model-file.js';
import { readColumns } from './columns.js';
import { numbersOf, parseJson, textOf } from './json.js';
import { readObjective } from './objective.js';
import { readTrees } from './trees.js';
import { parseUbjson } from './ubjson.js';

/** The first key has its length before it. `Config` starts the snapshot that a pickle holds. */
const UBJSON_START = /^\{[iUIlL].{1,8}(learner|Config)/s;
const JSON_START = /^\s*\{.*"learner"\s*:/s;

function parse(file: ModelFile): unknown {
  if (!UBJSON_START.test(file.head)) return parseJson(file.text());
  if (!file.bytes) throw invalidModel('it is UBJSON, which reading as text has damaged. Pass its bytes.');
  return parseUbjson(file.bytes);
}

/** As 100 × major + minor. A later major release may give old fields new meanings, as minor ones have. */
function releaseOf(document: Fields): number {
  const [major, minor] = numbersOf(document, 'version');
  const release = 100 * major + minor;
  if (release >= 107 && release < 400) return release;
  const advice = release < 107 ? ' Load it in one of those, and save it again.' : '';
  throw invalidModel(`it is from XGBoost ${major}.${minor}; 1.7 to 3 are supported.${advice}`);
}

function read(file: ModelFile, categories: CategoryNames | undefined): ForeignModel {
  const document = new Fields(parse(file), 'file');
  const learner = document.has('Config') ? undefined : document.object('learner');
  if (!learner || learner.has('learner_train_param')) {
    throw invalidModel("it is XGBoost's configuration, or a snapshot with that. Use save_model('model.json').");
  }
  const release = releaseOf(document);
  const booster = learner.object('gradient_booster');
  const kind = textOf(booster, 'name');
  if (kind !== 'gbtree' && kind !== 'dart') {
    throw invalidModel(`its booster is ${describe(kind)}; gbtree and dart are supported.`);
  }
  const model = (kind === 'dart' ? booster.object('gbtree') : booster).object('model');
  const attributes = learner.object('attributes');
  const noted = attributes.has('scikit_learn') ? parseJson(textOf(attributes, 'scikit_learn')) : {};
  const wrapper = new Fields(noted, 'scikit_learn');
  const objective = readObjective(learner, wrapper, release);
  const trees = readTrees(booster, model, attributes, objective.outputs);
  return {
    source: 'xgboost',
    ...objective,
    ...readColumns({ learner, model, wrapper, release }, trees, categories),
    body: { kind: 'trees', trees, comparison: '<', setsGo: 'right' },
  };
}

export const xgboostReader: Reader = {
  recognises: ({ head }) => UBJSON_START.test(head) || JSON_START.test(head),
  read,
};
