import { describe, expect, it } from 'vitest';
import { load } from '../../src/index.js';
import { expectError } from '../support/helpers.js';
import { comparable, TRANSFORMERS } from './estimators.js';
import { makeSample } from './sample.js';

describe.each(TRANSFORMERS)('$kind', ({ Type, kind, task, options, other, crossFits }) => {
  const { records: X, y } = makeSample(task);
  const { records: Q, y: yOfQ } = makeSample(task, 20, 1);

  it('checks its options at once', () => {
    expectError(() => new Type({ nonsense: 1 }), 'INVALID_OPTION', /no option "nonsense"/);
    for (const name of Object.keys(new Type().options)) {
      for (const bad of [Number.NaN, -1, name === 'tokenPattern' ? '(nonsense' : 'nonsense'])
        expectError(() => new Type({ [name]: bad }), 'INVALID_OPTION', name);
    }
  });

  it('clones to one that is not fitted', () => {
    const copy = new Type(options).fit(X, y).clone(other);
    expect(copy.options).toMatchObject({ ...options, ...other });
    for (const use of [() => copy.transform(Q), () => copy.save()]) expectError(use, 'NOT_FITTED', kind);
  });

  it('gives from fitTransform what fit and transform give, and leaves its input alone', () => {
    const given = structuredClone(X);
    const transformer = new Type(options);
    const atOnce = transformer.fitTransform(given, y);
    const expected = new Type(options).fit(Q, yOfQ).fit(X, y).transform(given);
    // Cross-fitted rows differ by design, but what was learnt does not.
    expect(comparable(crossFits ? transformer.transform(given) : atOnce)).toEqual(comparable(expected));
    expect(given).toEqual(X);
  });

  it('keeps what it learnt when a fit throws', () => {
    const fitted = new Type(options).fit(X, y);
    const before = comparable(fitted.transform(Q));
    expectError(() => fitted.fit([], []), 'INVALID_DATA', /no rows/);
    expectError(() => fitted.fit(Q.with(3, 7), yOfQ), 'INVALID_DATA', /Row 3/);
    expect(comparable(fitted.transform(Q))).toEqual(before);
  });

  it('loads whole from bytes and from JSON', () => {
    const fitted = new Type(options).fit(X, y);
    for (const again of [load(fitted.save(), { backend: 'ts' }), Type.load(JSON.stringify(fitted))]) {
      expect(again).toBeInstanceOf(Type);
      expect(comparable(again.transform(Q))).toEqual(comparable(fitted.transform(Q)));
      expect(again.save()).toEqual(fitted.save());
    }
  });
});
