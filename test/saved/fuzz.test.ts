// Whatever is done to a saved model, load gives a LanewiseError or a model that works.
// LANEWISE_FUZZ sets the number of random changes to the bytes of each kind.

import { readdirSync, readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { Random } from '../../src/core/random.js';
import { configure, LanewiseError, load } from '../../src/index.js';
import { outputsOf, SAVED_KINDS } from '../conformance/estimators.js';
import { makeSample } from '../conformance/sample.js';
import { savedExamples } from '../interop/models.js';
import { collectWarnings } from '../support/helpers.js';

const CHANGES = Number(process.env.LANEWISE_FUZZ ?? 400);
const INTEGERS = [-(2 ** 31), -2, -1, 0, 1, 2, 3, 30, 255, 2 ** 20, 2 ** 31 - 1];
const DOUBLES = [0, -0, -1, 0.5, 1, 5e-324, 1e-300, 1e75, 1e140, -1e150, 1e200, 1e250, Number.MAX_VALUE, 1 / 0, 0 / 0];
const JSON_VALUES = [undefined, null, -1, 0, 1, 2, 0.5, 2 ** 31 - 1, 1e300, 'NaN', 'x', true, [], {}];
/** What a fitted model tells of itself, if its kind has it. */
const FIGURES = ['featureImportances', 'coef', 'theta', 'depth', 'estimatorWeights', 'scale', 'idf', 'bestScore'];

/** Writes the checksum that docs/saved-models.md specifies. */
function sealed(bytes) {
  const view = new DataView(bytes.buffer);
  let sum = 0x811c9dc5;
  for (let at = 0; at + 8 <= bytes.length; at += 4) {
    const product = Math.imul(sum ^ view.getInt32(at, true), 0x9e3779b1);
    sum = (product << 13) | (product >>> 19);
  }
  view.setInt32(bytes.length - 4, sum, true);
  return bytes;
}

function changed(original, random) {
  const pick = (list) => list[random.below(list.length)];
  const bytes = original.slice();
  const view = new DataView(bytes.buffer);
  const headerLength = view.getUint32(12, true);
  const body = 16 + 8 * Math.ceil(headerLength / 8);
  const inBody = (size) => Math.min(body + size * random.below((bytes.length - 4 - body) / size), bytes.length - size);
  const digits = Array.from(bytes.keys()).filter((at) => at < body && bytes[at] >= 48 && bytes[at] <= 57);
  const changes = [
    () => view.setInt32(inBody(4), pick(INTEGERS), true),
    () => view.setFloat64(inBody(8), pick(DOUBLES), true),
    () => view.setInt32(inBody(4), view.getInt32(inBody(4), true), true),
    () => view.setUint8(inBody(1), random.below(256)),
    () => bytes.fill(0, inBody(4), inBody(4)),
    () => view.setUint8(pick(digits), 48 + random.below(10)),
    () => view.setUint8(8 + random.below(8 + headerLength), random.below(128)),
  ];
  for (let count = pick([1, 1, 2, 4]); count > 0; count--) pick(changes)();
  return sealed(random.below(20) ? bytes : bytes.slice(0, 20 + 8 * random.below((bytes.length - 20) / 8)));
}

/** Every [object, key] within a JSON value, with only a few entries of each long list. */
function placesIn(value, random) {
  if (typeof value !== 'object' || value === null) return [];
  const keys = Object.keys(value).filter((_, __, all) => !Array.isArray(value) || random.below(all.length) < 6);
  return keys.flatMap((key) => [[value, key], ...placesIn(value[key], random)]);
}

/** Tells whether the model was refused, at `load` or at its use. */
function isRefused(saved, X) {
  try {
    const model = load(saved);
    const figures = FIGURES.map((name) => model[name] ?? 0);
    expect(JSON.stringify([outputsOf(model, X), figures])).not.toMatch(/[[,:]null/);
    model.toText?.();
    expect(load(model.save()).kind).toBe(model.kind);
    return false;
  } catch (error) {
    if (!(error instanceof LanewiseError) || error.code === 'BACKEND_UNAVAILABLE') throw error;
    return true;
  }
}

beforeAll(() => void collectWarnings());
afterAll(() => configure({ onWarning: null }));

const fresh = SAVED_KINDS.map(({ kind, create, task, options }) => {
  const { records, y } = makeSample(task, 30);
  const fitted = () => create(options).fit(records, y);
  return { name: kind, records, bytesOf: () => fitted().save(), jsonOf: () => fitted().toJSON() };
});

/** Trees are saved in version 2, so those of version 1 come from its fixtures. */
const read = (name) => readFileSync(new URL(name, import.meta.url));
const earlier = readdirSync(new URL('v1', import.meta.url))
  .filter((name) => /(Tree|Forest|Boost|Search).*json/.test(name))
  .map((name) => {
    const { model, X } = JSON.parse(read(`v1/${name}`));
    const bytesOf = () => new Uint8Array(read(`v1/${model.kind}.bin`));
    return { name: `${model.kind} of version 1`, records: X, bytesOf, jsonOf: () => model };
  });

const imported = savedExamples().map(({ name, model, X }) => ({
  name,
  records: X,
  bytesOf: () => model.save(),
  jsonOf: () => model.toJSON(),
}));

describe.each([...fresh, ...earlier, ...imported])('a saved $name', ({ records, bytesOf, jsonOf }) => {
  it('is refused when it is cut short anywhere', () => {
    const bytes = bytesOf();
    const step = Math.ceil(bytes.length / 500);
    for (let length = 0; length < bytes.length; length += step) expect(isRefused(bytes.subarray(0, length))).toBe(true);
  });

  it('is refused or works with altered bytes and a right checksum', () => {
    const bytes = bytesOf();
    const random = new Random(3);
    expect(sealed(bytes.slice())).toEqual(bytes);
    const verdicts = Array.from({ length: CHANGES }, () => isRefused(changed(bytes, random), records));
    expect(new Set(verdicts)).toEqual(new Set([true, false]));
  });

  it('is refused or works with altered JSON', () => {
    const json = jsonOf();
    let refused = 0;
    for (const [parent, key] of placesIn(json, new Random(5))) {
      const original = parent[key];
      for (const value of JSON_VALUES) {
        parent[key] = value;
        refused += Number(isRefused(json, records));
      }
      parent[key] = original;
    }
    expect(refused).toBeGreaterThan(100);
  });
});
