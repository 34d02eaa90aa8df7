// Classifies the 10,000 MNIST test digits by their nearest training digit.

import { backendInfo, KNeighborsClassifier } from 'lanewise';
import { loadMnist } from './mnist-data.js';

const BATCH = 1000;
const count = (value) => Math.round(value).toLocaleString('en-US');

const train = loadMnist('train');
const test = loadMnist('t10k');
console.log(`Backend: ${backendInfo().name}, ${backendInfo().relaxedSimd ? 'relaxed' : 'standard'} SIMD`);

let start = performance.now();
const model = new KNeighborsClassifier({ nNeighbors: 1, backend: 'wasm' }).fit(train.images, train.labels);
console.log(`Indexed ${count(model.size)} digits of 784 pixels in ${count(performance.now() - start)} ms`);

const { data, rows, cols } = test.images;
let right = 0;
start = performance.now();
for (let from = 0; from < rows; from += BATCH) {
  const batch = { data: data.subarray(from * cols, (from + BATCH) * cols), rows: BATCH, cols };
  right += model.predict(batch).filter((digit, i) => digit === test.labels[from + i]).length;
  console.log(`${count(from + BATCH).padStart(8)} of ${count(rows)} classified`);
}
const seconds = (performance.now() - start) / 1000;
console.log(`Accuracy: ${count(right)} of ${count(rows)} (${((100 * right) / rows).toFixed(2)}%)`);
console.log(`Speed: ${count(rows / seconds)} queries a second`);
