import { runInNewContext } from 'node:vm';
import { afterEach, describe, expect, it } from 'vitest';
import {
  configure,
  crossValidate,
  DecisionTreeClassifier,
  GridSearchCV,
  KNeighborsClassifier,
  LinearRegression,
  load,
  Matrix,
  makePipeline,
  permutationImportance,
  RandomForestRegressor,
  StandardScaler,
  trainTestSplit,
} from '../../src/index.js';
import { BACKENDS, collectWarnings, expectClose, expectError } from '../support/helpers.js';

afterEach(() => configure({ onWarning: null }));

describe.each(BACKENDS)('a matrix with names, on %s', (backend) => {
  // y = a + 10 b
  const X = { data: Float64Array.of(1, 0, 0, 1, 2, 2, 3, 1), rows: 4, cols: 2, names: ['a', 'b'] };
  const y = [1, 10, 22, 13];
  const fitted = () => new LinearRegression({ backend }).fit(X, y);
  const row = (values, names) => ({ data: Float32Array.from(values), rows: 1, cols: values.length, names });

  it('gives featureNames, and a model that takes records', () => {
    expect(load(fitted().save()).featureNames).toEqual(['a', 'b']);
    expectClose([fitted().predictOne({ b: 2, a: 1 })], [21]);
    expect(new DecisionTreeClassifier({ backend, categoricalFeatures: ['b'] }).fit(X, y).predict(X)).toEqual(y);
  });

  it('is matched by name at prediction', () => {
    expectClose(fitted().predict(row([2, 1], ['b', 'a'])), [21]);
    expectClose(fitted().predict(row([7, 2, 1], ['id', 'b', 'a'])), [21]);
    expectClose(fitted().predict(row([1, 2])), [21]);
    expectError(() => fitted().predict(row([2, 1], ['b', 'A'])), 'INVALID_DATA', /lacks "a"/, /"A"/);
  });

  it('is read by position, with a warning, where names cannot be used', () => {
    const warnings = collectWarnings();
    expectClose(fitted().predict(row([1, 2], ['A', 'b'])), [21]);
    expect(
      new LinearRegression({ backend }).fit({ ...X, names: ['w', 'x', 'y', 'z'] }, y).featureNames,
    ).toBeUndefined();
    expect(warnings).toEqual([expect.stringMatching(/lacks "a"/), expect.stringMatching(/names is not used/)]);
  });

  it('keeps them through Matrix, a split, a scaler and a pipeline', () => {
    const made = [new Matrix(X), Matrix.from(X), trainTestSplit(X, y).XTest, new StandardScaler().fitTransform(X)];
    expect(made.map(({ names }) => names)).toEqual(Array(4).fill(['a', 'b']));
    const pipeline = makePipeline(new StandardScaler(), new LinearRegression({ backend })).fit(X, y);
    expectClose(pipeline.predict(row([2, 1], ['b', 'a'])), [21]);
  });
});

describe('records', () => {
  it('give the same table whatever the order of their keys, and wherever a key first appears', () => {
    const whole = Array.from({ length: 30 }, (_, i) => ({ a: i, b: `v${i % 3}`, c: i > 20 ? i % 2 : null }));
    const mixed = whole.map(({ a, b, c }, i) => (c === null ? (i % 2 ? { b, a } : { a, b }) : { c, b, a }));
    const y = whole.map(({ a }) => a % 4);
    const saved = (X) => new DecisionTreeClassifier({ categoricalFeatures: ['c'] }).fit(X, y).toJSON();
    expect(saved(mixed)).toEqual(saved(whole));
  });
});

describe.each(BACKENDS)('a column of nearly all distinct strings, on %s', (backend) => {
  const X = Array.from({ length: 200 }, (_, x) => ({ when: new Date(1.6e12 + 7919e3 * x).toISOString(), x }));
  const y = X.map(({ x }) => x);
  const forest = (options) => new RandomForestRegressor({ backend, nEstimators: 2, ...options });

  it('draws one warning, with its name and the remedy', () => {
    const warnings = collectWarnings();
    forest().fit(X, y).predict(X);
    crossValidate(makePipeline(new StandardScaler(), forest()), X, y);
    expect(warnings).toEqual(Array(2).fill(expect.stringMatching(/"when" has 200 distinct.*Leave it out.*a date/)));
  });

  it('draws none if it is listed, or if its values recur', () => {
    const warnings = collectWarnings();
    forest({ categoricalFeatures: ['when'] }).fit(X, y);
    forest().fit(
      X.map(({ x }) => ({ x, zone: `z${x % 50}` })),
      y,
    );
    expect(warnings).toEqual([]);
  });
});

