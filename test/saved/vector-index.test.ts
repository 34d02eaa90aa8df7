// The files in index-v1 are never rewritten. LANEWISE_ADD_FIXTURES=1 writes those that are missing.

import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { Random } from '../../src/core/random.js';
import { LanewiseError, load, NearestNeighbors, VectorIndex } from '../../src/index.js';
import { BACKENDS, expectError } from '../support/helpers.js';

const CHANGES = Number(process.env.LANEWISE_FUZZ ?? 2000);
const IDS = ['a', 'b', -1.5, 'ж\ud800'];
const METADATA = [{ lang: 'en', year: 2021 }, {}, { draft: true, note: null }, { lang: '\udc00' }];
const FLOATS = [
  [3, 4],
  [0, 0],
  [63.5, -0.5],
  [-128, 0],
];
/** The vectors, which each storage holds exactly, and their distances from the first. */
const FIXTURES = [
  {
    storage: 'float32',
    metric: 'euclidean',
    dimensions: 2,
    vectors: FLOATS,
    distances: [0, 5, Math.sqrt(3680.5), Math.sqrt(17177)],
  },
  { storage: 'int8', metric: 'dot', dimensions: 2, vectors: FLOATS, distances: [-25, 0, -188.5, 384] },
  {
    storage: 'bits',
    metric: 'hamming',
    dimensions: 16,
    vectors: [
      [3, 4],
      [0, 0],
      [255, 4],
      [3, 5],
    ],
    distances: [0, 3, 6, 1],
  },
];

const [HEADER, VECTORS, STEPS, OFFSETS, ID_BYTES, LINES] = [0, 1, 2, 3, 4, 5];
const padded = (length) => 16 * Math.ceil(length / 16);

function sectionsOf(bytes) {
  let at = 48;
  return Array.from(new Uint32Array(bytes.buffer, 12, 6), (length) => {
    const start = at;
    at += padded(length);
    return bytes.slice(start, start + length);
  });
}

/** The file that docs/saved-models.md specifies. */
function fileOf(sections) {
  const lengths = new Uint32Array([1, ...sections.map(({ length }) => length), 0, 0, 0]);
  const body = sections.map((section) => Buffer.concat([section], padded(section.length)));
  const bytes = new Uint8Array(
    Buffer.concat([Buffer.from('LANEVECS'), Buffer.from(lengths.buffer), ...body, Buffer.alloc(16)]),
  );
  const words = new Int32Array(bytes.buffer);
  const sums = words.subarray(-4).fill(0x811c9dc5);
  for (let i = 0; i < words.length - 4; i++) {
    const product = Math.imul(sums[i % 4] ^ words[i], 0x9e3779b1);
    sums[i % 4] = (product << 13) | (product >>> 19);
  }
  return bytes;
}

function fixture({ vectors, distances: _, ...options }) {
  const file = new URL(`index-v1/${options.storage}.bin`, import.meta.url);
  if (process.env.LANEWISE_ADD_FIXTURES && !existsSync(file)) {
    const index = new VectorIndex(options);
    index.upsert(['removed', ...IDS], [[1, 1], ...vectors], [{}, ...METADATA]);
    index.remove('removed');
    writeFileSync(file, index.save());
  }
  return new Uint8Array(readFileSync(file));
}

