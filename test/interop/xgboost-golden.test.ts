import { readdirSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { importModel } from '../../src/interop/index.js';
import { xgboostReader } from '../../src/interop/xgboost/read.js';
import { checkLeaves, checkOutputs, readGolden, rowsOf } from './golden.js';
import { checkMutations } from './mutations.js';

const goldens = readdirSync(new URL('golden', import.meta.url))
  .filter((name) => name.startsWith('xgboost-'))
  .map(readGolden);
const ENCODINGS = { JSON: ({ json }) => json, UBJSON: ({ ubjson }) => ubjson && Buffer.from(ubjson, 'latin1') };

describe.each(goldens)('XGBoost $version', ({ cases, refusals }) => {
  it.each(cases)('$name', (golden) => {
    const given = { ...golden, contents: golden.json, X: rowsOf(golden), tolerance: 1e-5 };
    checkLeaves({ ...given, reader: xgboostReader });
    checkOutputs(given);
    const [fromJson, fromUbjson] = Object.values(ENCODINGS).map((own) => importModel(own(golden), golden.options));
    expect(fromUbjson.toJSON()).toEqual(fromJson.toJSON());
    const classifies = /^(binary:(logistic|hinge)|multi|XGBClassifier|early|a base)|three classes/.test(golden.name);
    expect(fromJson.classes.length > 0).toBe(classifies);
  });

  it.each(refusals)('refuses $words by name', (refusal) => {
    for (const contents of Object.values(ENCODINGS).flatMap((own) => own(refusal) ?? [])) {
      expect(() => importModel(contents)).toThrow(
        expect.objectContaining({ code: 'INVALID_MODEL', message: expect.stringContaining(refusal.words) }),
      );
    }
  });
});

it.each(Object.entries(ENCODINGS))('refuses or serves 10,000 mutations of %s', (_, contentsOf) => {
  const files = goldens
    .flatMap(({ cases }) => cases)
    .filter(({ name }) => /^(binary:logistic|count|dart of|names|codes|missing|XGBClassifier,)/.test(name))
    .map((golden) => ({ contents: contentsOf(golden), options: golden.options, X: rowsOf(golden).slice(4, 12) }));
  checkMutations(files);
});
