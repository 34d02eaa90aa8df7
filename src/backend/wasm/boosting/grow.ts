import { GROUP } from '../../../../build/layout/boosting/histogram.js';
import { BRANCHES_AT, SEARCH_BYTES, Search } from '../../../../build/layout/boosting/search.js';
import {
  type BinnedNode,
  type BinnedPlan,
  type BinnedSplit,
  type BinnedTree,
  type Bins,
  growBestFirst,
  type NodeWork,
  type Sums,
} from '../../boosting.js';
import type { Pointer } from '../kernels.js';
import type { Machine } from '../machine.js';

type Placed = Record<'codes' | 'grouped' | 'starts' | 'sizes' | 'categorical' | 'ascending', Pointer> & {
  histogramBytes: number;
};

/** Leaves that wait to be split keep their histograms up to this much. Past it, children are added up from their rows. */
const KEPT_BYTES = 2 ** 27;

function place(machine: Machine, bins: Bins): Placed {
  const { rows, codes, sizes, categorical } = bins;
  const paddedCols = Math.ceil(sizes.length / GROUP) * GROUP;
  // A bin for missing cells, and one to spare, which keeps full columns out of each other's cache sets.
  const starts = new Uint32Array(paddedCols + 1);
  for (let j = 0; j < paddedCols; j++) starts[j + 1] = starts[j] + 16 * ((sizes[j] ?? 0) + 2);
  const bytes = {
    codes: codes.length,
    grouped: rows * paddedCols,
    starts: starts.byteLength,
    sizes: sizes.byteLength,
    categorical: sizes.length,
    ascending: 257,
  };
  return machine.settle(bins, bytes, (at) => {
    machine.write(at.codes, codes);
    machine.write(at.starts, starts);
    machine.write(at.sizes, sizes);
    machine.write(at.categorical, categorical);
    machine.write(
      at.ascending + 1,
      new Uint8Array(256).map((_, bin) => bin),
    );
    machine.kernels.groupCodes(at.codes, rows, sizes.length, at.grouped);
    return { ...at, histogramBytes: starts[paddedCols] };
  });
}

class Growth implements NodeWork {
  readonly whole: Sums;
  readonly rows: Pointer;
  private readonly machine: Machine;
  private readonly bins: Bins;
  private readonly at: Placed & Record<'pairs' | 'spare' | 'search', Pointer>;
  private readonly kept = new Map<BinnedNode, Pointer>();
  private readonly unused: Pointer[] = [];

  constructor(machine: Machine, bins: Bins, plan: BinnedPlan) {
    const { kernels } = machine;
    const { rows } = bins;
    const placed = machine.residents.get<Placed>(bins) ?? place(machine, bins);
    const [pairs, spare] = [0, 1].map(() => machine.scratch(16 * rows));
    const search = machine.scratch(SEARCH_BYTES);
    const countBits = 32 - Math.clz32(rows);
    this.machine = machine;
    this.bins = bins;
    this.at = { ...placed, pairs, spare, search };
    this.rows = machine.scratch(4 * rows);
    machine.write(spare, plan.gradients);
    machine.write(spare + 8 * rows, plan.hessians);
    kernels.pairRows(
      spare,
      plan.gradientScale,
      spare + 8 * rows,
      plan.hessianScale,
      rows,
      countBits,
      pairs,
      this.rows,
      search,
    );
    const [gradient, hessian] = machine.readDoubles(search, 2);
    this.whole = { gradient, hessian, count: rows };
    kernels.describeSearch(
      search,
      countBits,
      plan.l2,
      plan.smoothing,
      plan.minHessian,
      Math.min(plan.minSamplesLeaf, rows),
    );
  }

  search(nodes: readonly BinnedNode[], parent?: BinnedNode): (BinnedSplit | undefined)[] {
    const made = this.fromParent(nodes, parent);
    const splits = nodes.map((node) => {
      const histogram = made.get(node) ?? this.addUp(node);
      made.set(node, histogram);
      const split = this.bestSplit(node, histogram);
      if (split && this.kept.size * this.at.histogramBytes < KEPT_BYTES) this.kept.set(node, histogram);
      return split;
    });
    for (const [node, histogram] of made) if (!this.kept.has(node)) this.unused.push(histogram);
    return splits;
  }

  partition({ start, count }: BinnedNode, { feature, branchOfBin }: BinnedSplit): void {
    const { machine, at } = this;
    machine.write(at.search + BRANCHES_AT, branchOfBin);
    const codes = at.codes + feature * this.bins.rows;
    machine.kernels.partitionByBin(codes, at.search + BRANCHES_AT, this.rows + 4 * start, count, at.spare);
  }

  /** The smaller child is added up from its rows, and the larger is what that leaves of the parent. */
  private fromParent(nodes: readonly BinnedNode[], parent: BinnedNode | undefined): Map<BinnedNode, Pointer> {
    const inherited = parent && this.kept.get(parent);
    if (!parent?.children || !inherited) return new Map();
    this.kept.delete(parent);
    if (nodes.length === 0) return new Map([[parent, inherited]]);
    const [smaller, larger] = parent.children.slice().sort((a, b) => a.count - b.count);
    const histogram = this.addUp(smaller);
    this.machine.kernels.subtractHistogram(inherited, histogram, this.at.histogramBytes);
    return new Map([
      [smaller, histogram],
      [larger, inherited],
    ]);
  }

  private addUp({ start, count }: BinnedNode): Pointer {
    const { machine, bins, at } = this;
    const histogram = this.unused.pop() ?? machine.scratch(this.at.histogramBytes);
    const rows = this.rows + 4 * start;
    const pairs = count < bins.rows ? at.spare : at.pairs;
    if (count < bins.rows) machine.kernels.gatherPairs(at.pairs, rows, count, pairs);
    machine.kernels.fillHistogram(at.grouped, bins.rows, at.starts, bins.sizes.length, rows, count, pairs, histogram);
    return histogram;
  }

  private bestSplit(node: BinnedNode, histogram: Pointer): BinnedSplit | undefined {
    const { kernels, arena } = this.machine;
    const { search, starts, sizes, categorical, ascending } = this.at;
    const cols = this.bins.sizes.length;
    const feature = kernels.searchHistogram(
      search,
      histogram,
      starts,
      sizes,
      categorical,
      cols,
      ascending + 1,
      node.gradient,
      node.hessian,
      node.count,
    );
    if (feature < 0) return undefined;
    const field = (offset: number): number => arena.doubles[(search + offset) / 8];
    const { at } = Search;
    const left = { gradient: field(at.leftGradient), hessian: field(at.leftHessian), count: field(at.leftCount) };
    const branches = search + BRANCHES_AT;
    const branchOfBin = arena.bytes.slice(branches, branches + this.bins.sizes[feature] + 1);
    return { feature, score: field(at.score), left, branchOfBin, hasMissing: field(at.missingCount) > 0 };
  }
}

export function growBinnedTree(machine: Machine, bins: Bins, plan: BinnedPlan): BinnedTree {
  const growth = new Growth(machine, bins, plan);
  const root = growBestFirst(plan, growth.whole, growth);
  return { root, rows: machine.arena.ints.slice(growth.rows / 4, growth.rows / 4 + bins.rows) };
}
