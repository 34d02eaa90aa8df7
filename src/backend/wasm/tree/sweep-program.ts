// Writes forests as a program for assembly/leaves/sweep.ts, if that is quicker than walking them.

import {
  BLOCK_ROWS,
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
  TOP_LEVELS,
} from '../../../../build/layout/leaves/sweep.js';
import type { Forest } from '../../../ensemble/ensemble.js';
import { missingBranch, type Tree } from '../../../ensemble/tree.js';
import { COST } from './costs.js';
import { Image } from './image.js';
import { leafOrderOf, leafValues } from './leaf-order.js';
import { forEachDeparture, rankOf, type SplitColumn, searchTreeOf, splitColumnsOf } from './split-columns.js';

export interface SweepProgram {
  readonly image: Int32Array;
  readonly planeCount: number;
  /** What a row costs: in steps, which a block takes even for the rows that it lacks; besides those; and if walked. */
  readonly stepCost: number;
  readonly cost: number;
  readonly walking: number;
}

const EVERY_BYTE = 0x01010101;
const SET_WORDS = PLANE_CATEGORIES / 32;

class ProgramWriter extends Image {
  cost = 0;
  stepCost = 0;
  private readonly columns: Map<number, SplitColumn>;

  constructor(columns: Map<number, SplitColumn>) {
    super();
    this.columns = columns;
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
          const tree = searchTreeOf(thresholds.subarray(i * PLANE_THRESHOLDS, (i + 1) * PLANE_THRESHOLDS), TOP_LEVELS);
          const size = 31 - Math.clz32(tree.length);
          this.put(Plane, address, { column, table: this.add(tree), size, firstSlot: -1 });
          this.cost += COST.level * (size - TOP_LEVELS);
        }
      }
    }
  }

  addTree(address: number, tree: Tree, weight: number, classCount: number): void {
    const { feature, entryStart } = tree;
    const order = leafOrderOf(tree);
    const steps: number[] = [];
    for (let node = 0; node < feature.length; node++) {
      if (feature[node] < 0) continue;
      if (entryStart[node] < entryStart[node + 1]) this.addSetSteps(steps, tree, node, order.firsts);
      else this.addThresholdStep(steps, tree, node, order.firsts);
    }
    const start = this.add(new Int32Array(steps));
    const values = this.add(leafValues(tree, order, weight, classCount));
    this.put(SweptTree, address, {
      steps: start,
      stepsEnd: start + 4 * steps.length,
      values,
      leafCount: order.leafCount,
    });
    this.cost += COST.value * Math.max(classCount, 1);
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
    const { firstPlane, thresholds } = this.columns.get(tree.feature[node]) as SplitColumn;
    const rank = rankOf(thresholds, tree.threshold[node]);
    const plane = (firstPlane + Math.floor(rank / PLANE_THRESHOLDS)) * PLANE_BYTES;
    const test = Math.imul((rank % PLANE_THRESHOLDS) ^ 128, EVERY_BYTE);
    const half = BLOCK_ROWS * missingBranch(tree, node);
    this.addStep(steps, plane + half, test, firsts[node], firsts[tree.childStart[node] + 1]);
  }

  /** A step for each branch and plane that has a category to move. */
  private addSetSteps(steps: number[], tree: Tree, node: number, firsts: Int32Array): void {
    const { firstPlane, planeCount, slots } = this.columns.get(tree.feature[node]) as SplitColumn;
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

/** For small trees. Gives nothing if a row would cost `walking` or more. */
export function sweepProgramOf(forests: readonly Forest[], walking: number): SweepProgram | undefined {
  const outputCount = Math.max(forests[0].classCount, 1);
  const columns = splitColumnsOf(forests.flatMap(({ trees }) => trees));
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
  return { image: writer.finish(), planeCount, stepCost: writer.stepCost, cost: writer.cost, walking };
}
