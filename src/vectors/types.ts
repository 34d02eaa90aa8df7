import type { EstimatorOptions, MatrixLike } from '../core/types.js';

/** The id of a vector: a string or a finite number. `1` and `'1'` are different ids. */
export type VectorId = string | number;

/** One value of a vector's metadata. A number must be finite. */
export type MetadataValue = string | number | boolean | null;

/** Flat metadata: with any keys or, as a constraint, with those of `Shape`. A key that is `undefined` is left out. */
export type VectorMetadata<Shape = Record<string, unknown>> = { [Key in keyof Shape]: MetadataValue | undefined };

/** Vectors: an array of arrays or typed arrays, one flat typed array, or a row-major matrix. */
export type VectorBatch = readonly ArrayLike<number>[] | ArrayLike<number> | MatrixLike;

/** Options of a `VectorIndex`. */
export interface VectorIndexOptions extends Pick<EstimatorOptions, 'backend'> {
  /** The values in each vector, up to 65,536. Under `'hamming'` it counts bits, and is a multiple of 8. */
  dimensions: number;
  /** Default `'cosine'`, or `'hamming'` with `'bits'`. The distance of `'dot'` is −q·x, and `'hamming'` counts bits. */
  metric?: 'cosine' | 'euclidean' | 'dot' | 'hamming';
  /** Default `'float32'`, or `'bits'` with `'hamming'`. `'int8'` rounds each value to one of 255 levels. */
  storage?: 'float32' | 'int8' | 'bits';
}

/** Tests of one key, all of which must hold. A bound passes only values of its own type. */
export interface WhereOperators<Value = MetadataValue> {
  /** Equal to one of these. */
  in?: readonly Value[];
  /** Not equal to this. */
  ne?: Value;
  gt?: Extract<Value, number | string>;
  gte?: Extract<Value, number | string>;
  lt?: Extract<Value, number | string>;
  lte?: Extract<Value, number | string>;
}

/** For each key, the value that it must have, or tests of it. A key that a row lacks counts as `null`. */
export type Where<Metadata = VectorMetadata> = {
  readonly [Key in keyof Metadata]?:
    | Exclude<Metadata[Key], undefined>
    | (undefined extends Metadata[Key] ? null : never)
    | WhereOperators<Exclude<Metadata[Key], undefined> | (undefined extends Metadata[Key] ? null : never)>;
};

/** Options of a `VectorIndex`'s searches. A row must meet both `where` and `among`. */
export interface VectorSearchOptions<Id = VectorId, Metadata = VectorMetadata> {
  /** Only rows whose metadata passes are considered. */
  where?: Where<Metadata>;
  /** Only rows with these ids are considered. Ids that are not in the index are passed over. */
  among?: Iterable<Id> & object;
  /** The share of the true neighbours to find, on average. Default 1, which is exact. */
  recall?: number;
}

/** One row that a search found. */
export interface VectorHit<Id = VectorId, Metadata = VectorMetadata> {
  id: Id;
  distance: number;
  /** A copy. It is empty if the row has none. */
  metadata: Metadata;
}

/** A copy of what is stored under an id. */
export interface VectorEntry<Metadata = VectorMetadata> {
  /** Packed bytes under `'bits'`, and otherwise a `Float32Array`. */
  vector: Float32Array | Uint8Array;
  /** It is empty if the row has none. */
  metadata: Metadata;
}
