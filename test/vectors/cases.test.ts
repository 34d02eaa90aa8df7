import { runInNewContext } from 'node:vm';
import { describe, expect, it } from 'vitest';
import { Random } from '../../src/core/random.js';
import { SparseMatrix, VectorIndex } from '../../src/index.js';
import { BACKENDS, expectError } from '../support/helpers.js';

const FLOAT32_MAX = (2 - 2 ** -23) * 2 ** 127;
const idsOf = (hits) => hits.map(({ id }) => id);

function small(options) {
  const index = new VectorIndex({ dimensions: 2, metric: 'euclidean', ...options });
  index.upsert(['a', 'b'], [0, 0, 3, 4], [{ tenant: 1 }, { tenant: 2 }]);
  return index;
}

describe('options', () => {
  it('pair hamming with bits', () => {
    const bits = { dimensions: 8, metric: 'hamming', storage: 'bits', backend: 'auto' };
    expect(new VectorIndex({ dimensions: 8, metric: 'hamming' }).options).toEqual(bits);
    expect(new VectorIndex({ dimensions: 8, storage: 'bits' }).options).toEqual(bits);
    expect(new VectorIndex({ dimensions: 8 }).options).toEqual({ ...bits, metric: 'cosine', storage: 'float32' });
  });

  it.each([
    [undefined, /dimensions must be/],
    [null, /must be an object/],
    [{ dimensions: 0 }, /got 0/],
    [{ dimensions: 65_537 }, /to 65536/],
    [{ dimensions: 12, storage: 'bits' }, /multiple of 8/],
    [{ dimensions: 8, storage: 'bits', metric: 'dot' }, /go together/],
    [{ dimensions: 8, storage: 'int8', metric: 'hamming' }, /go together/],
    [{ dimension: 8 }, /Did you mean "dimensions"/],
  ])('refuse %j', (options, message) => expectError(() => new VectorIndex(options), 'INVALID_OPTION', message));
});

describe.each(['float32', 'int8'])('a refused upsert into %s changes nothing', (storage) => {
  const ids = ['a', 'new'];
  const ones = [1, 1, 1, 1];
  const second = (vector) => [ids, [[1, 1], vector]];
  const sparse = new SparseMatrix({ data: ones, indices: [0, 1, 0, 1], indptr: [0, 2, 4], rows: 2, cols: 2 });
  it.each([
    [/has 2 values; got 3 for row 1 \(id "new"\)/, second([1, 2, 3])],
    [/got null for row 1/, second(null)],
    [/Column 1 of row 1 \(id "new"\).*got NaN/, second(Float32Array.of(1, Number.NaN))],
    [/Column 0 of row 1.*float32.*got 1e\+39/, second([1e39, 1])],
    [/Column 1 of row 1.*got "2"/, second([1, '2'])],
    [/Column 1 of row 1.*got null/, second([1, null])],
    [/Column 0 of row 1.*bigint/, second(BigInt64Array.of(1n, 2n))],
    [/Column 1 of row 1.*-Infinity/, [ids, Float64Array.of(1, 1, 1, -1 / 0)]],
    [/list of 3/, [ids, new Float32Array(3)]],
    [/2 ids, but 3 vectors/, [ids, new Float32Array(6)]],
    [/got 4 columns/, [ids, { data: ones, rows: 1, cols: 4 }]],
    [/2 × 2 values; got 3/, [ids, { data: [1, 1, 1], rows: 2, cols: 2 }]],
    [/dense/, [ids, sparse]],
    [/got undefined/, [ids]],
    [/list of ids; got "ab"/, ['ab', ones]],
    [/"new" is given twice, in rows 0 and 1/, [['new', 'new'], ones]],
    [/0 is given twice/, [[0, -0], ones]],
    [/got NaN at position 1/, [['a', Number.NaN], ones]],
    [/2 ids, but metadata for 1/, [ids, ones, [{}]]],
    [/metadata must be an array/, [ids, ones, {}]],
    [/row 1 \(id "new"\) must be an object; got a Map/, [ids, ones, [{}, new Map()]]],
    [/row 1 \(id "new"\), "when".*got a Date/, [ids, ones, [{}, { when: new Date(0) }]]],
    [/"tags".*got an array/, [ids, ones, [{}, { tags: [] }]]],
    [/"n".*got Infinity/, [ids, ones, [{}, { n: 1 / 0 }]]],
    [/8,192 characters/, [['a', 'x'.repeat(8193)], ones], 'LIMIT_EXCEEDED'],
    [/1,048,576 characters/, [ids, ones, [{}, { text: 'x'.repeat(2 ** 20) }]], 'LIMIT_EXCEEDED'],
    [/at most 16,777,216 vectors/, [new Array(2 ** 30), ones], 'LIMIT_EXCEEDED'],
  ])('%s', (message, given, code = 'INVALID_DATA') => {
    const index = small({ storage });
    expectError(() => index.upsert(...given), code, message);
    expect(index.save()).toEqual(small({ storage }).save());
  });
});

