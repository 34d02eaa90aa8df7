import { BOOTSTRAP_ALLOWANCE, SPLIT_MARGIN, type TreePlan } from '../../tree.js';

/**
 * Targets are summed as offsets from that of the node's first row. If the average row outweighs that one by more than this,
 * it may be so far from the mean that rounding passes the margin, and the heaviest row serves.
 */
const ORIGIN_WEIGHT_RATIO = 16;

/** A set of rows, summed: its weight in each class of the node or, for regression, its weighted residuals. */
export class Side {
  rows = 0;
  weight = 0;
  readonly sums: Float64Array;

  constructor(slots: number) {
    this.sums = new Float64Array(slots);
  }

  include(other: Side): this {
    this.rows += other.rows;
    this.weight += other.weight;
    for (let slot = 0; slot < this.sums.length; slot++) this.sums[slot] += other.sums[slot];
    return this;
  }
}

/** The targets of one node, and the gain of any way to divide it. */
export class NodeTargets {
  readonly whole: Side;
  readonly margin: number;
  readonly isPure: boolean;
  /** The n in the penalty on a grouping. */
  readonly effectiveRows: number;

  private readonly plan: TreePlan;
  private readonly slotOfClass = new Map<number, number>();
  private readonly origin: number;
  private readonly mean: number = 0;
  private readonly rest: Side;

  constructor(plan: TreePlan, rows: readonly number[]) {
    const { targets, weights } = plan;
    const total = (term: (row: number) => number): number => rows.reduce((sum, row) => sum + term(row), 0);
    this.plan = plan;
    const heaviest = rows.reduce((most, row) => (weights[row] > weights[most] ? row : most));
    const isFirstLight = total((row) => weights[row]) > ORIGIN_WEIGHT_RATIO * rows.length * weights[rows[0]];
    this.origin = targets[isFirstLight ? heaviest : rows[0]];
    if (plan.classCount === 0) {
      this.mean = total((row) => weights[row] * (targets[row] - this.origin)) / total((row) => weights[row]);
    } else {
      const classes = Array.from(new Set(rows.map((row) => targets[row]))).sort((a, b) => a - b);
      this.slotOfClass = new Map(classes.map((label, slot) => [label, slot]));
    }
    this.whole = this.sideOf(rows);
    this.rest = this.sideOf([]);
    const { weight, sums } = this.whole;
    const scale = plan.classCount === 0 ? total((row) => weights[row] * this.deviation(row) ** 2) : weight;
    this.margin = SPLIT_MARGIN * scale;
    this.effectiveRows = Math.min(
      rows.length,
      (BOOTSTRAP_ALLOWANCE * weight * weight) / total((row) => weights[row] ** 2),
    );
    this.isPure = plan.classCount === 0 ? scale === 0 : sums.some((sum) => weight - sum <= this.margin);
  }

  sideOf(rows: readonly number[]): Side {
    const side = new Side(Math.max(this.slotOfClass.size, 1));
    for (const row of rows) this.add(side, row);
    return side;
  }

  add(side: Side, row: number): void {
    const weight = this.plan.weights[row];
    side.rows++;
    side.weight += weight;
    if (this.plan.classCount === 0) side.sums[0] += weight * this.deviation(row);
    else side.sums[this.slotOfClass.get(this.plan.targets[row]) as number] += weight;
  }

  /** Weight × impurity. For squared error it leaves out Σ weight × deviation², which every division shares. */
  cost({ weight, sums }: Side): number {
    if (this.plan.classCount === 0) return -(sums[0] ** 2) / weight;
    let impurity = 0;
    for (let slot = 0; slot < sums.length; slot++) {
      const share = sums[slot] / weight;
      if (share > 0) impurity += this.plan.criterion === 'gini' ? share * (1 - share) : -share * Math.log2(share);
    }
    return weight * impurity;
  }

  /** The gain of parting `left` from the rest, or -Infinity if a side would be too small. */
  gainOf(left: Side): number {
    const { whole, rest, plan } = this;
    if (Math.min(left.rows, whole.rows - left.rows) < plan.minSamplesLeaf) return Number.NEGATIVE_INFINITY;
    rest.weight = whole.weight - left.weight;
    for (let slot = 0; slot < rest.sums.length; slot++) rest.sums[slot] = whole.sums[slot] - left.sums[slot];
    return this.cost(whole) - this.cost(left) - this.cost(rest);
  }

  /** The gain of a perfect split; for classes, of the one that parts the heaviest from the rest. */
  perfectGain(): number {
    if (this.plan.classCount === 0) return this.margin / SPLIT_MARGIN;
    const others = this.sideOf([]).include(this.whole);
    const heaviest = others.sums.reduce((most, sum) => Math.max(most, sum));
    others.sums[others.sums.indexOf(heaviest)] = 0;
    others.weight -= heaviest;
    return this.cost(this.whole) - this.cost(others);
  }

  private deviation(row: number): number {
    return this.plan.targets[row] - this.origin - this.mean;
  }
}
