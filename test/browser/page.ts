// What runs inside Chromium, on the built package. browser.test.ts calls these through `globalThis.jobs`.

import * as lanewise from '../../dist/index.js';
import { checkAgreement } from '../neighbors/agreement.js';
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
const atLoad = { found: new NearestNeighbors().fit(X).search(X[0], 9), info: backendInfo(), warnings };

globalThis.jobs = {
  atLoad: () => atLoad,
  agreement: (options) => checkAgreement(NearestNeighbors, options),
  trees: (criterion) => checkTreeAgreement(lanewise, criterion, 60),
  async mnist() {
    const model = new KNeighborsClassifier({ nNeighbors: 1, backend: 'wasm' }).fit(...(await fetchDigits('train')));
    return model.score(...(await fetchDigits('t10k')));
  },
};
