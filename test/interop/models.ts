// Imported models made straight from a reader's description.

import { ImportedModel } from '../../src/imported/imported-model.js';
import { buildState } from '../../src/interop/build.js';

export function modelOf(foreign, backend?) {
  const model = new ImportedModel({ backend });
  model.state = buildState({ source: 'scikit-learn', outputs: 1, link: 'identity', ...foreign });
  return model;
}

export const stump = (changes?) => ({
  output: 0,
  left: [1, -1, -1],
  right: [2, -1, -1],
  feature: [0, 0, 0],
  threshold: [0.5, 0, 0],
  missingLeft: [0, 0, 0],
  value: [0, 1, 2],
  ...changes,
});

export const treesOf = (trees, changes?) => ({ kind: 'trees', trees, comparison: '<=', setsGo: 'left', ...changes });

export const oneHot = (column, code) => ({ column, listed: new Map([[code, 1]]), unlisted: 0, unseen: 0, missing: 0 });

/** Between them, they have every field of the saved form. */
export function savedExamples() {
  const table = {
    names: ['my_col', 'plan', 'code'],
    hidesSpaces: true,
    columns: [
      { missingRange: [0, 0], isOptional: true },
      { categories: ['a', 'b'], refusesMissing: true },
      { categories: [3, 5], rounding: 'trunc', refusesUnseen: true },
    ],
    features: [{ column: 0, missing: 7 }, oneHot(1, 1), oneHot(2, 0)],
  };
  const trees = (values) => values.map((value, j) => stump({ feature: [j, 0, 0], value, weight: [0, 4, 2.5] }));
  const X = [
    { 'my col': 0.25, plan: 'a', code: 3 },
    { 'my col': 0, plan: 'b', code: 5.5 },
    { plan: 'new', code: 3.9 },
  ];
  const models = {
    ImportedModel: {
      source: 'lightgbm',
      body: treesOf(trees([1, 2, 4].map((size) => [0, size, -size / 2]))),
      baseline: [0.5],
      link: 'logistic',
      scale: 0.5,
      classes: ['no', 'yes'],
    },
    ImportedModelOfShares: {
      body: treesOf(trees([1, 2, 4].map((size) => [0, 0, size, 1, 0, 3])), { holdsShares: true, isMean: true }),
      outputs: 2,
      classes: [false, true],
    },
    ImportedModelOfTerms: { body: { kind: 'linear', weights: [[2, -1, 0.5]] }, baseline: [3] },
    ImportedModelOfClamps: {
      columns: [{ clamp: [0.125, 0.2], isOptional: true }, table.columns[1], { categories: [3, 5], rounding: 'none' }],
      body: { kind: 'linear', weights: [[0.125, -1, 0.5]] },
      link: 'modifiedHuber',
      classes: [1, 2],
    },
  };
  return Object.entries(models).map(([name, own]) => ({ name, model: modelOf({ ...table, ...own }), X }));
}
