import { describe, expect, it } from 'vitest';
import * as lanewise from '../../src/index.js';
import { BACKENDS, expectClose } from '../support/helpers.js';
import { toDense, toSparse } from '../support/sparse.js';
import golden from './bayes.json';

const { models, vectorizers, tables } = golden;
const FORMS = { dense: (rows) => rows, sparse: toSparse };

describe.each(BACKENDS.flatMap((backend) => Object.keys(FORMS).map((form) => [backend, form])))(
  'on %s, %s',
  (backend, form) => {
    it.each(models.cases)('$kind $options', ({ kind, options, sampleWeight, fitted, ...expected }) => {
      const rows = models.data[kind];
      const Q = FORMS[form](rows.slice(70));
      const [whole, inPieces] = [0, 1].map(() => new lanewise[kind]({ ...options, backend }));
      whole.fit(FORMS[form](rows.slice(0, 70)), models.y, { sampleWeight: sampleWeight ?? undefined });
      for (const piece of [
        [0, 1],
        [1, 3],
        [3, 40],
        [40, 70],
      ]) {
        inPieces.partialFit(FORMS[form](rows.slice(...piece)), models.y.slice(...piece), {
          classes: [0, 1, 2],
          sampleWeight: sampleWeight?.slice(...piece),
        });
      }
      for (const model of [whole, inPieces]) {
        expect(model.predict(Q)).toEqual(expected.predict);
        expectClose(model.predictProba(Q), expected.predictProba);
        expectClose(model.predictLogProba(Q), expected.predictLogProba);
        for (const [name, value] of Object.entries(fitted)) {
          expectClose(
            [model[name]].flat().flatMap((part) => Array.from(part.data ?? part)),
            value.flat(2),
          );
        }
      }
    });
  },
);

it.each(vectorizers.cases)('$kind $options', ({ kind, options, terms, fitted, later }) => {
  const vectorizer = new lanewise[kind](options);
  expectClose(toDense(vectorizer.fitTransform(vectorizers.documents)), fitted);
  expect(vectorizer.getFeatureNamesOut()).toEqual(terms);
  expect(vectorizer.vocabulary.get(terms[1])).toBe(1);
  expectClose(toDense(vectorizer.transform(vectorizers.queries)), later);
});

it.each(tables.cases)('$kind $options', ({ kind, options, later }) => {
  const cells = Array.from(new lanewise[kind](options).fit(tables.X).transform(tables.Q).data);
  expect(cells.map(Number.isNaN)).toEqual(later.flat().map((cell) => cell === null));
  expectClose(
    cells.filter((cell) => !Number.isNaN(cell)),
    later.flat().filter((cell) => cell !== null),
    1e-11,
  );
});
