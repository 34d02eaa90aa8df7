// An ensemble's raw scores, to the bit. ONNX's tree operator only finds the leaves. Their float64 values are looked up
// and added in the order of the trees, so that even a tie which rounding decides goes as it does here.

import { limitExceeded } from '../../core/errors.js';
import { count } from '../../data/limits.js';
import { sumsPerRow, type TreeEnsemble } from '../../ensemble/ensemble.js';
import { leafDivisor, type Tree } from '../../ensemble/tree.js';
import type { Cells } from './columns.js';
import type { Graph } from './graph.js';
import { type Feature, testsOf, writeSplit } from './splits.js';
import { MAX_LEAF_NUMBER, TreeNodes } from './tree-nodes.js';

/** A runtime holds a few numbers for each row and each tree of a group. */
const TREES_PER_GROUP = 64;
/** Leaves are padded to one length, which is quicker to look up, unless that takes this many times the room. */
const MOST_PADDING = 4;

interface Member {
  readonly tree: Tree;
  readonly weight: number;
  readonly classCount: number;
  readonly firstOutput: number;
}

/** Leaf i adds `values[at]` to the sum `outputs[at]`, for `at` from `starts[i]` to `starts[i + 1]` − 1. */
interface Leaves {
  readonly starts: number[];
  readonly outputs: number[];
  readonly values: number[];
}

/** A little less than the bytes that a tree will take. */
function leastBytes(tree: Tree, features: readonly Feature[]): number {
  const { feature, entryStart } = tree;
  let bytes = 0;
  for (let node = 0; node < feature.length; node++) {
    const id = node < 2 ** 7 ? 1 : node < 2 ** 14 ? 2 : 3;
    const entries = entryStart[node + 1] - entryStart[node];
    if (feature[node] < 0) bytes += 25 + 2 * id + 9 * entries;
    else bytes += (23 + 3 * id) * (entries > 0 ? testsOf(tree, node, features[feature[node]].unseen as number) : 1);
  }
  return bytes;
}

function groupsOf({ forests }: TreeEnsemble): Member[][] {
  const groups: Member[][] = [];
  let room = 0;
  for (const [k, { trees, weights, classCount }] of forests.entries()) {
    for (const [t, tree] of trees.entries()) {
      const { length } = tree.feature;
      if (length > MAX_LEAF_NUMBER) {
        throw limitExceeded(`A tree has ${count(length)} nodes; toOnnx takes ${count(MAX_LEAF_NUMBER)}.`);
      }
      if (length > room || groups[groups.length - 1].length === TREES_PER_GROUP) {
        groups.push([]);
        room = MAX_LEAF_NUMBER;
      }
      room -= length;
      groups[groups.length - 1].push({ tree, weight: weights[t], classCount, firstOutput: k * (classCount || 1) });
    }
  }
  return groups;
}

function writeGroup(group: readonly Member[], features: readonly Feature[]): { nodes: TreeNodes; leaves: Leaves } {
  const nodes = new TreeNodes();
  const leaves: Leaves = { starts: [0], outputs: [], values: [] };
  for (const { tree, weight, classCount, firstOutput } of group) {
    const { feature, entryStart, entryKey, entryValue } = tree;
    nodes.startTree(feature.length);
    for (let node = 0; node < feature.length; node++) {
      if (feature[node] >= 0) {
        writeSplit(nodes, tree, node, features[feature[node]]);
        continue;
      }
      nodes.setLeaf(node, leaves.starts.length - 1);
      const divisor = leafDivisor(tree, node, classCount);
      for (let at = entryStart[node]; at < entryStart[node + 1]; at++) {
        leaves.outputs.push(firstOutput + entryKey[at]);
        leaves.values.push(weight * (entryValue[at] / divisor));
      }
      leaves.starts.push(leaves.values.length);
    }
  }
  return { nodes, leaves };
}

/** The outputs and the values of the leaves `reached`, with zeros after those of a short leaf. */
function lookUp(graph: Graph, reached: string, { starts, outputs, values }: Leaves): string[] {
  const leafCount = starts.length - 1;
  const width = starts.reduce((most, start, i) => Math.max(most, start - (starts[i - 1] ?? 0)), 0);
  const gather = (table: string, at: string): string => graph.apply('Gather', [table, at]);
  const types = ['int32', 'double'] as const;
  if (leafCount * width <= MOST_PADDING * values.length) {
    return [outputs, values].map((entries, i) => {
      const padded = new Float64Array(leafCount * width);
      for (let leaf = 0; leaf < leafCount; leaf++) {
        for (let at = starts[leaf], to = leaf * width; at < starts[leaf + 1]; ) padded[to++] = entries[at++];
      }
      return gather(graph.constant(types[i], padded, [leafCount, width]), reached);
    });
  }
  const [start, end] = [starts.slice(0, -1), starts.slice(1)].map((places) =>
    gather(graph.constant('int64', places, [leafCount, 1]), reached),
  );
  const places = graph.apply('Add', [start, graph.constant('int64', Array.from(Array(width).keys()))]);
  const padding = graph.constant('int64', [values.length]);
  const at = graph.apply('Where', [graph.apply('Less', [places, end]), places, padding]);
  return [outputs, values].map((entries, i) => gather(graph.constant(types[i], entries.concat(0)), at));
}

/** As `sammeScores` in src/tree/raw-scores.ts. */
function sammeScores(graph: Graph, votes: string, classCount: number, total: number): string {
  if (classCount === 2) {
    const lead = graph.apply('Sub', [graph.pick(votes, [1]), graph.pick(votes, [0])]);
    return graph.calculate('Div', graph.calculate('Mul', lead, [2]), [total]);
  }
  const against = graph.calculate('Add', graph.apply('Neg', [votes]), [total]);
  return graph.calculate('Div', graph.apply('Sub', [votes, graph.calculate('Div', against, [classCount - 1])]), [
    total,
  ]);
}

/** Each row's raw scores. */
export function treeScores(graph: Graph, { numbers, places, codes }: Cells, ensemble: TreeEnsemble): string {
  const { forests, aggregation, totalWeight, baseline, schema } = ensemble;
  const blocks = numbers ? [numbers] : [];
  let width = places.size;
  const features = Array.from({ length: schema.cols }, (_, column): Feature => {
    const own = codes.get(column);
    if (!own) return { index: places.get(column) as number };
    blocks.push(graph.cast(own.value, 'double'));
    return { index: width++, unseen: own.unseen };
  });
  const matrix = graph.join(blocks);
  const groups = groupsOf(ensemble);
  let bytes = 0;
  for (const { tree } of groups.flat()) {
    bytes += leastBytes(tree, features);
    graph.expect(bytes);
  }

  // With the sums after all the groups, ONNX Runtime adds one group before it walks the next, and holds only that.
  const found = groups.map((group) => {
    const { nodes, leaves } = writeGroup(group, features);
    return lookUp(graph, nodes.walk(graph, matrix), leaves).map((part) => graph.apply('Flatten', [part]));
  });
  let scores = found.reduce(
    (sums, entries) => graph.apply('ScatterElements', [sums, ...entries], { axis: 1, reduction: 'add' }),
    graph.repeat(new Float64Array(sumsPerRow(forests)), matrix),
  );
  if (aggregation === 'samme') scores = sammeScores(graph, scores, forests[0].classCount, totalWeight);
  if (aggregation === 'mean') scores = graph.calculate('Div', scores, [totalWeight]);
  return graph.calculate('Add', scores, baseline ?? []);
}
