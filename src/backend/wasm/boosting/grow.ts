import { BRANCHES_AT, Search } from '../../../../build/layout/boosting/node.js';
import {
  BinnedNode,
  type BinnedSplit,
  type BinnedTree,
  type Bins,
  type BoostedRows,
  growBinnedTree,
  type NodeWork,
  type RoundPlan,
  type Units,
  unitsFor,
} from '../../boosting.js';
import type { Pointer } from '../kernels.js';
import type { Machine } from '../machine.js';
import { endRound, type Resident, residentOf } from './resident.js';

/** Leaves that wait to be split keep their histograms up to this much. Past it, children are added up from their rows. */
const KEPT_BYTES = 2 ** 27;
/** Rows are tallied this many at a time, so that their pairs stay in the second-level cache. */
const BLOCK_ROWS = 8192;

class Growth implements NodeWork {
  readonly root: BinnedNode;
  readonly units: Units;
  private readonly machine: Machine;
  private readonly bins: Bins;
  private readonly resident: Resident;
  private readonly scores: Pointer;
  private readonly gradients: Pointer;
  /** 0 if all are 1. */
  private readonly hessians: Pointer;
  private readonly rows: Pointer;
  private readonly spare: Pointer;
  private readonly pairs: Pointer;
  private readonly total: Pointer;
  private keptBytes = 0;
  private readonly unused: Pointer[] = [];

  constructor(machine: Machine, { bins, loss }: BoostedRows, resident: Resident, output: number, plan: RoundPlan) {
    const { kernels, arena } = machine;
    const { at, countBits } = resident;
    const { rows } = bins;
    const offset = 8 * output * resident.span;
    const totals = at.totals / 8 + 2 * output;
    const units = unitsFor(arena.doubles[totals], loss.hasUnitHessian ? rows : arena.doubles[totals + 1], rows, plan);
    this.units = units;
    this.machine = machine;
    this.bins = bins;
    this.resident = resident;
    this.scores = at.scores + offset;
    this.gradients = at.gradients + offset;
    if (loss.hasUnitHessian) this.hessians = resident.isUnweighted ? 0 : at.weights;
    else this.hessians = at.hessians + offset;
    this.total = machine.scratch(16);
    this.pairs = machine.scratch(16 * Math.min(rows, BLOCK_ROWS));
    this.rows = machine.scratch(4 * rows + 16);
    this.spare = machine.scratch(4 * rows);
    kernels.listRows(this.rows, rows);
    kernels.describeBinnedTree(
      at.search,
      units.l2,
      units.smoothing,
      units.minHessian,
      Math.min(plan.minSamplesLeaf, rows),
    );

    const histogram = this.addUp(0, rows, 0);
    const [gradient, packed] = new BigInt64Array(arena.bytes.buffer, this.total, 2);
    this.root = new BinnedNode(Number(gradient), Number(packed >> BigInt(countBits)), rows, 0, 0);
    this.keep(this.root, histogram);
  }

  search(node: BinnedNode): void {
    const histogram = this.take(node) || this.addUp(node.start, node.count, 0);
    node.split = this.bestSplit(node, histogram);
    if (node.split && this.keptBytes < KEPT_BYTES) this.keep(node, histogram);
    else this.unused.push(histogram);
  }

  /** The smaller child is added up from its rows, and the larger is what that leaves of the parent. */
  prepareChildren(parent: BinnedNode, left: BinnedNode, right: BinnedNode): void {
    const inherited = this.take(parent);
    if (!inherited) return;
    const smaller = right.count < left.count ? right : left;
    const larger = smaller === left ? right : left;
    if (!larger.isOpen) {
      this.unused.push(inherited);
      return;
    }
    const histogram = this.addUp(smaller.start, smaller.count, inherited);
    this.keep(larger, inherited);
    if (smaller.isOpen) this.keep(smaller, histogram);
    else this.unused.push(histogram);
  }

  partition({ start, count }: BinnedNode, { feature, branchOfBin, lastBin, missingBranch }: BinnedSplit): void {
    const { kernels, arena } = this.machine;
    const { at, columns } = this.resident;
    const branches = at.search + BRANCHES_AT;
    if (branchOfBin) arena.bytes.set(branchOfBin, branches);
    else kernels.markThreshold(branches, lastBin, this.bins.sizes[feature], missingBranch);
    const codes = columns.at.codes + feature * this.bins.rows;
    kernels.partitionByBin(codes, branches, this.rows + 4 * start, count, this.spare, at.packings);
  }

