// Writes forests as a program for assembly/tree/sweep.ts, if that is quicker than walking them.

import {
  BLOCK_ROWS,
  MAX_LEAVES,
  PLANE_BYTES,
  PLANE_CATEGORIES,
  PLANE_THRESHOLDS,
  Plane,
  Program,
  RUN_TREES,
  Run,
  Step,
  SweptTree,
  TESTS_SET,
} from '../../../../build/layout/tree/sweep.js';
import { resized } from '../../../data/table.js';
import type { Forest } from '../../../ensemble/ensemble.js';
import { leafDivisor, missingBranch, type Tree, unseenBranch } from '../../../ensemble/tree.js';
import { type ColumnPlanes, choosePlanes, forEachDeparture, rankOf, searchTreeOf } from './sweep-planes.js';

export interface SweepProgram {
  readonly words: Int32Array;
  readonly planeCount: number;
  /** From this many rows, a block is quicker swept than walked. */
  readonly leastRows: number;
}

/** Nanoseconds for each row, fitted to 10 to 500 trees of 2 to 255 leaves on 8 to 500 columns. Only ratios matter. */
const COST = { threshold: 0.06, set: 0.1, plane: 2, level: 0.7, value: 0.6, walk: 3, walkedSplit: 1.4 };
const EVERY_BYTE = 0x01010101;
const SET_WORDS = PLANE_CATEGORIES / 32;

/** For each node, how many leaves are under it. */
function leafCounts({ childStart, feature }: Tree): Int32Array {
  const counts = new Int32Array(feature.length);
  for (let node = feature.length - 1; node >= 0; node--) {
    if (feature[node] < 0) counts[node] = 1;
    for (let child = childStart[node]; child < childStart[node + 1]; child++) counts[node] += counts[child];
  }
  return counts;
}

function walkCost({ feature, weight }: Tree): number {
  let splits = 0;
  for (let node = 0; node < feature.length; node++) if (feature[node] >= 0) splits += weight[node] / weight[0];
  return COST.walk + COST.walkedSplit * splits;
}

class ProgramWriter {
  words = new Int32Array(1024);
  length = 0;
  /** What a row costs, and the part of that which a block pays even for the rows that it lacks. */
  cost = 0;
  stepCost = 0;
  private readonly columns: Map<number, ColumnPlanes>;

  constructor(columns: Map<number, ColumnPlanes>) {
    this.columns = columns;
  }

  /** The address of that many zeros. */
  reserve(bytes: number): number {
    const start = this.length;
    this.length += 4 * Math.ceil(bytes / 16);
    if (this.length > this.words.length) this.words = resized(this.words, 2 * this.length);
    return 4 * start;
  }

  put<Field extends string>(struct: { at: Record<Field, number> }, address: number, fields: Record<Field, number>) {
    for (const field in fields) this.words[(address + struct.at[field]) / 4] = fields[field];
  }

  addPlanes(planes: number): void {
    for (const [column, { firstPlane, planeCount, thresholds, slots }] of this.columns) {
      const slotTable = this.add(slots);
      for (let i = 0; i < planeCount; i++) {
        const address = planes + (firstPlane + i) * Plane.size;
        this.cost += COST.plane;
        if (slots.length > 0) {
          const firstSlot = i * PLANE_CATEGORIES;
          this.put(Plane, address, { column, table: slotTable, size: slots.length - 1, firstSlot });
        } else {
          const tree = searchTreeOf(thresholds.subarray(i * PLANE_THRESHOLDS, (i + 1) * PLANE_THRESHOLDS));
          const size = 31 - Math.clz32(tree.length);
          this.put(Plane, address, { column, table: this.add(tree), size, firstSlot: -1 });
          this.cost += COST.level * size;
        }
      }
    }
  }

  addTree(address: number, tree: Tree, weight: number, classCount: number): void {
    const { childStart, feature, entryStart, entryKey, entryValue } = tree;
    const counts = leafCounts(tree);
    const leafCount = counts[0];
    const firsts = new Int32Array(feature.length);
    const values = new Float64Array(leafCount * Math.max(classCount, 1));
    const steps: number[] = [];
    for (let node = 0; node < feature.length; node++) {
      if (feature[node] < 0) {
        const divisor = leafDivisor(tree, node, classCount);
        for (let at = entryStart[node]; at < entryStart[node + 1]; at++) {
          values[entryKey[at] * leafCount + firsts[node]] = weight * (entryValue[at] / divisor);
        }
        continue;
      }
      const onCategories = entryStart[node] < entryStart[node + 1];
      // A row that no step moves stays in the first subtree, so that is the one for unseen categories.
      const usual = childStart[node] + (onCategories ? unseenBranch(tree, node) : 0);
      firsts[usual] = firsts[node];
      for (let child = childStart[node], next = firsts[node] + counts[usual]; child < childStart[node + 1]; child++) {
        if (child === usual) continue;
        firsts[child] = next;
        next += counts[child];
      }
      if (onCategories) this.addSetSteps(steps, tree, node, firsts);
      else this.addThresholdStep(steps, tree, node, firsts);
    }
    const start = this.add(new Int32Array(steps));
    this.put(SweptTree, address, {
      steps: start,
      stepsEnd: start + 4 * steps.length,
      values: this.add(values),
      leafCount,
    });
    this.cost += COST.value * Math.max(classCount, 1);
  }

