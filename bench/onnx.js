// ONNX Runtime from Node, one row a call, on the model and the encoded rows that the Python side has left in the cache.

import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { CACHE } from './datasets.js';
import { rowsOf } from './tables.js';

/** Gives a function that runs once, and returns the time and the answer. */
export async function startOnnx({ name, size }) {
  const { InferenceSession, Tensor } = createRequire(import.meta.url)('onnxruntime-node');
  const session = await InferenceSession.create(`${CACHE}/${name}.onnx`, {
    intraOpNumThreads: 1,
    interOpNumThreads: 1,
  });
  const data = new Float32Array(Uint8Array.from(readFileSync(`${CACHE}/${name}.onnx-rows`)).buffer);
  const queries = rowsOf({ data, rows: size, cols: data.length / size });
  return async () => {
    const answer = [];
    const start = performance.now();
    for (const query of queries) {
      const { label } = await session.run({ X: new Tensor('float32', query, [1, query.length]) }, ['label']);
      answer.push(Number(label.data[0]));
    }
    return { ms: performance.now() - start, answer };
  };
}
