import { createRequire } from 'node:module';
import { head, rowsOf, toArrays } from '../tables.js';

const require = createRequire(import.meta.url);
export const K = 10;
const hasRelaxedSimd = Number.parseInt(process.versions.node, 10) >= 22;

export function fewerQueries(data, rows) {
  return { ...data, Q: head(data.Q, rows) };
}

/** Peers that work in float32 may swap two neighbours that nearly tie. */
export function sameAnswers(ours, theirs) {
  const share = Array.from(ours).filter((value, i) => value === Number(theirs[i])).length / ours.length;
  return { share, ok: share >= 0.999, text: `${Math.floor(10_000 * share) / 100}% the same` };
}

// Each peer takes (X, k, metric), and gives a function from a matrix of queries to their neighbours' ids.

function usearch(X, k, metric) {
  const { exactSearch } = require('usearch');
  // It ignores a view's offset, so each query is copied.
  return (Q) => exactSearch(X.data, Q.data.slice(), X.cols, k, metric === 'cosine' ? 'cos' : 'l2sq', 1).keys;
}

async function startTfjs() {
  const tf = require('@tensorflow/tfjs-core');
  require('@tensorflow/tfjs-backend-wasm');
  tf.env().set('WASM_HAS_MULTITHREAD_SUPPORT', false);
  await tf.setBackend('wasm');
  return tf;
}

async function tfjsManhattan(X, k) {
  const tf = await startTfjs();
  const rows = tf.tensor2d(Float32Array.from(X.data), [X.rows, X.cols]);
  const nearest = (query) => tf.topk(tf.neg(tf.sum(tf.abs(tf.sub(rows, query.slice())), 1)), k).indices.dataSync();
  return (Q) => rowsOf(Q).flatMap((query) => Array.from(tf.tidy(() => nearest(query))));
}

async function tfjs(X, k, metric) {
  const tf = await startTfjs();
  const [columns, bias] = tf.tidy(() => {
    const rows = tf.tensor2d(Float32Array.from(X.data), [X.rows, X.cols]);
    const squares = tf.sum(tf.square(rows), 1);
    if (metric === 'cosine') return [tf.div(tf.transpose(rows), tf.sqrt(squares))];
    return [tf.transpose(rows), tf.mul(squares, -0.5)];
  });
  return (Q) =>
    tf.tidy(() => {
      const products = tf.matMul(tf.tensor2d(Float32Array.from(Q.data), [Q.rows, Q.cols]), columns);
      return tf.topk(bias ? tf.add(products, bias) : products, k).indices.dataSync();
    });
}

function staticKdTree(X, k) {
  const tree = require('static-kdtree')(toArrays(X));
  return (Q) => toArrays(Q).flatMap((query) => tree.knn(query, k));
}

export function oneByOne(metric) {
  const rival = (name, peer) => ({
    name,
    async prepare({ X, Q }) {
      const search = await peer(X, K, metric);
      const queries = rowsOf(Q).map((data) => ({ data, rows: 1, cols: Q.cols }));
      return () => queries.flatMap((query) => Array.from(search(query)));
    },
  });
  return {
    name: metric === 'cosine' ? 'knn-one-cosine' : 'knn-one',
    dataset: 'gaussian-128',
    size: 100,
    unit: 'queries',
    perCall: true,
    shrink: fewerQueries,
    lanewise({ NearestNeighbors }, { X, Q }, backend) {
      const index = new NearestNeighbors({ metric, backend }).fit(X);
      const queries = rowsOf(Q);
      return () => queries.flatMap((query) => index.search(query, K).map(({ id }) => id));
    },
    referenceSize: 5,
    rivals: [rival('usearch exact', usearch), rival('tfjs-wasm', tfjs)],
    musts: { faiss: 3, NumPy: 3 },
    compare: sameAnswers,
  };
}

function batchRival(name, peer, size) {
  return {
    name,
    size,
    async prepare({ X, Q }) {
      const search = await peer(X, K, 'euclidean');
      return () => search(Q);
    },
  };
}

