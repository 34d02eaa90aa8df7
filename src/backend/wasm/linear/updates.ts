import type { RankOneUpdate } from '../../linear.js';
import type { Machine } from '../machine.js';

/** Even with a copy of each vector, this takes less than half the time of loops in JavaScript. */
export function applyUpdates(machine: Machine, vector: Float64Array, updates: readonly RankOneUpdate[]): number[] {
  const count = 8 * Math.ceil(vector.length / 8);
  const [vectorAt, probeAt, alongAt] = [0, 1, 2].map(() => machine.zeros(8 * count));
  const { doubles } = machine.arena;
  doubles.set(vector, vectorAt / 8);
  const multiples = updates.map(({ probe, along, divisor, offset = 0 }) => {
    doubles.set(probe, probeAt / 8);
    doubles.set(along, alongAt / 8);
    return machine.kernels.applyUpdate(vectorAt, probeAt, alongAt, count, divisor, offset);
  });
  vector.set(doubles.subarray(vectorAt / 8, vectorAt / 8 + vector.length));
  return multiples;
}
