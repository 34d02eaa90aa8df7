// Histogram trees by their definition: every node's bins are added up from its rows.

import {
  type BinnedNode,
  type BinnedPlan,
  type BinnedSplit,
  type BinnedTree,
  type Bins,
  growBestFirst,
  LEAST_SUPPORT,
  type Sums,
  scoreOf,
} from '../boosting.js';
import { SPLIT_MARGIN } from '../tree.js';

const NOTHING: Sums = { gradient: 0, hessian: 0, count: 0 };

function plus(a: Sums, b: Sums, sign = 1): Sums {
  return {
    gradient: a.gradient + sign * b.gradient,
    hessian: a.hessian + sign * b.hessian,
    count: a.count + sign * b.count,
  };
}

function histogramOf(bins: Bins, plan: BinnedPlan, rows: Int32Array, feature: number): Sums[] {
  const histogram = Array.from({ length: bins.sizes[feature] + 1 }, () => ({ ...NOTHING }));
  for (const row of rows) {
    const bin = histogram[bins.codes[feature * bins.rows + row]];
    bin.gradient += plan.gradients[row];
    bin.hessian += plan.hessians[row];
    bin.count++;
  }
  return histogram;
}

/** Orders in which bins join the left side. */
function ordersOf(
  histogram: readonly Sums[],
  isCategorical: boolean,
  node: Sums,
  { smoothing }: BinnedPlan,
): number[][] {
  const all = Array.from(histogram.keys());
  const missing = all.length - 1;
  if (!isCategorical) return [all.slice(0, missing), [missing, ...all.slice(0, missing)]];
  const ratio = (bin: number): number => histogram[bin].gradient / (histogram[bin].hessian + smoothing);
  const order = all
    .filter((bin) => histogram[bin].hessian * node.count >= LEAST_SUPPORT * node.hessian)
    .sort((a, b) => ratio(a) - ratio(b));
  const half = Math.ceil(order.length / 2);
  return order.length < 2 ? [] : [order.slice(0, half), order.reverse().slice(0, half - 1)];
}

function bestSplit(bins: Bins, plan: BinnedPlan, node: BinnedNode, rows: Int32Array): BinnedSplit | undefined {
  const isLeaf = ({ count, hessian }: Sums): boolean => count >= plan.minSamplesLeaf && hessian >= plan.minHessian;
  let best: BinnedSplit | undefined;
  for (let feature = 0; feature < bins.sizes.length; feature++) {
    const histogram = histogramOf(bins, plan, rows, feature);
    const hasMissing = histogram[bins.sizes[feature]].count > 0;
    for (const order of ordersOf(histogram, bins.categorical[feature] === 1, node, plan)) {
      let left = NOTHING;
      for (const [last, bin] of order.entries()) {
        left = plus(left, histogram[bin]);
        const right = plus(node, left, -1);
        const score = scoreOf(left, plan.l2) + scoreOf(right, plan.l2);
        const toBeat = (best?.score ?? scoreOf(node, plan.l2)) * (1 + SPLIT_MARGIN);
        if (!(isLeaf(left) && isLeaf(right) && score > toBeat)) continue;
        const branchOfBin = new Uint8Array(histogram.length).fill(1);
        for (const taken of order.slice(0, last + 1)) branchOfBin[taken] = 0;
        best = { feature, score, left, branchOfBin, hasMissing };
      }
    }
  }
  return best;
}

function roundToEven(value: number): number {
  return Math.abs(value % 1) === 0.5 ? 2 * Math.round(value / 2) : Math.round(value);
}

export function growBinnedTree(bins: Bins, given: BinnedPlan): BinnedTree {
  const plan = {
    ...given,
    gradients: given.gradients.map((value) => roundToEven(value * given.gradientScale)),
    hessians: given.hessians.map((value) => roundToEven(value * given.hessianScale)),
  };
  const rows = Int32Array.from(plan.gradients.keys());
  const rowsOf = ({ start, count }: BinnedNode): Int32Array => rows.subarray(start, start + count);
  const [gradient, hessian] = [plan.gradients, plan.hessians].map((values) =>
    values.reduce((sum, value) => sum + value),
  );
  const root = growBestFirst(
    plan,
    { gradient, hessian, count: bins.rows },
    {
      search: (nodes) => nodes.map((node) => bestSplit(bins, plan, node, rowsOf(node))),
      partition(node, { feature, branchOfBin }) {
        const [left, right] = [0, 1].map((branch) =>
          rowsOf(node).filter((row) => branchOfBin[bins.codes[feature * bins.rows + row]] === branch),
        );
        rows.set(left, node.start);
        rows.set(right, node.start + left.length);
      },
    },
  );
  return { root, rows };
}
