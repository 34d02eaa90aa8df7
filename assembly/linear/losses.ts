// The losses of core/losses.ts, as the linear kernels use them: scores become gradients in place.

import { Lanes } from '../core/lanes';
import { Loss, lossOfRows, Pairwise } from '../core/losses';
import { Elementary } from '../core/math';
import { At } from '../core/memory';

export { Loss } from '../core/losses';

/** Gives log(1 + eˣ), and stores its derivative. */
export function softPlus(x: f64, slope: usize): f64 {
  const smalls = Pairwise.exp(f64x2.splat(-abs(x)));
  const small = f64x2.extract_lane(smalls, 0);
  store<f64>(slope, (x > 0 ? 1 : small) / (1 + small));
  return max(x, 0) + f64x2.extract_lane(Pairwise.log1p(smalls), 0);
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
  const total = lossOfRows(loss, scores, bytes, outputs, span, targets, weights, false, scores, hessians);
  for (let k = 0; k < outputs; k++, scores += span << 3) {
    for (let i = rows; i & 3; i++) At.setDouble(scores, i, 0);
    let sum = f64x2.splat(0);
    for (let at: usize = 0; at < bytes; at += 16) sum = f64x2.add(sum, v128.load(scores + at));
    At.addDouble(interceptGradient, k, Lanes.sumF64(sum));
  }
  return total;
}

/** Replaces each of `count` values (an even number) with its exponential or its logarithm, so that tests can see them. */
export function mapElementary(values: usize, count: i32, isExp: bool): void {
  for (let at = values; at < values + ((<usize>count) << 3); at += 16) {
    v128.store(at, isExp ? Pairwise.exp(v128.load(at)) : Elementary.log(v128.load(at)));
  }
}
