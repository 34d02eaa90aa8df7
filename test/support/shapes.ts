import { makeBox, makeEllipse, makeLemniscate } from '../../src/datasets/index.js';

export const SHAPES = { box: makeBox, ellipse: makeEllipse, lemniscate: makeLemniscate };

const SEEDS = 20;

/** The mean accuracy in percent on 20,000 clean points, of what `train` makes from 2,000 points with this noise. */
export function meanAccuracy(shape, noise, train) {
  const test = SHAPES[shape]({ nSamples: 20_000, randomState: 1000 });
  let sum = 0;
  for (let randomState = 0; randomState < SEEDS; randomState++) {
    const { X, y } = SHAPES[shape]({ nSamples: 2000, noise, randomState });
    sum += train(X, y, randomState).score(test.X, test.y);
  }
  return (100 * sum) / SEEDS;
}
