// What needs no runtime. test/python/onnx.test.ts runs the files.

import { PbfReader } from 'pbf';
import { describe, expect, it } from 'vitest';
import { averageOf } from '../../src/ensemble/ensemble.js';
import {
  DecisionTreeClassifier,
  DecisionTreeRegressor,
  GaussianNB,
  GridSearchCV,
  KNeighborsClassifier,
  LogisticRegression,
  load,
  makePipeline,
  OneHotEncoder,
  RandomForestRegressor,
  Ridge,
  SGDClassifier,
  StandardScaler,
} from '../../src/index.js';
import { toOnnx } from '../../src/interop/index.js';
import { expectError } from '../support/helpers.js';

/** The values at a path of onnx.proto's field numbers. */
function fields(bytes, field, ...rest) {
  const found = new PbfReader(bytes).readFields((tag, values, reader) => {
    if (tag === field) values.push(reader.type === 0 ? reader.readVarint() : reader.readBytes());
  }, []);
  return rest.length > 0 ? found.flatMap((inner) => fields(inner, ...rest)) : found;
}
const texts = (bytes, ...path) => fields(bytes, ...path).map((text) => new TextDecoder().decode(text));
const [GRAPH, INPUT, OUTPUT, NAME] = [7, 11, 12, 1];
const ELEMENT_TYPE = [2, 1, 1];
const [STRING, DOUBLE] = [8, 11];

const X = Array.from({ length: 30 }, (_, i) => ({ months: i, plan: 'abc'[i % 3], member: i % 2 === 0, zone: i % 4 }));
const numbers = X.map(({ months, zone }) => [months, zone]);
const y = X.map(({ months }) => Number(months > 12));

describe('the file', () => {
  const model = new DecisionTreeClassifier({ categoricalFeatures: ['zone'] }).fit(X, y);
  const file = toOnnx(model);

  it('asks for IR 8, opset 16 and ai.onnx.ml 3', () => {
    expect(fields(file, 1)).toEqual([8]);
    expect([texts(file, 8, 1), fields(file, 8, 2)]).toEqual([
      ['', 'ai.onnx.ml'],
      [16, 3],
    ]);
  });

  it('has an input for each named column, and otherwise a matrix', () => {
    expect(texts(file, GRAPH, INPUT, NAME)).toEqual(['months', 'plan', 'member', 'zone']);
    expect(fields(file, GRAPH, INPUT, ...ELEMENT_TYPE)).toEqual([DOUBLE, STRING, STRING, DOUBLE]);
    expect(texts(toOnnx(new Ridge().fit(numbers, y)), GRAPH, INPUT, NAME)).toEqual(['X']);
  });

  it('has probabilities if the model has, and lists their classes', () => {
    expect(texts(file, GRAPH, OUTPUT, NAME)).toEqual(['prediction', 'probabilities']);
    expect([texts(file, 14, 1), texts(file, 14, 2)]).toEqual([['classes'], ['[0,1]']]);
    for (const other of [new Ridge(), new SGDClassifier({ loss: 'hinge', tol: null })]) {
      expect(texts(toOnnx(other.fit(numbers, y)), GRAPH, OUTPUT, NAME)).toEqual(['prediction']);
    }
  });

  it('is the same for a loaded model, and has its buffer to itself', () => {
    expect(toOnnx(load(model.save()))).toEqual(file);
    expect(file.buffer.byteLength).toBe(file.length);
  });

  it('grows no faster than a deep tree on many categories', () => {
    const rows = Array.from({ length: 8000 }, (_, i) => ({ shop: `s${i % 997}`, item: `i${i % 499}` }));
    const tree = new DecisionTreeRegressor({ categoricalFeatures: ['shop', 'item'] }).fit(
      rows,
      rows.map((_, i) => Math.sin(i * i)),
    );
    const [{ feature, entryKey }] = tree.ensemble.forests[0].trees;
    expect(tree.depth).toBeGreaterThan(10);
    expect(toOnnx(tree).length).toBeLessThan(100 * (feature.length + entryKey.length));
  });

  it('grows no faster than a tree of many classes', () => {
    const ids = Array.from({ length: 1000 }, (_, i) => [Math.min(i, 500)]);
    expect(toOnnx(new DecisionTreeClassifier().fit(ids, Array.from(ids.keys()))).length).toBeLessThan(100_000);
  });
});