describe.each(FIXTURES)('the saved index of $storage', (given) => {
  const { vectors, distances, ...options } = given;
  const bytes = fixture(given);

  it.each(BACKENDS)('loads whole on %s, from any offset in a buffer', (backend) => {
    for (const saved of [bytes, bytes.buffer, Uint8Array.of(0, ...bytes).subarray(1)]) {
      const index = VectorIndex.load(saved, { backend });
      expect(index.options).toEqual({ ...options, backend });
      expect(index.ids()).toEqual(IDS);
      expect(IDS.map((id) => Array.from(index.get(id).vector))).toEqual(vectors);
      const hits = IDS.map((id, i) => ({ id, distance: distances[i], metadata: METADATA[i] }));
      expect(index.search(vectors[0], 9)).toEqual(hits.sort((a, b) => a.distance - b.distance));
      expect(index.save()).toEqual(fileOf(sectionsOf(bytes)));
    }
  });

  it('is refused when it is cut short or has a flipped byte', () => {
    for (let at = 0; at < bytes.length; at++) {
      expectError(() => VectorIndex.load(bytes.subarray(0, at)), 'INVALID_MODEL');
      expectError(() => VectorIndex.load(bytes.with(at, bytes[at] ^ 0x80)), 'INVALID_MODEL');
    }
  });

  it('is refused or works with altered sections and a right checksum', () => {
    const random = new Random(3);
    const pick = (list) => list[random.below(list.length)];
    let refused = 0;
    for (let i = 0; i < CHANGES; i++) {
      const sections = sectionsOf(bytes);
      for (let count = pick([1, 1, 2, 4]); count > 0; count--) {
        const which = random.below(6);
        const section = sections[which];
        const at = random.below(section.length);
        if (random.below(8))
          section.fill(
            pick([0, 1, 2, 127, 128, 255, 48 + random.below(10), random.below(256)]),
            at,
            at + pick([1, 1, 2, 4]),
          );
        else sections[which] = pick([section.slice(0, at), section.slice(at), pick(sections)]);
      }
      let index = null;
      try {
        index = VectorIndex.load(fileOf(sections));
      } catch (error) {
        if (!(error instanceof LanewiseError) || error.code !== 'INVALID_MODEL') throw error;
        refused++;
        continue;
      }
      const hits = index.search([1, 2], 9, { where: { lang: { ne: 0 } } });
      expect(hits.map(({ id, distance }) => index.has(id) && Number.isFinite(distance))).toEqual(IDS.map(() => true));
      expect(VectorIndex.load(index.save()).ids()).toEqual(index.ids());
    }
    expect(Math.min(refused, CHANGES - refused)).toBeGreaterThan(CHANGES / 50);
  });
});

it.each([
  [/vectors is not finite/, 0, VECTORS, Float32Array.of(0, 0, 0, 0, 0, 0, 0, Number.NaN)],
  [/vectors is not finite/, 0, VECTORS, Float32Array.of(0, -1 / 0, 0, 0, 0, 0, 0, 0)],
  ...[0, -1, 0.1, 1 / 0, Number.NaN, 2 ** 121].map((step) => [/steps/, 1, STEPS, Float32Array.of(1, 1, 1, step)]),
  [/id is malformed/, 0, OFFSETS, Int32Array.of(0, 4, 2, 13, 18)],
  [/id occurs twice/, 0, ID_BYTES, `\0a\0a\0${'x'.repeat(8)}\0xxxx`],
  [/id is malformed/, 0, ID_BYTES, `\0a\0b\0${'x'.repeat(8)}\x01a\0b\0`],
  [/row 1, "a".*an array/, 0, LINES, '[null,{"a":[]},null,null]'],
  [/row 0, "a".*Infinity/, 0, LINES, '[{"a":1e999},null,null,null]'],
  [/as long as the index/, 0, LINES, '[null]'],
  [/size/, 0, HEADER, '{"options":{"dimensions":2},"size":16000000}'],
])('refuses a well-sealed file: %s (%#)', (message, which, section, content) => {
  const bytes = Buffer.from(content.buffer ?? content);
  expectError(
    () => VectorIndex.load(fileOf(sectionsOf(fixture(FIXTURES[which])).with(section, bytes))),
    'INVALID_MODEL',
    message,
  );
});

it('finds a NaN in any block of a long file', () => {
  const index = new VectorIndex({ dimensions: 50_000 });
  index.upsert([1], new Float32Array(50_000));
  for (const at of [0, 16_385, 32_770, 49_999]) {
    const sections = sectionsOf(index.save());
    new Float32Array(sections[VECTORS].buffer)[at] = Number.NaN;
    expectError(() => VectorIndex.load(fileOf(sections)), 'INVALID_MODEL', /finite/);
  }
});

it('sends a model to load and an index to VectorIndex.load, and names a later version', () => {
  const model = new NearestNeighbors().fit([[1]]);
  const bytes = fixture(FIXTURES[0]);
  for (const loader of [load, (saved) => NearestNeighbors.load(saved)]) {
    expectError(() => loader(bytes), 'INVALID_MODEL', /VectorIndex\.load/);
  }
  for (const saved of [model.save(), model.toJSON(), JSON.stringify(model)]) {
    expectError(() => VectorIndex.load(saved), 'INVALID_MODEL', /use load\(\)/);
  }
  expectError(() => VectorIndex.load(bytes.with(8, 2)), 'INVALID_MODEL', /version is 2/);
  for (const saved of [null, 7, new Uint8Array(64)]) expectError(() => VectorIndex.load(saved), 'INVALID_MODEL');
});
