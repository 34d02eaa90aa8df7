import { describe, expect, it } from 'vitest';
import { Levels } from '../../src/data/levels.js';
import { ensembleOf, forestOf } from '../../src/ensemble/ensemble.js';
import { DecisionTreeRegressor } from '../../src/index.js';
import { predictLabels, predictRaw, predictStages, predictValues, toValues } from '../../src/tree/predict.js';
import { BACKENDS, expectClose } from '../support/helpers.js';

const X = [[0], [1]];
const fitted = (leaves) => new DecisionTreeRegressor().fit(X, leaves).ensemble;
const stump = (...leaves) => fitted(leaves).forests[0].trees[0];
const signature = (classes) => ({ schema: fitted([0, 1]).schema, classes: classes && new Levels(classes) });

describe.each(BACKENDS)('an ensemble put together by hand on %s', (backend) => {
  const forest = forestOf([stump(-4, 8), stump(0, 4)], 0, Float64Array.of(1, 3));
  const scoring = { aggregation: 'mean', baseline: Float64Array.of(0.5), scale: 2 };

  it('averages, adds the baseline and scales, in that order and at each stage', () => {
    const ensemble = ensembleOf(signature(), [forest], { ...scoring, link: 'identity' });
    expect([...predictRaw(ensemble, backend, X)]).toEqual([-0.5, 5.5]);
    expect([...predictValues(ensemble, backend, X)]).toEqual([-1, 11]);
    expect([...predictStages(ensemble, backend, X, toValues)].flatMap((stage) => [...stage])).toEqual([-7, 17, -1, 11]);
  });

  it('reads one scaled score as the log-odds of the second class', () => {
    const ensemble = ensembleOf(signature(['no', 'yes']), [forest], { ...scoring, link: 'logistic' });
    const expected = [1, -1, -11, 11].map((logit) => 1 / (1 + Math.exp(-logit)));
    expectClose(predictValues(ensemble, backend, X), expected, 1e-14);
    expect(predictLabels(ensemble, backend, X)).toEqual(['no', 'yes']);
  });

  it('gives each class its own forest and baseline', () => {
    const forests = [stump(Math.log(5), 0), stump(0, Math.log(6)), stump(0, 0)].map((tree) => forestOf([tree], 0));
    const baseline = Float64Array.of(0, 0, Math.log(2));
    const ensemble = ensembleOf(signature(['a', 'b', 'c']), forests, { aggregation: 'sum', baseline, link: 'softmax' });
    expectClose(predictValues(ensemble, backend, X), [5 / 8, 1 / 8, 2 / 8, 1 / 9, 6 / 9, 2 / 9], 1e-14);
    expect(predictLabels(ensemble, backend, X)).toEqual(['a', 'b']);
  });
});
