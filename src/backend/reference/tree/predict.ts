import type { Table } from '../../../data/table.js';
import { childFor, type Forest, leafDivisor } from '../../tree.js';

export function sumLeaves({ trees, weights, classCount }: Forest, table: Table): Float64Array {
  const outputs = Math.max(classCount, 1);
  const sums = new Float64Array(table.rows * outputs);
  for (const [t, tree] of trees.entries()) {
    for (let row = 0; row < table.rows; row++) {
      let node = 0;
      while (tree.feature[node] >= 0) node = childFor(tree, node, table, row);
      const divisor = leafDivisor(tree, node, classCount);
      for (let entry = tree.entryStart[node]; entry < tree.entryStart[node + 1]; entry++) {
        sums[row * outputs + tree.entryKey[entry]] += weights[t] * (tree.entryValue[entry] / divisor);
      }
    }
  }
  return sums;
}
