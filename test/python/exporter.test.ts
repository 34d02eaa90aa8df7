import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { checkCase } from '../interop/scikit-learn.js';
import { python } from './python.js';

const folder = mkdtempSync(join(tmpdir(), 'lanewise-export-'));
vi.stubEnv('PYTHONPATH', resolve('python'));
vi.stubEnv('OMP_NUM_THREADS', '1');
afterAll(() => rmSync(folder, { recursive: true }));

it('writes files that give the answers of the installed scikit-learn', () => {
  const path = join(folder, 'golden.json.gz');
  python(['test/interop/golden/make_scikit_learn.py', path]);
  const { cases } = JSON.parse(gunzipSync(readFileSync(path)).toString());
  expect(cases.length).toBeGreaterThan(100);
  for (const golden of cases) expect(() => checkCase(golden), golden.name).not.toThrow();
});

describe('refuses', () => {
  const own = mkdtempSync(join(folder, 'refusals-'));
  let errors: Record<string, string>;
  beforeAll(() => {
    writeFileSync(join(own, 'model.json'), 'an earlier model');
    errors = JSON.parse(python(['test/python/exporter_cases.py', own]));
  });

  it.each([
    ['a subclass of a model', /MyRidge .* as a model. A subclass of Ridge/],
    ['a subclass of a step', /MyScaler .* as a step. A subclass of StandardScaler/],
    ['a subclass of Pipeline', /MyPipeline .* A subclass of Pipeline/],
    ['another step', /PolynomialFeatures .* as a step/],
    ['a function among columns', /FunctionTransformer\(log1p\)/],
    ['another model', /CalibratedClassifierCV/],
    ['a transformed target', /TransformedTargetRegressor/],
    ['no model', /StandardScaler .* as a model/],
    ['a string', /str .* as a model/],
    ['a custom init', /init=Ridge/],
    ['a forest of two targets', /RandomForestRegressor with 2 outputs/],
    ['a tree of two targets', /DecisionTreeClassifier with 2 outputs/],
    ['a linear model of two targets', /Ridge with 2 outputs/],
    ['several labels to a row', /RidgeClassifier with 2 outputs/],
    ['a search without refit', /refit=False/],
    ['dates as categories', /1970-01-01/],
    ['huge labels', /1152921504606846976/],
    ['scaling in float32', /float32/],
    ['NaN coefficients', /holds NaN/],
  ])('%s', (name, words) => {
    expect(errors[name]).toMatch(/^UnsupportedModelError: /);
    expect(errors[name]).toMatch(words);
  });

  it.each(['model', 'pipeline', 'search'])('an unfitted %s', (kind) => {
    expect(errors[`an unfitted ${kind}`]).toMatch(/^NotFittedError: /);
  });

  it('and leaves the folder as it was, also when the disk is full', () => {
    expect(errors['a full disk']).toMatch(/^OSError: No space/);
    expect(readdirSync(own)).toEqual(['model.json']);
    expect(readFileSync(join(own, 'model.json'), 'utf8')).toBe('an earlier model');
  });
});
