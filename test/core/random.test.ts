import { expect, it } from 'vitest';
import { Random } from '../../src/core/random.js';

const draw = (count, next) => Array.from({ length: count }, next);
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

it('is xoshiro128**', () => {
  const random = new Random(0);
  random.state.set([1, 2, 3, 4]);
  // By hand: the output is rotl(5·s1, 7)·9, and s1 runs 2, 0, 1029.
  expect(draw(3, () => random.uint32())).toEqual([2 * 5 * 128 * 9, 0, 1029 * 5 * 128 * 9]);
});

it('gives each seed and stream its own sequence, and the same one every time', () => {
  const starts = [0, 1, 2, 2 ** 32, 2 ** 32 + 1].flatMap((seed) => draw(50, (_, i) => new Random(seed, i).uniform()));
  expect(new Set(starts).size).toBe(250);
  expect(new Random(1, 7).uniform()).toBe(starts[57]);
});

it('has the moments of its distributions, across streams too', () => {
  const random = new Random(1);
  const normals = draw(100_000, () => random.normal());
  expect(Math.abs(mean(normals))).toBeLessThan(0.012);
  expect(Math.abs(mean(normals.map((value) => value * value)) - 1)).toBeLessThan(0.018);
  expect(Math.abs(mean(draw(100_000, (_, stream) => new Random(0, stream).below(10))) - 4.5)).toBeLessThan(0.036);
});

it('draws every permutation equally often', () => {
  const random = new Random(2);
  const counts = {};
  for (const order of draw(6000, () => random.permutation(3).join(''))) counts[order] = (counts[order] ?? 0) + 1;
  expect(Object.keys(counts).sort()).toEqual(['012', '021', '102', '120', '201', '210']);
  for (const count of Object.values(counts)) expect(Math.abs(count - 1000)).toBeLessThan(120);
});
