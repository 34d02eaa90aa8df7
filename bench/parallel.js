// The pool on two cores, printed as JSON: node bench/parallel.js [PYTHON]

import { isDeepStrictEqual } from 'node:util';
import { crossValidate, DecisionTreeClassifier, NearestNeighbors, RandomForestClassifier } from '../dist/index.js';
import { createPool } from '../dist/parallel/index.js';
import { loadDataset } from './datasets.js';
import { startNative } from './native.js';
import { median } from './timing.js';

const LEAST_ROUNDS = 7;
const LEAST_MS = 20_000;
const NATIVE_ROUNDS = 3;
const [python] = process.argv.slice(2);
const { X, y } = loadDataset('table-a');
const forest = new RandomForestClassifier({ nEstimators: 20 });
const tree = new DecisionTreeClassifier();

async function timed(run) {
  const start = performance.now();
  const answer = await run();
  return { ms: performance.now() - start, answer };
}

/** The longest gap between the ticks of a 1 ms timer, during a new pool's first fit. */
async function longestStall() {
  const pool = createPool({ workers: 2 });
  let [last, longest] = [performance.now(), 0];
  const tick = () => {
    longest = Math.max(longest, performance.now() - last);
    last = performance.now();
  };
  const timer = setInterval(tick, 1);
  await pool.fit(forest.clone({ nEstimators: 100 }), X, y.data);
  tick();
  clearInterval(timer);
  await pool.close();
  return longest;
}

const stall = await longestStall();
const vectors = loadDataset('gaussian-128');
const index = new NearestNeighbors().fit(vectors.X);

// A new wrapper of X each time, so that the pool copies and sends the rows as it would new ones.
const WORK = [
  {
    name: 'pool-forest',
    dataset: 'table-a',
    direct: () => forest.clone().fit(X, y.data),
    pooled: (pool) => pool.fit(forest, { ...X }, y.data),
  },
  {
    name: 'pool-knn',
    dataset: 'gaussian-128',
    direct: () => index.kneighbors(vectors.Q, 10),
    pooled: (pool) => pool.kneighbors(index, vectors.Q, 10),
  },
  {
    name: 'pool-folds',
    dataset: 'table-a',
    direct: () => crossValidate(tree, X, y.data, { cv: 10 }),
    pooled: (pool) => pool.crossValidate(tree, { ...X }, y.data, { cv: 10 }),
  },
];

const rows = [];
for (const work of WORK) {
  const pool = createPool({ workers: 2 });
  const runs = [work.direct, () => work.pooled(pool)];
  const answers = [];
  for (const run of runs) answers.push(await run());
  const times = [[], [], [], []];
  for (const start = performance.now(); times[0].length < LEAST_ROUNDS || performance.now() - start < LEAST_MS; )
    for (const [i, run] of runs.entries()) times[i].push((await timed(run)).ms);
  await pool.close();
  if (python) {
    const natives = await startNative(python, { ...work, size: 0 });
    // Ten folds take scikit-learn over a minute.
    for (let round = 0; round < (work.name === 'pool-folds' ? 1 : NATIVE_ROUNDS); round++) {
      for (const [i, peer] of natives.peers.entries()) times[2 + i].push((await natives.run(peer)).ms);
    }
    natives.stop();
  }
  const [one, two, peerOne, peerTwo] = times.map(median);
  const isSame = isDeepStrictEqual(...answers.map((answer) => answer.save?.() ?? answer));
  rows.push({ row: work.name, one, two, peerOne, peerTwo, isSame });
}
console.log(JSON.stringify({ rows, stall }));
