import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import {
  CountVectorizer,
  crossValidate,
  KNeighborsClassifier,
  MultinomialNB,
  makePipeline,
  SimpleImputer,
  StandardScaler,
} from '../../src/index.js';
import { ROOT, runFresh } from '../support/helpers.js';
import { describeWithData, readRecords, splitTarget } from '../support/shared-data.js';

function expectSameInFreshProcess(model, row) {
  const folder = mkdtempSync(join(tmpdir(), 'lanewise-'));
  try {
    writeFileSync(join(folder, 'model'), model.save());
    const answer = runFresh(`
      import { readFileSync } from 'node:fs';
      import { load } from 'lanewise';
      const model = load(readFileSync(${JSON.stringify(join(folder, 'model'))}));
      const row = ${JSON.stringify(row)};
      console.log(JSON.stringify([model.predictOne(row), model.predictProba([row]).toArray()]));`);
    expect(answer).toEqual([model.predictOne(row), model.predictProba([row]).toArray()]);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

it('takes raw penguin records to a model that another process loads', () => {
  const penguins = JSON.parse(readFileSync(`${ROOT}/node_modules/vega-datasets/data/penguins.json`, 'utf8'));
  const { X, y } = splitTarget(penguins, 'Species');
  const model = makePipeline(new SimpleImputer(), new StandardScaler(), new KNeighborsClassifier());
  expect(crossValidate(model, X, y).mean).toBeGreaterThan(0.98);
  const row = { ...X[300], 'Body Mass (g)': null };
  expect(model.fit(X, y).predictOne(row)).toBe('Gentoo');
  expectSameInFreshProcess(model, row);
});

describeWithData('SMS spam', () => {
  it('goes from text to a model that another process loads', () => {
    const messages = readRecords('sms-spam.csv', { text: false });
    const [texts, labels] = ['text', 'label'].map((name) => messages.map((message) => message[name]));
    const model = makePipeline(new CountVectorizer(), new MultinomialNB());
    expect(crossValidate(model, texts, labels).mean).toBeGreaterThan(0.98);
    const message = 'WINNER! Claim your £900 prize now';
    expect(model.fit(texts, labels).predictOne(message)).toBe('spam');
    expectSameInFreshProcess(model, message);
  });
});