function batchSearch(metric) {
  return ({ NearestNeighbors }, { X, Q }, backend) => {
    const index = new NearestNeighbors({ metric, backend }).fit(X);
    return () => index.kneighbors(Q, K).ids;
  };
}

const common = { unit: 'queries', shrink: fewerQueries, compare: sameAnswers };

const batch = {
  ...common,
  name: 'knn-batch',
  dataset: 'gaussian-128',
  size: 1000,
  lanewise: batchSearch('euclidean'),
  referenceSize: 10,
  rivals: [batchRival('usearch exact', usearch, 200), batchRival('tfjs-wasm', tfjs)],
  musts: { 'scikit-learn': 1.6, ...(hasRelaxedSimd && { faiss: 1.1 }) },
  coldStart: true,
  memoryMust: 3,
  scales: true,
};

const glove = {
  ...common,
  name: 'knn-glove',
  dataset: 'glove',
  size: 1000,
  lanewise: batchSearch('euclidean'),
  referenceSize: 5,
  rivals: [batchRival('usearch exact', usearch, 100), batchRival('tfjs-wasm', tfjs, 250)],
  musts: {},
};

const clusters = {
  ...common,
  name: 'knn-clusters',
  dataset: 'clusters',
  size: 600,
  lanewise: batchSearch('euclidean'),
  referenceSize: 5,
  rivals: [],
  musts: { 'scikit-learn': 1.6, fastest: 1.6 },
  // Far from the origin, float32 products swap more near ties. Such a peer does not count, and another must agree.
  compare(ours, theirs) {
    const { share, ok, text } = sameAnswers(ours, theirs);
    return { ok: share >= 0.99, isPeerOff: !ok, text };
  },
};

const manhattan = {
  ...common,
  name: 'knn-manhattan',
  dataset: 'gaussian-128',
  size: 100,
  lanewise: batchSearch('manhattan'),
  referenceSize: 10,
  rivals: [batchRival('tfjs-wasm', tfjsManhattan, 10)],
  musts: { 'scikit-learn': 4 },
};

const mnistRival = (name, peer, size) => ({
  name,
  size,
  async prepare({ X, y, Q }) {
    const search = await peer(X, 1, 'euclidean');
    return () => Array.from(search(Q), (id) => y.data[Number(id)]);
  },
});

const mnist = {
  ...common,
  name: 'knn-mnist',
  dataset: 'mnist',
  size: 10_000,
  lanewise({ KNeighborsClassifier }, { X, y, Q }, backend) {
    const model = new KNeighborsClassifier({ nNeighbors: 1, backend }).fit(X, y.data);
    return () => model.predict(Q);
  },
  referenceSize: 10,
  rivals: [mnistRival('usearch exact', usearch, 100), mnistRival('tfjs-wasm', tfjs, 500)],
  musts: { 'scikit-learn': 1.2 },
  compare(ours, theirs, { truth }) {
    const { ok, text } = sameAnswers(ours, theirs);
    if (ours.length < truth.rows) return { ok, text };
    const right = ours.filter((digit, i) => digit === truth.data[i]).length;
    return { ok: ok && right === 9691, text: `${text}, ${right.toLocaleString('en-US')} right` };
  },
  coldStart: true,
  memoryMust: 3,
};

const threeDimensions = {
  ...common,
  name: 'knn-3d',
  dataset: 'gaussian-3',
  size: 50_000,
  lanewise: (lanewise, data, backend) => () => batchSearch('euclidean')(lanewise, data, backend)(),
  referenceSize: 100,
  rivals: [
    {
      name: 'static-kdtree',
      prepare:
        ({ X, Q }) =>
        () =>
          staticKdTree(X, K)(Q),
    },
  ],
  musts: { SciPy: 1.2 },
  coldStart: true,
  scales: true,
};

export default [oneByOne('euclidean'), oneByOne('cosine'), batch, mnist, glove, clusters, manhattan, threeDimensions];
