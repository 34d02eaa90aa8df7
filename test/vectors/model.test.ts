import { describe, expect, it } from 'vitest';
import { Random } from '../../src/core/random.js';
import { VectorIndex } from '../../src/index.js';
import { BACKENDS, expectClose } from '../support/helpers.js';
import { Model } from './model.js';

const KINDS = [
  ...['cosine', 'euclidean', 'dot'].flatMap((metric) => ['float32', 'int8'].map((storage) => ({ metric, storage }))),
  { metric: 'hamming', storage: 'bits' },
];
const MIXED = [null, true, false, 0, 1, -2.5, 7, '', '1', 'a', 'b', 'é'];

function generator(seed, { storage }, width, idCount) {
  const random = new Random(seed);
  const pick = (list) => list[random.below(list.length)];
  const some = (most, make) => Array.from({ length: random.below(most + 1) }, make);
  const row = (make) => Array.from({ length: width }, make);
  const centres = Array.from({ length: 12 }, () => row(() => 4 * random.normal()));
  const near = (centre) => centre.map((value) => value + random.normal());
  const fresh = () => (storage === 'bits' ? row(() => random.below(384) - 128) : near(pick(centres)));
  // Repeated vectors make ties.
  const repeated = [fresh(), fresh(), row(() => random.below(256) - 128), row(() => 0)];
  const idOf = (n) => [n >> 2, `${n >> 2}`, `ключ ${n}`, -n / 7][n % 4];
  const id = () => idOf(random.below(idCount));
  const values = { tenant: () => random.below(40), score: () => random.below(1000) / 8, mixed: () => pick(MIXED) };
  const keys = Object.keys(values);
  const test = (key) => {
    const value = values[key] ?? values.mixed;
    const bound = () => (key === 'mixed' ? pick(MIXED.slice(3)) : (values[key] ?? values.score)());
    const operator = (name) => [name, name === 'in' ? some(5, value) : name === 'ne' ? value() : bound()];
    const names = Array.from({ length: pick([1, 1, 2, 3]) }, () => pick(['in', 'ne', 'gt', 'gte', 'lt', 'lte']));
    return random.below(4) ? Object.fromEntries(names.map(operator)) : value();
  };
  const where = () =>
    Object.fromEntries(some(3, () => pick([...keys, ...keys, 'absent'])).map((key) => [key, test(key)]));
  return {
    random,
    pick,
    some,
    id,
    idOf,
    vector: () => (random.below(20) ? fresh() : pick(repeated)),
    metadata: () => Object.fromEntries(keys.filter(() => random.below(6)).map((key) => [key, values[key]()])),
    options: () => ({
      where: random.below(4) ? where() : undefined,
      among: random.below(5) ? undefined : some(idCount, id),
    }),
  };
}

function expectHits(hits, expected) {
  const unmeasured = (list) => JSON.stringify(list.map(({ id, metadata }) => [id, metadata]));
  expect(unmeasured(hits)).toBe(unmeasured(expected));
  expectClose(...[hits, expected].map((list) => list.map(({ distance }) => distance)), 1e-10);
}

