import { heaviestBranch, type Tree } from '../ensemble/tree.js';

/**
 * The tree with each category that a split did not meet sent with the most weight. Missing cells are often a few odd
 * rows that a split sets apart, and a category that is merely rare does not belong with them.
 */
export function withUnseenToHeaviest(tree: Tree, appliesTo: (column: number) => boolean): Tree {
  const { missing, entryStart } = tree;
  let unseen: Int32Array | undefined;
  for (let node = 0; node < missing.length; node++) {
    if (missing[node] < 0 || entryStart[node] === entryStart[node + 1] || !appliesTo(tree.feature[node])) continue;
    const branch = heaviestBranch(tree, node);
    if (branch === missing[node]) continue;
    unseen ??= new Int32Array(missing.length).fill(-1);
    unseen[node] = branch;
  }
  return unseen ? { ...tree, unseen } : tree;
}
