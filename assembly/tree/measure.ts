// Sums a node's targets, and prepares what the scans read for each of its rows.

import { At } from '../core/memory';
import { Gain, LOG2_E } from './gain';
import { Criterion, Grower, SPLIT_MARGIN } from './grower';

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

/** Sums are taken from the heaviest row's target, so that neither a common offset nor that row swamps the others. */
function measureValues(g: Grower, rows: usize, end: usize): bool {
  const targets = g.targets;
  const weights = g.weights;
  const residuals: usize = g.talliesAll ? 0 : g.residuals;
  const origin = load<f64>(targets + (g.unitWeights ? load<u32>(rows) : firstHeaviest(weights, rows, end)));
  let weight: f64 = 0;
  let weightSquares: f64 = 0;
  let sum: f64 = 0;
  let at = rows;
  let pair = g.rowPairs;
  do {
    const entry = load<u32>(at);
    const own = load<f64>(weights + entry);
    const offset = load<f64>(targets + entry) - origin;
    store<f64>(pair, offset);
    store<f64>(pair, own, 8);
    weight += own;
    weightSquares += own * own;
    sum += own * offset;
    pair += 16;
    at += 4;
  } while (at < end);
  const mean = sum / weight;
  let squares: f64 = 0;
  at = rows;
  pair = g.rowPairs;
  do {
    const deviation = load<f64>(pair) - mean;
    const residual = load<f64>(pair, 8) * deviation;
    store<f64>(pair, residual);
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

/**
 * With only two classes in all, a class is its own slot, and the sums stay in registers. The rows' pairs are written on
 * the way, in the hope that the lighter class is that of the last node.
 */
function countTwoClasses(g: Grower, rows: usize, end: usize): i32 {
  const weights = g.weights;
  const targets = g.targets;
  const guess = g.minority;
  const pairs: usize = g.rowPairs === g.records ? 0 : g.rowPairs;
  const guesses = i32x4.splat(guess);
  // Not a constant, which V8 would build anew for each row.
  const weightLane = i64x2.replace_lane(i64x2.splat(i64(guess >> 1)), 1, -1);
  let sums = f64x2.splat(0);
  let squares = sums;
  let at = rows;
  do {
    const entry = load<u32>(at);
    const isGuess = i32x4.eq(v128.load32_splat(targets + (entry >> 1)), guesses);
    const pair = v128.and(v128.load64_splat(weights + entry), v128.or(isGuess, weightLane));
    if (pairs) v128.store(pairs + ((at - rows) << 2), pair);
    sums = f64x2.add(sums, pair);
    squares = f64x2.add(squares, f64x2.mul(pair, pair));
    at += 4;
  } while (at < end);
  At.setDouble(g.totals, guess, f64x2.extract_lane(sums, 0));
  At.setDouble(g.totals, 1 - guess, f64x2.extract_lane(sums, 1) - f64x2.extract_lane(sums, 0));
  g.weightSquares = f64x2.extract_lane(squares, 1);
  g.isPaired = pairs !== 0 && guess === i32(At.double(g.totals, 1) < At.double(g.totals, 0));
  At.setInt(g.classOfSlot, 0, 0);
  At.setInt(g.classOfSlot, 1, 1);
  return 2;
}

function findMinority(g: Grower): void {
  const minority = i32(At.double(g.totals, 1) < At.double(g.totals, 0));
  const share = At.double(g.totals, minority) / g.weight;
  g.minority = minority;
  g.share = share;
  g.scanScale = (Gain.usesEntropy(g) ? (share * (1 - share)) / LOG2_E : 0.5) / g.weight;
  g.isCentred = false;
}

/** Two classes are scanned as a regression on "is of the lighter class". Weighted rows keep just its sign. */
export function centreTwoClasses(g: Grower): void {
  const rows = g.nodeRows;
  const end = rows + ((<usize>g.size) << 2);
  const minority = g.minority;
  g.isCentred = true;
  const slope: f64 = g.unitWeights ? 1 : 2;
  const offset: f64 = g.unitWeights ? g.share : 1;
  for (let at = rows; at < end; at += 4) {
    const entry = load<u32>(at);
    const isMinority = <f64>i32(load<i32>(g.slotOfRow + (entry >> 1)) === minority);
    store<f64>(g.residuals + entry, load<f64>(g.weights + entry) * (slope * isMinority - offset));
  }
}

function measureClasses(g: Grower, rows: usize, end: usize): bool {
  const slots = g.classCount === 2 ? countTwoClasses(g, rows, end) : countClasses(g, rows, end);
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
  if (slots === 2) findMinority(g);
  return true;
}

/** Makes rows `start` to `end` the node being searched. Tells whether it is impure. */
export function measureNode(g: Grower, start: i32, end: i32): bool {
  g.start = start;
  g.size = end - start;
  g.isPaired = false;
  g.chargePerLevel = -1;
  const last = g.rows + ((<usize>end) << 2);
  return g.criterion === Criterion.SquaredError
    ? measureValues(g, g.nodeRows, last)
    : measureClasses(g, g.nodeRows, last);
}
