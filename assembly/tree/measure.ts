// Sums a node's targets, and prepares what the scans read for each of its rows.

import { At } from '../core/memory';
import { countNode, unpackCounts, writeCodes } from './counts';
import { Gain, LOG2_E } from './gain';
import { Criterion, Grower, SPLIT_MARGIN, TreeNode } from './grower';
import { Tally } from './tally';

/** As in src/backend/reference/tree/node-targets.ts. */
const ORIGIN_WEIGHT_RATIO: f64 = 16;

function firstHeaviest(weights: usize, rows: usize, end: usize): u32 {
  let heaviest: u32 = 0;
  // Weights order as their bits do, and integers can be chosen without a branch.
  for (let at = rows, most: i64 = 0; at < end; at += 4) {
    const entry = load<u32>(at);
    const bits = load<i64>(weights + entry);
    heaviest = select(entry, heaviest, bits > most);
    most = select(bits, most, bits > most);
  }
  return heaviest;
}

/**
 * Sums are taken from the target of the row at `first`, so that a common offset does not swamp them. Gives false if the
 * node is pure.
 */
function measureValues(g: Grower, rows: usize, end: usize, first: u32): bool {
  const targets = g.targets;
  // Equal weights are all read from one row, which spares a cache miss for each.
  const weights = g.weights + (g.unitWeights ? load<usize>(rows) : 0);
  const weightBits: u32 = g.unitWeights ? 0 : u32.MAX_VALUE;
  const residuals: usize = g.talliesAll || g.size <= g.blockRows ? 0 : g.residuals;
  const origin = load<f64>(targets + first);
  let weight: f64 = 0;
  let weightSquares: f64 = 0;
  let sum: f64 = 0;
  let at = rows;
  let pair = g.rowPairs;
  do {
    const entry = load<u32>(at);
    const own = load<f64>(weights + (entry & weightBits));
    const offset = load<f64>(targets + entry) - origin;
    store<f64>(pair, offset);
    store<f64>(pair, own, 8);
    weight += own;
    weightSquares += own * own;
    sum += own * offset;
    pair += 16;
    at += 4;
  } while (at < end);
  if (weight > ORIGIN_WEIGHT_RATIO * <f64>g.size * load<f64>(g.weights + first)) {
    const heaviest = firstHeaviest(g.weights, rows, end);
    if (heaviest !== first) return measureValues(g, rows, end, heaviest);
  }
  const mean = sum / weight;
  let squares: f64 = 0;
  at = rows;
  pair = g.rowPairs;
  do {
    const deviation = load<f64>(pair) - mean;
    const residual = load<f64>(pair, 8) * deviation;
    v128.store(pair, Gain.pair(residual, load<f64>(pair, 8)));
    if (residuals) store<f64>(residuals + load<u32>(at), residual);
    squares += residual * deviation;
    pair += 16;
    at += 4;
  } while (at < end);
  g.weightSquares = weightSquares;
  v128.store(g.totals, f64x2.splat(0));
  g.slots = 1;
  g.weight = weight;
  g.impurity = squares;
  g.parentTerm = 0;
  g.share = 0;
  g.isPaired = true;
  g.scanScale = 1 / weight;
  g.margin = SPLIT_MARGIN * squares;
  return squares > 0;
}

/** Gives each class in the node a slot, so that the work on a node does not grow with the classes of other nodes. */
function countClasses(g: Grower, rows: usize, end: usize): i32 {
  const totals = g.totals;
  let slots = 0;
  let weightSquares: f64 = 0;
  for (let at = rows; at < end; at += 4) {
    const entry = load<u32>(at);
    const label = load<i32>(g.targets + (entry >> 1));
    let slot = At.int(g.slotOfClass, label);
    if (slot < 0) {
      slot = slots++;
      At.setInt(g.slotOfClass, label, slot);
      At.setInt(g.classOfSlot, slot, label);
      v128.store(totals + ((<usize>slot) << 3), f64x2.splat(0));
    }
    store<i32>(g.slotOfRow + (entry >> 1), slot);
    const weight = load<f64>(g.weights + entry);
    At.addDouble(totals, slot, weight);
    weightSquares += weight * weight;
  }
  g.weightSquares = weightSquares;
  for (let slot = 0; slot < slots; slot++) At.setInt(g.slotOfClass, At.int(g.classOfSlot, slot), -1);
  return slots;
}

