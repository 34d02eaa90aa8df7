import { describe, expect, it } from 'vitest';
import { treeBackend } from '../../src/backend/select.js';
import { UNSEEN } from '../../src/data/table.js';
import { TreeBuilder } from '../../src/tree/builder.js';
import { walkOnce } from '../../src/tree/walk.js';
import { BACKENDS } from '../support/helpers.js';

/** Categories 0, 2 and 4 have a leaf each, worth 10, 20 and 30. The second leaf is the heaviest. */
function threeWaySplit(missing) {
  const builder = new TreeBuilder(4, true);
  for (const branch of [0, 1, 2]) builder.addEntry(2 * branch, branch);
  builder.addSplit(0, 3, 0, missing);
  for (const [branch, weight] of [1, 5, 1].entries()) {
    builder.addEntry(0, 10 * (branch + 1));
    builder.addLeaf(weight, weight, 0);
  }
  return builder.finish();
}

describe.each(BACKENDS)('a split on categories on %s', (backend) => {
  it.each([
    ['apart', 2, 0, [30, 10]],
    ['apart the other way', 0, 2, [10, 30]],
    ['apart, when training had no missing cell', -1, 2, [20, 30]],
    ['together, if it names no branch for the unseen', 2, -1, [30, 30]],
    ['together, if the tree names none', 2, undefined, [30, 30]],
    ['to the heaviest branch, if it names neither', -1, undefined, [20, 20]],
  ])('sends missing cells and unseen categories %s', (_, missing, unseen, [ofMissing, ofUnseen]) => {
    const tree = {
      ...threeWaySplit(missing),
      unseen: unseen === undefined ? unseen : Int32Array.of(unseen, -1, -1, -1),
    };
    for (const Cells of [Float32Array, Float64Array]) {
      const table = { data: Cells.of(0, 2, 4, Number.NaN, UNSEEN, 3, 5), rows: 7, cols: 1 };
      expect([...walkOnce(treeBackend(backend), tree, table)]).toEqual([
        10,
        20,
        30,
        ofMissing,
        ofUnseen,
        ofUnseen,
        ofUnseen,
      ]);
    }
  });
});
