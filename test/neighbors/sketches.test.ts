import { describe, expect, it } from 'vitest';
import { NEIGHBORS } from '../../src/backend/wasm/index.js';
import { findAxes } from '../../src/backend/wasm/neighbors/axes.js';
import { calibrate } from '../../src/backend/wasm/neighbors/calibrate.js';
import { withMachine } from '../../src/backend/wasm/runtime.js';
import { Random } from '../../src/core/random.js';
import { NearestNeighbors } from '../../src/index.js';
import { checkSketchAgreement } from './agreement.js';
import { makeFlatRows, makeRows } from './hard-data.js';

function axesOf(X, metric = 'euclidean') {
  const { store } = new NearestNeighbors({ metric, backend: 'ts' }).fit(X);
  return withMachine(NEIGHBORS, (machine) => findAxes(machine, store, calibrate(store)));
}

describe.each(['euclidean', 'cosine'])('sketches under %s distance', (metric) => {
  it("leave the reference's neighbours", () => {
    expect(checkSketchAgreement(NearestNeighbors, metric)).toBeGreaterThan(15);
  });

  it.each(['gaussian', 'outliers', 'sorted', 'tiny', 'huge'])('are narrow for %s rows near a subspace', (shape) => {
    const X = makeFlatRows({ shape, cols: 48, noise: 1e-7 }, 2100, new Random(1));
    expect(axesOf(X, metric).width).toBe(8);
  });

  it('are not made for rows that spread in every direction', () => {
    expect(axesOf(makeRows({ shape: 'gaussian', cols: 48 }, 2100, new Random(1)), metric)).toBeUndefined();
  });
});
