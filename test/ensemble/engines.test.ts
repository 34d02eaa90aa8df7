import { describe, expect, it } from 'vitest';
import { treeBackend } from '../../src/backend/select.js';
import { engineFor } from '../../src/backend/wasm/tree/small-trees.js';
import { Random } from '../../src/core/random.js';
import { sliceRows } from '../../src/data/table.js';
import { forestOf } from '../../src/ensemble/ensemble.js';
import { likelierClasses, likeliestClasses, logisticPairs, softmaxRows } from '../../src/numeric/links.js';
import { randomTable, randomTree } from './random-trees.js';

const [wasm, reference] = [treeBackend('wasm'), treeBackend('ts')];
const bitsOf = (sums) => Buffer.from(sums.buffer).toString('hex');

describe.each([
  ['thresholds', true, { leaves: 31, levels: [0, 0, 0] }],
  ['stumps', true, { leaves: 2, levels: [0, 3] }],
  ['single leaves', true, { leaves: 1, levels: [0] }],
  ['over 255 thresholds in a column', true, { leaves: 31, levels: [0, 0], cuts: 3000 }],
  ['few categories', true, { leaves: 31, levels: [0, 1, 2, 30, 62] }],
  ['over 255 categories in a column', true, { leaves: 12, levels: [0, 0, 0, 300] }],
  ['splits of many branches', true, { leaves: 20, levels: [0, 7, 9], branches: 5 }],
  ['a forest for each class', true, { leaves: 9, levels: [0, 5], outputs: 7, trees: 33 }],
  ['classes in the leaves', true, { leaves: 16, levels: [0, 5], classCount: 3 }],
  ['one tree of 256 leaves', true, { leaves: 9, largest: 256, levels: [0, 5] }],
  ['one tree of 257 leaves', false, { leaves: 9, largest: 257, levels: [0, 5] }],
  ['many classes in the leaves', false, { leaves: 4, levels: [0, 5], classCount: 90 }],
  ['deep trees', false, { leaves: 400, levels: [0, 4, 29, 30, 61, 62, 200], trees: 5, branches: 3 }],
  ['a few categories among thousands', false, { leaves: 300, levels: [0, 2000], trees: 2, sparseness: 500 }],
])('the sums of %s', (_, areSmall, shape) => {
  const { trees = 70, outputs = 1, classCount = 0, leaves, largest = leaves } = shape;

  it.each([Float32Array, Float64Array])('are the same to the bit, in batches and row by row', (Cells) => {
    const random = new Random(Cells.BYTES_PER_ELEMENT);
    const weights = new Float64Array(trees).map(() => random.below(9) / 3);
    const forests = Array.from({ length: outputs }, () => {
      const grown = Array.from(weights, (_, t) => randomTree(random, { ...shape, leaves: t === 1 ? largest : leaves }));
      return forestOf(grown, classCount, weights);
    });
    const table = randomTable(random, 300, shape, Cells);
    const expected = bitsOf(reference.sumLeaves(forests, table));
    const inBatchesOf = (size) =>
      Array.from({ length: Math.ceil(table.rows / size) }, (_, i) =>
        bitsOf(wasm.sumLeaves(forests, sliceRows(table, i * size, (i + 1) * size))),
      ).join('');
    const agree = () => [1, 7, 100, 300].map((size) => inBatchesOf(size) === expected);
    const walks = () => [1, 300].map((rows) => engineFor(forests, sliceRows(table, 0, rows)) === undefined);

    expect(agree()).toEqual([true, true, true, true]);
    expect(walks()).toEqual([true, true]);
    // As after many calls.
    for (let call = 0; call < 5000; call++) walks();
    expect(agree()).toEqual([true, true, true, true]);
    expect(walks()).toEqual([!areSmall, !areSmall]);
  });
});

it('gives two classes the probabilities and labels that softmax does', () => {
  const logOdds = Float64Array.from([0, 1e-300, 1e-17, 2e-16, 1e-13, 0.3, 40, 800].flatMap((z) => [z, -z]));
  const scores = Float64Array.from([...logOdds].flatMap((z) => [0, z]));
  expect(likelierClasses(logOdds, ['a', 'b'])).toEqual(likeliestClasses(scores, ['a', 'b']));
  expect(logisticPairs(logOdds)).toEqual(softmaxRows(scores, 2));
});
