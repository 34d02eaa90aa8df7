import { expect, it } from 'vitest';
import { KNeighborsClassifier } from '../../src/index.js';
import { BACKENDS } from '../support/helpers.js';
import { describeWithData, pick, readRecords } from '../support/shared-data.js';

describeWithData('Smarket, as in chapter 4 of An Introduction to Statistical Learning', () => {
  // Counts are predicted/true: Down/Down, Down/Up, Up/Down, Up/Up.
  const PUBLISHED = [
    [1, [43, 58, 68, 83]],
    [3, [48, 55, 63, 86]],
  ];

  for (const backend of BACKENDS) {
    it.each(PUBLISHED)(`gives the counts of %i-NN on ${backend}`, (nNeighbors, expected) => {
      const days = readRecords('smarket.csv');
      const [train, test] = [days.filter(({ Year }) => Year < 2005), days.filter(({ Year }) => Year === 2005)];
      const directions = train.map(({ Direction }) => Direction);
      const model = new KNeighborsClassifier({ nNeighbors, backend }).fit(pick(train, ['Lag1', 'Lag2']), directions);
      const counts = [0, 0, 0, 0];
      for (const [i, predicted] of model.predict(test).entries()) {
        counts[2 * Number(predicted === 'Up') + Number(test[i].Direction === 'Up')]++;
      }
      expect(counts).toEqual(expected);
    });
  }
});
