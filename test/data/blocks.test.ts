import { describe, expect, it } from 'vitest';
import { Random } from '../../src/core/random.js';
import {
  AdaBoostClassifier,
  DecisionTreeRegressor,
  HistGradientBoostingClassifier,
  RandomForestClassifier,
} from '../../src/index.js';
import { BACKENDS, expectError } from '../support/helpers.js';

describe.each(BACKENDS)('many rows, read a block at a time, on %s', (backend) => {
  const [rows, cols] = [9000, 64];
  const random = new Random(1);
  const data = new Float64Array(rows * cols).map(() => random.below(5));
  const lists = Array.from({ length: rows }, (_, i) => Array.from(data.subarray(i * cols, (i + 1) * cols)));
  const records = lists.map((cells) => Object.fromEntries(cells.map((cell, j) => [`x${j}`, cell])));
  const train = (model, classes) =>
    model.fit(
      records.slice(0, 200),
      lists.slice(0, 200).map(([a, b]) => (a + b) % classes),
    );

  it.each([
    [new AdaBoostClassifier({ backend, nEstimators: 3 }), 2],
    [new HistGradientBoostingClassifier({ backend, maxIter: 2 }), 3],
    [new RandomForestClassifier({ backend, nEstimators: 2 }), 3],
  ])('give what the matrix gives: %#', (model, classes) => {
    train(model, classes);
    for (const X of [lists, records]) {
      expect(model.predict(X)).toEqual(model.predict({ data, rows, cols }));
      expect(model.predictProba(X).data).toEqual(model.predictProba({ data, rows, cols }).data);
    }
  });

  it('name a bad row by its own number', () => {
    const model = train(new DecisionTreeRegressor({ backend }), 5);
    expectError(
      () => model.predict(records.with(8500, { ...records[0], x3: 'a' })),
      'INVALID_DATA',
      /Row 8500, column "x3"/,
    );
    expectError(() => model.predict([...records.slice(0, 4096), ...lists]), 'INVALID_DATA', /Row 4096 is an array/);
  });

  it('keep a row apart from one that its getter predicts', () => {
    const model = train(new DecisionTreeRegressor({ backend }), 5);
    const expected = model.predict(records.slice(0, 20));
    const calling = (record) => ({
      ...record,
      get x63() {
        model.predictOne(records[50]);
        return record.x63;
      },
    });
    expect(records.slice(0, 20).map((record) => model.predictOne(calling(record)))).toEqual(Array.from(expected));
  });
});