describe('a search', () => {
  const index = small();

  it.each([
    [{ where: { tenant: undefined } }, /"tenant".*got undefined/],
    [{ where: { tenant: {} } }, /some of in, ne/],
    [{ where: { tenant: [1] } }, /got an array/],
    [{ where: { tenant: Number.NaN } }, /got NaN/],
    [{ where: { tenant: new Date(0) } }, /got a Date/],
    [{ where: { tenant: { $gt: 1 } } }, /unknown operator "\$gt".*Did you mean "gt"/],
    [{ where: { tenant: { ne: undefined } } }, /ne of "tenant"/],
    [{ where: { tenant: { gt: 0, lt: undefined } } }, /lt of "tenant"/],
    [{ where: { tenant: { gte: null } } }, /a number or a string/],
    [{ where: { tenant: { in: 'ab' } } }, /must be an array/],
    [{ where: { tenant: { in: [1, undefined] } } }, /each item/],
    ...[null, [], () => true, new Map([['tenant', 1]]), Object.create({ tenant: 1 }), { [Symbol()]: 1 }].map(
      (where) => [{ where }, /where must be a plain object/],
    ),
    [{ among: 'a' }, /among must be/],
    [{ among: null }, /among must be/],
    [{ recall: 0 }, /recall must be/],
    [{ recall: 95 }, /recall must be/],
    [{ tenant: 1 }, /no option "tenant"/],
    [['a'], /options must be an object/],
    [null, /options must be an object/],
  ])('refuses bad options (%#)', (options, message) => {
    for (const one of [index, new VectorIndex({ dimensions: 2 })]) {
      expectError(() => one.search([0, 0], 1, options), 'INVALID_OPTION', message);
    }
  });

  it('refuses a bad query, k, radius or id', () => {
    expectError(() => index.search([1, 2, 3], 1), 'INVALID_DATA', /2 values; got a list of 3/);
    expectError(() => index.search([1, 2, 3, 4], 1), 'INVALID_DATA', /one vector of 2 values; got 4/);
    expectError(() => index.search([1, 1e39], 1), 'INVALID_DATA', /Column 1 of the query/);
    expectError(() => index.searchMany([1, 2, Number.NaN, 4], 1), 'INVALID_DATA', /Column 0 of query 1/);
    for (const k of [0, 1.5, undefined]) expectError(() => index.search([0, 0], k), 'INVALID_OPTION', /k must be/);
    for (const radius of [-1, Number.NaN]) expectError(() => index.searchRadius([0, 0], radius), 'INVALID_OPTION');
    expectError(() => index.has(undefined), 'INVALID_DATA', /An id must be/);
    expectError(() => index.remove(['a', null]), 'INVALID_DATA', /position 1/);
    expect(index.ids()).toEqual(['a', 'b']);
  });

  it('refuses too many hits, and an index too many values', () => {
    const many = new VectorIndex({ dimensions: 1 });
    many.upsert(new Array(3000).keys(), new Float32Array(3000));
    expectError(() => many.searchMany(new Float32Array(3000), 3000), 'LIMIT_EXCEEDED', /9,000,000 hits/);
    const wide = new VectorIndex({ dimensions: 65_536 });
    expectError(() => wide.upsert(new Array(8193).keys(), []), 'LIMIT_EXCEEDED', /at most 8,192 vectors/);
  });

  it('takes a filter with more keys than are kept sorted', () => {
    const where = Object.fromEntries(Array.from({ length: 40 }, (_, i) => [`key ${i}`, null]));
    expect(idsOf(index.search([0, 0], 2, { where: { ...where, tenant: 2 } }))).toEqual(['b']);
  });

  it('survives an among that changes the index as it is read', () => {
    const changing = small();
    function* among() {
      yield 'a';
      changing.remove('a');
      yield 'b';
    }
    expect(idsOf(changing.search([0, 0], 2, { among: among() }))).toEqual(['b']);
  });

  it('takes values from another realm', () => {
    const [query, options] = runInNewContext('[new Float32Array(2), { where: { tenant: { in: [2] } } }]');
    expect(idsOf(index.search(query, 2, options))).toEqual(['b']);
  });
});

