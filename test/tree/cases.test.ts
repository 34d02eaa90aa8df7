import { describe, expect, it } from 'vitest';
import { Random } from '../../src/core/random.js';
import { DecisionTreeClassifier, DecisionTreeRegressor, load } from '../../src/index.js';
import { makeSample } from '../conformance/sample.js';
import { BACKENDS, expectClose, expectError } from '../support/helpers.js';
import { nodesOf } from '../support/trees.js';

const column = (...values) => values.map((value) => [value]);

describe.each(BACKENDS)('a tree on %s', (backend) => {
  const classifier = (options) => new DecisionTreeClassifier({ backend, ...options });
  const regressor = (options) => new DecisionTreeRegressor({ backend, ...options });

  it.each(['gini', 'entropy', 'gain_ratio'])('takes a split with no gain under %s', (criterion) => {
    const xor = [0, 1, 2, 3].map((i) => [i >> 1, i & 1]);
    expect(classifier({ criterion }).fit(xor, [0, 1, 1, 0]).predict(xor)).toEqual([0, 1, 1, 0]);
    const labels = [0, 1, 2, 3, 4, 5];
    const identity = labels.map((i) => labels.map((j) => Number(i === j)));
    expect(classifier({ criterion }).fit(identity, labels).predict(identity)).toEqual(labels);
  });

  it('makes one leaf of equal rows', () => {
    const model = regressor().fit(Array(7).fill([1, 2]), [1, 2, 3, 4, 5, 6, 7]);
    expect([model.nLeaves, model.depth, model.predictOne([0, 0]), model.toText()]).toEqual([1, 0, 4, '4 (7)']);
    expect(model.featureImportances).toEqual(new Float64Array(2));
  });

  it.each([
    [0, 3e-9],
    [1.4e308, 1.6e308],
    [-Number.MAX_VALUE, Number.MAX_VALUE],
    [1, 1 + Number.EPSILON],
    [1 + Number.EPSILON, 1 + 2 * Number.EPSILON],
    [-5e-324, 0],
    [5e-324, 1e-323],
  ])('splits %d from %d with a finite threshold', (low, high) => {
    const model = classifier().fit(column(high, low), ['high', 'low']);
    const [threshold] = nodesOf(load(model.save())).threshold;
    expect([low <= threshold, threshold < high]).toEqual([true, true]);
    expect(model.predict(column(low, high))).toEqual(['low', 'high']);
    expect(model.explain([high]).steps[0].rule).not.toMatch(/Infinity/);
  });

  it.each([1e-200, 1, 1e139])('fits targets on the scale of %d exactly', (scale) => {
    const y = [0.1, 0.1, 0.1, 0.7, 0.3, 0.30000001].map((value) => value * scale);
    const X = column(0, 1, 2, 3, 4, 5);
    expect(Array.from(regressor().fit(X, y).predict(X))).toEqual(y);
  });

  it('handles a depth of 11,999 without recursion', () => {
    const X = Array.from({ length: 12_000 }, (_, x) => [x]);
    const y = X.map(([x]) => x % 2);
    const model = classifier().fit(X, y);
    expect([model.depth, model.nLeaves, model.predictOne([11_999])]).toEqual([11_999, 12_000, 1]);
    expect(model.toText().split('\n')).toHaveLength(20);
    expect(model.toDot({ maxDepth: Number.POSITIVE_INFINITY }).match(/->/g)).toHaveLength(23_998);
    expect(model.explain([11_999]).steps).toHaveLength(11_999);
    expect(model.prune(X.slice(0, 10), y.slice(0, 10)).nLeaves).toBe(10);
    expect(load(model.save()).score(X, y)).toBe(1);
  });

  it('sends a cell that is missing only at prediction to the child with more weight', () => {
    const X = column(1, 2, 3);
    expect(classifier().fit(X, ['a', 'b', 'b']).predictOne([null])).toBe('b');
    expect(
      classifier()
        .fit(X, ['a', 'b', 'b'], { sampleWeight: [3, 1, 1] })
        .predictOne([null]),
    ).toBe('a');
  });

  it('learns where missing cells go, even to the lighter child or a branch of their own', () => {
    const X = column(1, 2, 3, 4, null);
    expect(
      classifier()
        .fit(X, [...'abbba'])
        .toText(),
    ).toBe('x0 <= 1.5 or missing: a (2)\nx0 > 1.5: b (3)');
    const apart = classifier().fit(X, [...'aaaab']);
    expect(apart.toText()).toBe('x0 is not missing: a (4)\nx0 is missing: b (1)');
    expect(apart.predict(column(1e300, Number.NaN))).toEqual(['a', 'b']);
  });

  it.each(['binary', 'multiway'])('knows its categories after loading, with %s splits', (categoricalSplit) => {
    const X = ['red', 'green', 'blue', 'green', null].map((colour) => ({ colour }));
    const model = load(
      classifier({ categoricalSplit })
        .fit(X, [...'rgbgm'])
        .save(),
      { backend },
    );
    expect(model.predictOne({ colour: 'blue' })).toBe('b');
    expect(model.predict([...X, { colour: 'mauve' }, {}])).toEqual([...'rgbgmmm']);
  });

  it.each([2, 3])('finds the best of all two-way groupings with %i classes', (classes) => {
    const random = new Random(classes);
    const X = Array.from({ length: 200 }, () => [random.below(7)]);
    const y = X.map(([level]) => (random.below(2) ? (level * level) % classes : random.below(classes)));
    const cost = (labels) =>
      labels.length - [0, 1, 2].reduce((sum, c) => sum + labels.filter((l) => l === c).length ** 2, 0) / labels.length;
    const costOfGroup = (group) =>
      [0, 1].reduce((sum, side) => sum + cost(y.filter((_, i) => ((group >> X[i][0]) & 1) === side)), 0);
    const least = Math.min(...Array.from({ length: 63 }, (_, i) => costOfGroup(i + 1)));
    const { impurities } = classifier({ maxDepth: 1, categoricalFeatures: [0] }).costComplexityPruningPath(X, y);
    expectClose([impurities[0]], [least / 200]);
  });

  it('prefers a two-valued column to an id by gain ratio, but not by gain', () => {
    const X = [...'aaaaaaabbbbb'].map((kind, i) => ({ id: `r${i}`, kind, noise: 'xy'[i % 2] }));
    const y = [...'ppppppqqqqqq'];
    const first = (criterion) =>
      classifier({ criterion, categoricalSplit: 'multiway' }).fit(X, y).explain(X[0]).steps[0];
    expect([first('entropy').feature, first('gain_ratio').feature]).toEqual(['id', 'kind']);
  });

  it.each(['classify', 'regress'])('treats whole sample weights as repeated rows when it must %s', (task) => {
    const { records, y } = makeSample(task);
    const sampleWeight = records.map((_, i) => (i * 7) % 4);
    const repeat = (values) => values.flatMap((value, i) => Array(sampleWeight[i]).fill(value));
    const make = task === 'classify' ? classifier : regressor;
    const { samples: _, ...weighted } = nodesOf(make().fit(records, y, { sampleWeight }));
    expect(nodesOf(make().fit(repeat(records), repeat(y)))).toMatchObject(weighted);
  });

  it('takes class weights as a record, a Map or "balanced", and saves them', () => {
    const X = column(0, 0, 0, 0);
    const y = ['$map', '$map', '$map', '__proto__'];
    const weights = [JSON.parse('{"$map": 1, "__proto__": 3}'), new Map([['__proto__', 3]]), 'balanced'];
    for (const classWeight of weights) {
      const model = classifier({ classWeight }).fit(X, y);
      expectClose(model.predictProba([[0]]), [0.5, 0.5]);
      for (const saved of [model.save(), JSON.stringify(model)])
        expect(load(saved).options.classWeight).toEqual(classWeight);
    }
    expect(
      classifier({ classWeight: { 1: 4 } })
        .fit(X, [0, 0, 0, 1])
        .predictOne([0]),
    ).toBe(1);
    expectError(() => classifier({ classWeight: { Yes: 2 } }).fit(X, [...'nnny']), 'INVALID_OPTION', /"Yes"/);
    expectError(() => classifier({ classWeight: { n: -1 } }), 'INVALID_OPTION', /classWeight/);
  });

  it('names a bad sample weight', () => {
    const fitWith = (sampleWeight) => () => classifier().fit(column(1, 2), [0, 1], { sampleWeight });
    expectError(fitWith([1]), 'INVALID_DATA', /2 rows/, /1 values/);
    expectError(fitWith([1, -1]), 'INVALID_DATA', /-1 in row 1/);
    expectError(fitWith([1, Number.NaN]), 'INVALID_DATA', /NaN in row 1/);
    expectError(fitWith([0, 0]), 'INVALID_DATA', /weight of 0/);
  });

  it('keeps its size in proportion with as many classes as rows', () => {
    const X = Array.from({ length: 600 }, (_, x) => [x]);
    const model = classifier({ criterion: 'entropy' }).fit(X, X.flat());
    expect(model.predict(X)).toEqual(X.flat());
    expect(model.save().length).toBeLessThan(100 * 600);
  });
});

it('refuses a multiway split of more categories than it can number', () => {
  const X = Array.from({ length: 65_536 }, (_, i) => ({ id: `r${i}` }));
  const y = X.map((_, i) => i % 2);
  const tree = new DecisionTreeClassifier({ categoricalSplit: 'multiway' });
  expectError(() => tree.fit(X, y), 'LIMIT_EXCEEDED', /"id"/, /65535/);
  expect(tree.fit(X.with(0, { id: null }), y).score(X.with(0, { id: null }), y)).toBe(1);
  expect(tree.nLeaves).toBe(65_536);
});
