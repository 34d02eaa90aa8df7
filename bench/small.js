// Work on small data, in a fresh process: importing and a first prediction, then 150 × 4 on each backend.

import { median, millisecondsOf } from './timing.js';

const X = Array.from({ length: 150 }, (_, i) => [1, 2, 3, 5].map((j) => (i % 3) + Math.sin(i * j)));
const y = X.map((_, i) => i % 3);

const start = performance.now();
const lanewise = await import('../dist/index.js');
new lanewise.KNeighborsClassifier().fit(X, y).predictOne(X[0]);
const firstPrediction = performance.now() - start;

const KINDS = [
  'KNeighborsClassifier',
  'DecisionTreeClassifier',
  'RandomForestClassifier',
  'AdaBoostClassifier',
  'HistGradientBoostingClassifier',
  'LinearRegression',
  'LogisticRegression',
  'SGDClassifier',
  'GaussianNB',
];
const ratios = KINDS.map((kind) => {
  const times = { wasm: [], ts: [] };
  for (const until = performance.now() + 400; performance.now() < until || times.ts.length < 5; ) {
    for (const backend of ['wasm', 'ts']) {
      times[backend].push(millisecondsOf(() => new lanewise[kind]({ backend }).fit(X, y).predict(X)));
    }
  }
  return [kind, median(times.wasm) / median(times.ts)];
});
console.log(JSON.stringify({ firstPrediction, ratios: Object.fromEntries(ratios) }));
