// Data meant to break the integer filter's bound and the k-d tree's pruning.

import { Random } from '../../src/core/random.js';

const sign = (random) => (random.below(2) ? 1 : -1);

/** Each shape gives a function that makes one value: (random, column, row) → number. */
export const SHAPES = {
  gaussian: (random) => random.normal(),
  offset: (random, column) => 30_000 * (column + 1) + random.normal(),
  'one decimal': (random) => random.below(12) / 10,
  duplicates: (random, column, row) => new Random(row % 9, column).normal() + (random.below(200) ? 0 : 1),
  'near ties': (random) => sign(random) * (1 + random.below(4) * 2 ** -22),
  'all equal': (_, column) => column - 0.3,
  outliers: (random, _, row) => random.normal() * (row % 41 === 7 ? 10 ** (3 + (row % 27)) : 1),
  'far clusters': (random, column, row) => 1e5 * new Random(row % 3, column).normal() + 1e-2 * random.normal(),
  'mixed scales': (random, column) => random.normal() * 10 ** (((column * 5) % 13) - 6),
  sparse: (random) => (random.below(8) ? 0 : random.below(256)),
  tiny: (random) => 1e-30 * random.normal(),
  huge: (random) => 1e30 * random.normal(),
  // Every code at its largest and of one sign, which is what would overflow an integer lane.
  aligned: (random, _, row) => (row % 2 ? 1 : -1) * (1 + 0.02 * random.uniform()),
  // All rounding errors of a row point the same way, so that the bound is nearly reached.
  diagonal: (random, column, row) => (column === 0 ? 40 * sign(random) : new Random(row).normal()),
  sorted: (random, _, row) => row + random.uniform(),
  underflowing: (random) => 1e-161 * random.normal(),
  'near the limit': (random) => 1e149 * random.normal(),
  denormal: (random) => 1e-320 * random.below(9),
};

export const NEEDS_FLOAT64 = ['underflowing', 'near the limit', 'denormal'];

export function makeRows({ shape, cols, single }, rows, random, shift = 0) {
  const Type = single && !NEEDS_FLOAT64.includes(shape) ? Float32Array : Float64Array;
  return Array.from({ length: rows }, (_, row) =>
    Type.from({ length: cols }, (_, column) => SHAPES[shape](random, column, row) + shift),
  );
}

const LATENT_COLUMNS = 5;

/**
 * As makeRows, but near a subspace of few dimensions, so that the index keeps sketches. One row in 50 also leaves it
 * along one direction, which a sketch's last value then measures with nothing to spare.
 */
export function makeFlatRows({ shape, cols, single, noise }, rows, random, shift = 0) {
  const directions = makeRows({ shape: 'gaussian', cols }, LATENT_COLUMNS + 1, new Random(cols));
  return makeRows({ shape, cols: LATENT_COLUMNS + 1, single }, rows, random, shift).map((latent, row) => {
    const used = LATENT_COLUMNS + Number(row % 50 === 0);
    const values = new latent.constructor(cols);
    for (let j = 0; j < cols; j++) {
      let value = noise * latent[0] * (random.uniform() - 0.5);
      for (let i = 0; i < used; i++) value += latent[i] * directions[i][j];
      values[j] = value / 8;
    }
    return values;
  });
}
