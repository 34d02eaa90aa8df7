// One epoch of stochastic gradient descent for one output. For each batch B, with rate η and scores z from before it:
//
//   w ← max(0, 1 − η·α)·w − (η / |B|)·Σ weight·loss′(z, y)·x,   and the intercept likewise, without the shrinking.
//
// w is kept as scale × stored, so that shrinking costs nothing for each column and a sparse step stays sparse.

import { Lanes } from '../core/lanes';
import { At } from '../core/memory';
import { Loss, softPlus } from './losses';
import { addSparseRow, sparseDot } from './products';

const WARM_ROWS: i32 = 16;
/** The processor's own prefetcher takes over in a longer row. */
const WARM_BYTES: usize = 1024;
const SMALLEST_SCALE: f64 = 1e-9;

@unmanaged
export class Samples {
  /** Dense rows, unpadded; or a CSR matrix's float64 values, if `starts` is not 0. */
  values!: usize;
  indices!: usize;
  starts!: usize;
  cols!: usize;
  doubles!: bool;
}

export function describeSamples(
  samples: Samples,
  values: usize,
  indices: usize,
  starts: usize,
  cols: usize,
  doubles: bool,
): void {
  samples.values = values;
  samples.indices = indices;
  samples.starts = starts;
  samples.cols = cols;
  samples.doubles = doubles;
}

function denseDot<T>(x: usize, cols: usize, w: usize): f64 {
  let a = f64x2.splat(0);
  let b = a;
  let j: usize = 0;
  for (; j + 4 <= cols; j += 4) {
    a = Lanes.addProduct(a, Lanes.loadPair<T>(x, j), v128.load(w + (j << 3)));
    b = Lanes.addProduct(b, Lanes.loadPair<T>(x, j + 2), v128.load(w + (j << 3), 16));
  }
  let sum = Lanes.sumF64(f64x2.add(a, b));
  for (; j < cols; j++) sum += <f64>load<T>(x + j * sizeof<T>()) * load<f64>(w + (j << 3));
  return sum;
}

function addDenseRow<T>(x: usize, cols: usize, factor: f64, w: usize): void {
  const factors = f64x2.splat(factor);
  let j: usize = 0;
  for (; j + 2 <= cols; j += 2) {
    v128.store(w + (j << 3), Lanes.addProduct(v128.load(w + (j << 3)), factors, Lanes.loadPair<T>(x, j)));
  }
  if (j < cols) At.addDouble(w, <i32>j, factor * <f64>load<T>(x + j * sizeof<T>()));
}

export function dotSample(s: Samples, row: i32, w: usize): f64 {
  if (s.starts) return sparseDot(s.values, s.indices, At.int(s.starts, row), At.int(s.starts, row + 1), w);
  const at = <usize>row * s.cols;
  return s.doubles ? denseDot<f64>(s.values + (at << 3), s.cols, w) : denseDot<f32>(s.values + (at << 2), s.cols, w);
}

export function addSample(s: Samples, row: i32, factor: f64, w: usize): void {
  const at = <usize>row * s.cols;
  if (s.starts) addSparseRow(s.values, s.indices, At.int(s.starts, row), At.int(s.starts, row + 1), factor, w);
  else if (s.doubles) addDenseRow<f64>(s.values + (at << 3), s.cols, factor, w);
  else addDenseRow<f32>(s.values + (at << 2), s.cols, factor, w);
}

/** Reads a word of each cache line of some rows. Together their misses overlap; met one by one, each would stall a step. */
export function warmRows(s: Samples, order: usize, from: i32, to: i32, targets: usize, weights: usize): i32 {
  const rowBytes: usize = s.starts ? 0 : min<usize>(s.cols << (s.doubles ? 3 : 2), WARM_BYTES);
  let sum = 0;
  for (let i = from; i < to; i++) {
    const row = At.int(order, i);
    const start = s.values + ((<usize>row * s.cols) << (s.doubles ? 3 : 2));
    sum += At.int(targets, 2 * row) + At.int(weights, 2 * row);
    for (let at = start & ~63; at < start + rowBytes && rowBytes > 0; at += 64) sum += load<i32>(at);
  }
  return sum;
}

function rescale(w: usize, cols: usize, scale: f64): void {
  for (let at = w; at < w + (cols << 3); at += 8) store<f64>(at, load<f64>(at) * scale);
}

/** Gives the loss, and stores its slope. A class is -1 or 1. */
function lossAndSlope(loss: Loss, z: f64, y: f64, slope: usize): f64 {
  if (loss === Loss.Squared) {
    store<f64>(slope, z - y);
    return 0.5 * (z - y) * (z - y);
  }
  const margin = y * z;
  if (loss === Loss.Hinge) {
    store<f64>(slope, margin <= 1 ? -y : 0);
    return max(1 - margin, 0);
  }
  const value = softPlus(-margin, slope);
  store<f64>(slope, -y * load<f64>(slope));
  return value;
}

/**
 * Visits the `rows` rows listed in `order`, and gives the weighted sum of the losses that it met. `w` has the intercept
 * after its coefficients, `rates` one rate for each batch, and `slopes` room for a batch.
 */
export function runEpoch(
  samples: Samples,
  order: usize,
  rows: i32,
  targets: usize,
  weights: usize,
  loss: Loss,
  alpha: f64,
  fitIntercept: bool,
  rates: usize,
  batchSize: i32,
  w: usize,
  slopes: usize,
): f64 {
  let intercept = At.double(w, <i32>samples.cols);
  let scale: f64 = 1;
  let total: f64 = 0;
  for (let first = 0; first < rows; first += batchSize, rates += 8) {
    const count = min(batchSize, rows - first);
    for (let i = 0; i < count; i++) {
      // The sum is stored only so that the reads are not optimised away.
      if ((first + i) % WARM_ROWS === 0) {
        At.setInt(
          slopes,
          2 * i,
          warmRows(samples, order, first + i, min(first + i + WARM_ROWS, rows), targets, weights),
        );
      }
      const row = At.int(order, first + i);
      const z = scale * dotSample(samples, row, w) + intercept;
      total += At.double(weights, row) * lossAndSlope(loss, z, At.double(targets, row), slopes + ((<usize>i) << 3));
    }
    const rate = load<f64>(rates);
    scale *= max(0, 1 - rate * alpha);
    if (scale < SMALLEST_SCALE) {
      rescale(w, samples.cols, scale);
      scale = 1;
    }
    for (let i = 0; i < count; i++) {
      if (At.double(slopes, i) === 0) continue;
      const row = At.int(order, first + i);
      const step = (-rate / count) * At.double(weights, row) * At.double(slopes, i);
      addSample(samples, row, step / scale, w);
      if (fitIntercept) intercept += step;
    }
  }
  rescale(w, samples.cols, scale);
  At.setDouble(w, <i32>samples.cols, intercept);
  return total;
}
