import { createRequire } from 'node:module';
import { rowsOf } from '../tables.js';
import { fewerQueries, K, oneByOne, sameAnswers } from './neighbors.js';

const require = createRequire(import.meta.url);
const RECALL = 0.95;

function filled({ VectorIndex }, X, backend) {
  const index = new VectorIndex({ dimensions: X.cols, backend });
  index.upsert(
    Array.from({ length: X.rows }, (_, id) => id),
    X,
  );
  return index;
}

function searchEach(index, Q, options) {
  const queries = rowsOf(Q);
  return () => queries.flatMap((query) => index.search(query, K, options).map(({ id }) => id));
}

/** The share of `truth` that was found. Both have K ids for each query. */
export function recallOf(found, truth) {
  const isTrue = (id, i) => truth.slice(i - (i % K), i - (i % K) + K).includes(Number(id));
  return Array.from(found).filter(isTrue).length / found.length;
}

function compareRecall(ours, theirs, { truth }) {
  const [own, peer] = [ours, theirs].map((found) => recallOf(found, truth.data));
  return { ok: own >= RECALL, text: `recall ${own.toFixed(3)}, peer's ${peer.toFixed(3)}` };
}

/** usearch fixes `ef` when an index is made, so each trial loads the graph again. */
function usearchGraph({ X, Q, truth }) {
  const { Index } = require('usearch');
  const make = (ef) =>
    new Index({ dimensions: X.cols, metric: 'cos', connectivity: 16, quantization: 'f32', expansion_search: ef });
  const path = `${require('node:os').tmpdir()}/lanewise-usearch-${process.pid}`;
  const built = make(K);
  built.add(
    BigUint64Array.from({ length: X.rows }, (_, id) => BigInt(id)),
    X.data,
    1,
  );
  built.save(path);
  const queries = rowsOf(Q).map((query) => query.slice());
  const searchAt = (ef) => {
    const index = make(ef);
    index.load(path);
    return () => queries.flatMap((query) => Array.from(index.search(query, K, 1).keys));
  };
  let [low, high] = [K - 1, 2048];
  while (high - low > 1) {
    const ef = Math.round(Math.sqrt(low * high));
    if (recallOf(searchAt(ef)(), truth.data) >= RECALL) high = ef;
    else low = ef;
  }
  const search = searchAt(high);
  require('node:fs').rmSync(path);
  return search;
}

function rowsOn(dataset) {
  const common = { dataset, unit: 'queries', shrink: fewerQueries };
  return [
    {
      ...common,
      name: `vectors-exact-${dataset}`,
      size: 100,
      perCall: true,
      lanewise: (lanewise, { X, Q }, backend) => searchEach(filled(lanewise, X, backend), Q),
      rivals: oneByOne('cosine').rivals.slice(0, 1),
      musts: { fastest: 3 },
      compare: sameAnswers,
    },
    {
      ...common,
      name: `vectors-recall-${dataset}`,
      size: 1000,
      perCall: true,
      lanewise: (lanewise, { X, Q }, backend) => searchEach(filled(lanewise, X, backend), Q, { recall: RECALL }),
      rivals: [{ name: 'usearch HNSW', must: 1, prepare: usearchGraph }],
      musts: { 'faiss HNSW': 1 },
      compare: compareRecall,
    },
    {
      ...common,
      name: `vectors-ready-${dataset}`,
      size: 1000,
      lanewise:
        (lanewise, { X, Q }, backend) =>
        () => {
          const index = filled(lanewise, X, backend);
          index.search(Q.data.subarray(0, Q.cols), K, { recall: RECALL });
          return searchEach(index, Q, { recall: RECALL });
        },
      rivals: [],
      musts: { 'faiss HNSW': 5 },
      compare: compareRecall,
    },
  ];
}

export default ['embeddings', 'glove'].flatMap(rowsOn);
