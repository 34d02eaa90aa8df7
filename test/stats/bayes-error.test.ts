import { afterEach, expect, it } from 'vitest';
import { configure, GaussianNB, MultinomialNB } from '../../src/index.js';
import { bayesErrorRate } from '../../src/stats/index.js';
import { BACKENDS, collectWarnings, expectError } from '../support/helpers.js';

/** Φ(−1) */
const TAIL = 0.15865525393145707;

const normal =
  (...centre) =>
  (point) =>
    Math.exp(-point.reduce((sum, x, j) => sum + (x - centre[j]) ** 2, 0) / 2) / (2 * Math.PI) ** (centre.length / 2);
const equally = (densities, bounds) => ({ priors: densities.map(() => 1 / densities.length), densities, bounds });

afterEach(() => configure({ onWarning: null }));

it.each([
  ['two normals', equally([normal(0), normal(2)], [[-10, 12]]), TAIL, 1e-9],
  ['three normals', equally([normal(0), normal(2), normal(4)], [[-10, 13]]), (4 / 3) * TAIL, 1e-9],
  ['the whole line', equally([normal(0), normal(2)], [[-Infinity, Infinity]]), TAIL, 1e-9],
  // e⁻ˣ and 2e⁻²ˣ cross at ln 2, which leaves (1/2 + 1/4) / 2.
  ['a half line', equally([([x]) => Math.exp(-x), ([x]) => 2 * Math.exp(-2 * x)], [[0, Infinity]]), 0.375, 1e-9],
  [
    'steps',
    { priors: [0.3, 0.7], densities: [([x]) => Number(x < 1), ([x]) => Number(x > 0.6) / 2], bounds: [[0, 2.6]] },
    0.12,
    1e-9,
  ],
  [
    'a plane',
    equally(
      [normal(0, 0), normal(1.2, 1.6)],
      [
        [-8, 9],
        [-8, 9],
      ],
    ),
    TAIL,
    1e-5,
  ],
  [
    'a space',
    equally(
      [normal(0, 0, 0), normal(2 / 3, 4 / 3, 4 / 3)],
      [
        [-6, 7],
        [-6, 7],
        [-6, 7],
      ],
    ),
    TAIL,
    5e-3,
  ],
])('integrates %s, within its own estimate of the error', (_, problem, expected, most) => {
  const { rate, error } = bayesErrorRate(problem);
  expect(Math.abs(rate - expected)).toBeLessThanOrEqual(error + 1e-14);
  expect(error).toBeLessThan(most);
});

it('owns up to mass outside the bounds', () => {
  const warnings = collectWarnings();
  const { rate, error } = bayesErrorRate(equally([normal(0), normal(2)], [[0, 2]]));
  expect(Math.abs(rate - TAIL)).toBeLessThan(error);
  expect(warnings).toEqual([
    expect.stringMatching(/density 0 integrates to 0.477/),
    expect.stringMatching(/density 1/),
  ]);
});

it.each(BACKENDS)('samples a fitted GaussianNB on %s', (backend) => {
  const model = new GaussianNB({ backend }).fit([[-1], [1], [1], [3], [3], [5]], ['a', 'a', 'b', 'b', 'c', 'c']);
  const { rate, error } = bayesErrorRate(model);
  expect(Math.abs(rate - (4 / 3) * TAIL)).toBeLessThan(3 * error);
  const small = (randomState) => bayesErrorRate(model, { nSamples: 1000, randomState });
  expect(small(0).error / error).toBeCloseTo(10, 0);
  expect(small(1)).toEqual(small(1));
  expect(small(1)).not.toEqual(small(2));
});

it('names what is wrong with its input', () => {
  const good = equally([normal(0), normal(2)], [[-9, 9]]);
  expectError(() => bayesErrorRate({ ...good, priors: [1, 1] }), 'INVALID_OPTION', /add up to 1/);
  expectError(() => bayesErrorRate({ ...good, priors: [1] }), 'INVALID_OPTION', /two or more classes/);
  expectError(() => bayesErrorRate({ ...good, bounds: [-9, 9] }), 'INVALID_OPTION', /for each dimension/);
  expectError(() => bayesErrorRate({ ...good, bounds: Array(4).fill([0, 1]) }), 'INVALID_OPTION', /bounds has 4/);
  expectError(
    () => bayesErrorRate({ ...good, densities: [normal(0), () => -1] }),
    'INVALID_DATA',
    /Density 1 gives -1/,
  );
  expectError(() => bayesErrorRate(new GaussianNB()), 'NOT_FITTED');
  expectError(() => bayesErrorRate(new MultinomialNB()), 'INVALID_OPTION', /not a MultinomialNB/);
});
