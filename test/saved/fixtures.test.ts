// A model saved by a release loads in every later one. The files under v1/ are therefore never rewritten.
// For a new estimator, run the tests once with LANEWISE_ADD_FIXTURES=1, and commit the two files.

import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { Learner } from '../../src/core/learner.js';
import * as lanewise from '../../src/index.js';
import { outputsOf, SAVED_KINDS } from '../conformance/estimators.js';
import { makeSample } from '../conformance/sample.js';
import { BACKENDS } from '../support/helpers.js';

const file = (name) => new URL(`v1/${name}`, import.meta.url);

function addFixture({ create, kind, task, options }) {
  const { records, y } = makeSample(task, 40);
  const model = create(options).fit(records, y);
  model.remove?.([3, 39]);
  const X = makeSample(task, 6, 1).records;
  writeFileSync(file(`${kind}.bin`), model.save());
  writeFileSync(file(`${kind}.json`), `${JSON.stringify({ model, X, outputs: outputsOf(model, X) })}\n`);
}

if (process.env.LANEWISE_ADD_FIXTURES) {
  for (const entry of SAVED_KINDS) if (!existsSync(file(`${entry.kind}.bin`))) addFixture(entry);
}

/** The backends add the terms of a linear or naive Bayes model in different orders. */
function toRounding(outputs) {
  return JSON.parse(JSON.stringify(outputs), (_, value) =>
    typeof value === 'number' ? expect.closeTo(value, 11) : value,
  );
}

const kinds = readdirSync(file(''))
  .filter((name) => name.endsWith('.bin'))
  .map((name) => name.slice(0, -4));

it('has a fixture of format version 1 for every estimator and transformer', () => {
  const exported = Object.keys(lanewise).filter((name) => lanewise[name].prototype instanceof Learner);
  expect(kinds.sort()).toEqual([...exported, 'Pipeline'].sort());
  expect(kinds).toEqual(SAVED_KINDS.map(({ kind }) => kind).sort());
});

describe.each(kinds)('a %s in format version 1', (kind) => {
  const { model: json, X, outputs } = JSON.parse(readFileSync(file(`${kind}.json`), 'utf8'));

  it.each(BACKENDS)('loads whole on %s, and gives the answers it gave when saved', (backend) => {
    for (const saved of [readFileSync(file(`${kind}.bin`)), json]) {
      const model = lanewise.load(saved, { backend });
      expect(outputsOf(model, X)).toEqual(model.coef || model.classCount ? toRounding(outputs) : outputs);
      expect(model.toJSON()).toMatchObject(json);
    }
  });
});
