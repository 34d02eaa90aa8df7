import { sliceRows, type Table } from '../../../data/table.js';
import { type Forest, sumsPerRow } from '../../../ensemble/ensemble.js';
import { childFor, leafDivisor, type Tree } from '../../../ensemble/tree.js';
import { FEW_CLASSES } from '../../tree.js';

/** Rows whose sums are held at a time in a vote. */
const ROWS_PER_VOTE = 2 ** 15;

function leafFor(tree: Tree, table: Table, row: number): number {
  let node = 0;
  while (tree.feature[node] >= 0) node = childFor(tree, node, table, row);
  return node;
}

export function sumLeaves(forests: readonly Forest[], table: Table): Float64Array {
  const outputs = sumsPerRow(forests);
  const sums = new Float64Array(table.rows * outputs);
  for (const [k, { trees, weights, classCount }] of forests.entries()) {
    const firstOutput = k * Math.max(classCount, 1);
    for (const [t, tree] of trees.entries()) {
      for (let row = 0; row < table.rows; row++) {
        const node = leafFor(tree, table, row);
        const divisor = leafDivisor(tree, node, classCount);
        for (let entry = tree.entryStart[node]; entry < tree.entryStart[node + 1]; entry++) {
          sums[row * outputs + firstOutput + tree.entryKey[entry]] += weights[t] * (tree.entryValue[entry] / divisor);
        }
      }
    }
  }
  return sums;
}

function voteAmongMany(forests: readonly Forest[], table: Table, totalWeight: number): Int32Array {
  const [{ trees, weights, classCount }] = forests;
  const sums = new Float64Array(classCount);
  return new Int32Array(table.rows).map((_, row) => {
    const voted: number[] = [];
    for (const [t, tree] of trees.entries()) {
      const leaf = leafFor(tree, table, row);
      const divisor = leafDivisor(tree, leaf, classCount);
      for (let entry = tree.entryStart[leaf]; entry < tree.entryStart[leaf + 1]; entry++) {
        const code = tree.entryKey[entry];
        if (sums[code] === 0) voted.push(code);
        sums[code] += weights[t] * (tree.entryValue[entry] / divisor);
      }
    }
    let winner = 0;
    for (const code of voted) {
      const lead = sums[code] / totalWeight - sums[winner] / totalWeight;
      if (lead > 0 || (lead === 0 && code < winner)) winner = code;
    }
    for (const code of voted) sums[code] = 0;
    return winner;
  });
}

export function voteLeaves(forests: readonly Forest[], table: Table, totalWeight: number): Int32Array {
  const [{ classCount }] = forests;
  if (classCount > FEW_CLASSES) return voteAmongMany(forests, table, totalWeight);
  const codes = new Int32Array(table.rows);
  for (let first = 0; first < table.rows; first += ROWS_PER_VOTE) {
    const sums = sumLeaves(forests, sliceRows(table, first, first + ROWS_PER_VOTE));
    for (let at = 0, row = first; at < sums.length; at += classCount, row++) {
      for (let code = 1; code < classCount; code++) {
        if (sums[at + code] / totalWeight > sums[at + codes[row]] / totalWeight) codes[row] = code;
      }
    }
  }
  return codes;
}
