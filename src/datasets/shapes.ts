// Points uniform in the unit square, labelled 1 inside a shape and 0 outside. `noise` is the chance that a label is
// flipped; it does not move the points.

import { resolveOptions } from '../core/options.js';
import { Random } from '../core/random.js';
import { chance, type Dataset, type DatasetOptions, datasetRules, zeros } from './options.js';

/** `contains` takes coordinates from the centre of the square. */
function makeShape(
  name: string,
  options: DatasetOptions | undefined,
  contains: (u: number, v: number) => boolean,
): Dataset<number[]> {
  const { nSamples, noise, randomState } = resolveOptions(name, options, datasetRules(0, chance()));
  const random = new Random(randomState);
  const X = zeros(nSamples, 2);
  const y = Array.from({ length: nSamples }, (_, i) => {
    X.data[2 * i] = random.uniform();
    X.data[2 * i + 1] = random.uniform();
    return Number(contains(X.data[2 * i] - 0.5, X.data[2 * i + 1] - 0.5) !== random.uniform() < noise);
  });
  return { X, y };
}

/** A centred square of side 0.5 in the unit square. `noise` is the chance that a label is flipped; default 0. */
export function makeBox(options?: DatasetOptions): Dataset<number[]> {
  return makeShape('makeBox', options, (u, v) => Math.abs(u) <= 0.25 && Math.abs(v) <= 0.25);
}

/** A centred ellipse with semi-axes 0.4 and 0.2, turned by 30°. `noise` is as for `makeBox`. */
export function makeEllipse(options?: DatasetOptions): Dataset<number[]> {
  const [cos, sin] = [Math.sqrt(3) / 2, 0.5];
  return makeShape(
    'makeEllipse',
    options,
    (u, v) => ((u * cos + v * sin) / 0.4) ** 2 + ((v * cos - u * sin) / 0.2) ** 2 <= 1,
  );
}

/** A centred lemniscate of Bernoulli with half-width 0.45. `noise` is as for `makeBox`. */
export function makeLemniscate(options?: DatasetOptions): Dataset<number[]> {
  return makeShape('makeLemniscate', options, (u, v) => (u * u + v * v) ** 2 <= 0.45 ** 2 * (u * u - v * v));
}
