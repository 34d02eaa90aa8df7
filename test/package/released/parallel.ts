import { GaussianNB, NearestNeighbors, RandomForestClassifier, Ridge } from 'lanewise';
import {
  createPool,
  type JobOptions,
  type Pool,
  type PoolCrossValidateOptions,
  type PoolFitOptions,
  type PoolOptions,
} from 'lanewise/parallel';
import { amounts, type Size, same, shape, vector, weights, X, y } from './fixtures.js';

const options: PoolOptions = { workers: 2 };
const pool: Pool = createPool(options);
const signal = { aborted: false, addEventListener() {}, removeEventListener() {} };
const job: JobOptions = { signal, onProgress() {} };
const fitting: PoolFitOptions = { signal, onProgress() {}, sampleWeight: weights };
const validating: PoolCrossValidateOptions = {
  signal,
  onProgress() {},
  sampleWeight: weights,
  cv: 3,
  scoring: 'accuracy',
};
try {
  same(pool.workers, 2);
  const forest = await pool.fit(new RandomForestClassifier<Size>({ nEstimators: 4 }), X, y, fitting);
  same<Size[]>(await pool.predict(forest, X, job), y);
  shape(await pool.predictProba(forest, X, job), 60, 2);
  vector(await pool.predict(await pool.fit(new Ridge(), X, amounts), X), 60);
  same((await pool.kneighbors(await pool.fit(new NearestNeighbors(), X, null), X, 2, job)).k, 2);
  same((await pool.crossValidate(new GaussianNB(), X, y, validating)).scores, [1, 1, 1]);
} finally {
  await pool.close();
}
