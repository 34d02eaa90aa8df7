// A rank-one update of a vector. All three vectors have `count` values, a multiple of 8 that is above 0.

import { Lanes } from '../core/lanes';
import { At } from '../core/memory';

/** Adds m·`along` to `vector`, and gives m, which is offset − probe·vector / divisor. */
export function applyUpdate(vector: usize, probe: usize, along: usize, count: usize, divisor: f64, offset: f64): f64 {
  let a = f64x2.splat(0);
  let b = a;
  let c = a;
  let d = a;
  for (let x = vector; x < vector + (count << 3); x += 64, probe += 64) {
    a = Lanes.addProduct(a, v128.load(x), v128.load(probe));
    b = Lanes.addProduct(b, v128.load(x, 16), v128.load(probe, 16));
    c = Lanes.addProduct(c, v128.load(x, 32), v128.load(probe, 32));
    d = Lanes.addProduct(d, v128.load(x, 48), v128.load(probe, 48));
  }
  const multiple = offset - Lanes.sumF64(f64x2.add(f64x2.add(a, b), f64x2.add(c, d))) / divisor;
  const factor = f64x2.splat(multiple);
  // V8 moves the division into a loop that might not run, so this one tests at its end.
  let x = vector;
  do {
    At.addFour(x, f64x2.mul(factor, v128.load(along)), f64x2.mul(factor, v128.load(along, 16)));
    At.addFour(x + 32, f64x2.mul(factor, v128.load(along, 32)), f64x2.mul(factor, v128.load(along, 48)));
    x += 64;
    along += 64;
  } while (x < vector + (count << 3));
  return multiple;
}
