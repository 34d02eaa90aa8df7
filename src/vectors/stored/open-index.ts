import { type Check, checkValue, refuseOptions, resolveOptions } from '../../core/options.js';
import { type WorkerUrl, workerUrlCheck } from '../../core/worker-file.js';
import { resolveIndexOptions, resolveSearchOptions } from '../options.js';
import type {
  VectorBatch,
  VectorEntry,
  VectorHit,
  VectorId,
  VectorIndexOptions,
  VectorMetadata,
  VectorSearchOptions,
} from '../types.js';
import { readWhere } from '../where.js';
import { connect } from './connection.js';
import { nameCheck, requireIndexedDb } from './database.js';

/** Options of `openIndex`. `dimensions`, `metric` and `storage` must be those that the index was first opened with. */
export interface OpenIndexOptions extends VectorIndexOptions {
  /** Which of this origin's indexes to open. It is created if it is not there. */
  name: string;
  /** Where you serve `lanewise/vectors/worker.js`. By default it is found beside this module, or by the bundler. */
  workerUrl?: WorkerUrl;
}

/** A `VectorIndex` that lives in a worker and in IndexedDB. Calls take effect in the order in which they are made. */
export interface StoredIndex<Id extends VectorId = VectorId, Metadata = VectorMetadata> {
  /** The name that it was opened by. */
  readonly name: string;
  /** The options, with defaults filled in. */
  readonly options: Readonly<Required<VectorIndexOptions>>;
  /** The number of vectors: `await index.size`. */
  readonly size: Promise<number>;
  /** Adds or replaces vectors, and resolves once they are on disk. A call that rejects changes nothing. */
  upsert(ids: Iterable<Id> & object, vectors: VectorBatch, metadata?: readonly Metadata[]): Promise<void>;
  /** Removes one id or several, and tells how many of them were there. */
  remove(ids: Id | Iterable<Id>): Promise<number>;
  /** Whether a vector has this id. */
  has(id: Id): Promise<boolean>;
  /** The vector, as it is stored, and its metadata; or `undefined` if the id is not there. */
  get(id: Id): Promise<VectorEntry<Metadata> | undefined>;
  /** Every id, in the order of insertion. */
  ids(): Promise<Id[]>;
  /** The k nearest rows among those that the options allow, nearest first. Ties go to the row first inserted. */
  search(
    query: VectorBatch,
    k: number,
    options?: VectorSearchOptions<Id, Metadata>,
  ): Promise<VectorHit<Id, Metadata>[]>;
  /** What `search` would give for each query, in less time. */
  searchMany(
    queries: VectorBatch,
    k: number,
    options?: VectorSearchOptions<Id, Metadata>,
  ): Promise<VectorHit<Id, Metadata>[][]>;
  /** Every allowed row at a distance of at most `radius`, nearest first. */
  searchRadius(
    query: VectorBatch,
    radius: number,
    options?: VectorSearchOptions<Id, Metadata>,
  ): Promise<VectorHit<Id, Metadata>[]>;
  /** A copy of the index as bytes, for `VectorIndex.load`. Writes are stored without it. */
  save(): Promise<Uint8Array<ArrayBuffer>>;
  /** Stops the worker, after the calls that are pending. Later calls reject with `WORKER_FAILED`. */
  close(): Promise<void>;
}

/** Opens an index that is kept in this browser, or creates it. It resolves once the worker has read the index. */
export async function openIndex<
  Id extends VectorId = VectorId,
  Metadata extends VectorMetadata<Metadata> = VectorMetadata,
>(options: OpenIndexOptions): Promise<StoredIndex<Id, Metadata>> {
  const checkedBelow = [undefined as never, { expected: '', accepts: () => true } as Check] as const;
  const { name, workerUrl, ...rest } = resolveOptions<OpenIndexOptions>('openIndex', options, {
    name: checkedBelow,
    workerUrl: [undefined, workerUrlCheck()],
    dimensions: checkedBelow,
    metric: checkedBelow,
    storage: checkedBelow,
    backend: checkedBelow,
  });
  checkValue('openIndex', 'name', name, nameCheck());
  const settings = resolveIndexOptions(rest);
  requireIndexedDb('openIndex');
  const { call, close } = connect(workerUrl && String(workerUrl));
  await call('open', name, settings).catch(async (error) => {
    await close();
    throw error;
  });

  /** A method that takes `count` arguments, and no options. */
  const plain =
    (method: 'upsert' | 'remove' | 'has' | 'get' | 'ids' | 'save', count: number) =>
    async (...args: unknown[]): Promise<never> => {
      refuseOptions(method, args, count);
      return call(method, ...args.slice(0, count));
    };
  const searching =
    (method: 'search' | 'searchMany' | 'searchRadius') =>
    async (queries: unknown, limit: unknown, searchOptions?: object): Promise<never> => {
      const resolved = resolveSearchOptions(method, searchOptions);
      // A copy has no inherited keys, so the worker could not tell that a part of the filter was lost.
      readWhere(method, resolved.where);
      return call(method, queries, limit, resolved);
    };
  const index: StoredIndex<Id, Metadata> = {
    name,
    options: settings,
    get size() {
      return call<number>('size');
    },
    upsert: plain('upsert', 3),
    remove: plain('remove', 1),
    has: plain('has', 1),
    get: plain('get', 1),
    ids: plain('ids', 0),
    search: searching('search'),
    searchMany: searching('searchMany'),
    searchRadius: searching('searchRadius'),
    save: plain('save', 0),
    async close() {
      refuseOptions('close', arguments, 0);
      return close();
    },
  };
  // Listing the object's values, as a logger does, must not make a request.
  return Object.defineProperty(index, 'size', { enumerable: false });
}
