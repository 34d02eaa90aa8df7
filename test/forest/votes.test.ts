import { expect, it } from 'vitest';
import { Random } from '../../src/core/random.js';
import { RandomForestClassifier } from '../../src/index.js';
import { BACKENDS } from '../support/helpers.js';

/** Rows whose class follows the first column but for noise, so that some votes are clear and others are close. */
function noisyRows(count, classes, seed) {
  const random = new Random(seed);
  const X = Array.from({ length: count }, () => [random.uniform(), random.uniform(), random.below(5)]);
  const y = X.map(([x]) => Math.floor(classes * (x + 0.3 * random.uniform())) % classes);
  return { X, y };
}

const CASES = [
  ['tied votes', 2, { nEstimators: 4 }],
  ['many trees', 3, { nEstimators: 25 }],
  ['mixed leaves', 5, { nEstimators: 9, minSamplesLeaf: 2 }],
  ['weighted trees', 3, { nEstimators: 8, treeWeights: 'holdout' }],
  ['categories', 2, { nEstimators: 6, categoricalFeatures: [2] }],
  ['small trees', 3, { nEstimators: 12, maxDepth: 4 }],
];

it.each(CASES.flatMap((one) => BACKENDS.map((backend) => [backend, ...one])))(
  'gives the first class with the largest probability, on %s with %s',
  (backend, _, classes, options) => {
    const { X, y } = noisyRows(1500, classes, 1);
    const queries = noisyRows(33_000, classes, 2).X;
    for (let row = 7; row < 3000; row += 11) queries[row][0] = Number.NaN;
    const forest = new RandomForestClassifier({ ...options, backend }).fit(X, y);
    for (const count of [1, 32, 300, 2049, queries.length]) {
      const rows = queries.slice(0, count);
      const labels = forest.predict(rows);
      const { data } = forest.predictProba(rows);
      const expected = rows.map((_, row) => {
        const shares = data.subarray(row * classes, (row + 1) * classes);
        return shares.indexOf(Math.max(...shares));
      });
      expect(labels).toEqual(expected);
    }
  },
);
