import { describe, expect, it } from 'vitest';
import { Random } from '../../src/core/random.js';
import { KNeighborsClassifier, KNeighborsRegressor, NearestNeighbors } from '../../src/index.js';
import { BACKENDS, expectError } from '../support/helpers.js';

describe.each(BACKENDS)('kneighborsGraph on %s', (backend) => {
  it.each([NearestNeighbors, KNeighborsClassifier, KNeighborsRegressor])('follows the definition (%#)', (Type) => {
    const random = new Random(1);
    // Sixteen distinct points, so a row has more duplicates than the smaller k.
    const X = Array.from({ length: 120 }, () => [random.below(4), random.below(4)]);
    const model = new Type({ backend, metric: 'manhattan' }).fit(
      X,
      X.map(([first]) => first),
    );
    for (const removed of [[], [0, 7, 119]]) {
      model.remove(removed);
      const live = Array.from(X.keys()).filter((id) => !removed.includes(id));
      for (const k of [1, 3, 20, 500]) {
        const expected = live.flatMap((self) =>
          live
            .filter((id) => id !== self)
            .map((id) => [id, Math.abs(X[id][0] - X[self][0]) + Math.abs(X[id][1] - X[self][1])])
            .sort((a, b) => a[1] - b[1])
            .slice(0, k),
        );
        expect(model.kneighborsGraph(k)).toEqual({
          rowIds: Int32Array.from(live),
          ids: Int32Array.from(expected, ([id]) => id),
          distances: Float64Array.from(expected, ([, distance]) => distance),
          k: Math.min(k, live.length - 1),
        });
      }
    }
  });

  it('takes nNeighbors, categories, one row and none', () => {
    const model = new NearestNeighbors({ backend, nNeighbors: 1 }).fit([['a'], ['b'], ['a']]);
    expect(Array.from(model.kneighborsGraph().ids)).toEqual([2, 0, 0]);
    model.remove([0, 1]);
    expect(model.kneighborsGraph()).toMatchObject({ rowIds: Int32Array.of(2), ids: new Int32Array(0), k: 0 });
    model.remove(2);
    expect(model.kneighborsGraph()).toMatchObject({ rowIds: new Int32Array(0), k: 0 });
    expectError(() => model.kneighborsGraph(0), 'INVALID_OPTION', /k must be/);
    expectError(() => new NearestNeighbors().kneighborsGraph(1), 'NOT_FITTED');
  });
});
