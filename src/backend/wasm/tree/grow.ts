import { Criterion, GROWER_BYTES, NODE_INTS, TreeNode } from '../../../../build/layout/tree/grower.js';
import type { ColumnSet, GrownTree, TreePlan } from '../../tree.js';
import type { Pointer } from '../kernels.js';
import type { Machine } from '../machine.js';
import { residentColumns } from './columns.js';

const CRITERION_CODES = {
  gini: Criterion.Gini,
  entropy: Criterion.Entropy,
  gain_ratio: Criterion.GainRatio,
  squared_error: Criterion.SquaredError,
};
/** Filling the table costs a logarithm for each unit of weight, so it is for weights that are counts. */
const TABLE_WEIGHT_PER_ROW = 8;

function surveyWeights(weights: Float64Array): { used: number; total: number } {
  let used = 0;
  let total = 0;
  for (let row = 0; row < weights.length; row++) {
    used += Number(weights[row] > 0);
    total += weights[row];
  }
  return { used, total };
}

function entropyTable(machine: Machine, { criterion, weights }: TreePlan, total: number): Pointer {
  const usesEntropy = criterion === 'entropy' || criterion === 'gain_ratio';
  if (!usesEntropy || total > TABLE_WEIGHT_PER_ROW * weights.length) return 0;
  const table = machine.scratch(8 * (total + 2));
  machine.kernels.fillEntropyTable(table, total);
  return table;
}

function readTree({ arena: { ints }, kernels }: Machine, grower: Pointer, used: number, count: number): GrownTree {
  const rowsAt = (kernels.grownRows(grower) >>> 0) / 4;
  const rows = ints.slice(rowsAt, rowsAt + used);
  for (let i = 0; i < used; i++) rows[i] >>= 3;
  const nodesAt = (kernels.grownNodes(grower) >>> 0) / 4;
  const field = (offset: number): Int32Array => {
    const values = new Int32Array(count);
    for (let node = 0, at = nodesAt + offset / 4; node < count; node++, at += NODE_INTS) values[node] = ints[at];
    return values;
  };
  const { at } = TreeNode;
  return {
    rows,
    start: field(at.start),
    end: field(at.end),
    feature: field(at.feature),
    firstChild: field(at.firstChild),
    branches: field(at.branches),
    lowRow: field(at.lowRow),
    highRow: field(at.highRow),
    missing: field(at.missing),
  };
}

export function growTree(machine: Machine, set: ColumnSet, plan: TreePlan): GrownTree {
  const { kernels } = machine;
  const { used, total } = surveyWeights(plan.weights);
  const columns = residentColumns(machine, set, plan, used);
  const grower = machine.scratch(GROWER_BYTES);
  kernels.describeTargets(
    grower,
    machine.upload(plan.targets),
    plan.classCount,
    machine.upload(plan.weights),
    total === used,
    CRITERION_CODES[plan.criterion],
    entropyTable(machine, plan, total),
  );
  kernels.describeFeatures(
    grower,
    columns,
    set.table.rows,
    machine.upload(plan.features),
    plan.features.length,
    plan.maxFeatures,
    plan.seed !== undefined,
    plan.seed ?? 0,
    plan.multiway,
  );
  // No limit above the number of rows has any further effect, and the kernel's are 32-bit.
  const limit = (value: number): number => Math.min(value, used + 1);
  const { maxDepth, minSamplesSplit, minSamplesLeaf, maxLeaves, minGain } = plan;
  kernels.describeLimits(
    grower,
    limit(maxDepth),
    limit(minSamplesSplit),
    limit(minSamplesLeaf),
    limit(maxLeaves),
    minGain,
  );
  kernels.layOutGrower(grower, used, machine.scratch(kernels.layOutGrower(grower, used, 0)));
  return readTree(machine, grower, used, kernels.growTree(grower));
}
