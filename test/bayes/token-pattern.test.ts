import { runInNewContext } from 'node:vm';
import { expect, it } from 'vitest';
import { CountVectorizer, GridSearchCV, load, MultinomialNB, makePipeline, TfidfVectorizer } from '../../src/index.js';
import { createPool } from '../../src/parallel/index.js';
import { expectError } from '../support/helpers.js';
import { toDense } from '../support/sparse.js';

const termsOf = (tokenPattern, text) => new CountVectorizer({ tokenPattern }).fit([text]).getFeatureNamesOut();

it('keeps Hindi words whole with a pattern that takes marks', () => {
  const patterns = [/[\p{L}\p{M}]+/u, /[\w\p{M}]+/gu, '[\\p{L}\\p{M}]+', runInNewContext('/\\S+/')];
  for (const pattern of patterns) expect(termsOf(pattern, 'किताब अच्छी है')).toEqual(['अच्छी', 'किताब', 'है']);
});

it('skips empty matches, and a group that took no part', () => {
  expect(termsOf(/\d*/, 'a 12 🙂 3')).toEqual(['12', '3']);
  expect(termsOf(/#(\w+)|\w+/, 'no #yes')).toEqual(['yes']);
});

it('refuses at once a pattern that it cannot use', () => {
  const faults = [
    ['[a', /not a regular expression/],
    ['a)(b', /not a regular expression/],
    ['a\\', /not a regular expression/],
    [/(a)(b)/, /more than one capturing group/],
    [/a/y, /only the flags/],
    ['(?x)a', /only the flags/],
    ['', /must be a RegExp/],
    [(text) => text.split(' '), /must be a RegExp/],
  ];
  for (const [tokenPattern, message] of faults) {
    expectError(() => new TfidfVectorizer({ tokenPattern }), 'INVALID_OPTION', /tokenPattern/, message);
  }
  expectError(() => termsOf(/\d+/, 'no digits'), 'INVALID_DATA', /a match of tokenPattern/);
});

it('saves a RegExp with its flags, and nothing for the default', () => {
  const fitted = new CountVectorizer({ tokenPattern: /[a-c/]+/gi, lowercase: false }).fit(['AB/c x']);
  for (const copy of [load(fitted.save()), load(JSON.stringify(fitted)), fitted.clone().fit(['AB/c'])]) {
    expect(toDense(copy.transform(['xAB/cx AB/c']))).toEqual([[2]]);
  }
  expect(JSON.stringify(makePipeline(new TfidfVectorizer()).fit(['some words']))).not.toMatch('tokenPattern');
});

it('searches over patterns, in the pool too, and saves the search', async () => {
  // Only a word of one letter tells the classes apart.
  const y = Array.from({ length: 20 }, (_, i) => 'ab'[i % 2]);
  const X = y.map((label) => `grade ${label}`);
  const search = new GridSearchCV({
    estimator: makePipeline(new CountVectorizer(), new MultinomialNB()),
    paramGrid: { 'CountVectorizer.tokenPattern': [null, /\w{3}/, /\w+/] },
  });
  expect(search.fit(X, y).bestParams).toEqual({ 'CountVectorizer.tokenPattern': /\w+/ });
  expect(load(search.save()).predict(X)).toEqual(y);
  const pool = createPool({ workers: 2 });
  try {
    const fitted = await pool.fit(search.clone(), X, y);
    expect(fitted.save()).toEqual(search.save());
    expect(await pool.predict(fitted, X)).toEqual(y);
  } finally {
    await pool.close();
  }
});
