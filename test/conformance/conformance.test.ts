import { describe, expect, it } from 'vitest';
import * as lanewise from '../../src/index.js';
import { BACKENDS, expectError } from '../support/helpers.js';
import { ESTIMATORS, outputsOf, SAVED_KINDS } from './estimators.js';
import { makeSample } from './sample.js';

const { load, Matrix, verifyBackends } = lanewise;

it('covers every exported estimator', () => {
  const exported = Object.entries(lanewise).flatMap(([name, value]) => (value.prototype?.fit ? [name] : []));
  expect(SAVED_KINDS.map(({ kind }) => kind).sort()).toEqual([...exported, 'Pipeline'].sort());
});

const RUNS = ESTIMATORS.flatMap((entry) => BACKENDS.map((backend) => ({ ...entry, backend })));

describe.each(RUNS)(
  '$kind on $backend',
  ({ Type, create, suit, kind, task, options, other, takesMissing, backend }) => {
    const make = (overrides) => create({ ...options, backend, ...overrides });
    const { X, y, records } = makeSample(task);
    const { X: Q, records: queryRecords } = makeSample(task, 20, 1);
    const withCell = (value) => X.map((row, i) => (i === 3 ? row.with(2, value) : row));

    it('checks its options at once, and freezes them', () => {
      expectError(() => make({ random_state: 1 }), 'INVALID_OPTION', /Did you mean "randomState"/);
      expectError(() => make({ backend: 'gpu' }), 'INVALID_OPTION', /'auto' or 'wasm' or 'ts'/);
      expectError(() => create(5), 'INVALID_OPTION', /must be an object|takes one object/);
      for (const name of Object.keys(make().options)) {
        for (const bad of [Number.NaN, -1, 'nonsense'])
          expectError(() => make({ [name]: bad }), 'INVALID_OPTION', name.split('.').at(-1));
      }
      expect(Object.isFrozen(make().options)).toBe(true);
      expect(create({ backend: undefined }).options).toMatchObject({ backend: 'auto', randomState: 0 });
    });

    it('says so when it is not fitted', () => {
      for (const use of [(model) => outputsOf(model, Q), (model) => model.save(), (model) => model.featureNames]) {
        expectError(() => use(make()), 'NOT_FITTED', kind === 'Pipeline' ? 'SimpleImputer' : kind);
      }
    });

    it('clones to an unfitted estimator', () => {
      const model = make().fit(X, y);
      const copy = model.clone(other);
      expect(copy).toBeInstanceOf(Type);
      expect(model.clone({ backend: undefined }).options).toEqual(model.options);
      expect(copy.options).toEqual({ ...model.options, ...other });
      expectError(() => outputsOf(copy, Q), 'NOT_FITTED');
      expect(model.clone().fit(X, y).save()).toEqual(model.save());
    });

    it('forgets everything on a second fit', () => {
      const model = make();
      expect(model.fit(queryRecords, y.slice(0, 20))).toBe(model);
      outputsOf(model, queryRecords);
      expect(outputsOf(model.fit(X, y), Q)).toEqual(outputsOf(make().fit(X, y), Q));
      expect(model.featureNames).toBeUndefined();
    });

    it('keeps the earlier model when a fit throws', () => {
      const model = make().fit(records, y);
      const before = outputsOf(model, queryRecords);
      const stop = () => {
        throw new RangeError('stop');
      };
      expectError(() => model.fit(withCell(Number.POSITIVE_INFINITY), y), 'INVALID_DATA');
      expect(() => model.fit(Q, y.slice(0, 20), { onProgress: stop })).toThrow('stop');
      expect(outputsOf(model, queryRecords)).toEqual(before);
    });

    it('reports progress to the end, and lets the callback use the library', () => {
      const bystander = make().fit(records, y);
      const reports = [];
      const onProgress = (progress) => reports.push({ ...progress, outputs: outputsOf(bystander, queryRecords) });
      expect(make().fit(X, y, { onProgress }).save()).toEqual(make().fit(X, y).save());
      expect(reports.at(-1).done).toBe(reports.at(-1).total);
      expect(reports.at(-1).outputs).toEqual(outputsOf(bystander, queryRecords));
    });

    it('gives the same answers from every form of input', () => {
      const expected = outputsOf(make().fit(X, y), Q);
      const flat = (Typed, convert = Number) => {
        return (rows) => ({ data: Typed.from([0, ...rows.flat()], convert).subarray(1), rows: rows.length, cols: 4 });
      };
      const forms = [
        ...[Float64Array, Float32Array, Int32Array, Uint16Array, Uint8Array].map((Typed) => flat(Typed)),
        flat(BigInt64Array, BigInt),
        (rows) => Matrix.from(rows),
        (rows) => rows.map((row) => Float32Array.from(row)),
        (rows) => rows.map((row, i) => (i % 2 ? row : Int8Array.from(row))),
        (rows) => rows.map(([a, b, c, d], i) => (i % 2 ? { d, c, b, a } : { a, b, c, d })),
      ];
      for (const form of forms) expect(outputsOf(make().fit(form(X), y), form(Q))).toEqual(expected);
    });

    it('neither changes its input nor keeps it', () => {
      const [matrix, queries, targets] = [Matrix.from(X), Matrix.from(Q), [...y]];
      matrix.data[0] = 0.1;
      const untouched = matrix.data.slice();
      const model = make().fit(matrix, targets);
      const before = { outputs: outputsOf(model, queries), saved: model.save() };
      expect([matrix.data, queries.toArray(), targets]).toEqual([untouched, Q, y]);
      matrix.data.fill(7);
      targets.reverse();
      expect({ outputs: outputsOf(model, queries), saved: model.save() }).toEqual(before);
    });

    it('loads whole from bytes and from JSON', () => {
      const model = make().fit(records, y);
      const bytes = model.save();
      const unaligned = Uint8Array.of(0, ...bytes).subarray(1);
      for (const saved of [bytes, bytes.buffer, unaligned, JSON.stringify(model), JSON.parse(JSON.stringify(model))]) {
        for (const again of [load(saved, { backend }), Type.load(saved, { backend })]) {
          expect(again).toBeInstanceOf(Type);
          expect(again.options).toEqual(model.options);
          expect(again.featureNames).toEqual(['a', 'b', 'colour', 'flag']);
          expect(outputsOf(again, queryRecords)).toEqual(outputsOf(model, queryRecords));
          expect(again.save()).toEqual(bytes);
        }
      }
    });

    it('names the cause of bad input', () => {
      expectError(() => make().fit(withCell(Number.NEGATIVE_INFINITY), y), 'INVALID_DATA', /Row 3, column 2/);
      expectError(() => make().fit(withCell('tall'), y), 'INVALID_DATA', /column 2/, /"tall" in row 3/);
      expectError(() => make().fit([], []), 'INVALID_DATA', /no rows/);
      expectError(() => make().fit(X, y, { weights: [] }), 'INVALID_OPTION', /no option "weights"/);
      expectError(() => outputsOf(make().fit(X, y), [[1, 2, 3]]), 'INVALID_DATA', /3 columns/, /4/);
      if (!takesMissing) expectError(() => make().fit(withCell(null), y), 'INVALID_DATA', /Row 3, column 2/, /Imputer/);
    });

    it('accepts an unseen category', () => {
      const outputs = outputsOf(make().fit(records, y), [{ ...records[0], colour: 'mauve' }]);
      expect(JSON.stringify(outputs)).not.toMatch(/null/);
    });

    it('agrees with the other backend', () => {
      expect(verifyBackends(make(), records, y).ok).toBe(true);
    });

    if (task === 'search') return;

    it('checks y', () => {
      expectError(() => make().fit(X, y.slice(1)), 'INVALID_DATA', /150 rows/, /149/);
      expectError(() => make().fit(X, y.with(5, null)), 'INVALID_DATA', /missing in row 5/);
      expectError(() => make().fit(X, y.with(5, true)), 'INVALID_DATA', /row 5/);
      expectError(() => make().fit(X), 'INVALID_DATA', /y must be/);
    });

    it('predicts a batch as it does single rows, and no rows at all', () => {
      const model = make().fit(records, y);
      expect(queryRecords.map((row) => model.predictOne(row))).toEqual(Array.from(model.predict(queryRecords)));
      expect(model.predict([])).toHaveLength(0);
    });

    it('learns something with its defaults, on columns that suit it', () => {
      const test = makeSample(task, 200, 2);
      expect(create({ backend }).fit(suit(X), y).score(suit(test.X), test.y)).toBeGreaterThan(0.6);
    });

    if (task !== 'classify') return;

    it('predicts the first largest probability', () => {
      const model = make().fit(X, y);
      const probabilities = model.predictProba(Q).toArray();
      expect(model.classes).toEqual(['high', 'low', 'mid']);
      expect(model.predict(Q)).toEqual(probabilities.map((row) => model.classes[row.indexOf(Math.max(...row))]));
      for (const row of probabilities) expect(row[0] + row[1] + row[2]).toBeCloseTo(1, 12);
    });

    it.each([
      [-1, 1],
      [30, 900],
      [9, 10],
      ['__proto__', 'constructor'],
      [false, true],
    ])('returns the labels %j and %j as given, after loading too', (first, second) => {
      const labels = X.map(([a]) => (a < 50 ? second : first));
      const fitted = create({ backend }).fit(suit(X), labels);
      for (const model of [fitted, load(fitted.save()), load(JSON.stringify(fitted))]) {
        expect(model.classes).toEqual([first, second]);
        expect(
          suit([
            [98, 50, 50, 50],
            [2, 50, 50, 50],
          ]).map((row) => model.predictOne(row)),
        ).toEqual([first, second]);
      }
    });
  },
);