function run(kind, backend, { seed, width, rows, steps, batch, reloads }) {
  const make = generator(seed, kind, width, Math.ceil(1.3 * rows));
  const { random, pick, some } = make;
  const model = new Model(kind);
  let index = new VectorIndex({ ...kind, backend, dimensions: kind.storage === 'bits' ? 8 * width : width });
  const shaped = (vectors) => {
    const flat = () => Float64Array.from(vectors.flat());
    const typed = () => vectors.map((vector) => Float64Array.from(vector));
    return pick([() => vectors, typed, flat, () => ({ data: flat(), rows: vectors.length, cols: width })])();
  };
  const upsert = (ids, metadata) => {
    const vectors = ids.map(make.vector);
    index.upsert(ids, shaped(vectors), metadata);
    model.upsert(ids, vectors, metadata);
  };
  const searchMany = (queries, options) => {
    const k = pick([1, 10, 40]);
    const lists = index.searchMany(shaped(queries), k, options);
    expect(lists.length).toBe(queries.length);
    for (const [i, query] of queries.entries()) expectHits(lists[i], model.rank(query, options).slice(0, k));
  };
  const change = () => {
    const ids = Array.from(new Set(some(batch, make.id)));
    upsert(ids, random.below(8) ? ids.map(make.metadata) : undefined);
  };
  const search = () => {
    const [query, k, options] = [make.vector(), pick([1, 3, 10, 2 * rows]), make.options()];
    expectHits(index.search(query, k, options), model.rank(query, options).slice(0, k));
  };
  const actions = [
    change,
    change,
    search,
    search,
    search,
    () => searchMany(some(3, make.vector), make.options()),
    () => {
      const ids = some(batch, make.id);
      expect(index.remove(ids)).toBe(model.remove(ids));
    },
    () => {
      const [query, options] = [make.vector(), make.options()];
      const all = model.rank(query, options);
      // Counts of bits are exact, so the radius can lie on one.
      const radius = (pick(all.slice(0, 50))?.distance ?? 1) + (kind.metric === 'hamming' ? 0 : 1e-7);
      expectHits(
        index.searchRadius(query, radius, options),
        all.filter(({ distance }) => distance <= radius),
      );
    },
    () => {
      const id = make.id();
      const entry = index.get(id);
      expect(entry && { ...entry, vector: Array.from(entry.vector) }).toEqual(model.rows.get(id));
      expect(index.has(id)).toBe(model.rows.has(id));
    },
  ];

  const first = Array.from({ length: rows }, (_, n) => make.idOf(n));
  upsert(first, seed % 2 ? first.map(make.metadata) : undefined);
  for (let round = 0; round <= reloads; round++) {
    if (round > 0) index = VectorIndex.load(index.save(), { backend });
    // The engine scans for one query, encodes the rows for the second, and groups them from the sixteenth.
    for (const queries of [1, 1, 16]) searchMany(Array.from({ length: queries }, make.vector));
    for (let step = 0; step < steps; step++) {
      pick(actions)();
      expect(index.size).toBe(model.rows.size);
    }
    expect(index.ids()).toEqual(Array.from(model.rows.keys()));
  }
}

describe.each(KINDS)('$metric over $storage matches a brute-force model', (kind) => {
  const seed = KINDS.indexOf(kind);

  it.each(BACKENDS)('on %s, with few rows and much change', (backend) => {
    run(kind, backend, { seed, width: 7, rows: 6, steps: 150, batch: 8, reloads: 2 });
    run(kind, backend, { seed: seed + 11, width: 13, rows: 250, steps: 250, batch: 12, reloads: 1 });
  });

  it('with rows enough for cells', () => {
    run(kind, 'wasm', { seed: 21 + 2 * seed, width: 12, rows: 5000, steps: 70, batch: 300, reloads: 1 });
  });
});

it.each([KINDS[0], KINDS[3], KINDS[4]])('matches it past 4 MiB of rows, with $metric over $storage', (kind) => {
  run(kind, 'wasm', { seed: 41, width: 250, rows: 4600, steps: 30, batch: 100, reloads: 0 });
});

it('passes recall on to the engine, and still gives k rows that pass', () => {
  const random = new Random(2);
  const normals = (rows) => new Float32Array(rows * 16).map(() => random.normal());
  const ids = Array.from({ length: 8000 }, (_, i) => i);
  const index = new VectorIndex({ dimensions: 16, backend: 'wasm' });
  index.upsert(
    ids,
    normals(8000),
    ids.map((id) => ({ even: id % 2 === 0 })),
  );
  const queries = normals(200);
  const [exact, rough] = [1, 0.8].map((recall) => index.searchMany(queries, 10, { recall, where: { even: true } }));
  const found = rough.flatMap((hits, i) => hits.filter(({ id }) => exact[i].some((hit) => hit.id === id))).length;
  expect(rough.flat().filter(({ id }) => id % 2 === 0)).toHaveLength(2000);
  expect(found / 2000).toBeGreaterThanOrEqual(0.78);
  expect(found).toBeLessThan(2000);
});
