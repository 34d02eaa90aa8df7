// The limits of docs/data.md. The tables are never written to, so they take no physical memory.

import { describe, expect, it } from 'vitest';
import { ESTIMATORS, SAVED_KINDS } from '../conformance/estimators.js';
import { makeSample } from '../conformance/sample.js';
import { collectWarnings, expectError } from '../support/helpers.js';

const table = (rows, cols) => ({ data: new Uint8Array(rows * cols), rows, cols });
const TOO_LARGE = [
  [table(2 ** 25 + 1, 1), /33,554,433 rows/],
  [table(1, 2 ** 20 + 1), /1,048,577 columns/],
  [table(2 ** 19 + 1, 1024), /2 GiB/],
];

function allocatedBy(action) {
  const before = process.memoryUsage().arrayBuffers;
  action();
  return process.memoryUsage().arrayBuffers - before;
}

describe.each(SAVED_KINDS.filter(({ task }) => task !== 'text'))('$kind', ({ create, task, options }) => {
  it('refuses a table past the limits without copying it, and keeps its model', () => {
    const { X, y } = makeSample(task, 40);
    const model = create(options).fit(X, y);
    const saved = model.save();
    for (const [large, message] of TOO_LARGE) {
      const targets = large.data.subarray(0, large.rows);
      const refuse = () => expectError(() => model.fit(large, targets), 'LIMIT_EXCEEDED', message);
      expect(allocatedBy(refuse)).toBeLessThan(2 ** 20);
    }
    expect(model.save()).toEqual(saved);
    expect(model.fit(X, y).save()).toEqual(saved);
  });
});

describe.each(ESTIMATORS.filter(({ task }) => task === 'classify'))('$kind', ({ create, kind, options }) => {
  const takesAnyNumber = /Neighbors|Tree|Forest|Pipeline/.test(kind);

  it(`${takesAnyNumber ? 'takes' : 'refuses'} 10,001 classes`, () => {
    collectWarnings();
    const y = Array.from({ length: 10_001 }, (_, i) => i);
    const fitAll = () =>
      create(options).fit(
        y.map((label) => [label % 7]),
        y,
      );
    if (takesAnyNumber) expect(fitAll().classes).toHaveLength(10_001);
    else expectError(fitAll, 'LIMIT_EXCEEDED', /10001 classes/);
  });
});