describe('toOnnx refuses', () => {
  it('what is no model, and options', () => {
    expectError(() => toOnnx(null), 'INVALID_OPTION', /needs a fitted model; got null/);
    expectError(() => toOnnx(new Ridge().fit(numbers, y).save()), 'INVALID_OPTION', /Uint8Array/);
    expectError(() => toOnnx(new Ridge().fit(numbers, y), { opset: 12 }), 'INVALID_OPTION', /"opset"/);
  });

  it('an unfitted model', () => {
    const search = new GridSearchCV({ estimator: new Ridge(), paramGrid: { alpha: [1] } });
    for (const model of [
      new Ridge(),
      new RandomForestRegressor(),
      search,
      makePipeline(new StandardScaler(), new Ridge()),
    ]) {
      expectError(() => toOnnx(model), 'NOT_FITTED');
    }
  });

  it('other kinds, by name', () => {
    for (const [model, kind] of [
      [new GaussianNB(), 'GaussianNB'],
      [new StandardScaler(), 'StandardScaler'],
      [makePipeline(new StandardScaler(), new KNeighborsClassifier()), 'KNeighborsClassifier'],
      [makePipeline(new OneHotEncoder(), new Ridge()), 'OneHotEncoder'],
      [
        new GridSearchCV({ estimator: new KNeighborsClassifier(), paramGrid: { nNeighbors: [1] } }),
        'KNeighborsClassifier',
      ],
    ]) {
      expectError(() => toOnnx(model.fit(numbers, y)), 'INVALID_MODEL', new RegExp(`${kind} is not supported`));
    }
  });

  it('steps that were fitted on different columns', () => {
    const pipeline = makePipeline(new StandardScaler().fit(X), new Ridge().fit(numbers, y));
    expectError(() => toOnnx(pipeline), 'INVALID_MODEL', /different columns/);
  });

  it('a model whose answers come from code of its own', () => {
    class Cautious extends LogisticRegression {
      predict(rows) {
        return super.predict(rows).map(() => 0);
      }
    }
    class Described extends LogisticRegression {
      describe() {
        return this.kind;
      }
    }
    for (const model of [new Cautious(), makePipeline(new StandardScaler(), new Cautious())]) {
      expectError(() => toOnnx(model.fit(numbers, y)), 'INVALID_MODEL', /LogisticRegression overrides predict\b/);
    }
    const patched = Object.assign(new LogisticRegression().fit(numbers, y), { predictProba: () => null });
    expectError(() => toOnnx(patched), 'INVALID_MODEL', /overrides predictProba/);
    expect(toOnnx(new Described().fit(numbers, y))).toEqual(toOnnx(new LogisticRegression().fit(numbers, y)));
  });

  it('categories that strings cannot tell apart', () => {
    const fit = (...cells) =>
      new DecisionTreeRegressor({ categoricalFeatures: ['id'] }).fit(
        cells.map((id) => ({ id })),
        [0, 1],
      );
    expectError(() => toOnnx(fit(1, '1')), 'INVALID_MODEL', /column "id" has both 1 and "1"/);
    expectError(() => toOnnx(fit('\ud800', '\ud801')), 'INVALID_MODEL', /surrogate/);
  });

  it('a file past 2 GiB, before it writes any tree', () => {
    const rows = Array.from({ length: 4000 }, (_, i) => [i]);
    const forest = new RandomForestRegressor({ nEstimators: 1, bootstrap: false }).fit(rows, rows.flat());
    const { ensemble } = forest;
    forest.model = averageOf(ensemble, Array(10_000).fill(ensemble.forests[0].trees[0]));
    expectError(() => toOnnx(forest), 'LIMIT_EXCEEDED', /2 GiB/);
  });
});
