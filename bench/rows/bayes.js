import { createRequire } from 'node:module';
import { head, rowsOf, toArrays } from '../tables.js';

const require = createRequire(import.meta.url);

function fewerRows(data, rows) {
  return { ...data, X: head(data.X, rows), y: head(data.y, rows) };
}

function samePredictions(ours, theirs) {
  const share = ours.filter((label, i) => label === theirs[i]).length / ours.length;
  return { ok: share === 1, text: `${Math.floor(10_000 * share) / 100}% the same` };
}

/** As native/bayes.py spells them: a word for each number, with some capitals and punctuation. */
function documentsOf(X) {
  const word = (id, i) => `${i % 12 === 0 ? 'W' : 'w'}${id.toString(16)}${i % 12 === 11 ? '.' : ''}`;
  return rowsOf(X).map((ids) => Array.from(ids, word).join(' '));
}

function gaussian({ GaussianNB }, { X, y }, backend) {
  return () => new GaussianNB({ backend }).fit(X, y.data).predict(X);
}

const KS = Array.from({ length: 30 }, (_, i) => i + 1);

const common = { unit: 'rows', shrink: fewerRows, rivals: [], musts: {}, compare: samePredictions };

export default [
  {
    ...common,
    name: 'gaussian-nb',
    dataset: 'table-b',
    size: 200_000,
    referenceSize: 20_000,
    lanewise: gaussian,
    rivals: [
      {
        name: 'ml-naivebayes',
        size: 20_000,
        prepare({ X, y }) {
          const [rows, labels] = [toArrays(X), Array.from(y.data)];
          return () => {
            const model = new (require('ml-naivebayes').GaussianNB)();
            model.train(rows, labels);
            return model.predict(rows);
          };
        },
        // It predicts from the first two columns alone, so its answers cannot be ours.
        compare(ours, theirs, { y }) {
          const [a, b] = [ours, theirs].map(
            (labels) => labels.filter((label, i) => label === y.data[i]).length / y.rows,
          );
          return { ok: a >= b, text: `accuracy ${(100 * a).toFixed(1)}%, peer's ${(100 * b).toFixed(1)}%` };
        },
      },
    ],
    musts: { 'scikit-learn': 2 },
    coldStart: true,
    memoryMust: 1.5,
    scales: true,
  },
  {
    ...common,
    name: 'gaussian-nb-75',
    dataset: 'table-c',
    size: 150_000,
    lanewise: gaussian,
    musts: { 'scikit-learn': 2 },
  },
  {
    ...common,
    name: 'text',
    dataset: 'documents',
    size: 20_000,
    unit: 'documents',
    referenceSize: 2000,
    lanewise({ CountVectorizer, MultinomialNB, makePipeline }, { X, y }, backend) {
      const documents = documentsOf(X);
      return () => {
        const model = makePipeline(new CountVectorizer(), new MultinomialNB({ backend })).fit(documents, y.data);
        return () => model.predict(documents);
      };
    },
  },
  {
    ...common,
    name: 'select-k',
    dataset: 'table-a',
    size: 10_000,
    referenceSize: 1000,
    lanewise:
      ({ KNeighborsClassifier, selectK }, { X, y }, backend) =>
      () =>
        selectK(new KNeighborsClassifier({ backend }), X, y.data, { ks: KS }).scores,
    rivals: [
      {
        name: 'our GridSearchCV',
        must: 10,
        prepare({ X, y }, lanewise) {
          const { GridSearchCV, KNeighborsClassifier } = lanewise;
          const search = new GridSearchCV({ estimator: new KNeighborsClassifier(), paramGrid: { nNeighbors: KS } });
          return () => search.fit(X, y.data).cvResults.map(({ mean }) => mean);
        },
      },
    ],
    compare(ours, theirs) {
      const gap = Math.max(...ours.map((score, i) => Math.abs(score - theirs[i])));
      return { ok: gap < 1e-12, text: gap < 1e-12 ? 'the same 30 scores' : `scores differ by ${gap}` };
    },
  },
];