describe.each(BACKENDS)('on %s', (backend) => {
  it('an empty or emptied index searches, saves and fills again', () => {
    const emptied = small({ backend });
    emptied.remove(emptied.ids());
    for (const empty of [new VectorIndex(emptied.options), emptied, VectorIndex.load(emptied.save(), { backend })]) {
      expect(empty.search([0, 0], 3, { where: { tenant: 1 } })).toEqual([]);
      expect(empty.searchMany([0, 0, 1, 1], 3)).toEqual([[], []]);
      expect(empty.searchRadius([0, 0], 9)).toEqual([]);
      empty.upsert([], []);
      empty.upsert(['a'], [3, 4], [{ tenant: 1 }]);
      expect(empty.search([0, 0], 3, { where: { tenant: 1 } })).toEqual([
        { id: 'a', distance: 5, metadata: { tenant: 1 } },
      ]);
    }
  });

  it.each(['float32', 'int8'])("searches %s at the ends of float32's range", (storage) => {
    for (const metric of ['euclidean', 'cosine', 'dot']) {
      const index = new VectorIndex({ dimensions: 2, metric, storage, backend });
      index.upsert(['least', 'tiny', 'most'], [-FLOAT32_MAX, 0, 0, 1e-44, FLOAT32_MAX, 0]);
      const hits = VectorIndex.load(index.save(), { backend }).search([FLOAT32_MAX, 0], 3);
      expect(idsOf(hits)).toEqual(['most', 'tiny', 'least']);
      expect(hits.every(({ distance }) => Number.isFinite(distance))).toBe(true);
    }
  });

  it('does not round a query to the storage', () => {
    expect(small({ backend, storage: 'int8' }).search([0.1, 0], 1)[0].distance).toBe(0.1);
  });
});

it('shares nothing with its caller', () => {
  const [vector, metadata] = [Float32Array.of(1, 2), { tenant: 1 }];
  const first = new VectorIndex({ dimensions: 2 });
  first.upsert(['a'], vector, [metadata]);
  const bytes = first.save();
  const indexes = [first, VectorIndex.load(bytes)];
  vector.fill(9);
  bytes.fill(9);
  metadata.tenant = 9;
  for (const index of indexes) {
    index.get('a').vector.fill(9);
    index.get('a').metadata.tenant = 9;
    index.search([1, 1], 1)[0].metadata.tenant = 9;
    expect(index.get('a')).toEqual({ vector: Float32Array.of(1, 2), metadata: { tenant: 1 } });
  }
});

it('keeps odd ids and keys, also when saved', () => {
  const ids = ['', 1, '1', 0, 1e300, '__proto__', '\ud800', '\udc00x', '\0', 'ÿ', 'Ā', '\0\x01', '😀'.repeat(4096)];
  const odd = JSON.parse('{ "__proto__": "x", "$array": 1, "\\ud800": "\\udfff\\n", "": null }');
  const first = new VectorIndex({ dimensions: 1 });
  first.upsert(
    ids,
    ids.map(() => [1]),
    ids.map((id) => (id === 1 ? { ...odd, gone: undefined } : null)),
  );
  for (const index of [first, VectorIndex.load(first.save())]) {
    expect(index.ids()).toEqual(ids);
    expect([index.has(-0), index.has('x'.repeat(1e5))]).toEqual([true, false]);
    expect(Object.entries(index.get(1).metadata)).toEqual(Object.entries(odd));
    expect(idsOf(index.search([1], 99, { where: odd }))).toEqual([1]);
    expect(index.search([1], 99, { where: { constructor: { ne: null } } })).toEqual([]);
  }
});

it('stores int8 rows of any size within half a step, and again without change', () => {
  const random = new Random(4);
  const index = new VectorIndex({ dimensions: 9, storage: 'int8' });
  for (let id = 0; id < 2760; id++) {
    const given = new Float32Array(9).map(() => (2 * random.uniform() - 1) * 2 ** (id / 10 - 149));
    index.upsert([id], given);
    const { vector } = index.get(id);
    const largest = Math.max(...given.map(Math.abs));
    const worst = Math.max(...Array.from(given, (value, j) => Math.abs(value - vector[j])));
    // A subnormal step is coarse, and the largest values are then clamped.
    expect(worst).toBeLessThanOrEqual(Math.max(largest / 254, 127 * 2 ** -149));
    index.upsert([id], vector);
    expect(index.get(id).vector).toEqual(vector);
  }
  expect(VectorIndex.load(index.save()).size).toBe(2760);
});

it('takes bits as signed or unsigned bytes, and nothing else', () => {
  const index = new VectorIndex({ dimensions: 16, storage: 'bits' });
  index.upsert(['a'], Int8Array.of(-1, -128));
  expect(index.get('a').vector).toEqual(Uint8Array.of(255, 128));
  expectError(() => index.upsert(['b'], [[1, 256]]), 'INVALID_DATA', /Column 1.*a byte/);
  expectError(() => index.search([0.5, 1], 1), 'INVALID_DATA', /a byte/);
  expectError(() => index.search(new Uint8Array(16), 1), 'INVALID_DATA', /2 bytes of packed bits; got 16/);
});

it('leaves the names find, filter and store to a subclass', () => {
  class Notes extends VectorIndex {
    store(id, vector) {
      this.upsert([id], [vector], [{ id }]);
    }
    find(query, options) {
      return this.search(query, 1, options)[0].id;
    }
    filter(query, where) {
      return this.find(query, { where });
    }
  }
  const notes = new Notes({ dimensions: 2 });
  notes.store('a', [1, 0]);
  notes.store('b', [0, 1]);
  expect([notes.find([1, 0]), notes.filter([1, 0], { id: 'b' })]).toEqual(['a', 'b']);
});