  rowsOf({ start, count }: BinnedNode): Int32Array {
    return this.machine.arena.ints.subarray(this.rows / 4 + start, this.rows / 4 + start + count);
  }

  addLeaf({ start, count, value }: BinnedNode): number {
    const { kernels } = this.machine;
    const rows = this.rows + 4 * start;
    kernels.addLeafValue(this.scores, rows, count, value);
    return this.resident.isUnweighted ? count : kernels.sumListed(this.resident.at.weights, rows, count);
  }

  private keep(node: BinnedNode, histogram: Pointer): void {
    node.histogram = histogram;
    this.keptBytes += this.resident.columns.histogramBytes;
  }

  /** Gives 0 if the node's histogram was not kept. */
  private take(node: BinnedNode): Pointer {
    const { histogram } = node;
    node.histogram = 0;
    if (histogram) this.keptBytes -= this.resident.columns.histogramBytes;
    return histogram;
  }

  /** Gives the histogram of a range of rows, and takes it from `parent` unless that is 0. */
  private addUp(start: number, count: number, parent: Pointer): Pointer {
    const { machine, pairs, total } = this;
    const { kernels } = machine;
    const { columns, countBits } = this.resident;
    const { gradientScale, hessianScale } = this.units;
    const { groups, room, histogramBytes } = columns;
    const { tally } = columns.at;
    const histogram = this.unused.pop() ?? machine.scratch(histogramBytes);
    machine.arena.doubles[total / 8] = 0;
    machine.arena.doubles[total / 8 + 1] = 0;
    for (let done = 0; done < count; done += BLOCK_ROWS) {
      const rows = this.rows + 4 * (start + done);
      const size = Math.min(BLOCK_ROWS, count - done);
      kernels.gatherPairs(
        this.gradients,
        gradientScale,
        this.hessians,
        hessianScale,
        countBits,
        rows,
        size,
        pairs,
        total,
      );
      for (let i = 0; i < groups.length; i++)
        kernels.addTracks(groups[i].codes, groups[i].width, rows, size, pairs, groups[i].bins);
      if (columns.hasSparse) kernels.addSparseRows(columns.at.rowStarts, rows, size, pairs);
    }
    if (columns.jointBytes > 0)
      kernels.spreadJointBins(tally, columns.at.links, columns.linkCount, room, columns.jointBytes);
    const cols = this.bins.sizes.length;
    if (parent) kernels.divideHistogram(tally, columns.at.columns, cols, total, room, histogram, parent);
    else kernels.listTally(tally, columns.at.columns, cols, total, room, histogram);
    return histogram;
  }

  private bestSplit(node: BinnedNode, histogram: Pointer): BinnedSplit | undefined {
    const { kernels, arena } = this.machine;
    const { search } = this.resident.at;
    const feature = kernels.searchHistogram(search, histogram, node.gradient, node.hessian, node.count);
    if (feature < 0) return undefined;
    const { doubles, bytes } = arena;
    const { at } = Search;
    const branches = search + BRANCHES_AT;
    return {
      gradient: doubles[(search + at.leftGradient) / 8],
      hessian: doubles[(search + at.leftHessian) / 8],
      count: doubles[(search + at.leftCount) / 8] | 0,
      feature,
      score: doubles[(search + at.score) / 8],
      lastBin: doubles[(search + at.lastBin) / 8] | 0,
      branchOfBin: this.bins.rules[feature]
        ? bytes.slice(branches, branches + this.bins.sizes[feature] + 1)
        : undefined,
      missingBranch: doubles[(search + at.missingBranch) / 8] | 0,
      hasMissing: doubles[(search + at.missingCount) / 8] > 0,
    };
  }
}

export function boostedLoss(machine: Machine, rows: BoostedRows): number {
  return residentOf(machine, rows).loss;
}

export function boostRound(machine: Machine, rows: BoostedRows, plan: RoundPlan): BinnedTree[] {
  const resident = residentOf(machine, rows);
  const trees = Array.from({ length: resident.outputs }, (_, output) =>
    machine.borrowScratch(() => growBinnedTree(plan, new Growth(machine, rows, resident, output, plan))),
  );
  endRound(machine, rows, resident);
  return trees;
}
