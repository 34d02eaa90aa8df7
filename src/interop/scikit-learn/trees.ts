import type { Fields } from '../../core/saved/fields.js';
import type { ForeignTree, ForeignTrees } from '../foreign.js';
import { checkLimit, newTally, type Tally } from '../limits.js';

/** The builder checks the items. */
export function numbersOf(fields: Fields, name: string): number[] {
  return fields.list(name) as number[];
}

function setsOf(tree: Fields): Map<number, number[]> | undefined {
  if (!tree.has('leftCodes')) return undefined;
  const sets = tree.object('leftCodes');
  return new Map(
    Object.keys(sets.values).map((key) => {
      const codes = numbersOf(sets, key);
      sets.check(key, numbersOf(tree, 'left')[Number(key)] >= 0 && codes.every(Number.isInteger), "a split's codes");
      return [Number(key), codes];
    }),
  );
}

/** `width` is the number of values in a leaf. */
function readTree(tree: Fields, output: number, width: number, tally: Tally): ForeignTree {
  const [left, leaves, missingLeft] = ['left', 'leaves', 'missingLeft'].map((name) => numbersOf(tree, name));
  tally('nodes', left.length);
  tree.check('left', left.every(Number.isInteger), 'a list of whole numbers');
  const leafCount = left.filter((child) => child === -1).length;
  tree.check('left', left.length === 2 * leafCount - 1, 'that of a binary tree');
  tree.check('leaves', leaves.length === leafCount * width && leaves.every(Number.isFinite), `${width} for each leaf`);
  tree.check(
    'missingLeft',
    missingLeft.every((flag) => flag === 0 || flag === 1),
    'a list of 0s and 1s',
  );
  const value = new Float64Array(left.length * width);
  for (let node = 0, at = 0; node < left.length; node++) {
    if (left[node] === -1) for (let k = 0; k < width; k++) value[node * width + k] = leaves[at++];
  }
  return {
    output,
    left,
    right: numbersOf(tree, 'right'),
    feature: numbersOf(tree, 'feature'),
    threshold: numbersOf(tree, 'threshold').map((threshold) => threshold ?? Number.POSITIVE_INFINITY),
    missingLeft,
    sets: setsOf(tree),
    value,
    weight: numbersOf(tree, 'weight'),
  };
}

/** A forest's leaves hold all of its outputs. Boosted trees take the outputs in turn. */
export function readTrees(file: Fields, outputs: number, isForest: boolean): ForeignTrees {
  const count = file.list('trees').length;
  checkLimit('trees', count);
  file.check('trees', count > 0 && (isForest || count % outputs === 0), 'one or more whole rounds');
  const tally = newTally();
  return {
    kind: 'trees',
    trees: file
      .objects('trees')
      .map((tree, t) => (isForest ? readTree(tree, 0, outputs, tally) : readTree(tree, t % outputs, 1, tally))),
    comparison: '<=',
    setsGo: 'left',
    isMean: isForest,
    holdsShares: isForest && file.has('classes'),
  };
}
