import { describe, expect, it } from 'vitest';
import { Random } from '../../src/core/random.js';
import * as lanewise from '../../src/index.js';
import { makeSample } from '../conformance/sample.js';
import { BACKENDS, expectError } from '../support/helpers.js';

const { crossValidate, GaussianNB, GridSearchCV, KFold, load, makePipeline, RandomForestClassifier, StandardScaler } =
  lanewise;
const { X, y, records } = makeSample('classify', 60);
const searchOf = (estimator, options = {}) => new GridSearchCV({ estimator, paramGrid: {}, cv: 2, ...options });
const chosen = (search) => search.fit(X, y).bestEstimator.options;

describe.each(BACKENDS)('a search on %s', (backend) => {
  const forest = new RandomForestClassifier({ nEstimators: 2, randomState: 7, categoricalFeatures: [3], backend });

  it.each([
    [{}, { randomState: 7, categoricalFeatures: [3] }],
    [{ randomState: 0 }, { randomState: 0, categoricalFeatures: [3] }],
    [{ randomState: 1 }, { randomState: 1, categoricalFeatures: [3] }],
    [{ categoricalFeatures: [] }, { randomState: 7, categoricalFeatures: [] }],
  ])("replaces the estimator's options by those given: %o", (given, expected) => {
    const search = searchOf(forest, given).fit(X, y);
    expect(search.bestEstimator.save()).toEqual(forest.clone(expected).fit(X, y).save());
    const loaded = [load(search.save(), { backend }), GridSearchCV.load(search.toJSON(), { backend })];
    for (const copy of [search.clone(), new GridSearchCV(search.options), searchOf(forest).clone(given), ...loaded]) {
      expect(chosen(copy)).toMatchObject({ ...expected, backend });
    }
    const nested = searchOf(makePipeline(new StandardScaler(), searchOf(forest)), given).fit(X, y);
    expect(load(nested.save()).bestEstimator.steps[1].bestEstimator.options).toMatchObject(expected);
  });

  it("leaves a new estimator's options in a clone", () => {
    const search = searchOf(new RandomForestClassifier({ nEstimators: 2, randomState: 3 })).fit(X, y);
    for (const original of [search, load(search.save())]) {
      expect(chosen(original.clone({ estimator: forest }))).toEqual(forest.options);
    }
  });

  it('reads a saved randomState of 0 as none', () => {
    const json = searchOf(forest).fit(X, y).toJSON();
    expect(json.options).toMatchObject({ randomState: 0, categoricalFeatures: [] });
    expect(json.options).not.toHaveProperty('explicit');
    expect(load(json, { backend }).bestEstimator.options).toEqual(forest.options);
  });

  it('gives a scoring function rows, wherever it is nested', () => {
    const seen = [];
    const scoring = (model, rows, truth) => seen.push(rows) && model.score(rows, truth);
    const cv = [{ train: Array.from({ length: 28 }, (_, i) => i + 2), test: [0, 1] }];
    const inner = searchOf(new lanewise.BernoulliNB({ backend }), { scoring, cv });
    const scaled = makePipeline(new StandardScaler(), inner).fit(records, y);
    scaled.score(records, y);
    expect(seen.splice(0)).toEqual([scaled.transform(records.slice(0, 2)), scaled.transform(records)]);

    const texts = records.map(({ a, colour }) => `a${a >> 4} ${colour}`);
    const text = makePipeline(new lanewise.CountVectorizer(), inner).fit(texts, y);
    expect(seen.splice(0)).toEqual([text.transform(texts.slice(0, 2))]);
    const onText = searchOf(makePipeline(new lanewise.CountVectorizer(), new lanewise.BernoulliNB()), { scoring, cv });
    crossValidate(onText, texts, y, { cv: new KFold({ nSplits: 2 }) });
    crossValidate(inner, X, y, { cv: new KFold({ nSplits: 2 }) });
    expect(seen).toEqual([texts.slice(30, 32), texts.slice(0, 2), X.slice(30, 32), X.slice(0, 2)]);
  });

  it('has permutationImportance shuffle a category that only the last step knows', () => {
    const rows = Array.from({ length: 20 }, (_, i) => ({ c: i % 2 ? 'z' : 'w' }));
    const truth = rows.map((_, i) => i % 2);
    const model = makePipeline(new StandardScaler(), new lanewise.KNeighborsClassifier({ nNeighbors: 1, backend }));
    model.fit([{ c: 'x' }, { c: 'y' }], [0, 0]).steps[1].add([{ c: 'z' }], [1]);
    const byHand = Array.from(new Random(0, 0).permutation(20), (row) => rows[row]);
    const drop = model.score(rows, truth) - model.score(byHand, truth);
    expect(drop).toBeGreaterThan(0);
    expect(lanewise.permutationImportance(model, rows, truth, { nRepeats: 1 }).importancesMean[0]).toBe(drop);
  });
});

describe('a saved search over listed folds', () => {
  const large = makeSample('classify', 3000);
  const order = Array.from(new Random(1).permutation(3000));
  const sorted = new KFold({ shuffle: true }).split(large.X);
  const mapped = ({ train, test }) => ({ train: train.map((i) => order[i]), test: test.map((i) => order[i]) });
  const range = (from, to) => Array.from({ length: to - from }, (_, i) => from + i);

  it.each([
    ['ascending', sorted],
    ['shuffled', new KFold().split(large.X).map(mapped)],
    ['growing', [1000, 2000].map((end) => ({ train: range(0, end), test: range(end, end + 1000) }))],
    ['repeating', [{ train: [...order.slice(0, 99), 5, 5], test: [2999] }]],
  ])('is about the size of its best model, and keeps %s folds', (_, cv) => {
    const search = searchOf(new lanewise.KNeighborsClassifier(), { cv }).fit(large.X, large.y);
    // Shuffled folds take 2 bytes a row, beside the model's 24.
    expect(search.save().length).toBeLessThan(1.1 * search.bestEstimator.save().length);
    const json = search.toJSON();
    for (const saved of [search.save(), JSON.stringify(json), { ...json, options: { ...json.options, cv } }]) {
      expect(load(saved).options.cv).toEqual(cv);
    }
  });

  it('is refused if its folds are damaged', () => {
    const json = searchOf(new GaussianNB(), { cv: sorted }).fit(large.X, large.y).toJSON();
    const [fold] = json.options.cv.folds;
    for (const folds of [[], [fold], [{ ...fold, test: { width: 9 } }], Array(1000).fill(fold)]) {
      expectError(() => load({ ...json, options: { ...json.options, cv: { folds } } }), 'INVALID_MODEL');
    }
  });
});
