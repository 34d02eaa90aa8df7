import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { load, makePipeline, TargetEncoder } from '../../src/index.js';
import { expectClose } from '../support/helpers.js';

const golden = JSON.parse(readFileSync(new URL('encoders.json', import.meta.url), 'utf8'));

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
