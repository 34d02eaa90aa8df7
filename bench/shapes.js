// Every family on tables of other shapes, against scikit-learn, printed as JSON: node bench/shapes.js PYTHON

import { loadDataset } from './datasets.js';
import { importLanewise } from './library.js';
import { startNative } from './native.js';
import { errorRate } from './rows/trees.js';
import { head, toArrays, toRecords } from './tables.js';
import { median, millisecondsOf } from './timing.js';

const lanewise = await importLanewise();
const QUERIES = 2000;
const TURNS = 3;
/** In a turn, each side repeats for this long. */
const TURN_MS = 100;

const SHAPES = [
  { name: '20,000 × 32', dataset: 'plain' },
  { name: 'Wide: 1,000 × 4,000', dataset: 'wide' },
  { name: 'Tiny: 150 × 4', dataset: 'tiny' },
  { name: '100 classes', dataset: 'many-classes' },
  { name: '95% zeros, 200 columns', dataset: 'mostly-zeros' },
  { name: 'Four distinct values', dataset: 'few-values' },
  { name: 'Sorted', dataset: 'sorted' },
  { name: 'Arrays of arrays', dataset: 'plain', form: toArrays },
  { name: 'Records', dataset: 'plain', form: toRecords },
];

const modelsFor = (rows) => ({
  'k = 5': new lanewise.KNeighborsClassifier(),
  'k = 1,000': new lanewise.KNeighborsClassifier({ nNeighbors: Math.min(1000, rows >> 1) }),
  Tree: new lanewise.DecisionTreeClassifier(),
  Forest: new lanewise.RandomForestClassifier({ nEstimators: 10 }),
  AdaBoost: new lanewise.AdaBoostClassifier({ nEstimators: 10 }),
  Boosting: new lanewise.HistGradientBoostingClassifier({ maxIter: 10, earlyStopping: false }),
  Logistic: new lanewise.LogisticRegression(),
  Ridge: new lanewise.Ridge(),
  GaussianNB: new lanewise.GaussianNB(),
});

async function takeTurn(times, measure) {
  for (let spent = 0; spent < TURN_MS; spent += times.at(-1)) times.push(await measure());
}

const [python] = process.argv.slice(2);
const results = [];
for (const { name, dataset, form = (matrix) => matrix } of SHAPES) {
  const data = loadDataset(dataset);
  const size = Math.min(QUERIES, data.Q.rows);
  const [X, Q] = [data.X, head(data.Q, size)].map(form);
  const natives = await startNative(python, { name: 'shapes', dataset, size });
  const cells = [];
  for (const [peer, model] of Object.entries(modelsFor(data.X.rows))) {
    const isRidge = model.kind === 'Ridge';
    const [ours, theirs, answers] = [[], [], []];
    for (let turn = 0; turn < TURNS; turn++) {
      await takeTurn(ours, () =>
        millisecondsOf(() => {
          answers[0] = model.fit(X, (isRidge ? data.value : data.y).data).predict(Q);
        }),
      );
      await takeTurn(theirs, async () => {
        const { ms, answer } = await natives.run(peer);
        answers[1] = answer;
        return ms;
      });
    }
    const ok = isRidge
      ? answers[0].every((value, i) => Math.abs(value - answers[1][i]) < 1e-6)
      : errorRate(...answers, data).ok;
    cells.push({ ratio: median(theirs) / median(ours), ok });
  }
  natives.stop();
  results.push({ name, cells });
}
console.log(JSON.stringify(results));
