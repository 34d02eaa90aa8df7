import { describe, expect, it } from 'vitest';
import * as datasets from '../../src/datasets/index.js';
import { DecisionTreeClassifier, KNeighborsClassifier } from '../../src/index.js';
import { expectError } from '../support/helpers.js';

const { makeBlobs, makeBox, makeClassification, makeEllipse, makeLemniscate, makeRegression } = datasets;
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

describe.each(Object.entries(datasets))('%s', (name, make) => {
  it('is seeded', () => {
    expect(make()).toEqual(make({ randomState: 0, nSamples: 100 }));
    expect(make({ randomState: 1 }).X).not.toEqual(make().X);
    expect([make().X.rows, make().y.length]).toEqual([100, 100]);
  });

  it('checks its options', () => {
    expectError(() => make({ samples: 5 }), 'INVALID_OPTION', name, /"nSamples"/);
    expectError(() => make({ noise: -1 }), 'INVALID_OPTION', /noise/);
    expectError(() => make({ nSamples: 1e10 }), 'LIMIT_EXCEEDED');
  });
});

it.each([
  ['box', makeBox, 0.25],
  ['ellipse', makeEllipse, Math.PI * 0.4 * 0.2],
  ['lemniscate', makeLemniscate, 0.45 ** 2],
])('covers the area of the %s', (_, make, area) => {
  expect(Math.abs(mean(make({ nSamples: 100_000 }).y) - area)).toBeLessThan(0.005);
});

it('turns the ellipse anticlockwise by 30°', () => {
  const { X, y } = makeEllipse({ nSamples: 100_000 });
  const inside = X.toArray().filter((_, i) => y[i] === 1);
  // A uniform ellipse has covariance (a² − b²) / 4 · sin θ cos θ.
  expect(mean(inside.map(([u, v]) => (u - 0.5) * (v - 0.5)))).toBeCloseTo((0.12 / 4) * (Math.sqrt(3) / 4), 3);
});

it.each([makeBox, makeClassification])('flips labels at the rate of noise, and leaves the points: %o', (make) => {
  const [clean, noisy] = [0, 0.04].map((noise) => make({ nSamples: 20_000, noise }));
  expect(noisy.X.data.every((value, i) => value === clean.X.data[i])).toBe(true);
  expect(Math.abs(mean(noisy.y.map((label, i) => Number(label !== clean.y[i]))) - 0.04)).toBeLessThan(0.005);
});

it('makes even blobs with the deviation asked for', () => {
  const { X, y } = makeBlobs({ nSamples: 9000, noise: 0.5, nFeatures: 4 });
  const values = X.toArray().flatMap((row, i) => (y[i] === 2 ? [row[3]] : []));
  const centre = mean(values);
  expect(values).toHaveLength(3000);
  expect(Math.sqrt(mean(values.map((value) => (value - centre) ** 2)))).toBeCloseTo(0.5, 1);
  expect(new KNeighborsClassifier().fit(X, y).score(X, y)).toBe(1);
});

it('puts the information about classes in the first columns', () => {
  const { X, y } = makeClassification({ nSamples: 4000, nFeatures: 8, nInformative: 4, nClasses: 4 });
  const { featureImportances } = new DecisionTreeClassifier({ maxDepth: 4 }).fit(X, y);
  expect(mean(featureImportances.subarray(4))).toBeLessThan(0.002);
  expect(y.filter((label) => label === 3)).toHaveLength(1000);
  expectError(() => makeClassification({ nInformative: 2, nClasses: 3 }), 'INVALID_OPTION', /nClasses is 3/);
  expectError(() => makeClassification({ nInformative: 21 }), 'INVALID_OPTION', /nFeatures/);
});

it('makes a target that is linear in the informative columns', () => {
  const { X, y } = makeRegression({ nFeatures: 3, nInformative: 1 });
  for (let i = 1; i < 100; i++) expect(y[i] / X.get(i, 0)).toBeCloseTo(y[0] / X.get(0, 0), 9);
});
