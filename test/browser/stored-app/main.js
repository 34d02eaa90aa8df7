// The page of the stored index's tests and benchmark, which reach all this through `globalThis`.

import { LanewiseError, VectorIndex } from 'lanewise';
import { deleteIndex, openIndex } from 'lanewise/vectors';
import { embeddings, randomStream } from './embeddings.js';

const range = (from, length) => Array.from({ length }, (_, i) => from + i);

const outcomeOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

Object.assign(globalThis, {
  deleteIndex,
  embeddings,
  openIndex,
  randomStream,
  range,
  VectorIndex,

  /** Stores the rows of these numbers. */
  put: (index, from, rows) =>
    index.upsert(
      range(from, rows),
      embeddings(from, rows, index.options.dimensions),
      range(from, rows).map((id) => ({ group: id % 10 })),
    ),

  errorOf: (promise) =>
    promise.then(
      () => 'no error',
      (error) => (error instanceof LanewiseError ? `${error.code}: ${error.message}` : `foreign: ${error}`),
    ),

  /** The [key, value] pairs of each store, read without the library. */
  async readRecords(name) {
    const database = await outcomeOf(indexedDB.open(`lanewise:${name}`));
    const transaction = database.transaction(database.objectStoreNames);
    const stores = {};
    for (const own of database.objectStoreNames) {
      const store = transaction.objectStore(own);
      const [keys, values] = await Promise.all([store.getAllKeys(), store.getAll()].map(outcomeOf));
      stores[own] = keys.map((key, i) => [key, values[i]]);
    }
    database.close();
    return stores;
  },

  async writeRecords(name, stores, version = 1) {
    const request = indexedDB.open(`lanewise:${name}`, version);
    request.onupgradeneeded = () => {
      for (const [own, pairs] of Object.entries(stores)) {
        const store = request.result.createObjectStore(own);
        for (const [key, value] of pairs) store.put(value, key);
      }
    };
    (await outcomeOf(request)).close();
  },

  async footprint(name) {
    const { snapshot, log } = await readRecords(name);
    const sizes = [...snapshot, ...log].map(([, value]) => value.buffer?.byteLength ?? 8 * value.length);
    return { records: sizes.length, bytes: sizes.reduce((total, size) => total + size) };
  },
});
