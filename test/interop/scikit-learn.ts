// Holds the reader to one case of golden/make_scikit_learn.py.

import { expect } from 'vitest';
import { load } from '../../src/index.js';
import { importModel } from '../../src/interop/index.js';
import { scikitLearnReader } from '../../src/interop/scikit-learn/read.js';
import { checkLeaves, checkOutputs, expectClose, rowsOf } from './golden.js';

export function checkCase(golden) {
  const given = { ...golden, X: rowsOf(golden) };
  const model = load(importModel(golden.contents).save());
  expect(model.classes).toEqual(golden.classes ?? []);
  if (golden.leaves) checkLeaves({ ...given, reader: scikitLearnReader });
  if (golden.outputs) checkOutputs(given);
  else {
    expectClose(model.decisionFunction(given.X).data, golden.raw.flat(), 1e-12, 'raw scores');
    expect(model.predict(given.X)).toEqual(golden.labels);
    expect(() => model.predictProba(given.X)).toThrow('gives no probabilities');
  }
  for (const row of rowsOf({ ...golden, rows: golden.refused })) {
    expect(() => model.predict([given.X[0], row]), JSON.stringify(row)).toThrow(
      expect.objectContaining({ code: 'INVALID_DATA', message: expect.stringMatching(/^Row 1, column/) }),
    );
  }
}
