// Turns scores z into weighted gradients ∂loss/∂z in place, two rows at a time, and gives the weighted loss.
// Unless `hessians` is 0, the same pass stores there the weighted ∂²loss/∂z², laid out as the scores are.
//
//   squared: (z − y)² / 2      logistic: log(1 + eᶻ) − y·z      softmax: log Σ exp zₖ − z of the row's class
//
// An odd last row must be followed by a finite score with a weight of 0.

import { Lanes } from '../core/lanes';
import { Elementary } from '../core/math';
import { At } from '../core/memory';

export const enum Loss {
  Squared = 0,
  Logistic = 1,
  Softmax = 2,
  Hinge = 3,
}

function expPair(x: v128): v128 {
  return Elementary.exp(x);
}

/** log(1 + x) for x ≥ 0: the logarithm of the rounded sum, corrected by what the rounding lost. */
function log1pPair(x: v128): v128 {
  const sum = f64x2.add(x, f64x2.splat(1));
  return f64x2.add(Elementary.log(sum), f64x2.div(f64x2.sub(x, f64x2.sub(sum, f64x2.splat(1))), sum));
}

/** Gives log(1 + eˣ), and stores its derivative. */
export function softPlus(x: f64, slope: usize): f64 {
  const smalls = expPair(f64x2.splat(-abs(x)));
  const small = f64x2.extract_lane(smalls, 0);
  store<f64>(slope, (x > 0 ? 1 : small) / (1 + small));
  return max(x, 0) + f64x2.extract_lane(log1pPair(smalls), 0);
}

function squaredLoss(scores: usize, bytes: usize, targets: usize, weights: usize, hessians: usize): v128 {
  let total = f64x2.splat(0);
  for (let at: usize = 0; at < bytes; at += 16) {
    const error = f64x2.sub(v128.load(scores + at), v128.load(targets + at));
    const residual = f64x2.mul(error, v128.load(weights + at));
    total = Lanes.addProduct(total, residual, error);
    v128.store(scores + at, residual);
    if (hessians) v128.store(hessians + at, v128.load(weights + at));
  }
  return f64x2.mul(total, f64x2.splat(0.5));
}

/** With m = ±z the score against the row's class, the loss is max(m, 0) + log(1 + e^−|m|), and nothing cancels. */
function logisticLoss(scores: usize, bytes: usize, targets: usize, weights: usize, hessians: usize): v128 {
  const zero = f64x2.splat(0);
  const one = f64x2.splat(1);
  let total = zero;
  for (let at: usize = 0; at < bytes; at += 16) {
    const y = v128.load(targets + at);
    const sign = f64x2.sub(one, f64x2.add(y, y));
    const against = f64x2.mul(sign, v128.load(scores + at));
    const small = expPair(f64x2.neg(f64x2.abs(against)));
    const sum = f64x2.add(one, small);
    const wrong = f64x2.div(v128.bitselect(one, small, f64x2.gt(against, zero)), sum);
    const weight = v128.load(weights + at);
    total = Lanes.addProduct(total, weight, f64x2.add(f64x2.pmax(against, zero), log1pPair(small)));
    v128.store(scores + at, f64x2.mul(f64x2.mul(weight, sign), wrong));
    if (hessians) v128.store(hessians + at, f64x2.mul(weight, f64x2.div(small, f64x2.mul(sum, sum))));
  }
  return total;
}

function softmaxLoss(
  scores: usize,
  bytes: usize,
  targets: usize,
  weights: usize,
  outputs: i32,
  span: usize,
  hessians: usize,
): v128 {
  const one = f64x2.splat(1);
  let total = f64x2.splat(0);
  for (let at: usize = 0; at < bytes; at += 16) {
    const first = scores + at;
    const end = first + ((<usize>outputs * span) << 3);
    const y = v128.load(targets + at);
    let largest = v128.load(first);
    for (let z = first; z < end; z += span << 3) largest = f64x2.pmax(largest, v128.load(z));
    let sum = f64x2.splat(0);
    let own = sum;
    for (let z = first, k = sum; z < end; z += span << 3, k = f64x2.add(k, one)) {
      const shifted = f64x2.sub(v128.load(z), largest);
      own = v128.bitselect(shifted, own, f64x2.eq(k, y));
      v128.store(z, expPair(shifted));
      sum = f64x2.add(sum, v128.load(z));
    }
    const weight = v128.load(weights + at);
    total = Lanes.addProduct(total, weight, f64x2.sub(log1pPair(f64x2.sub(sum, one)), own));
    const factor = f64x2.div(weight, sum);
    if (hessians) {
      const inverse = f64x2.div(one, sum);
      for (let z = first; z < end; z += span << 3) {
        const p = f64x2.mul(v128.load(z), inverse);
        v128.store(hessians + (z - scores), f64x2.mul(weight, f64x2.mul(p, f64x2.sub(one, p))));
      }
    }
    for (let z = first, k = f64x2.splat(0); z < end; z += span << 3, k = f64x2.add(k, one)) {
      v128.store(z, f64x2.sub(f64x2.mul(v128.load(z), factor), v128.and(weight, f64x2.eq(k, y))));
    }
  }
  return total;
}

/** Also adds each output's gradients to `interceptGradient`, and zeroes those of the padding rows. */
export function applyLoss(
  loss: Loss,
  scores: usize,
  rows: i32,
  outputs: i32,
  span: usize,
  targets: usize,
  weights: usize,
  interceptGradient: usize,
  hessians: usize,
): f64 {
  const bytes = (<usize>rows) << 3;
  At.setDouble(targets, rows, 0);
  At.setDouble(weights, rows, 0);
  let total = f64x2.splat(0);
  if (loss === Loss.Squared) total = squaredLoss(scores, bytes, targets, weights, hessians);
  else if (loss === Loss.Logistic) total = logisticLoss(scores, bytes, targets, weights, hessians);
  else total = softmaxLoss(scores, bytes, targets, weights, outputs, span, hessians);
  for (let k = 0; k < outputs; k++, scores += span << 3) {
    for (let i = rows; i & 3; i++) At.setDouble(scores, i, 0);
    let sum = f64x2.splat(0);
    for (let at: usize = 0; at < bytes; at += 16) sum = f64x2.add(sum, v128.load(scores + at));
    At.addDouble(interceptGradient, k, Lanes.sumF64(sum));
  }
  return Lanes.sumF64(total);
}

/** Replaces each of `count` values (an even number) with its exponential or its logarithm, so that tests can see them. */
export function mapElementary(values: usize, count: i32, isExp: bool): void {
  for (let at = values; at < values + ((<usize>count) << 3); at += 16) {
    v128.store(at, isExp ? expPair(v128.load(at)) : Elementary.log(v128.load(at)));
  }
}
