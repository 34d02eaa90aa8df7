import { describe, expect, it } from 'vitest';
import { DecisionTreeClassifier, DecisionTreeRegressor, load } from '../../src/index.js';
import { pessimisticErrors } from '../../src/tree/confidence-pruning.js';
import { makeSample } from '../conformance/sample.js';
import { expectClose, expectError } from '../support/helpers.js';

const column = (...values) => values.map((value) => [value]);

describe('reduced-error pruning', () => {
  const X = column(1, 2, 3, 4, 5, 6, 7);

  it('cuts the splits that validation rows do not need, in a copy', () => {
    const tree = new DecisionTreeClassifier().fit(X, [...'aaaabab']);
    const before = tree.toText();
    expect(tree.prune(column(2, 5, 6, 7), [...'abbb']).toText()).toBe('x0 <= 4.5: a (4)\nx0 > 4.5: b (3, 66%)');
    expect(tree.prune(X, [...'aaaabab']).toText()).toBe(before);
    expect(tree.prune(X, [...'zzzzzzz']).nLeaves).toBe(1);
    expect(tree.toText()).toBe(before);
  });

  it('uses squared error for regression, and pools the leaves that it joins', () => {
    const tree = new DecisionTreeRegressor().fit(column(1, 2, 3, 4), [0, 3, 100, 110], { sampleWeight: [2, 1, 1, 1] });
    const pruned = load(tree.prune(column(1, 2, 3, 4), [2, 0, 100, 110]).save());
    expect(Array.from(pruned.predict(column(1, 2, 3, 4)))).toEqual([1, 1, 100, 110]);
  });

  it('checks its input', () => {
    const tree = new DecisionTreeClassifier().fit(X, [...'aaaabab']);
    expectError(() => tree.prune([], []), 'INVALID_DATA', /no rows/);
    expectError(() => tree.prune([[1]], [1]), 'INVALID_DATA', /string/);
  });
});

describe("C4.5's pruning", () => {
  it('has the binomial bound for no errors, and the Wilson bound for more', () => {
    const bound = pessimisticErrors(0.25);
    expectClose([bound(0, 6) / 6, bound(0, 1)], [1 - 0.25 ** (1 / 6), 0.75]);
    // At the bound p, the corrected count lies z standard deviations below N·p; z is from the normal table.
    for (const [confidence, z] of [
      [0.25, 0.6744897502],
      [0.0001, 3.7190164855],
    ]) {
      const p = pessimisticErrors(confidence)(3, 40) / 40;
      expectClose([(40 * p - 3.5) / Math.sqrt(40 * p * (1 - p))], [z], 1e-9);
    }
  });

  it('joins pure leaves of 6, 9 and 1 rows, whose bounds add to 3.27 against 2.48, but keeps 6, 9 and 8', () => {
    const leavesWith = (count) => {
      const X = column(...'n'.repeat(6), ...'y'.repeat(9), ...'u'.repeat(count));
      const y = X.map(([vote]) => vote === 'u');
      return new DecisionTreeClassifier({ categoricalSplit: 'multiway', pruningConfidence: 0.25 }).fit(X, y).nLeaves;
    };
    expect([leavesWith(1), leavesWith(8)]).toEqual([1, 3]);
  });
});

it('prunes at each alpha of the path to the tree with that impurity, multiway splits included', () => {
  const { records, y } = makeSample('regress');
  const tree = new DecisionTreeRegressor({ categoricalSplit: 'multiway', minSamplesLeaf: 3 });
  const { ccpAlphas, impurities } = tree.costComplexityPruningPath(records, y);
  expect(ccpAlphas.length).toBeGreaterThan(20);
  for (const [step, ccpAlpha] of ccpAlphas.entries()) {
    const predicted = tree.clone({ ccpAlpha }).fit(records, y).predict(records);
    expectClose([y.reduce((sum, value, i) => sum + (value - predicted[i]) ** 2, 0) / y.length], [impurities[step]]);
  }
  expectError(() => tree.nLeaves, 'NOT_FITTED');
});
