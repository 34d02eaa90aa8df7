// Trees of any shape that the Tree type allows, and rows that try their edges.

import { UNSEEN } from '../../src/data/table.js';
import { TreeBuilder } from '../../src/tree/builder.js';

const EDGES = [0, -0, 0.1, Math.fround(0.1), 5e-324, -Number.MAX_VALUE, Number.MAX_VALUE];

/** One of about `cuts` thresholds. Cells are drawn the same way, so many equal one. */
const numberFrom = (random, cuts) =>
  random.below(20) ? (random.below(cuts) - cuts / 2) / 4 : EDGES[random.below(EDGES.length)];

/** `levels` has each column's number of categories, or 0. A split lists one in `sparseness` of them. */
export function randomTree(random, { leaves, levels, cuts = 40, classCount = 0, branches = 2, sparseness = 2 }) {
  const root = { children: [] };
  for (const open = [root]; open.length < leaves; ) {
    const [node] = open.splice(random.below(open.length), 1);
    node.feature = random.below(levels.length);
    const count = levels[node.feature] ? Math.min(2 + random.below(branches - 1), leaves - open.length) : 2;
    node.children = Array.from({ length: count }, () => ({ children: [] }));
    open.push(...node.children);
  }
  const nodes = [root];
  for (const node of nodes) nodes.push(...node.children);
  const builder = new TreeBuilder(nodes.length, classCount === 0);
  const someOf = (count, oneIn) => {
    const sure = random.below(count);
    return Array.from({ length: count }, (_, key) => key).filter((key) => key === sure || !random.below(oneIn));
  };
  for (const { feature, children } of nodes) {
    const anyBranch = () => random.below(children.length + 1) - 1;
    if (children.length === 0) {
      if (classCount) for (const key of someOf(classCount, 3)) builder.addEntry(key, (1 + random.below(99)) / 7);
      else builder.addEntry(0, (random.below(2001) - 1000) / 7);
      builder.addLeaf(1 + random.below(300), (1 + random.below(9)) / 2, random.below(3) / 3);
    } else if (levels[feature]) {
      for (const key of someOf(levels[feature], sparseness)) builder.addEntry(key, random.below(children.length));
      builder.addSplit(feature, children.length, 0, anyBranch());
    } else {
      builder.addSplit(feature, 2, numberFrom(random, cuts), anyBranch());
    }
  }
  const tree = builder.finish();
  if (random.below(2)) return tree;
  return { ...tree, unseen: Int32Array.from(nodes, ({ children }) => random.below(children.length + 1) - 1) };
}

export function randomTable(random, rows, { levels, cuts = 40 }, Cells = Float64Array) {
  const data = new Cells(rows * levels.length).map((_, at) => {
    const count = levels[at % levels.length];
    if (!random.below(10)) return Number.NaN;
    return count ? UNSEEN + random.below(count + 1) : numberFrom(random, cuts);
  });
  return { data, rows, cols: levels.length };
}