describe('a copy of a part of a table', () => {
  const split = (cells) =>
    trainTestSplit(
      cells.map((c, x) => ({ c, x })),
      [0, 1, 0, 1, 0],
      { shuffle: false, testSize: 1 },
    );

  it('is told why its numerals are refused where the part itself is taken', () => {
    const { XTrain, yTrain } = split(['1', '2', '1', '2', 'x']);
    expect(new DecisionTreeClassifier().fit(XTrain, yTrain).predict(XTrain)).toEqual(yTrain);
    const fitted = () => new DecisionTreeClassifier().fit([...XTrain], yTrain);
    expectError(fitted, 'INVALID_DATA', /"c"/, /categoricalFeatures/, /trainTestSplit.*a copy of it does not/);
  });

  it('is told why its empty column became numeric', () => {
    const { XTrain, XTest, yTrain } = split([null, null, null, null, 'x']);
    expect(new DecisionTreeClassifier().fit(XTrain, yTrain).predict(XTest)).toHaveLength(1);
    const model = new DecisionTreeClassifier().fit([...XTrain], yTrain);
    expectError(() => model.predict(XTest), 'INVALID_DATA', /left it empty/, /a copy of it does not/);
  });

  it('is split again without losing its kinds', () => {
    const part = split(['1', '2', '1', '2', 'x']);
    const { XTrain, yTrain } = trainTestSplit(part.XTrain, part.yTrain);
    expect(new DecisionTreeClassifier().fit(XTrain, yTrain).predict(XTrain)).toEqual(yTrain);
  });
});

describe.each(BACKENDS)('labels that the model does not know, on %s', (backend) => {
  const X = [[0], [1], [2], [3], [4], [5]];
  const y = ['no', 'no', 'no', 'yes', 'yes', 'yes'];
  const tree = new DecisionTreeClassifier({ backend });
  const models = [
    tree,
    new KNeighborsClassifier({ backend, nNeighbors: 1 }),
    makePipeline(new StandardScaler(), tree),
    new GridSearchCV({ estimator: tree, paramGrid: {}, cv: 2, scoring: 'f1_macro' }),
  ].map((model) => model.clone().fit(X, y));

  it.each(models.map((model) => [model.kind, model]))('score 0, with a warning: %s', (_, model) => {
    const warnings = collectWarnings();
    const dotted = y.map((label) => `${label}.`);
    expect(model.score(X, dotted)).toBe(0);
    permutationImportance(model, X, dotted);
    expect(warnings).toEqual(Array(2).fill(expect.stringMatching(/No label of y is known.*"no\.".*"no", "yes"/)));
  });

  it('draw a warning for one that is a known label respelt, and none for a new class', () => {
    const warnings = collectWarnings();
    expect(models[0].score(X, ['no', 'no', 'no', 'Yes ', 'Yes ', 'Yes '])).toBe(0.5);
    expect(models[0].score(X, ['no', 'no', 'no', 'maybe', 'maybe', 'maybe'])).toBe(0.5);
    expect(warnings).toEqual([expect.stringMatching(/"Yes ".*"yes"/)]);
  });
});

describe.each(BACKENDS)('values from another realm, on %s', (backend) => {
  const foreign = (source) => runInNewContext(`(${source})`);
  const y = ['a', 'a', 'b', 'b'];

  it.each([
    '[[0], [1], [2], [3]]',
    '[0, 1, 2, 3].map((x) => ({ x }))',
    '[0, 1, 2, 3].map((x) => Float32Array.of(x))',
    '{ data: Float32Array.of(0, 1, 2, 3), rows: 4, cols: 1 }',
    '{ data: Float64Array.of(0, 1, 2, 3), rows: 4, cols: 1 }',
  ])('serve as X: %s', (source) => {
    const fitted = (X) => new KNeighborsClassifier({ backend, nNeighbors: 1 }).fit(X, y).save();
    expect(fitted(foreign(source))).toEqual(fitted(new Function(`return ${source}`)()));
  });

  it('serve as options', () => {
    const same = [[0], [0], [0], [0]];
    for (const source of ["new Map([['a', 1], ['b', 3]])", '{ a: 1, b: 3 }']) {
      const model = new DecisionTreeClassifier({ backend, classWeight: foreign(source) }).fit(same, y);
      expect(
        load(model.save())
          .predictProba([[0]])
          .toArray(),
      ).toEqual([[0.25, 0.75]]);
    }
    const estimator = new DecisionTreeClassifier({ backend });
    const search = new GridSearchCV({ estimator, paramGrid: foreign('{ maxDepth: [1, 2] }'), cv: 2 });
    expect(search.fit([[0], [1], [2], [3]], y).cvResults).toHaveLength(2);
  });

  it('are named in errors', () => {
    expectError(() => new DecisionTreeClassifier().fit(foreign('[{ t: new Map() }]'), ['a']), 'INVALID_DATA', /a Map/);
  });
});
