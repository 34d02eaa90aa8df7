import { expect, it } from 'vitest';
import { AdaBoostClassifier, HistGradientBoostingClassifier } from '../../src/index.js';
import { describeWithData, readSpam } from '../support/shared-data.js';

describeWithData('boosting on spam', () => {
  it.each([
    ['400 AdaBoost stumps', new AdaBoostClassifier({ nEstimators: 400 }), 5.99],
    ['histogram boosting', new HistGradientBoostingClassifier(), 4.36],
  ])("has %s within 0.6 points of scikit-learn's error", (_, model, percent) => {
    const { train, test } = readSpam();
    expect(Math.abs(100 * (1 - model.fit(train.X, train.y).score(test.X, test.y)) - percent)).toBeLessThan(0.6);
  });
});
