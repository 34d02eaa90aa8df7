import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { load, makePipeline, OneHotEncoder, TargetEncoder } from '../../src/index.js';
import { expectClose } from '../support/helpers.js';

const golden = JSON.parse(readFileSync(new URL('encoders.json', import.meta.url), 'utf8'));

describe('OneHotEncoder, as in scikit-learn', () => {
  it.each(golden.oneHot)('$table, $options', ({ table, options, ...expected }) => {
    const { X, Q } = golden.tables[table];
    const cells = (ones) => ones.map((row) => expected.names.map((_, j) => Number(row.includes(j))));
    const encoder = new OneHotEncoder(options);
    expect(encoder.fitTransform(X).toArray()).toEqual(cells(expected.X));
    for (const fitted of [encoder, load(encoder.save())]) {
      expect(fitted.categories).toEqual(expected.categories);
      expect(fitted.infrequentCategories).toEqual(expected.infrequentCategories);
      expect(fitted.getFeatureNamesOut()).toEqual(expected.names);
      expect(fitted.transform(Q).toArray()).toEqual(cells(expected.Q));
    }
  });
});

describe('TargetEncoder, as in scikit-learn', () => {
  it.each(golden.target)('$table, $target, $options', ({ table, target, options, ...expected }) => {
    const [{ X, Q }, y] = [golden.tables[table], golden.targets[target]];
    const encoder = new TargetEncoder({ ...options, shuffle: false });
    expectClose(makePipeline(encoder).fitTransform(X, y), expected.crossFitted, 1e-11);
    expectClose(encoder.fitTransform(X, y), expected.crossFitted, 1e-11);
    for (const fitted of [encoder, encoder.clone().fit(X, y), load(encoder.save())]) {
      expect([fitted.targetType, fitted.classes ?? null]).toEqual([expected.targetType, expected.classes]);
      expect(fitted.getFeatureNamesOut()).toEqual(expected.names);
      expectClose(expected.targetMean.length ? fitted.targetMean : [fitted.targetMean], [expected.targetMean]);
      expect(fitted.encodings).toHaveLength(expected.encodings.length);
      for (const [j, values] of fitted.encodings.entries()) expectClose(values, expected.encodings[j]);
      expectClose(fitted.transform(Q), expected.Q);
    }
  });
});
