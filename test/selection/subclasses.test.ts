import { afterEach, describe, expect, it } from 'vitest';
import { overriddenAmong } from '../../src/compose/readable-rows.js';
import * as lanewise from '../../src/index.js';
import { collectWarnings, expectClose, expectError } from '../support/helpers.js';

const { crossValidate, crossValPredict, GridSearchCV, KFold, makePipeline, Ridge, SimpleImputer } = lanewise;

afterEach(() => lanewise.configure({ onWarning: null }));

const X = Array.from({ length: 30 }, (_, i) => [i % 7, (i * i) % 11]);
const y = X.map(([a, b], i) => a * a + b + (i % 2));
const squared = (rows) => rows.map((row) => row.map((cell) => cell * cell));

describe("an estimator's own fit and predict", () => {
  class OnSquares extends Ridge {
    fit(rows, targets, options) {
      return super.fit(squared(rows), targets, options);
    }
    predict(rows) {
      return super.predict(squared(rows));
    }
  }
  const search = (estimator) => new GridSearchCV({ estimator, paramGrid: { alpha: [1, 100] }, cv: 3 });

  it.each([
    ['crossValidate', (model, rows) => crossValidate(model, rows, y).scores],
    ['crossValPredict', (model, rows) => crossValPredict(model, rows, y)],
    ['a pipeline', (model, rows) => makePipeline(new SimpleImputer(), model).fit(rows, y).predict(rows)],
    ['a search', (model, rows) => search(model).fit(rows, y).predict(rows)],
    [
      'a search in a pipeline',
      (model, rows) => makePipeline(new SimpleImputer(), search(model)).fit(rows, y).predict(rows),
    ],
    [
      'permutationImportance',
      (model, rows) => lanewise.permutationImportance(model.fit(rows, y), rows, y).importancesMean,
    ],
  ])('can read their rows in %s', (_, run) => {
    expectClose(run(new OnSquares(), X), run(new Ridge(), squared(X)), 1e-9);
  });

  it('keep a column of words whose cells in one fold read as numbers', () => {
    class Passing extends Ridge {
      fit(rows, targets, options) {
        return super.fit(rows, targets, options);
      }
    }
    const records = X.map(([a], i) => ({ a, c: i === 0 ? 'x' : String(i % 2) }));
    expectClose(crossValidate(new Passing(), records, y).scores, crossValidate(new Ridge(), records, y).scores);
  });

  it("are seen in none of the library's classes", () => {
    const methods = [
      'fit',
      'predict',
      'predictProba',
      'predictLogProba',
      'decisionFunction',
      'transform',
      'fitTransform',
    ];
    const classes = Object.values(lanewise).filter((type) => type.prototype?.fit);
    expect(classes.length).toBeGreaterThan(20);
    expect(classes.filter((type) => overriddenAmong(Object.create(type.prototype), methods))).toEqual([]);
  });
});

describe("a splitter's own split", () => {
  class LastRows extends KFold {
    split(rows) {
      const all = Array.from(rows.keys());
      return [{ train: all.slice(0, -8), test: all.slice(-8) }];
    }
  }
  const byHand = new Ridge().fit(X.slice(0, -8), y.slice(0, -8)).score(X.slice(-8), y.slice(-8));

  it('makes the folds of a cross-validation and of a search', () => {
    expectClose(crossValidate(new Ridge(), X, y, { cv: new LastRows() }).scores, [byHand]);
    const search = new GridSearchCV({ estimator: new Ridge(), paramGrid: { alpha: [1] }, cv: new LastRows() });
    expectClose([search.fit(X, y).bestScore], [byHand]);
    expectClose([makePipeline(new SimpleImputer(), search).fit(X, y).steps[1].bestScore], [byHand]);
  });

  it('must give folds', () => {
    const cv = Object.assign(new KFold(), { split: () => [] });
    expectError(() => crossValidate(new Ridge(), X, y, { cv }), 'INVALID_OPTION', /the result of split/);
  });
});

it("warns that a pipeline does not call a transformer's own transform", () => {
  class Squaring extends SimpleImputer {
    transform(rows) {
      return squared(rows);
    }
  }
  const warnings = collectWarnings();
  makePipeline(new Squaring(), new Ridge());
  expect(warnings).toEqual([expect.stringMatching(/SimpleImputer overrides transform/)]);
});