  private add(array: Int32Array | Float64Array): number {
    const address = this.reserve(array.byteLength);
    this.words.set(new Int32Array(array.buffer), address / 4);
    return address;
  }

  private addStep(steps: number[], plane: number, test: number, first: number, target: number): void {
    const at = steps.push(0, 0, 0, 0) - Step.size / 4;
    steps[at + Step.at.plane / 4] = plane;
    steps[at + Step.at.test / 4] = test;
    steps[at + Step.at.first / 4] = Math.imul(first, EVERY_BYTE);
    steps[at + Step.at.skip / 4] = Math.imul(target - first, EVERY_BYTE);
    this.stepCost += plane & TESTS_SET ? COST.set : COST.threshold;
  }

  private addThresholdStep(steps: number[], tree: Tree, node: number, firsts: Int32Array): void {
    const { firstPlane, thresholds } = this.columns.get(tree.feature[node]) as ColumnPlanes;
    const rank = rankOf(thresholds, tree.threshold[node]);
    const plane = (firstPlane + Math.floor(rank / PLANE_THRESHOLDS)) * PLANE_BYTES;
    const test = Math.imul((rank % PLANE_THRESHOLDS) ^ 128, EVERY_BYTE);
    const half = BLOCK_ROWS * missingBranch(tree, node);
    this.addStep(steps, plane + half, test, firsts[node], firsts[tree.childStart[node] + 1]);
  }

  /** A step for each branch and plane that has a category to move. */
  private addSetSteps(steps: number[], tree: Tree, node: number, firsts: Int32Array): void {
    const { firstPlane, planeCount, slots } = this.columns.get(tree.feature[node]) as ColumnPlanes;
    const sets: number[] = [];
    forEachDeparture(tree, node, (place, branch) => {
      const plane = Math.floor(slots[place] / PLANE_CATEGORIES);
      const bit = slots[place] % PLANE_CATEGORIES;
      const key = branch * planeCount + plane;
      if (sets[key] === undefined) {
        sets[key] = this.reserve(4 * SET_WORDS);
        const target = firsts[tree.childStart[node] + branch];
        this.addStep(steps, (firstPlane + plane) * PLANE_BYTES + TESTS_SET, sets[key], firsts[node], target);
      }
      this.words[sets[key] / 4 + (bit >> 5)] |= 1 << (bit & 31);
    });
  }
}

function isSmall(tree: Tree): boolean {
  return tree.feature.length < 2 * MAX_LEAVES && leafCounts(tree)[0] <= MAX_LEAVES;
}

/** Gives nothing if a tree is too large, or if walking is quicker. */
export function sweepProgramOf(forests: readonly Forest[]): SweepProgram | undefined {
  const all = forests.flatMap(({ trees }) => trees);
  const outputCount = Math.max(forests[0].classCount, 1);
  if (!all.every(isSmall)) return undefined;
  const walking = all.reduce((sum, tree) => sum + walkCost(tree), 0);
  // Judged first, because a leaf is about to take a value for every class.
  if (COST.value * outputCount * all.length > walking) return undefined;

  const columns = choosePlanes(all);
  const planeCount = Array.from(columns.values()).reduce((sum, own) => sum + own.planeCount, 0);
  const runCount = forests.reduce((sum, { trees }) => sum + Math.ceil(trees.length / RUN_TREES), 0);
  const writer = new ProgramWriter(columns);
  const header = writer.reserve(Program.size);
  const planes = writer.reserve(planeCount * Plane.size);
  let run = writer.reserve(runCount * Run.size);
  writer.put(Program, header, { planes, planeCount, runs: run, runCount });
  writer.addPlanes(planes);
  for (const [k, { trees, weights, classCount }] of forests.entries()) {
    for (let first = 0; first < trees.length; first += RUN_TREES, run += Run.size) {
      const treeCount = Math.min(RUN_TREES, trees.length - first);
      const list = writer.reserve(treeCount * SweptTree.size);
      writer.put(Run, run, { trees: list, treeCount, firstOutput: k * outputCount, outputCount });
      for (let t = 0; t < treeCount; t++) {
        writer.addTree(list + t * SweptTree.size, trees[first + t], weights[first + t], classCount);
      }
      if (writer.cost + writer.stepCost >= walking) return undefined;
    }
  }
  const leastRows = (BLOCK_ROWS * writer.stepCost) / (walking - writer.cost);
  return { words: writer.words.slice(0, writer.length), planeCount, leastRows };
}
