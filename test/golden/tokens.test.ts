import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import * as lanewise from '../../src/index.js';
import { expectClose } from '../support/helpers.js';
import { toDense } from '../support/sparse.js';

const { documents, queries, cases } = JSON.parse(readFileSync(new URL('tokens.json', import.meta.url), 'utf8'));

it.each(cases)('$kind finds the terms of scikit-learn with $options', ({ kind, options, terms, fitted, later }) => {
  const vectorizer = new lanewise[kind](options);
  const counts = vectorizer.fitTransform(documents);
  expect(vectorizer.getFeatureNamesOut()).toEqual(terms);
  expectClose(toDense(counts), fitted);
  expectClose(toDense(lanewise.load(vectorizer.save()).transform(queries)), later);
});
