// Expected errors are those of LightGBM 4.7 and scikit-learn 1.9 at their defaults, on the same rows.

import { expect, it } from 'vitest';
import { Random } from '../../src/core/random.js';
import { HistGradientBoostingClassifier, HistGradientBoostingRegressor, meanSquaredError } from '../../src/index.js';
import { describeWithData, readRecords, splitTarget } from '../support/shared-data.js';

/** Fits on three quarters, and predicts every fourth row. */
function heldOut(model, { X, y }) {
  const part = (list, isTest) => list.filter((_, row) => (row % 4 === 0) === isTest);
  return [part(y, true), model.fit(part(X, false), part(y, false)).predict(part(X, true))];
}

const rmse = (table) => Math.sqrt(meanSquaredError(...heldOut(new HistGradientBoostingRegressor(), table)));

describeWithData('histogram boosting on real tables', () => {
  it("predicts taxi fares from 200 zones within 3% of LightGBM's error", () => {
    const records = readRecords('taxis.csv').map(({ pickup, dropoff, tip, total, ...rest }) => rest);
    expect(rmse(splitTarget(records, 'fare'))).toBeLessThan(1.03 * 3.995);
  });

  it('loses under 5% to a column of 400 meaningless categories', () => {
    const { X, y } = splitTarget(readRecords('abalone.csv'), 'rings');
    const random = new Random(0);
    const noisy = X.map((record) => ({ ...record, noise: `level ${random.below(400)}` }));
    expect(rmse({ X: noisy, y })).toBeLessThan(1.05 * Math.sqrt(5.21));
  });

  it("is within 3% of LightGBM's error on adult, though early stopping holds rows out", () => {
    const records = readRecords('adult.csv').map(({ test, ...rest }) => rest);
    const { X, y } = splitTarget(records, 'income');
    const model = new HistGradientBoostingClassifier();
    const [truth, predicted] = heldOut(model, { X, y: y.map((income) => Number(income.startsWith('>'))) });
    expect(model.validationLossCurve.length).toBe(model.nIter);
    expect(meanSquaredError(truth, predicted)).toBeLessThan(1.03 * 0.129);
  });
});