/** With only two classes in all, a class is its own slot, and weighted rows are centred once for the whole tree. */
export function prepareTwoClasses(g: Grower, root: TreeNode): void {
  At.setInt(g.classOfSlot, 0, 0);
  At.setInt(g.classOfSlot, 1, 1);
  g.hasCounts = !g.multiway && writeCodes(g, root.end);
  g.start = 0;
  g.size = root.end;
  if (g.hasCounts) countNode(g, root);
  else if (!g.unitWeights && !g.talliesAll) centreTwoClasses(g);
}

/** For weights that are not counts. The rows' pairs are written on the way, or if none is wanted all to one place. */
function sumTwoClasses(g: Grower, rows: usize, end: usize): void {
  const weights = g.weights;
  const targets = g.targets;
  g.isPaired = g.rowPairs !== g.records;
  const step: usize = g.isPaired ? 16 : 0;
  let sums = f64x2.splat(0);
  let squares = sums;
  for (let at = rows, to = g.rowPairs; at < end; at += 4, to += step) {
    const pair = Tally.pairOf(weights, targets, load<u32>(at));
    v128.store(to, pair);
    sums = f64x2.add(sums, pair);
    squares = f64x2.add(squares, f64x2.mul(pair, pair));
  }
  At.setDouble(g.totals, 0, f64x2.extract_lane(sums, 1) - f64x2.extract_lane(sums, 0));
  At.setDouble(g.totals, 1, f64x2.extract_lane(sums, 0));
  g.weightSquares = f64x2.extract_lane(squares, 1);
}

function findShare(g: Grower): void {
  const share = At.double(g.totals, 1) / g.weight;
  g.share = share;
  g.scanScale = (Gain.usesEntropy(g) ? (share * (1 - share)) / LOG2_E : 0.5) / g.weight;
  g.isCentred = g.hasCounts || (g.classCount === 2 && !g.unitWeights);
}

/** Two classes are scanned as a regression on the slot. Weighted rows keep just its sign. */
export function centreTwoClasses(g: Grower): void {
  const rows = g.nodeRows;
  const end = rows + ((<usize>g.size) << 2);
  g.isCentred = true;
  const slope: f64 = g.unitWeights ? 1 : 2;
  const offset: f64 = g.unitWeights ? g.share : 1;
  for (let at = rows; at < end; at += 4) {
    const entry = load<u32>(at);
    const slot = <f64>load<i32>(g.slotOfRow + (entry >> 1));
    store<f64>(g.residuals + entry, load<f64>(g.weights + entry) * (slope * slot - offset));
  }
}

function measureClasses(g: Grower, node: TreeNode, rows: usize, end: usize): bool {
  let slots = 2;
  if (g.hasCounts) unpackCounts(g, node);
  else if (g.classCount === 2) sumTwoClasses(g, rows, end);
  else slots = countClasses(g, rows, end);
  let weight: f64 = 0;
  let heaviest: f64 = 0;
  let parts: f64 = 0;
  for (let slot = 0; slot < slots; slot++) {
    const total = At.double(g.totals, slot);
    weight += total;
    heaviest = max(heaviest, total);
    parts += Gain.part(g, total);
  }
  g.slots = slots;
  g.weight = weight;
  g.margin = SPLIT_MARGIN * weight;
  if (weight - heaviest <= g.margin) return false;
  g.parentTerm = Gain.term(g, parts, weight);
  g.impurity = (g.criterion === Criterion.Gini ? weight : 0) - g.parentTerm;
  if (slots === 2) findShare(g);
  return true;
}

/** Makes `node` the one being searched, if it is within the limits. Tells whether it is, and is impure. */
export function canSplit(g: Grower, node: TreeNode): bool {
  const size = node.end - node.start;
  if (node.depth >= g.maxDepth || size < g.minSplit || size >> 1 < g.minLeaf) return false;
  g.start = node.start;
  g.size = size;
  g.isPaired = false;
  g.chargePerLevel = -1;
  const rows = g.nodeRows;
  const end = rows + ((<usize>size) << 2);
  return g.criterion === Criterion.SquaredError
    ? measureValues(g, rows, end, load<u32>(rows))
    : measureClasses(g, node, rows, end);
}
