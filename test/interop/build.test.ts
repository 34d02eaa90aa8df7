import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { load } from '../../src/index.js';
import { foldThreshold } from '../../src/interop/fold-threshold.js';
import { modelOf, stump, treesOf } from './models.js';

const oneNumber = { columns: [{}], features: [{ column: 0, missing: Number.NaN }] };

function nextUp(value) {
  if (value === 0) return Number.MIN_VALUE;
  const bits = new BigInt64Array(Float64Array.of(value).buffer);
  bits[0] += value > 0 ? 1n : -1n;
  return new Float64Array(bits.buffer)[0];
}

it('folds a threshold to the last double that goes the same way', () => {
  const finite = fc.double({ noNaN: true, noDefaultInfinity: true });
  const property = fc.property(fc.float({ noNaN: true }), finite, finite, (threshold, offset, scale) => {
    const goesLeft = (cell) => Math.fround((cell / 2 - offset / 2) / (scale || 1)) < threshold;
    const last = foldThreshold(goesLeft, threshold);
    expect(goesLeft(last)).toBe(goesLeft(-Number.MAX_VALUE));
    if (last < Number.MAX_VALUE) expect(goesLeft(nextUp(last))).toBe(!goesLeft(last));
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

it('sums a linear model over scaled, imputed and encoded columns', () => {
  const oneHot = (code) => ({ column: 1, listed: new Map([[code, 1]]), unlisted: 0, unseen: 0, missing: Number.NaN });
  const model = modelOf({
    names: ['age', 'plan'],
    columns: [{}, { categories: ['a', 'b'] }],
    features: [
      { column: 0, ofNumber: (x) => (x - 10) / 2, line: { offset: 10, slope: 0.5, shift: 0 }, missing: 3 },
      { column: 0, missing: 16 },
      oneHot(0),
      oneHot(1),
    ],
    baseline: [1000],
    body: { kind: 'linear', weights: [[2, 1, 100, 200]] },
  });
  const rows = [
    { age: 12, plan: 'a' },
    { age: null, plan: 'b' },
    { age: 0, plan: 'new' },
  ];
  for (const own of [model, load(model.save()), load(model.toJSON())]) {
    expect([...own.predict(rows)]).toEqual([1114, 1222, 990]);
    expect(() => own.predict([rows[0], { age: 1, plan: null }])).toThrow('Row 1, column "plan" is missing');
    expect(() => own.predictOne({ age: 1e308, plan: 'a' })).toThrow('too large');
  }
});

it('averages leaves of class shares', () => {
  const trees = [stump({ value: [0, 0, 3, 1, 0, 2] }), stump({ value: [0, 0, 1, 1, 5, 0] })];
  const body = treesOf(trees, { holdsShares: true, isMean: true });
  const model = load(modelOf({ ...oneNumber, body, outputs: 2, classes: ['no', 'yes'] }).save());
  expect([...model.predictProba([[0], [1]]).data]).toEqual([0.625, 0.375, 0.5, 0.5]);
  expect(model.predict([[0], [1]])).toEqual(['no', 'no']);
});

it.each([
  ['hinge', [2], [0, 1], 'b'],
  ['hinge', [0], [1, 0], 'a'],
  ['normalizedSigmoid', [0, Math.log(3)], [0.4, 0.6], 'b'],
  ['normalizedSigmoid', [-900, -900], [0.5, 0.5], 'a'],
])('links by %s', (link, baseline, probabilities, label) => {
  const model = modelOf({
    ...oneNumber,
    body: treesOf([]),
    link,
    baseline,
    outputs: baseline.length,
    classes: ['a', 'b'],
  });
  expect([...model.predictProba([[0]]).data]).toEqual(probabilities.map((share) => expect.closeTo(share, 14)));
  expect(model.predictOne([0])).toBe(label);
});

describe('refuses', () => {
  it.each([
    ['a cycle', { left: [1, 0, -1], right: [2, 2, -1] }, 'no tree'],
    ['a shared node', { right: [1, -1, -1] }, 'no tree'],
    ['a child out of range', { right: [3, -1, -1] }, 'no tree'],
    ['a feature out of range', { feature: [1, 0, 0] }, 'feature'],
    ['a NaN threshold', { threshold: [Number.NaN, 0, 0] }, 'threshold'],
    ['a NaN leaf', { value: [0, Number.NaN, 0] }, 'leaf'],
    ['an infinite leaf', { value: [0, Number.POSITIVE_INFINITY, 0] }, 'leaf'],
    ['a leaf of text', { value: [0, '1', 0] }, 'leaf'],
    ['a NaN weight', { weight: [0, Number.NaN, 0] }, 'weight'],
    ['a short list', { value: [0, 1] }, 'length'],
    ['an output out of range', { output: 1 }, 'output'],
    ['a set on numbers', { sets: new Map([[0, [1]]]) }, 'numeric'],
  ])('%s', (_, changes, words) => {
    expect(() => modelOf({ ...oneNumber, body: treesOf([stump(changes)]) })).toThrow(
      expect.objectContaining({ code: 'INVALID_MODEL', message: expect.stringContaining(words) }),
    );
  });
});
