import { describe, expect, it } from 'vitest';
import { CountVectorizer, load, MultinomialNB, makePipeline, TfidfVectorizer } from '../../src/index.js';
import { expectError } from '../support/helpers.js';

const vocabulary = ['tea', 'cake'];
const documents = ['Cake and tea and cake', 'coffee', 'tea'];
const entries = ({ data, indices, indptr }) => [data, indices, indptr].map((values) => Array.from(values));
const COUNTS = [
  [1, 2, 1],
  [0, 1, 0],
  [0, 2, 2, 3],
];

describe('a given vocabulary', () => {
  it('lets a CountVectorizer transform, clone and save without a fit', () => {
    const counter = new CountVectorizer({ vocabulary });
    for (const each of [counter, counter.clone(), load(counter.save()), load(counter.toJSON())]) {
      expect(entries(each.transform(documents))).toEqual(COUNTS);
    }
    expect(counter.save()).toEqual(counter.clone().fit(documents).save());
    expectError(() => counter.clone({ vocabulary: null }).transform(documents), 'NOT_FITTED');
  });

  it('works in a pipeline that was never fitted', () => {
    const counter = new CountVectorizer({ vocabulary });
    expect(entries(makePipeline(counter).transform(documents))).toEqual(COUNTS);
    const bayes = new MultinomialNB().fit(counter.transform(['tea', 'cake']), ['drink', 'food']);
    expect(load(makePipeline(counter, bayes).save()).predict(['more cake', 'tea'])).toEqual(['food', 'drink']);
  });

  it.each([CountVectorizer, TfidfVectorizer])('names the columns before a fit', (Type) => {
    expect(new Type({ vocabulary }).getFeatureNamesOut()).toEqual(vocabulary);
    expect(Object.fromEntries(new Type({ vocabulary }).vocabulary)).toEqual({ tea: 0, cake: 1 });
    expectError(() => new Type().getFeatureNamesOut(), 'NOT_FITTED');
  });

  it('leaves a TfidfVectorizer its weights to learn', () => {
    const weigher = new TfidfVectorizer({ vocabulary });
    for (const use of [() => weigher.transform(documents), () => weigher.save(), () => weigher.idf]) {
      expectError(use, 'NOT_FITTED');
    }
  });
});
