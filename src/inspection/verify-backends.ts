import { describe, invalidOption } from '../core/errors.js';
import { Estimator } from '../core/estimator.js';
import { refuseOptions } from '../core/options.js';
import type { TableLike, Targets } from '../core/types.js';

/** How closely the two backends agree. */
export interface BackendAgreement {
  /** Whether `maxDifference` is at most 1e-9. */
  ok: boolean;
  /** The largest |a − b| / max(1, |a|, |b|) over the two models' outputs. */
  maxDifference: number;
}

const TOLERANCE = 1e-9;

function largestDifference(first: ArrayLike<number>, second: ArrayLike<number>): number {
  if (first.length !== second.length) return Number.POSITIVE_INFINITY;
  let largest = 0;
  for (let i = 0; i < first.length; i++) {
    const scale = Math.max(1, Math.abs(first[i]), Math.abs(second[i]));
    largest = Math.max(largest, Math.abs(first[i] - second[i]) / scale);
  }
  return largest;
}

/** Fits copies of `estimator` on WebAssembly and on TypeScript, and compares what they give for `X`. */
export function verifyBackends(estimator: Estimator, X: TableLike, y?: Targets): BackendAgreement {
  refuseOptions('verifyBackends', arguments, 2);
  if (!(estimator instanceof Estimator)) {
    throw invalidOption(`verifyBackends takes an estimator; got ${describe(estimator)}.`);
  }
  const [wasm, reference] = (['wasm', 'ts'] as const).map((backend) => {
    const copy = estimator.clone({ backend });
    copy.fit(X, y);
    return copy.fingerprint(X);
  });
  const maxDifference = wasm.reduce((most, output, i) => Math.max(most, largestDifference(output, reference[i])), 0);
  return { ok: maxDifference <= TOLERANCE, maxDifference };
}
