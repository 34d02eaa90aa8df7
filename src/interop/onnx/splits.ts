// A tree's splits as ONNX's tests of two branches.
//
// A split on categories becomes a search among the runs of codes that go the same way, and runs share their child, so no
// subtree is written twice. The set tests of later opsets would not do: ONNX Runtime copies a subtree for each member.

import { missingBranch, type Tree, unseenBranch } from '../../ensemble/tree.js';
import type { TreeNodes } from './tree-nodes.js';

/** Where a model's column is in the matrix that the trees read. */
export interface Feature {
  readonly index: number;
  /** Only for codes: as in `Codes`. */
  readonly unseen?: number;
}

/** Up to this many runs are tried in turn, since each halving costs more nodes. */
const LONGEST_CHAIN = 8;

/** The last code of each run, and its branch. */
function runsOf(tree: Tree, node: number, unseen: number): { ends: number[]; branches: number[] } {
  const { entryStart, entryKey, entryValue } = tree;
  const ends: number[] = [];
  const branches: number[] = [];
  const extend = (end: number, branch: number): void => {
    if (end <= (ends.at(-1) ?? -1)) return;
    if (branches.at(-1) !== branch) branches.push(branch);
    ends[branches.length - 1] = end;
  };
  const unlisted = unseenBranch(tree, node);
  for (let at = entryStart[node]; at < entryStart[node + 1]; at++) {
    extend(entryKey[at] - 1, unlisted);
    extend(entryKey[at], entryValue[at]);
  }
  extend(unseen, unlisted);
  extend(unseen + 1, missingBranch(tree, node));
  return { ends, branches };
}

/** How many tests `writeSplit` makes of a split on categories, at least. */
export function testsOf(tree: Tree, node: number, unseen: number): number {
  return Math.max(runsOf(tree, node, unseen).ends.length - 1, 1);
}

export function writeSplit(nodes: TreeNodes, tree: Tree, node: number, { index: feature, unseen }: Feature): void {
  const firstChild = tree.childStart[node];
  if (unseen === undefined) {
    const test = { feature, threshold: tree.threshold[node], passesMissing: missingBranch(tree, node) === 0 };
    nodes.split(node, test, firstChild, firstChild + 1);
    return;
  }
  const { ends, branches } = runsOf(tree, node, unseen);
  const search = (id: number, first: number, last: number): number => {
    if (first === last) {
      // A shared child must be on the true side, so this test always passes.
      const unreached = nodes.addNode();
      nodes.setLeaf(unreached, 0);
      nodes.split(id, { feature, threshold: ends[first] }, firstChild + branches[first], unreached);
      return id;
    }
    const middle = last - first < LONGEST_CHAIN ? first : (first + last) >> 1;
    const low = middle === first ? firstChild + branches[first] : search(nodes.addNode(), first, middle);
    const high = middle + 2 === ends.length ? firstChild + branches[last] : search(nodes.addNode(), middle + 1, last);
    nodes.split(id, { feature, threshold: ends[middle] }, low, high);
    return id;
  };
  search(node, 0, ends.length - 1);
}
