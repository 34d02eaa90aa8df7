import {
  KNeighborsClassifier,
  type KNeighborsOptions,
  KNeighborsRegressor,
  NearestNeighbors,
  type NearestNeighborsOptions,
  type Neighbor,
  type NeighborTable,
  type SearchOptions,
} from 'lanewise';
import { amounts, check, same, shape, vary, vector, X, y } from './fixtures.js';

const indexOptions: NearestNeighborsOptions = {
  backend: 'auto',
  randomState: 1,
  categoricalFeatures: [],
  nNeighbors: 3,
  metric: 'euclidean',
  algorithm: 'auto',
};
const options: KNeighborsOptions = {
  backend: 'auto',
  randomState: 1,
  categoricalFeatures: [],
  nNeighbors: 3,
  metric: 'manhattan',
  algorithm: 'brute',
  weights: 'distance',
};
export const index = new NearestNeighbors(indexOptions).fit(X, { onProgress() {} }).fit(X, null, { onProgress() {} });
export const neighborClassifier = new KNeighborsClassifier(options).fit(X, y, { onProgress() {} });
export const neighborRegressor = new KNeighborsRegressor(options).fit(X, amounts, { onProgress() {} });
vary(neighborClassifier, {
  backend: ['wasm', 'ts'],
  metric: ['hamming', 'cosine'],
  algorithm: ['kd_tree'],
  weights: ['uniform'],
});
shape(neighborClassifier.predictProba(X), 60, 2);

same<number[]>(
  [
    ...index.add([[50, 50]]),
    ...neighborClassifier.add([[50, 50]], ['large']),
    ...neighborRegressor.add([[50, 50]], [1]),
  ],
  [60, 60, 60],
);
index.update(60, [90, 90]);
neighborClassifier.update(60, [90, 90], 'small');
neighborRegressor.update(60, [90, 90], 2);

const odd: SearchOptions = { filter: (id: number) => id % 2 === 1 };
for (const model of [index, neighborClassifier, neighborRegressor]) {
  const table: NeighborTable = model.kneighbors([[90, 90]], 2);
  same([(table.ids satisfies Int32Array)[0], table.k, model.kneighbors(X).k], [60, 2, 3]);
  vector(table.distances, 2);
  const nearest: Neighbor = model.search([90, 90])[0];
  same([nearest.id, nearest.distance], [60, 0]);
  check(model.search(X[0], 4, odd).every(({ id }) => id % 2 === 1));
  same([model.searchRadius([90, 90], 1).length, model.searchRadius([90, 90], 1, odd).length], [1, 0]);
  model.remove(60);
  model.remove(new Set([58, 59]));
  same(model.size, 58);
}
