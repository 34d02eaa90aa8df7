import { expect, it } from 'vitest';
import { openSaved } from '../../src/core/saved/format.js';
import * as lanewise from '../../src/index.js';
import { encodePayload } from '../../src/parallel/executor.js';
import { poolOn } from '../../src/parallel/pool.js';
import { PayloadCache, runTask } from '../../src/parallel/tasks.js';
import { makeSample } from '../conformance/sample.js';

const { records, y } = makeSample('classify', 60);

/** Runs tasks in this thread, on payloads that it knows only as bytes under their hashes. */
function byteExecutor(cache = new PayloadCache()) {
  const hashes = new Set();
  const fetch = async ([payload]) => {
    const { hash, bytes } = await encodePayload(payload);
    if (!hashes.has(hash)) cache.put(hash, openSaved(bytes).values.state);
    hashes.add(hash);
    return cache.get(hash);
  };
  const submit = async ({ task, payloads, resolve, reject }) =>
    Promise.all(payloads.map(fetch))
      .then((entries) => resolve(runTask(task, entries, () => null)))
      .catch(reject);
  return { hashes, size: 2, submit, dropUnwanted() {}, release() {}, async close() {} };
}

it('gives the same results on an executor that names data by its hash, and stores equal data once', async () => {
  const executor = byteExecutor();
  const pool = poolOn(executor);
  const estimator = new lanewise.RandomForestClassifier({ nEstimators: 3, treeWeights: 'holdout' });
  const search = new lanewise.GridSearchCV({ estimator, paramGrid: { maxDepth: [1, 3] }, cv: 2 });
  const model = lanewise.makePipeline(new lanewise.StandardScaler(), search);
  const fitted = await pool.fit(model, records, y);
  const stored = executor.hashes.size;
  await pool.fit(model, structuredClone(records), y);
  expect(executor.hashes.size).toBe(stored);
  expect(fitted.save()).toEqual(model.fit(records, y).save());
  expect(await pool.predict(fitted, records)).toEqual(model.predict(records));
});
