// What runs inside Chromium, on the built package. browser.test.ts calls these through `globalThis.jobs`.

import * as lanewise from '../../dist/index.js';
import { importModel } from '../../dist/interop/index.js';
import { createPool } from '../../dist/parallel/index.js';
import { makeSample } from '../conformance/sample.js';
import { checkAgreement, checkSketchAgreement } from '../neighbors/agreement.js';
import { checkIndexAgreement } from '../neighbors/index-agreement.js';
import { checkPoolAgreement } from '../parallel/agreement.js';
import { checkTreeAgreement } from '../tree/agreement.js';

const { backendInfo, configure, KNeighborsClassifier, NearestNeighbors } = lanewise;

async function fetchDigits(part) {
  const bytes = async (name) => new Uint8Array(await (await fetch(`/${part}-${name}-ubyte`)).arrayBuffer());
  const labels = (await bytes('labels-idx1')).subarray(8);
  return [{ data: (await bytes('images-idx3')).subarray(16), rows: labels.length, cols: 784 }, labels];
}

// Run as the page loads: code that a test driver evaluates is exempt from the page's policy.
const warnings = [];
configure({ onWarning: (message) => warnings.push(message) });
const X = Array.from({ length: 300 }, (_, i) => Array.from({ length: 20 }, (_, j) => (i * j * j + i) % 17));
const atLoad = {
  found: new NearestNeighbors().fit(X).search(X[0], 9),
  info: backendInfo(),
  warnings: warnings.slice(),
};

const fitInPool = createPool({ workerUrl: new URLSearchParams(location.search).get('workerUrl') ?? undefined })
  .fit(new NearestNeighbors(), X)
  .then(
    ({ size }) => size,
    ({ code, message }) => ({ code, message }),
  );

globalThis.jobs = {
  atLoad: () => atLoad,
  agreement: (options) => checkAgreement(NearestNeighbors, options),
  sketches: (metric) => checkSketchAgreement(NearestNeighbors, metric),
  cells: (metric) => checkIndexAgreement(lanewise.VectorIndex, metric),
  trees: (criterion) => checkTreeAgreement(lanewise, criterion, 60),
  async pool(workers) {
    const pool = createPool({ workers });
    const comparisons = await checkPoolAgreement(lanewise, pool, makeSample('classify')).finally(pool.close);
    return { comparisons, isolated: crossOriginIsolated };
  },
  async abortedPool() {
    const [pool, controller] = [createPool({ workers: 1 }), new AbortController()];
    const endless = new lanewise.HistGradientBoostingRegressor({
      maxIter: 100_000,
      minSamplesLeaf: 1,
      learningRate: 1e-6,
    });
    const options = { signal: controller.signal, onProgress: () => controller.abort() };
    const error = await pool.fit(endless, X, Array.from(X.keys()), options).catch((thrown) => thrown);
    return [error.name, (await pool.fit(new NearestNeighbors(), X)).size];
  },
  async imported({ contents, X: rows }) {
    const [model, pool] = [importModel(new TextEncoder().encode(contents)), createPool({ workers: 2 })];
    const pooled = await pool.predictProba(model, rows).finally(pool.close);
    return [model.predictProba(rows), lanewise.load(model.save()).predictProba(rows), pooled].map(({ data }) => [
      ...data,
    ]);
  },
  fitInPool: () => fitInPool,
  async mnist() {
    const model = new KNeighborsClassifier({ nNeighbors: 1, backend: 'wasm' }).fit(...(await fetchDigits('train')));
    return model.score(...(await fetchDigits('t10k')));
  },
};
