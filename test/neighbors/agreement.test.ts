import { describe, expect, it } from 'vitest';
import { NearestNeighbors } from '../../src/index.js';
import { ALGORITHMS, checkAgreement, METRICS } from './agreement.js';

describe.each(METRICS)('%s distance', (metric) => {
  it.each(ALGORITHMS)("finds the reference's neighbours with algorithm %s", (algorithm) => {
    expect(checkAgreement(NearestNeighbors, { metric, algorithm })).toBeGreaterThan(100);
  });
});
