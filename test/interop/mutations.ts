// Whatever is done to a model file, importModel gives a refusal or a model that works.

import { expect } from 'vitest';
import { Random } from '../../src/core/random.js';
import { LanewiseError, load } from '../../src/index.js';
import { importModel } from '../../src/interop/index.js';

const NUMBERS = '0 1 -1 2 3 7 -7 0.5 255 65536 2147483647 -2147483648 4294967296 1e15 1e308 -1e308 1e999 5e-324'.split(
  ' ',
);
const WORDS = [
  '',
  'NaN',
  'nan',
  'inf',
  '-inf',
  'null',
  'true',
  '"x"',
  '""',
  '[]',
  '{}',
  '[[]]',
  '[null]',
  '"__proto__"',
];

/** `text` has a character for each byte. */
function mutated(text, random) {
  const pick = (list) => list[random.below(list.length)];
  const at = random.below(text.length + 1);
  const replaceNext = (pattern, by) => text.slice(0, at) + text.slice(at).replace(pattern, by);
  const elsewhere = text.slice(random.below(text.length + 1));
  const number = /-?\d[\d.]*(e[-+]?\d+)?/i;
  return pick([
    () => replaceNext(number, pick(NUMBERS)),
    () => replaceNext(number, () => elsewhere.match(number)?.[0] ?? ''),
    () => replaceNext(number, pick(WORDS)),
    () => replaceNext(/\d/, String(random.below(10))),
    () => replaceNext(/"[^"]*"|\[[^[\]]*\]|\{[^{}]*\}/, pick([...WORDS, ...NUMBERS])),
    () => replaceNext(/[,\n][^,\n]*/, pick(['', '$&$&'])),
    () => replaceNext(/./s, () => String.fromCharCode(random.below(256))),
    () => replaceNext(/./s, pick(['\0', '\x01', '\x7f', '\x80', '\xff'])),
    () => text.slice(0, at) + text.slice(at + 1 + random.below(40)),
    () => text.slice(0, at) + elsewhere.slice(0, 1 + random.below(40)) + text.slice(at),
    () => (random.below(4) ? text.slice(0, at) + elsewhere : text.slice(0, at)),
  ])();
}

function attempt(codes, work) {
  try {
    work();
    return true;
  } catch (error) {
    if (error instanceof LanewiseError && codes.includes(error.code)) return false;
    throw error;
  }
}

/** Each of `files` is `{ contents, X, options? }`. A few rows and a small model keep this quick. */
export function checkMutations(files, count = 10_000) {
  const random = new Random(19);
  const texts = files.map(({ contents }) => Buffer.from(contents).toString('latin1'));
  const totals = { refused: 0, predicted: 0 };
  for (let i = 0; i < count; i++) {
    const { X, options } = files[i % files.length];
    let text = texts[i % files.length];
    for (let changes = random.below(4) ? 1 : 3; changes > 0; changes--) text = mutated(text, random);
    let model: ReturnType<typeof importModel>;
    const predict = () => {
      const results = [
        model.decisionFunction(X).data,
        model.classes.length ? model.predictProba(X).data : model.predict(X),
      ];
      if (results.some((values) => values.some(Number.isNaN))) throw new Error('It predicts NaN.');
      totals.predicted++;
    };
    try {
      const isImported = attempt(['INVALID_MODEL', 'LIMIT_EXCEEDED', ...(options ? ['INVALID_OPTION'] : [])], () => {
        model = importModel(Buffer.from(text, 'latin1'), options);
      });
      if (!isImported) totals.refused++;
      // The rows may no longer suit its columns.
      else attempt(['INVALID_DATA', 'LIMIT_EXCEEDED'], predict);
      if (isImported && random.below(8) === 0) load(model.save());
    } catch (cause) {
      throw new Error(`Mutation ${i}, of file ${i % files.length}: ${cause.message}`, { cause });
    }
  }
  expect(totals.refused).toBeGreaterThan(count / 20);
  expect(totals.predicted).toBeGreaterThan(count / 20);
}
