// Writes forests as the tables of assembly/leaves/masks.ts, if those are quicker than walking them.

import { GROUP_WORDS, MaskedColumn, MaskedTree, MaskTables } from '../../../../build/layout/leaves/masks.js';
import { MISSING_PLACE } from '../../../../build/layout/leaves/place.js';
import { type Forest, sumsPerRow } from '../../../ensemble/ensemble.js';
import { missingBranch, type Tree } from '../../../ensemble/tree.js';
import { COST, LONE_WALK } from './costs.js';
import { Image } from './image.js';
import { type LeafOrder, leafOrderOf, leafValues } from './leaf-order.js';
import { forEachDeparture, rankOf, type SplitColumn, searchTreeOf, splitColumnsOf } from './split-columns.js';

export interface Masks {
  readonly image: Int32Array;
  readonly columnCount: number;
  readonly groupCount: number;
  /** Of a row. */
  readonly cost: number;
}

/** Far past the second-level cache, tables are no quicker than the trees that they stand for. */
const MOST_BYTES = 2 ** 23;
const MASK_BYTES = 4 * GROUP_WORDS;

interface PlacedTree extends LeafOrder {
  readonly tree: Tree;
  /** Among the words of all groups. */
  readonly word: number;
}

/** No tree lies across two groups. */
function groupsOf(trees: readonly Tree[]): PlacedTree[][] {
  const groups: PlacedTree[][] = [];
  let end = 0;
  for (const tree of trees) {
    const order = leafOrderOf(tree);
    const words = Math.ceil(order.leafCount / 32);
    if (end + words > groups.length * GROUP_WORDS) end = (groups.push([]) - 1) * GROUP_WORDS;
    groups[groups.length - 1].push({ ...order, tree, word: end });
    end += words;
  }
  return groups;
}

function placeCount({ thresholds, slots }: SplitColumn): number {
  return thresholds.length > 0 ? thresholds.length + 2 : Math.max(slots.length, 1);
}

/** By column and place, the ranges of a group's bits that are ruled out, as pairs. A rank lists only what it adds. */
function exclusionsOf(group: readonly PlacedTree[], columns: Map<number, SplitColumn>): Map<number, number[][]> {
  const exclusions = new Map<number, number[][]>();
  for (const { tree, firsts, word } of group) {
    const { feature, childStart, entryStart } = tree;
    const firstBit = 32 * (word % GROUP_WORDS);
    for (let node = 0; node < feature.length; node++) {
      if (feature[node] < 0) continue;
      const column = columns.get(feature[node]) as SplitColumn;
      const ranges = exclusions.get(feature[node]) ?? new Array<number[]>(placeCount(column));
      exclusions.set(feature[node], ranges);
      const exclude = (place: number, branch: number): void => {
        ranges[place] ??= [];
        ranges[place].push(firstBit + firsts[node], firstBit + firsts[childStart[node] + branch]);
      };
      if (entryStart[node] < entryStart[node + 1]) forEachDeparture(tree, node, exclude);
      else {
        exclude(rankOf(column.thresholds, tree.threshold[node]) + 2, 1);
        if (missingBranch(tree, node) === 1) exclude(MISSING_PLACE, 1);
      }
    }
  }
  return exclusions;
}

/** The address of a copy of the mask at `source`, less these ranges of bits. */
function addMask(image: Image, source: number, ranges: readonly number[]): number {
  const address = image.reserve(MASK_BYTES, MASK_BYTES);
  const { words } = image;
  for (let i = 0; i < GROUP_WORDS; i++) words[address / 4 + i] = words[source / 4 + i];
  for (let i = 0; i < ranges.length; i += 2) {
    for (let bit = ranges[i]; bit < ranges[i + 1]; bit++) words[address / 4 + (bit >> 5)] &= ~(1 << (bit & 31));
  }
  return address;
}

function addTrees(image: Image, forests: readonly Forest[], placed: readonly PlacedTree[]): number {
  const treeCount = forests[0].trees.length;
  const outputCount = Math.max(forests[0].classCount, 1);
  const list = image.reserve(sumsPerRow(forests) * treeCount * MaskedTree.size);
  for (const [k, { trees, weights, classCount }] of forests.entries()) {
    for (const [t, tree] of trees.entries()) {
      const own = placed[k * treeCount + t];
      const values = image.add(leafValues(tree, own, weights[t], classCount));
      for (let output = 0; output < outputCount; output++) {
        const address = list + ((k * outputCount + output) * treeCount + t) * MaskedTree.size;
        image.put(MaskedTree, address, { word: 4 * own.word, values: values + 8 * output * own.leafCount });
      }
    }
  }
  return list;
}

/** For small trees. Gives nothing if the tables would be large, or no quicker than `walking`, a row's cost in a batch. */
export function masksOf(forests: readonly Forest[], walking: number): Masks | undefined {
  const all = forests.flatMap(({ trees }) => trees);
  const columns = splitColumnsOf(all);
  const groups = groupsOf(all);
  const [columnCount, groupCount] = [columns.size, groups.length];
  let cost = COST.value * Math.max(forests[0].classCount, 1) * all.length + COST.mask * columnCount * groupCount;
  let placeBytes = 0;
  for (const column of columns.values()) {
    cost += COST.loneLevel * Math.log2(column.thresholds.length + 2);
    placeBytes += 4 * groupCount * placeCount(column);
  }
  if (cost >= LONE_WALK * walking || placeBytes > MOST_BYTES) return undefined;

  const image = new Image();
  const header = image.reserve(MaskTables.size);
  const list = image.reserve(columnCount * MaskedColumn.size);
  const trees = addTrees(image, forests, groups.flat());
  image.put(MaskTables, header, { columns: list, columnCount, groupCount, trees, treeCount: forests[0].trees.length });
  const everyLeaf = image.add(new Int32Array(GROUP_WORDS).fill(-1));
  const placesOf = new Map<number, number>();
  for (const [column, own] of columns) {
    const places = image.add(new Int32Array(groupCount * placeCount(own)).fill(everyLeaf));
    const search = own.thresholds.length > 0 ? searchTreeOf(own.thresholds) : undefined;
    const [thresholds, size] = search ? [image.add(search), search.length] : [0, placeCount(own) - 1];
    image.put(MaskedColumn, list + placesOf.size * MaskedColumn.size, { column, thresholds, size, places });
    placesOf.set(column, places);
  }
  for (const [g, group] of groups.entries()) {
    for (const [column, ranges] of exclusionsOf(group, columns)) {
      const isRanked = (columns.get(column) as SplitColumn).thresholds.length > 0;
      const places = (placesOf.get(column) as number) / 4;
      for (let place = 0, below = everyLeaf; place < ranges.length; place++) {
        const mask = ranges[place] ? addMask(image, below, ranges[place]) : below;
        image.words[places + place * groupCount + g] = mask;
        if (isRanked && place !== MISSING_PLACE) below = mask;
      }
    }
    if (image.bytes > MOST_BYTES) return undefined;
  }
  return { image: image.finish(), columnCount, groupCount, cost };
}
