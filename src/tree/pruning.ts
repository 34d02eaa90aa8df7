// What the three kinds of pruning share, and the simplest of them: reduced-error pruning.

import type { Table } from '../data/table.js';
import { childFor, type Tree } from '../ensemble/tree.js';
import { ClassTally, TreeBuilder } from './builder.js';
import { isRegression, type Summary, summarize } from './summary.js';

function tallyLeaves(tree: Tree, top: number, tally: ClassTally): void {
  const below = [top];
  for (const node of below) {
    for (let child = tree.childStart[node]; child < tree.childStart[node + 1]; child++) below.push(child);
    if (tree.feature[node] >= 0) continue;
    for (let at = tree.entryStart[node]; at < tree.entryStart[node + 1]; at++)
      tally.add(tree.entryKey[at], tree.entryValue[at]);
  }
}

/** A copy in which each node marked in `cut` is a leaf. */
export function collapse(tree: Tree, cut: Uint8Array, { prediction, impurity }: Summary): Tree {
  const { childStart, entryStart, feature } = tree;
  const kept = [0];
  for (const node of kept) {
    if (!cut[node]) for (let child = childStart[node]; child < childStart[node + 1]; child++) kept.push(child);
  }
  const builder = new TreeBuilder(kept.length, isRegression(tree));
  const tally = new ClassTally();
  for (const node of kept) {
    if (feature[node] >= 0 && !cut[node]) {
      for (let at = entryStart[node]; at < entryStart[node + 1]; at++)
        builder.addEntry(tree.entryKey[at], tree.entryValue[at]);
      builder.addSplit(
        feature[node],
        childStart[node + 1] - childStart[node],
        tree.threshold[node],
        tree.missing[node],
      );
    } else if (isRegression(tree)) {
      builder.addEntry(0, prediction[node]);
      builder.addLeaf(tree.samples[node], tree.weight[node], impurity[node]);
    } else {
      tallyLeaves(tree, node, tally);
      tally.addLeafTo(builder, tree.samples[node]);
    }
  }
  const { unseen } = tree;
  if (!unseen) return builder.finish();
  return { ...builder.finish(), unseen: Int32Array.from(kept, (node) => (cut[node] ? -1 : unseen[node])) };
}

/** From the leaves up, makes a leaf of each node whose loss as a leaf is no more than that of its best subtree. */
export function pruneByLoss(tree: Tree, summary: Summary, lossAsLeaf: Float64Array): Tree {
  const best = lossAsLeaf.slice();
  const cut = new Uint8Array(best.length);
  for (let node = best.length - 1; node >= 0; node--) {
    if (tree.feature[node] < 0) continue;
    let below = 0;
    for (let child = tree.childStart[node]; child < tree.childStart[node + 1]; child++) below += best[child];
    if (best[node] <= below) cut[node] = 1;
    else best[node] = below;
  }
  return collapse(tree, cut, summary);
}

/** `truth` has each validation row's value, or its class code: -1 for a class that the tree does not know. */
export function pruneByValidation(tree: Tree, table: Table, truth: ArrayLike<number>): Tree {
  const summary = summarize(tree);
  const squared = isRegression(tree);
  const loss = new Float64Array(tree.feature.length);
  for (let row = 0; row < table.rows; row++) {
    for (let node = 0; ; node = childFor(tree, node, table, row)) {
      const miss = summary.prediction[node] - truth[row];
      loss[node] += squared ? miss * miss : Number(miss !== 0);
      if (tree.feature[node] < 0) break;
    }
  }
  return pruneByLoss(tree, summary, loss);
}
