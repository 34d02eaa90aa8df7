import { beforeAll, describe, expect, it } from 'vitest';
import { buildState } from '../../src/interop/build.js';
import { codeFeature } from '../../src/interop/categories.js';
import { ImportedModel } from '../../src/interop/index.js';
import { expectAgreement, inputsOf, runOnnx } from './onnx-runtime.js';

function modelOf(foreign) {
  const state = buildState({ source: 'scikit-learn', outputs: 1, link: 'identity', ...foreign });
  return Object.assign(new ImportedModel(), { state });
}

const number = (column, missing = Number.NaN) => ({ column, missing });
const column = (...cells) => cells.map((cell) => [cell]);
const stump = (value, changes) => ({
  output: 0,
  left: [1, -1, -1],
  right: [2, -1, -1],
  feature: [0, 0, 0],
  threshold: [0.5, 0, 0],
  missingLeft: [0, 0, 0],
  value,
  ...changes,
});
const treesOf = (trees, changes) => ({ kind: 'trees', trees, comparison: '<=', setsGo: 'left', ...changes });

const cases = [];
const add = (name, foreign, rows, tolerance, texts) => {
  const model = modelOf(foreign);
  cases.push({ name, model, rows, tolerance, inputs: inputsOf(model, rows, texts) });
};

const lines = (...slopes) => ({
  columns: [{}],
  features: [number(0)],
  outputs: slopes.length,
  body: { kind: 'linear', weights: column(...slopes) },
  scale: 0.7,
});
const scores = column(-900, -50, -1, -1e-20, 0, 1e-20, 0.3, 50, 900);
for (const link of ['identity', 'log', 'signedSquare', 'softplus', 'sigmoid']) {
  add(`the link ${link}`, { ...lines(1), link }, scores, 1e-15);
}
for (const link of ['logistic', 'hinge'])
  add(`the link ${link}`, { ...lines(1), link, classes: ['z', 'a'] }, scores, 1e-15);
for (const link of ['sigmoid', 'softmax', 'normalizedSigmoid']) {
  add(`the link ${link} of three classes`, { ...lines(1, -1, 2), link, classes: 3 }, scores, 1e-15);
}

const shares = treesOf([stump([0, 0, 3, 1, 0, 2]), stump([0, 0, 1, 1, 5, 0])], { holdsShares: true, isMean: true });
add('shares', { columns: [{}], features: [number(0)], body: shares, outputs: 2, classes: 2 }, column(0, 1, null), 0);
add(
  'a range of missing cells',
  {
    columns: [{}, { missingRange: [-1e-35, 1e-35] }],
    features: [number(0), number(1)],
    body: treesOf([stump([0, 1, 2]), stump([0, 10, 20], { feature: [1, 0, 0] })]),
  },
  [-2e-35, -1e-35, 0, 1e-35, 2e-35, 1, null].map((cell) => [cell, cell]),
  0,
);

const codes = [0, 1, 2, 4, 5, 2 ** 24 - 1];
const nudges = [0, 0.5, 1, ...[22, 23, 24, 25, 26, 30, 149, 150, 151].map((power) => 2 ** -power)];
const nearCodes = [-1, ...codes].flatMap((code) => nudges.flatMap((nudge) => [code - nudge, code + nudge]));
for (const rounding of ['trunc', 'floor32']) {
  const trees = codes.map((code, i) => stump([0, 2 ** i, 0], { sets: new Map([[0, [code]]]) }));
  const foreign = { columns: [{ categories: codes, rounding }], features: [codeFeature(0, codes, -1)] };
  add(`codes rounded by ${rounding}`, { ...foreign, body: treesOf(trees) }, column(null, ...nearCodes), 0);
}

const oneHot = (code, missing) => ({ column: 1, listed: new Map([[code, 1]]), unlisted: 0, unseen: code / 4, missing });
const encoded = (rules, missing) => ({
  names: ['age', 'plan'],
  columns: [{}, { categories: ['b', 'a'], ...rules }],
  features: [
    { ...number(0, missing), ofNumber: (x) => (x - 10) / 2, line: { offset: 10, slope: 0.5, shift: 0 } },
    oneHot(0, missing),
    oneHot(1, missing),
  ],
  baseline: [1000],
  body: { kind: 'linear', weights: [[2, 100, 200]] },
});
const people = [12, null].flatMap((age) => ['a', 'b', 'new', null].map((plan) => ({ age, plan })));
add('imputed, scaled and encoded columns', encoded({}, 3), people, 0, ['plan']);
add('rules that no row breaks', encoded({ refusesUnseen: true }, Number.NaN), people.slice(0, 2), 0, ['plan']);

describe('ONNX Runtime agrees with an imported model', () => {
  let results = [];
  beforeAll(() => {
    results = runOnnx(cases);
  }, 60_000);

  for (const [i, { name, model, rows, tolerance }] of cases.entries()) {
    it(`on ${name}`, () => expectAgreement(results[i], model, rows, tolerance));
  }

  it('on the digits of a tiny softplus', () => {
    const [values] = results[cases.findIndex(({ name }) => name.endsWith('softplus'))].all;
    expect(values[1] / Math.exp(-35)).toBeCloseTo(1, 12);
  });

  it.each([
    [{ age: null, plan: 'a' }, /A cell is missing/],
    [{ age: 1, plan: null }, /A cell is missing/],
    [{ age: 1, plan: 'new' }, /refuses a category/],
  ])('in refusing %j', (row, message) => {
    const { model } = cases.at(-1);
    expect(() => model.predictOne(row)).toThrow();
    expect(() => runOnnx([{ model, inputs: inputsOf(model, [people[0], row], ['plan']) }])).toThrow(message);
  });
});
